// sema/global.c: checks initialisers in the order of their dependencies.
//
// An initialiser may name a constant or variable that is declared later and not yet worked out.
// Rather than recurse into that one, the initialiser is first checked in a muted trial, which puts
// what it lacks on a stack. It is checked in earnest when a trial lacks nothing more.
#include "sema/global.h"

#include "sema/constant.h"
#include "sema/expression.h"
#include "sema/foreign.h"
#include "sema/function.h"
#include "sema/node.h"
#include "sema/snippet.h"
#include "sema/types.h"
#include "sema/variable.h"

// When a variable gets its first value. A struct's default may run code that reads other variables.
typedef enum Stage { STAGE_CONSTANT, STAGE_STRUCT_DEFAULT, STAGE_IN_ORDER, STAGE_COUNT } Stage;

// One initialiser, with the names that it gives values to: several if it is a call with several
// results.
struct DogGlobal {
    DogAstDeclarationKind kind;
    uint32_t count;
    const DogAstBinder *binders;
    DogSymbol **symbols;
    const DogType **declared; // NULL where a type is left out
    DogAstExpressions asts;
    uint32_t order;
    uint32_t end; // the offset where its declaration ends
    DogProgress progress;
    bool has_errors;
    Stage stage;
    DogValues values;
};

// A variable named by an initialiser. Whether it is ready by then depends on its own.
typedef struct Use {
    const DogGlobal *user;
    const DogSymbol *symbol;
    DogSpan span;
    bool is_direct; // not inside a closure
    bool is_cyclic; // its type was not yet known
    bool is_passed; // by a call, which was right unless it turns out to be a function
} Use;

typedef struct DogGlobals {
    DOG_LIST(DogGlobal *) all, stack;
    DOG_LIST(Use) uses;
    DogGlobal *current;
    uint32_t placed; // how many of `all` a snippet's statements have passed
} DogGlobals;

void dog_global_start(DogChecker *checker) {
    checker->globals = DOG_NEW(checker->arena, DogGlobals);
}

static void declare_group(DogChecker *checker, const DogAstDeclaration *ast,
                          const DogAstBinder *binders, uint32_t count, DogAstExpressions values) {
    DogGlobal *global = DOG_NEW(checker->arena, DogGlobal);
    *global = (DogGlobal){
        .kind = ast->kind,
        .count = count,
        .binders = binders,
        .symbols = DOG_NEW_ARRAY(checker->arena, DogSymbol *, count),
        .declared = DOG_NEW_ARRAY(checker->arena, const DogType *, count),
        .asts = values,
        .order = checker->globals->all.count,
        .end = ast->span.end,
    };
    DOG_PUSH(checker->arena, &checker->globals->all, global);
    bool is_constant = ast->kind == DOG_AST_DECLARE_CONST;
    for (uint32_t i = 0; i < count; i++) {
        DogSymbol *symbol = dog_symbol_new(
            checker, is_constant ? DOG_SYMBOL_CONSTANT : DOG_SYMBOL_VARIABLE, binders[i].name);
        symbol->global = global;
        symbol->is_pub = ast->is_public;
        symbol->role = ast->kind == DOG_AST_DECLARE_VAR ? DOG_ROLE_VAR : DOG_ROLE_LET;
        symbol->index = checker->file->variables.count;
        if (!is_constant && symbol->name != NULL) {
            DOG_PUSH(checker->arena, &checker->file->variables, symbol);
        }
        dog_namespace_add(checker, &checker->file->names, symbol);
        global->symbols[i] = symbol;
    }
}

void dog_global_declare(DogChecker *checker, const DogAstDeclaration *ast) {
    const DogAstBinders *binders = &ast->variables.binders;
    DogAstExpressions values = ast->variables.values;
    if (values.count != 0 && values.count != binders->count) {
        declare_group(checker, ast, binders->items, binders->count, values);
        return;
    }
    for (uint32_t i = 0; i < binders->count; i++) {
        DogAstExpressions own = {};
        if (values.count > 0) own = (DogAstExpressions){&values.items[i], 1, 1};
        declare_group(checker, ast, &binders->items[i], 1, own);
    }
}

// ---- Uses ----

