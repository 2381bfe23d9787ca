// sema/foreign.c: a declared type is found by its file and name, and the rest by their parts.
#include "sema/foreign.h"

#include "sema/symbol.h"
#include "sema/types.h"

// A module that was made by hand may be at odds with the source that it embeds.
static const DogType *find_declared(DogChecker *checker, const DogType *foreign) {
    const DogName *name = dog_names_intern(&checker->names, dog_text_of(foreign->name));
    for (uint32_t i = 0; i < checker->files.count; i++) {
        const DogSourceFile *file = checker->files.items[i];
        if (strcmp(file->name, foreign->file) != 0) continue;
        const DogSymbol *symbol = dog_namespace_find(&file->names, name);
        if (symbol != NULL && symbol->kind == DOG_SYMBOL_TYPE &&
            symbol->type->kind == foreign->kind)
            return symbol->type;
    }
    dog_sema_error(checker, (DogSpan){0, 0}, "the source does not declare '%s'", foreign->name);
    return &dog_type_invalid;
}

const DogType **dog_foreign_types(DogChecker *checker, const DogType *const *foreign,
                                  uint32_t count) {
    const DogType **types = DOG_NEW_ARRAY(checker->arena, const DogType *, count);
    for (uint32_t i = 0; i < count; i++) types[i] = dog_foreign_type(checker, foreign[i]);
    return types;
}

static const DogType *translate_function(DogChecker *checker, DogSignature signature) {
    signature.parameters =
        dog_foreign_types(checker, signature.parameters, signature.parameter_count);
    signature.results = dog_foreign_types(checker, signature.results, signature.result_count);
    signature.yield_type = dog_foreign_type(checker, signature.yield_type);
    return dog_sema_function_type(checker, &signature);
}

static const DogType *translate_table(DogChecker *checker, const DogType *foreign_key,
                                      const DogType *element) {
    const DogType *key = dog_foreign_type(checker, foreign_key);
    dog_check_key(checker, key, (DogSpan){0, 0});
    return dog_sema_table(checker, key, element);
}

static const DogType *translate(DogChecker *checker, const DogType *foreign) {
    if (!dog_type_is_data(foreign)) {
        dog_sema_error(checker, (DogSpan){0, 0}, "no source can have the type '%s'",
                       dog_sema_type_text(checker, foreign));
        return &dog_type_invalid;
    }
    const DogType *element = dog_foreign_type(checker, foreign->element);
    if (dog_sema_is_invalid(element)) return element;
    switch (foreign->kind) {
    case DOG_TYPE_ARRAY: return dog_sema_array(checker, element);
    case DOG_TYPE_TABLE: return translate_table(checker, foreign->key, element);
    case DOG_TYPE_OPTIONAL: return dog_sema_optional(checker, element);
    case DOG_TYPE_COROUTINE: return dog_type_coroutine(checker->types, element);
    case DOG_TYPE_FUNCTION: return translate_function(checker, foreign->signature);
    default: return find_declared(checker, foreign);
    }
}

// Recurses no deeper than DOG_TYPE_DEPTH_LIMIT. Types share their parts, so a walk that kept no
// answers could double at each level.
const DogType *dog_foreign_type(DogChecker *checker, const DogType *foreign) {
    if (foreign == NULL || dog_type_primitive(foreign->kind) != NULL) return foreign;
    const DogMapValue *known = dog_map_find_word(&checker->foreign_types, (uintptr_t)foreign);
    if (known != NULL) return known->constant;
    const DogType *type = translate(checker, foreign);
    dog_map_enter_word(checker->arena, &checker->foreign_types, (uintptr_t)foreign)->constant =
        type;
    return type;
}
