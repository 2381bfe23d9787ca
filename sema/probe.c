// sema/probe.c: the parameters of a probe come as types and not as source text, since a variable
// may have a type that its file has no name for.
#include "sema/probe.h"

#include "sema/foreign.h"
#include "sema/function.h"

static const DogName *intern(DogChecker *checker, const char *name) {
    return dog_names_intern(&checker->names, dog_text_of(name));
}

// Returns NULL if the text in the closure has made the file into something else.
static const DogAstFunction *find_closure(const DogAstModule *ast) {
    if (ast->declarations.count != 1) return NULL;
    const DogAstDeclaration *declaration = ast->declarations.items[0];
    if (declaration->kind != DOG_AST_DECLARE_LET || declaration->variables.values.count != 1) {
        return NULL;
    }
    const DogAstExpression *value = declaration->variables.values.items[0];
    return value->kind == DOG_AST_CLOSURE ? value->closure : NULL;
}

static DogRoutine *new_routine(DogChecker *checker, const DogProbe *probe, DogAstFunction *ast) {
    const DogType **types = dog_foreign_types(checker, probe->types, probe->count);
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