bool dog_global_is_declared_after(const DogSymbol *symbol, uint32_t offset) {
    return symbol->global != NULL && offset < symbol->global->end;
}

static bool is_known(const DogSymbol *symbol) {
    if (symbol->global == NULL || symbol->global->progress == DOG_FINISHED) return true;
    return symbol->kind == DOG_SYMBOL_VARIABLE && !dog_sema_is_invalid(symbol->type);
}

// Whether the code being checked is a variable's initialiser itself, and not a closure in one.
static bool is_direct(const DogChecker *checker) {
    return checker->body->parent == NULL &&
           checker->globals->current->kind != DOG_AST_DECLARE_CONST;
}

bool dog_global_is_ready(DogChecker *checker, const DogSymbol *symbol) {
    if (is_known(symbol)) return true;
    if (symbol->global->progress == DOG_NOT_STARTED) {
        DOG_PUSH(checker->arena, &checker->globals->stack, symbol->global);
    }
    return false;
}

// An initialiser cannot call a later variable directly. To wait for that one's type would only
// make a false cycle, as in `let best = max(1, 2); let max = best + 1;`.
bool dog_global_is_ready_for_call(DogChecker *checker, const DogSymbol *symbol) {
    if (is_known(symbol)) return true;
    if (is_direct(checker) && symbol->global->order > checker->globals->current->order)
        return false;
    return dog_global_is_ready(checker, symbol);
}

static DogExpression *name_variable(DogChecker *checker, const DogSymbol *symbol, uint32_t offset) {
    DogExpression *node =
        dog_node_leaf(checker, DOG_EXPRESSION_FILE_VARIABLE, symbol->type, offset);
    node->variable.file = symbol->file->index;
    node->variable.field = symbol->index;
    return node;
}

static void add_use(DogChecker *checker, Use use) {
    DogGlobals *globals = checker->globals;
    if (globals == NULL || use.symbol->file != checker->file || checker->is_muted) return;
    use.user = globals->current;
    use.is_direct = is_direct(checker);
    DOG_PUSH(checker->arena, &globals->uses, use);
}

void dog_global_pass_over(DogChecker *checker, const DogSymbol *symbol, DogSpan span) {
    if (is_known(symbol)) return;
    add_use(checker, (Use){.symbol = symbol, .span = span, .is_cyclic = true, .is_passed = true});
}

DogExpression *dog_check_global_use(DogChecker *checker, const DogSymbol *symbol, DogSpan span) {
    bool is_ready = dog_global_is_ready(checker, symbol);
    if (symbol->kind == DOG_SYMBOL_CONSTANT) {
        if (is_ready) return dog_node_constant(checker, symbol->constant, span.start);
        dog_sema_error(checker, span, "the constant '%s' depends on itself", symbol->name->bytes);
        dog_symbol_note(checker, symbol);
        return dog_node_invalid(checker);
    }
    add_use(checker, (Use){.symbol = symbol, .span = span, .is_cyclic = !is_ready});
    return name_variable(checker, symbol, span.start);
}

static bool is_real(const Use *use) {
    return !use->is_passed || use->symbol->type->kind == DOG_TYPE_FUNCTION;
}

static bool report_if_early(DogChecker *checker, const Use *use) {
    const DogGlobal *used = use->symbol->global;
    if (!use->is_direct || used->stage != STAGE_IN_ORDER || used->order < use->user->order ||
        used->has_errors) {
        return false;
    }
    dog_sema_error(checker, use->span, "'%s' is used before it is initialised",
                   use->symbol->name->bytes);
    if (used != use->user) {
        dog_symbol_note(checker, use->symbol);
        dog_sema_advise(checker,
                        "variables are initialised from top to bottom, so move it above this one");
    }
    return true;
}

