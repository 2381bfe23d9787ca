// sema/handler.c: a handler is checked as a method that takes all that its event has to give.
#include "sema/handler.h"

#include "sema/function.h"
#include "sema/index.h"
#include "sema/types.h"

enum { PLAIN_PARAMETERS = 2, TABLE_PARAMETERS = 3 };

DogSignature dog_sema_event_signature(DogChecker *checker, const DogType *type, bool is_table) {
    uint32_t count = is_table ? TABLE_PARAMETERS : PLAIN_PARAMETERS;
    const DogType **parameters = DOG_NEW_ARRAY(checker->arena, const DogType *, count);
    for (uint32_t i = 0; i < count; i++) parameters[i] = type;
    if (is_table && !dog_sema_is_invalid(type)) {
        parameters[0] = type->key;
        parameters[1] = parameters[2] = dog_sema_optional(checker, type->element);
    }
    return (DogSignature){.parameter_count = count, .parameters = parameters};
}

// Returns NULL if the handler does not suit a property of the set.
static DogField *find_property(DogChecker *checker, const DogPropertySet *set,
                               const DogAstDeclaration *ast) {
    const DogName *name = ast->name.name;
    dog_index_search(checker, ast->name.span, DOG_LOOKUP_PROPERTY, &set->names->symbols);
    DogSymbol *symbol = dog_namespace_find(set->names, name);
    if (symbol == NULL ||
        (symbol->kind != DOG_SYMBOL_FIELD && symbol->kind != DOG_SYMBOL_VARIABLE)) {
        if (dog_ast_name_was_skipped(checker->file->ast, name)) return NULL;
        dog_sema_error(checker, ast->name.span, "'%s' has no %s '%s' to handle%s", set->type->name,
                       set->owner == NULL ? "variable" : "property", name->bytes,
                       dog_namespace_suggest(checker, set->names, name));
        return NULL;
    }
    dog_symbol_use(checker, symbol, ast->name.span);
    DogField *field = &set->fields[symbol->index];
    if (field->is_table == ast->handler.has_key) return field;
    if (field->is_table) {
        dog_sema_error(checker, ast->name.span,
                       "'%s' is a 'table', so its handler names a key: 'on %s[key](old)'",
                       name->bytes, name->bytes);
    } else {
        dog_sema_error(checker, ast->name.span,
                       "'%s' is not a 'table' property, so its handler takes no key", name->bytes);
    }
    dog_symbol_note(checker, symbol);
    return NULL;
}

static const DogAstFunction *as_function(DogChecker *checker, const DogAstDeclaration *ast) {
    const DogAstHandler *handler = &ast->handler;
    DogAstFunction *function = DOG_NEW(checker->arena, DogAstFunction);
    function->body = handler->body;
    if (handler->has_key) {
        DOG_PUSH(checker->arena, &function->parameters, (DogAstBinder){handler->key, NULL});
    }
    for (uint32_t i = 0; i < PLAIN_PARAMETERS; i++) {
        DogAstName name = {NULL, ast->name.span};
        if (i < handler->parameters.count) name = handler->parameters.items[i];
        DOG_PUSH(checker->arena, &function->parameters, (DogAstBinder){name, NULL});
    }
    return function;
}

static DogCheckedFunction *define(DogChecker *checker, const DogPropertySet *set,
                                  const DogAstDeclaration *ast, const DogType *type) {
    DogRoutine *routine = DOG_NEW(checker->arena, DogRoutine);
    routine->ast = as_function(checker, ast);
    routine->signature = dog_sema_event_signature(checker, type, ast->handler.has_key);
    routine->owner = set->owner;
    routine->receiver = set->type;
    const char *name = dog_arena_format(checker->arena, "on %s", dog_sema_name_text(ast->name));
    if (set->owner != NULL) name = dog_arena_format(checker->arena, "%s.%s", set->type->name, name);
    dog_function_define(checker, routine, DOG_FUNCTION_HANDLER, name, ast->name.span);
    return routine->function;
}

void dog_handler_declare_all(DogChecker *checker, const DogPropertySet *set,
                             const DogAstDeclarations *declarations) {
    typedef DOG_LIST(uint32_t) Handlers;
    DogMap by_field = {};
    if (checker->file->is_linked) return; // the loaded type has them
    for (uint32_t i = 0; i < declarations->count; i++) {
        const DogAstDeclaration *ast = declarations->items[i];
        if (ast->kind != DOG_AST_DECLARE_HANDLER) continue;
        DogField *field = find_property(checker, set, ast);
        const DogCheckedFunction *function =
            define(checker, set, ast, field == NULL ? &dog_type_invalid : field->type);
        if (field == NULL) continue;
        DogMapValue *entry =
            dog_map_enter_word(checker->arena, &by_field, (uint64_t)(field - set->fields));
        if (entry->pointer == NULL) entry->pointer = DOG_NEW(checker->arena, Handlers);
        Handlers *handlers = entry->pointer;
        DOG_PUSH(checker->arena, handlers, function->index);
        field->handlers = handlers->items;
        field->handler_count = handlers->count;
    }
}
