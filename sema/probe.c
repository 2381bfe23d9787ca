// sema/probe.c: the parameters of a probe come as types and not as source text, since a variable
// may have a type that its file has no name for.
#include "sema/probe.h"

#include "sema/function.h"
#include "sema/types.h"

static const DogName *intern(DogChecker *checker, const char *name) {
    return dog_names_intern(&checker->names, dog_text_of(name));
}

static const DogType *find_declared(DogChecker *checker, const DogType *foreign) {
    for (uint32_t i = 0; i < checker->files.count; i++) {
        const DogSourceFile *file = checker->files.items[i];
        if (strcmp(file->name, foreign->file) != 0) continue;
        const DogSymbol *symbol = dog_namespace_find(&file->names, intern(checker, foreign->name));
        if (symbol != NULL && symbol->kind == DOG_SYMBOL_TYPE) return symbol->type;
    }
    dog_sema_error(checker, (DogSpan){0, 0}, "the source does not declare '%s'", foreign->name);
    return &dog_type_invalid;
}

static const DogType *translate(DogChecker *checker, const DogType *foreign);

static const DogType **translate_all(DogChecker *checker, const DogType *const *foreign,
                                     uint32_t count) {
    const DogType **types = DOG_NEW_ARRAY(checker->arena, const DogType *, count);
    for (uint32_t i = 0; i < count; i++) types[i] = translate(checker, foreign[i]);
    return types;
}

static const DogType *translate_function(DogChecker *checker, DogSignature signature) {
    signature.parameters = translate_all(checker, signature.parameters, signature.parameter_count);
    signature.results = translate_all(checker, signature.results, signature.result_count);
    signature.yield_type = translate(checker, signature.yield_type);
    return dog_sema_function_type(checker, &signature);
}

// Recurses no deeper than DOG_TYPE_DEPTH_LIMIT.
static const DogType *translate(DogChecker *checker, const DogType *foreign) {
    if (foreign == NULL || dog_type_primitive(foreign->kind) != NULL) return foreign;
    const DogType *element = translate(checker, foreign->element);
    if (dog_sema_is_invalid(element)) return element;
    switch (foreign->kind) {
    case DOG_TYPE_ARRAY: return dog_sema_array(checker, element);
    case DOG_TYPE_TABLE: return dog_sema_table(checker, translate(checker, foreign->key), element);
    case DOG_TYPE_OPTIONAL: return dog_sema_optional(checker, element);
    case DOG_TYPE_COROUTINE: return dog_type_coroutine(checker->types, element);
    case DOG_TYPE_FUNCTION: return translate_function(checker, foreign->signature);
    default: return find_declared(checker, foreign);
    }
}

// Returns NULL if the text in the closure has made the file into something else.
static const DogAstFunction *find_closure(const DogAstModule *ast) {
    if (ast->declarations.count != 1) return NULL;
    const DogAstDeclaration *declaration = ast->declarations.items[0];
    if (declaration->kind != DOG_AST_DECLARE_LET || declaration->variables.values.count != 1)
        return NULL;
    const DogAstExpression *value = declaration->variables.values.items[0];
    return value->kind == DOG_AST_CLOSURE ? value->closure : NULL;
}

static DogRoutine *new_routine(DogChecker *checker, const DogProbe *probe, DogAstFunction *ast) {
    const DogType **types = translate_all(checker, probe->types, probe->count);
    DogRoutine *routine = DOG_NEW(checker->arena, DogRoutine);
    uint32_t first = 0;
    if (probe->count > 0 && intern(checker, probe->names[0]) == checker->self_name) {
        routine->receiver = types[first++];
        routine->owner = dog_symbol_of_type(checker, routine->receiver);
    }
    for (uint32_t i = first; i < probe->count; i++) {
        DogAstName name = {intern(checker, probe->names[i]), ast->span};
        DOG_PUSH(checker->arena, &ast->parameters, (DogAstBinder){name, NULL});
    }
    routine->ast = ast;
    routine->signature =
        (DogSignature){.parameter_count = probe->count - first, .parameters = types + first};
    routine->infers_results = ast->result != NULL;
    return routine;
}

void dog_check_probe(DogChecker *checker, const DogProbe *probe) {
    if (checker->file->ast->has_errors) return;
    const DogAstFunction *closure = find_closure(checker->file->ast);
    if (closure == NULL) {
        dog_sema_error(checker, (DogSpan){0, 0}, "expected one expression");
        return;
    }
    DogRoutine *routine =
        new_routine(checker, probe, dog_arena_copy(checker->arena, closure, 1, sizeof *closure));
    DogFunctionKind kind = routine->receiver == NULL ? DOG_FUNCTION_PLAIN : DOG_FUNCTION_METHOD;
    routine->function = dog_function_new(checker, kind, DOG_PROBE_NAME, closure->span);
    dog_check_body(checker, routine);
    routine->function->type = dog_function_type_of(checker, routine);
}