// A cycle of direct uses always holds one that is too early, and that is the clearer error.
static void check_uses(DogChecker *checker, const DogGlobals *globals) {
    bool has_early_use = false;
    for (uint32_t i = 0; i < globals->uses.count; i++) {
        const Use *use = &globals->uses.items[i];
        has_early_use |= is_real(use) && report_if_early(checker, use);
    }
    for (uint32_t i = 0; i < globals->uses.count; i++) {
        const Use *use = &globals->uses.items[i];
        const DogGlobal *used = use->symbol->global;
        if (!is_real(use) || !use->is_cyclic || (has_early_use && use->is_direct)) continue;
        // After a call went to the wrong function, this is the cause of the other errors.
        if (used->has_errors && !use->is_passed) continue;
        dog_sema_error(checker, use->span,
                       "the type of '%s' is not known yet, as its initialiser depends on it",
                       use->symbol->name->bytes);
        dog_sema_note(checker, use->symbol->span, "declare its type here");
    }
}

// ---- Initialisers ----

static void check_initialiser(DogChecker *checker, DogGlobal *global) {
    if (global->kind == DOG_AST_DECLARE_CONST) {
        global->symbols[0]->constant =
            dog_check_constant(checker, global->asts.items[0], global->declared[0]);
    } else if (global->asts.count > 0) {
        global->values =
            dog_check_values(checker, &global->asts, global->declared, global->count, "variable");
    } else if (!checker->is_muted) {
        DOG_PUSH(checker->arena, &global->values.items,
                 dog_check_missing_value(checker, global->binders, global->declared[0]));
    }
}

static Stage choose_stage(DogChecker *checker, DogGlobal *global) {
    DogExpression **value = &global->values.items.items[0];
    if (global->asts.count == 0) {
        return (*value)->type->kind == DOG_TYPE_STRUCT ? STAGE_STRUCT_DEFAULT : STAGE_CONSTANT;
    }
    if (global->count > 1 || dog_node_is_invalid(*value)) return STAGE_IN_ORDER;
    DogExpression *folded = dog_sema_fold_initialiser(checker, *value);
    if (folded == NULL) return STAGE_IN_ORDER;
    *value = folded;
    return STAGE_CONSTANT;
}

static void finish(DogChecker *checker, DogGlobal *global) {
    uint32_t errors = checker->diagnostics->error_count;
    check_initialiser(checker, global);
    global->has_errors |= errors != checker->diagnostics->error_count;
    global->progress = DOG_FINISHED;
    if (global->kind == DOG_AST_DECLARE_CONST) {
        global->symbols[0]->type = global->symbols[0]->constant->type;
        return;
    }
    for (uint32_t i = 0; i < global->count; i++) {
        if (global->declared[i] == NULL) {
            global->symbols[i]->type = global->values.items.items[i]->type;
        }
    }
    global->stage = choose_stage(checker, global);
}

static void resolve(DogChecker *checker, DogGlobals *globals, DogGlobal *first) {
    DOG_PUSH(checker->arena, &globals->stack, first);
    while (globals->stack.count > 0) {
        uint32_t height = globals->stack.count;
        DogGlobal *global = globals->stack.items[height - 1];
        if (global->progress == DOG_FINISHED) {
            globals->stack.count--;
            continue;
        }
        global->progress = DOG_IN_PROGRESS;
        globals->current = global;
        checker->is_muted = checker->is_discarding = true;
        check_initialiser(checker, global);
        checker->is_muted = checker->is_discarding = false;
        if (globals->stack.count == height) finish(checker, global);
    }
}

// If the source is at odds with its module, a variable may have no field.
static void adopt_linked_types(DogChecker *checker, DogGlobal *global, const DogType *variables) {
    for (uint32_t i = 0; i < global->count; i++) {
        DogSymbol *symbol = global->symbols[i];
        if (symbol->name == NULL) continue;
        if (symbol->index < variables->field_count) {
            symbol->type = dog_foreign_type(checker, variables->fields[symbol->index].type);
        } else {
            dog_sema_error(checker, symbol->span, "the linked program has no such variable");
        }
    }
    global->progress = DOG_FINISHED;
}

static void adopt_linked_constant(DogChecker *checker, DogGlobal *global) {
    DogConstant *constant = DOG_NEW(checker->arena, DogConstant);
    *constant = *checker->file->linked_constants++;
    constant->type = dog_foreign_type(checker, constant->type);
    global->symbols[0]->constant = constant;
    global->symbols[0]->type = constant->type;
    global->progress = DOG_FINISHED;
}

