// sema/declaration.c: the passes over a file's declarations.
//
// Declarations may stand in any order, so each pass needs only what earlier passes settled: names,
// then signatures and members, layouts, constants and variables, and last the bodies.
#include "sema/declaration.h"

#include "sema/function.h"
#include "sema/global.h"
#include "sema/handler.h"
#include "sema/probe.h"
#include "sema/record.h"
#include "sema/types.h"
#include "sema/warning.h"

typedef struct Declared {
    DOG_LIST(DogRecordInfo *) records;
    DogSymbols functions;
} Declared;

static DogSymbol *declare(DogChecker *checker, DogSymbolKind kind, const DogAstDeclaration *ast) {
    DogSymbol *symbol = dog_symbol_new(checker, kind, ast->name);
    symbol->is_pub = ast->is_public;
    dog_namespace_add(checker, &checker->file->names, symbol);
    return symbol;
}

static DogType *declare_type(DogChecker *checker, DogTypeKind kind, const DogAstDeclaration *ast) {
    DogType *type =
        dog_type_declare(checker->types, kind, checker->file->name, dog_sema_name_text(ast->name));
    type->is_pub = ast->is_public;
    DogSymbol *symbol = declare(checker, DOG_SYMBOL_TYPE, ast);
    symbol->type = type;
    symbol->members = DOG_NEW(checker->arena, DogNamespace);
    dog_map_enter_word(checker->arena, &checker->type_symbols, type->id)->pointer = symbol;
    DOG_PUSH(checker->arena, &checker->program->declared, type);
    return type;
}

static void declare_enum(DogChecker *checker, const DogAstDeclaration *ast) {
    DogType *type = declare_type(checker, DOG_TYPE_ENUM, ast);
    DogNamespace *members = dog_symbol_of_type(checker, type)->members;
    DogField *fields = DOG_NEW_ARRAY(checker->arena, DogField, ast->enumerators.count);
    DogConstant *constants = DOG_NEW_ARRAY(checker->arena, DogConstant, ast->enumerators.count);
    for (uint32_t i = 0; i < ast->enumerators.count; i++) {
        // A name that is repeated takes no number.
        uint32_t number = members->symbols.count;
        DogSymbol *symbol = dog_symbol_new(checker, DOG_SYMBOL_CONSTANT, ast->enumerators.items[i]);
        fields[number].name = dog_sema_name_text(ast->enumerators.items[i]);
        constants[number] = (DogConstant){.type = type, .integer = number};
        symbol->type = type;
        symbol->is_pub = true;
        symbol->constant = &constants[number];
        dog_namespace_add(checker, members, symbol);
    }
    type->fields = fields;
    type->field_count = members->symbols.count;
}

static void declare_record(DogChecker *checker, DogTypeKind kind, const DogAstDeclaration *ast,
                           Declared *declared) {
    DogRecordInfo *record = DOG_NEW(checker->arena, DogRecordInfo);
    record->ast = ast;
    record->type = declare_type(checker, kind, ast);
    record->symbol = dog_symbol_of_type(checker, record->type);
    record->symbol->record = record;
    DOG_PUSH(checker->arena, &declared->records, record);
}

static void declare_function(DogChecker *checker, DogSymbolKind kind, const DogAstDeclaration *ast,
                             Declared *declared) {
    DogSymbol *symbol = declare(checker, kind, ast);
    symbol->routine = DOG_NEW(checker->arena, DogRoutine);
    symbol->routine->ast = ast->function;
    DOG_PUSH(checker->arena, &declared->functions, symbol);
}

static void declare_name(DogChecker *checker, const DogAstDeclaration *ast, Declared *declared) {
    switch (ast->kind) {
    case DOG_AST_DECLARE_CONST:
    case DOG_AST_DECLARE_LET:
    case DOG_AST_DECLARE_VAR: dog_global_declare(checker, ast); break;
    case DOG_AST_DECLARE_FUNCTION:
        declare_function(checker, DOG_SYMBOL_FUNCTION, ast, declared);
        break;
    case DOG_AST_DECLARE_EXTERN_FUNCTION:
        declare_function(checker, DOG_SYMBOL_EXTERN, ast, declared);
        break;
    case DOG_AST_DECLARE_ENUM: declare_enum(checker, ast); break;
    case DOG_AST_DECLARE_ERROR_KIND: declare_type(checker, DOG_TYPE_ERROR_KIND, ast); break;
    case DOG_AST_DECLARE_EXTERN_CLASS: declare_type(checker, DOG_TYPE_EXTERN, ast); break;
    case DOG_AST_DECLARE_STRUCT: declare_record(checker, DOG_TYPE_STRUCT, ast, declared); break;
    case DOG_AST_DECLARE_CLASS: declare_record(checker, DOG_TYPE_CLASS, ast, declared); break;
    case DOG_AST_DECLARE_PROPS: declare_record(checker, DOG_TYPE_PROPS, ast, declared); break;
    case DOG_AST_DECLARE_INTERFACE:
        declare_record(checker, DOG_TYPE_INTERFACE, ast, declared);
        break;
    case DOG_AST_DECLARE_FIELD:
    case DOG_AST_DECLARE_HANDLER:
    case DOG_AST_DECLARE_TEST:
    case DOG_AST_DECLARATION_ERROR: break;
    }
}

