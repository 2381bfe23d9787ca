// sema/record.c: the members of a record, its layout, and the interfaces that it promises.
#include "sema/record.h"

#include "sema/construct.h"
#include "sema/function.h"
#include "sema/scope.h"
#include "sema/types.h"

static const char *member_name(DogChecker *checker, const DogRecordInfo *record, DogAstName name) {
    return dog_arena_format(checker->arena, "%s.%s", record->type->name, dog_sema_name_text(name));
}

static DogSymbol *add_member(DogChecker *checker, DogRecordInfo *record, DogSymbolKind kind,
                             DogAstName name) {
    DogSymbol *symbol = dog_symbol_new(checker, kind, name);
    symbol->is_pub = true;
    symbol->record = record;
    dog_namespace_add(checker, record->symbol->members, symbol);
    return symbol;
}

static DogRoutine *define_initialiser(DogChecker *checker, const DogRecordInfo *record,
                                      const DogSymbol *field, const DogAstDeclaration *ast) {
    DogAstFunction *function = DOG_NEW(checker->arena, DogAstFunction);
    function->result = ast->field.initialiser;
    DogRoutine *routine = DOG_NEW(checker->arena, DogRoutine);
    routine->ast = function;
    routine->signature = (DogSignature){.result_count = 1, .results = &field->type};
    dog_function_define(checker, routine, DOG_FUNCTION_INITIALISER,
                        member_name(checker, record, ast->name), ast->name.span);
    routine->function->is_pub = record->type->is_pub;
    return routine;
}

static void check_table_property(DogChecker *checker, DogSymbol *symbol, const DogAstField *ast) {
    if (symbol->type->kind == DOG_TYPE_TABLE || dog_sema_is_invalid(symbol->type)) return;
    dog_sema_error(checker, ast->type->span,
                   "a 'table' property needs a type like '[string: int]', not '%s'",
                   dog_sema_type_text(checker, symbol->type));
    symbol->type = &dog_type_invalid;
}

static void declare_field(DogChecker *checker, DogRecordInfo *record,
                          const DogAstDeclaration *ast) {
    DogSymbol *symbol = add_member(checker, record, DOG_SYMBOL_FIELD, ast->name);
    symbol->type = dog_check_type(checker, ast->field.type);
    symbol->index = record->field_count++;
    if (ast->field.is_table) {
        check_table_property(checker, symbol, &ast->field);
    } else if (ast->field.initialiser != NULL) {
        symbol->routine = define_initialiser(checker, record, symbol, ast);
    }
    record->fields[symbol->index] = (DogField){.name = dog_sema_name_text(ast->name),
                                               .type = symbol->type,
                                               .is_table = ast->field.is_table};
    DOG_PUSH(checker->arena, &record->field_symbols, symbol);
}

static DogMethod declare_method(DogChecker *checker, DogRecordInfo *record,
                                const DogAstDeclaration *ast) {
    DogRoutine *routine = DOG_NEW(checker->arena, DogRoutine);
    routine->ast = ast->function;
    routine->signature = dog_check_signature(checker, ast->function, NULL);
    routine->owner = record->symbol;
    routine->receiver = record->type;
    DogSymbol *symbol = add_member(checker, record, DOG_SYMBOL_METHOD, ast->name);
    symbol->type = dog_sema_function_type(checker, &routine->signature);
    symbol->routine = routine;
    symbol->index = record->type->method_count;
    DogMethod method = {dog_sema_name_text(ast->name), symbol->type, DOG_NONE};
    if (record->type->kind != DOG_TYPE_INTERFACE) {
        dog_function_define(checker, routine, DOG_FUNCTION_METHOD,
                            member_name(checker, record, ast->name), ast->name.span);
        routine->function->is_pub = record->type->is_pub;
        method.function = routine->function->index;
    }
    return method;
}

// Returns NULL if the name is not that of an interface, or is among those already declared.
static const DogType *check_interface_name(DogChecker *checker, const DogAstQualified *name,
                                           DogMap *declared) {
    const DogSymbol *symbol = dog_scope_find_type(checker, name, "type");
    DogSpan span = name->name.span;
    if (symbol == NULL) return NULL;
    if (symbol->type->kind != DOG_TYPE_INTERFACE) {
        dog_sema_error(checker, span, "'%s' is not an interface", symbol->name->bytes);
        dog_sema_advise(checker, "there is no inheritance; hold the other type in a field instead");
    } else if (dog_map_enter_word(checker->arena, declared, symbol->type->id)->number++ > 0) {
        dog_sema_error(checker, span, "the interface '%s' is listed twice", symbol->name->bytes);
    } else {
        return symbol->type;
    }
    return NULL;
}

static void declare_interfaces(DogChecker *checker, DogRecordInfo *record) {
    const DogAstQualifieds *names = &record->ast->record.interfaces;
    DogTypeList interfaces = {};
    DogMap declared = {};
    for (uint32_t i = 0; i < names->count; i++) {
        const DogType *interface = check_interface_name(checker, &names->items[i], &declared);
        if (interface != NULL) DOG_PUSH(checker->arena, &interfaces, interface);
    }
    record->type->interfaces = interfaces.items;
    record->type->interface_count = interfaces.count;
}

static uint32_t count_members(const DogAstDeclarations *members, DogAstDeclarationKind kind) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < members->count; i++) count += members->items[i]->kind == kind;
    return count;
}