static void resolve_declared_types(DogChecker *checker, DogGlobal *global) {
    if (checker->file->linked_constants != NULL && global->kind == DOG_AST_DECLARE_CONST) {
        adopt_linked_constant(checker, global);
        return;
    }
    if (checker->file->is_linked && global->kind != DOG_AST_DECLARE_CONST) {
        adopt_linked_types(checker, global, checker->file->linked_variables);
        return;
    }
    for (uint32_t i = 0; i < global->count; i++) {
        if (global->binders[i].type == NULL) continue;
        global->declared[i] = dog_check_type(checker, global->binders[i].type);
        global->symbols[i]->type = global->declared[i];
        global->has_errors |= dog_sema_is_invalid(global->declared[i]);
    }
}

static void add_initialisation(DogChecker *checker, const DogGlobal *global, DogBlock *block) {
    DogStatement *statement = dog_node_statement(checker, block, DOG_STATEMENT_INITIALISE,
                                                 global->symbols[0]->span.start);
    statement->assign.values = global->values;
    for (uint32_t i = 0; i < global->count; i++) {
        const DogSymbol *symbol = global->symbols[i];
        DogTarget target = {.type = symbol->type};
        if (symbol->name != NULL) target.root = name_variable(checker, symbol, symbol->span.start);
        DOG_PUSH(checker->arena, &statement->assign.targets, target);
    }
}

void dog_global_initialise_up_to(DogChecker *checker, uint32_t offset, DogBlock *block) {
    DogGlobals *globals = checker->file->loose_globals;
    for (; globals->placed < globals->all.count; globals->placed++) {
        const DogGlobal *global = globals->all.items[globals->placed];
        if (global->end > offset) break;
        if (global->stage == STAGE_IN_ORDER) add_initialisation(checker, global, block);
    }
}

static void make_initialiser(DogChecker *checker, DogGlobals *globals) {
    bool has_statements = checker->file->ast->statements.count > 0;
    DogBlock block = {};
    for (Stage stage = STAGE_CONSTANT; stage < (has_statements ? STAGE_IN_ORDER : STAGE_COUNT);
         stage++) {
        for (uint32_t i = 0; i < globals->all.count; i++) {
            const DogGlobal *global = globals->all.items[i];
            if (global->kind != DOG_AST_DECLARE_CONST && global->stage == stage) {
                add_initialisation(checker, global, &block);
            }
        }
    }
    if (has_statements) {
        checker->file->loose_globals = globals;
        dog_snippet_define(checker, block);
        return;
    }
    if (block.count == 0) return;
    DogSpan start = dog_sema_point(block.items[0]->offset);
    dog_node_statement(checker, &block, DOG_STATEMENT_RETURN, block.items[block.count - 1]->offset);
    DogCheckedFunction *function =
        dog_function_new(checker, DOG_FUNCTION_INITIALISER, "<module>", start);
    function->type = dog_type_function(checker->types, &(DogSignature){});
    function->body = block;
    checker->program->files.items[checker->file->index].initialiser = function;
}

static void list_constants(DogChecker *checker, DogDeclaredConstants *constants) {
    for (uint32_t i = 0; i < checker->globals->all.count; i++) {
        const DogGlobal *global = checker->globals->all.items[i];
        if (global->kind != DOG_AST_DECLARE_CONST) continue;
        DOG_PUSH(checker->arena, constants, *global->symbols[0]->constant);
    }
}

void dog_check_globals(DogChecker *checker) {
    DogGlobals *globals = checker->globals;
    for (uint32_t i = 0; i < globals->all.count; i++) {
        resolve_declared_types(checker, globals->all.items[i]);
    }
    // An initialiser is an expression, so it declares no variables and needs no function to hold
    // them.
    dog_function_enter(checker, DOG_NEW(checker->arena, DogRoutine));
    for (uint32_t i = 0; i < globals->all.count; i++) {
        resolve(checker, globals, globals->all.items[i]);
    }
    dog_function_leave(checker);
    check_uses(checker, globals);
    if (checker->file->is_entry && checker->options->constants != NULL) {
        list_constants(checker, checker->options->constants);
    }
    if (!checker->file->is_linked) make_initialiser(checker, globals);
    checker->globals = NULL;
}