static void define_function(DogChecker *checker, DogSymbol *symbol) {
    DogRoutine *routine = symbol->routine;
    const char *name = dog_sema_name_text(routine->ast->name);
    routine->signature = dog_check_signature(checker, routine->ast, NULL);
    symbol->type = dog_sema_function_type(checker, &routine->signature);
    if (symbol->kind == DOG_SYMBOL_FUNCTION) {
        dog_function_define(checker, routine, DOG_FUNCTION_PLAIN, name, symbol->span);
        routine->function->is_pub = symbol->is_pub;
        return;
    }
    if (routine->signature.yields) {
        dog_sema_error(checker, routine->ast->yields.span,
                       "an extern function runs in the host, so it cannot yield");
        symbol->type = &dog_type_invalid;
    }
    DogImport *import = DOG_NEW(checker->arena, DogImport);
    *import = (DogImport){.name = name, .type = symbol->type, .is_extern = true};
    routine->import = import;
    DOG_PUSH(checker->arena, &checker->program->externs, import);
}

static void check_records(DogChecker *checker, const Declared *declared) {
    DogRecordInfo *const *records = declared->records.items;
    uint32_t count = declared->records.count;
    checker->is_laid_out = false;
    checker->pending_keys.count = 0;
    for (uint32_t i = 0; i < count; i++) dog_record_declare_members(checker, records[i]);
    for (uint32_t i = 0; i < count; i++) dog_record_lay_out(checker, records[i]);
    checker->is_laid_out = true;
    for (uint32_t i = 0; i < checker->pending_keys.count; i++) {
        dog_check_key(checker, checker->pending_keys.items[i].type,
                      checker->pending_keys.items[i].span);
    }
    for (uint32_t i = 0; i < count; i++) {
        const DogRecordInfo *record = records[i];
        dog_record_check_interfaces(checker, record);
        DogPropertySet set = {record->symbol, record->type, record->fields,
                              record->symbol->members};
        dog_handler_declare_all(checker, &set, &record->ast->record.members);
    }
}

static void declare_variable_set(DogChecker *checker) {
    const DogSourceFile *file = checker->file;
    const DogSymbols *variables = &file->variables;
    DogType *type = dog_type_declare(checker->types, DOG_TYPE_VARIABLES, file->name, file->name);
    DogField *fields = DOG_NEW_ARRAY(checker->arena, DogField, variables->count);
    DogSpan last = {0, 0};
    for (uint32_t i = 0; i < variables->count; i++) {
        const DogSymbol *symbol = variables->items[i];
        fields[i] = (DogField){.name = symbol->name->bytes,
                               .type = symbol->type,
                               .is_let = symbol->role == DOG_ROLE_LET,
                               .is_pub = symbol->is_pub};
        last = symbol->span;
    }
    dog_check_layout(checker, type, fields, variables->count, last);
    checker->program->files.items[file->index].variables = type;
    dog_handler_declare_all(checker, &(DogPropertySet){NULL, type, fields, &file->names},
                            &file->ast->declarations);
}

// Fields' initialisers come first, so that a constructor can use those that are constant directly.
static void check_bodies(DogChecker *checker) {
    for (uint32_t i = 0; i < checker->routines.count; i++) {
        DogRoutine *routine = checker->routines.items[i];
        if (routine->function->kind == DOG_FUNCTION_INITIALISER) dog_check_body(checker, routine);
    }
    for (uint32_t i = 0; i < checker->routines.count; i++) {
        DogRoutine *routine = checker->routines.items[i];
        if (!routine->is_checked) dog_check_body(checker, routine);
    }
    checker->routines.count = 0;
}

static void define_test(DogChecker *checker, const DogAstDeclaration *ast) {
    DogAstFunction *function = DOG_NEW(checker->arena, DogAstFunction);
    function->body = ast->test.body;
    DogRoutine *routine = DOG_NEW(checker->arena, DogRoutine);
    routine->ast = function;
    dog_function_define(checker, routine, DOG_FUNCTION_TEST,
                        dog_arena_string(checker->arena, ast->test.title), ast->span);
}

static void check_tests(DogChecker *checker) {
    const DogAstDeclarations *asts = &checker->file->ast->declarations;
    checker->is_discarding = checker->options->tests != DOG_TESTS_KEEP || !checker->file->is_entry;
    for (uint32_t i = 0; i < asts->count; i++) {
        if (asts->items[i]->kind == DOG_AST_DECLARE_TEST) define_test(checker, asts->items[i]);
    }
    check_bodies(checker);
    checker->is_discarding = false;
}

void dog_check_declarations(DogChecker *checker) {
    const DogAstDeclarations *asts = &checker->file->ast->declarations;
    if (checker->file->is_entry && checker->options->probe != NULL) {
        declare_variable_set(checker);
        dog_check_probe(checker, checker->options->probe);
        return;
    }
    Declared declared = {};
    dog_global_start(checker);
    for (uint32_t i = 0; i < asts->count; i++) declare_name(checker, asts->items[i], &declared);
    check_records(checker, &declared);
    for (uint32_t i = 0; i < declared.functions.count; i++) {
        define_function(checker, declared.functions.items[i]);
    }
    dog_check_globals(checker);
    declare_variable_set(checker);
    check_bodies(checker);
    if (checker->options->tests != DOG_TESTS_SKIP && !checker->file->is_linked) {
        check_tests(checker);
    }
    dog_warn_about_file(checker);
}