void dog_record_declare_members(DogChecker *checker, DogRecordInfo *record) {
    const DogAstDeclarations *members = &record->ast->record.members;
    DogMethod *methods =
        DOG_NEW_ARRAY(checker->arena, DogMethod, count_members(members, DOG_AST_DECLARE_FUNCTION));
    record->type->methods = methods;
    record->fields =
        DOG_NEW_ARRAY(checker->arena, DogField, count_members(members, DOG_AST_DECLARE_FIELD));
    record->is_damaged = count_members(members, DOG_AST_DECLARATION_ERROR) > 0;
    declare_interfaces(checker, record);
    for (uint32_t i = 0; i < members->count; i++) {
        const DogAstDeclaration *member = members->items[i];
        if (member->kind == DOG_AST_DECLARE_FIELD) declare_field(checker, record, member);
        if (member->kind == DOG_AST_DECLARE_FUNCTION) {
            DogMethod method = declare_method(checker, record, member);
            methods[record->type->method_count++] = method;
        }
    }
}

// ---- Layout ----

bool dog_check_layout(DogChecker *checker, DogType *type, DogField *fields, uint32_t count,
                      DogSpan span) {
    if (dog_type_lay_out(checker->types, type, fields, count)) return true;
    dog_sema_error(checker, span, "'%s' is too large: its %s need more than %d slots of 8 bytes",
                   type->name, type->kind == DOG_TYPE_VARIABLES ? "variables" : "fields",
                   DOG_SLOT_LIMIT);
    dog_type_lay_out(checker->types, type, fields, 0);
    return false;
}

static void finish_layout(DogChecker *checker, DogRecordInfo *record) {
    record->is_damaged |= !dog_check_layout(checker, record->type, record->fields,
                                            record->field_count, record->symbol->span);
    record->has_default = true;
    for (uint32_t i = 0; i < record->field_count; i++) {
        record->has_default &= record->field_symbols.items[i]->routine != NULL ||
                               dog_sema_has_default(checker, record->fields[i].type);
    }
    record->layout = DOG_FINISHED;
}

// Returns the struct in the record's next field if that has yet to be laid out, or else NULL.
static DogRecordInfo *visit_field(DogChecker *checker, DogRecordInfo *record) {
    uint32_t index = record->fields_visited++;
    const DogType *type = dog_type_content(record->fields[index].type);
    if (type->kind != DOG_TYPE_STRUCT) return NULL;
    DogRecordInfo *inner = dog_symbol_of_type(checker, type)->record;
    if (inner->layout != DOG_IN_PROGRESS) return inner->layout == DOG_NOT_STARTED ? inner : NULL;
    DogSymbol *field = record->field_symbols.items[index];
    dog_sema_error(checker, field->span, "the struct '%s' contains itself through '%s.%s'",
                   type->name, record->type->name, record->fields[index].name);
    dog_sema_advise(checker,
                    "a struct holds its fields in place, optional ones too; make '%s' a class",
                    type->name);
    field->type = record->fields[index].type = &dog_type_invalid;
    return NULL;
}

void dog_record_lay_out(DogChecker *checker, DogRecordInfo *record) {
    if (record->layout == DOG_FINISHED || record->type->kind == DOG_TYPE_INTERFACE) return;
    DOG_LIST(DogRecordInfo *) stack = {};
    DOG_PUSH(checker->arena, &stack, record);
    while (stack.count > 0) {
        DogRecordInfo *top = stack.items[stack.count - 1];
        top->layout = DOG_IN_PROGRESS;
        if (top->fields_visited == top->field_count) {
            finish_layout(checker, top);
            stack.count--;
            continue;
        }
        DogRecordInfo *inner = visit_field(checker, top);
        if (inner != NULL) DOG_PUSH(checker->arena, &stack, inner);
    }
}

// ---- Interfaces ----

static void check_promise(DogChecker *checker, const DogRecordInfo *record,
                          const DogSymbol *promised) {
    const DogSymbol *method = dog_namespace_find(record->symbol->members, promised->name);
    const char *interface = promised->record->type->name;
    const char *name = promised->name->bytes;
    if (dog_sema_is_invalid(promised->type)) return;
    if (method == NULL || method->kind != DOG_SYMBOL_METHOD) {
        if (record->is_damaged) return;
        dog_sema_error(checker, record->symbol->span,
                       "'%s' lacks the method '%s' of the interface '%s'", record->type->name, name,
                       interface);
        dog_symbol_note(checker, promised);
    } else if (method->type != promised->type && !dog_sema_is_invalid(method->type)) {
        dog_sema_error(checker, method->span,
                       "'%s' must be '%s' for the interface '%s', but is '%s'", name,
                       dog_sema_type_text(checker, promised->type), interface,
                       dog_sema_type_text(checker, method->type));
        dog_symbol_note(checker, promised);
    }
}

void dog_record_check_interfaces(DogChecker *checker, const DogRecordInfo *record) {
    for (uint32_t i = 0; i < record->type->interface_count; i++) {
        const DogSymbols *methods =
            &dog_symbol_of_type(checker, record->type->interfaces[i])->members->symbols;
        for (uint32_t j = 0; j < methods->count && !dog_diagnostics_full(checker->diagnostics);
             j++) {
            check_promise(checker, record, methods->items[j]);
        }
    }
}
