// bytecode/builtin.c: builtins.def as an array, and finding its rows by name.
#include "bytecode/builtin.h"

const DogBuiltin dog_builtins[DOG_BUILTIN_COUNT] = {
#define DOG_BUILTIN(id, name, signature, effects, doc)                                             \
    {name, signature, doc, DOG_BUILTIN_##effects, false},
#define DOG_INTRINSIC(id, name, signature, doc) {name, signature, doc, DOG_BUILTIN_RUNS, true},
#define DOG_MATH_CONSTANT(...)
#include "bytecode/builtins.def"
#undef DOG_BUILTIN
#undef DOG_INTRINSIC
#undef DOG_MATH_CONSTANT
};

// Lets a search pass over most rows without touching their text.
static const uint8_t name_lengths[DOG_BUILTIN_COUNT] = {
#define DOG_BUILTIN(id, name, ...) sizeof(name) - 1,
#define DOG_INTRINSIC(id, name, ...) sizeof(name) - 1,
#define DOG_MATH_CONSTANT(...)
#include "bytecode/builtins.def"
#undef DOG_BUILTIN
#undef DOG_INTRINSIC
#undef DOG_MATH_CONSTANT
};

const DogBuiltinConstant dog_builtin_constants[] = {
#define DOG_BUILTIN(...)
#define DOG_INTRINSIC(...)
#define MEMBER_int integer
#define MEMBER_double real
#define DOG_MATH_CONSTANT(text, kind, value, meaning)                                              \
    {.name = (text), .type = &dog_type_##kind, .MEMBER_##kind = (value), .doc = (meaning)},
#include "bytecode/builtins.def"
    {},
};

const DogBuiltin *dog_builtin_find(const char *owner, DogText name) {
    size_t owner_length = strlen(owner);
    size_t prefix = owner_length == 0 ? 0 : owner_length + 1;
    if (name.length == 0) return NULL;
    for (size_t i = 0; i < DOG_BUILTIN_COUNT; i++) {
        if (name_lengths[i] != prefix + name.length) continue;
        const char *full = dog_builtins[i].name;
        if (full[prefix] != name.bytes[0] || (prefix != 0 && full[owner_length] != '.')) continue;
        if (memcmp(full, owner, owner_length) == 0 &&
            memcmp(full + prefix, name.bytes, name.length) == 0) {
            return &dog_builtins[i];
        }
    }
    return NULL;
}

const DogBuiltin *dog_builtin_next_overload(const DogBuiltin *row) {
    bool has_next =
        row + 1 < dog_builtins + DOG_BUILTIN_COUNT && strcmp(row[1].name, row->name) == 0;
    return has_next ? row + 1 : NULL;
}

const char *dog_builtin_owner(const DogType *receiver) {
    switch (receiver->kind) {
    case DOG_TYPE_ARRAY: return "Array";
    case DOG_TYPE_TABLE: return "Table";
    case DOG_TYPE_COROUTINE: return "Coroutine";
    case DOG_TYPE_STRING:
    case DOG_TYPE_ERROR:
    case DOG_TYPE_BUILDER:
    case DOG_TYPE_WATCH:
    case DOG_TYPE_GENERATOR: return receiver->name;
    default: return NULL;
    }
}

const char *const dog_builtin_modules[] = {"math", "random", "json", "io", "os", NULL};

bool dog_builtin_is_module(DogText name) {
    for (size_t i = 0; i < DOG_BUILTIN_MODULE_COUNT; i++) {
        if (dog_text_equal(name, dog_text_of(dog_builtin_modules[i]))) return true;
    }
    return false;
}
