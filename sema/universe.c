// sema/universe.c: turns the table of built-ins into symbols, so they are found like any other.
#include "sema/universe.h"

DogNamespace *dog_universe_members(const DogChecker *checker, const char *owner) {
    const DogMapValue *entry = dog_map_find_text(&checker->builtin_owners, dog_text_of(owner));
    return entry == NULL ? NULL : entry->pointer;
}

static DogNamespace *owner_named(DogChecker *checker, DogText owner) {
    DogMapValue *entry = dog_map_enter_text(checker->arena, &checker->builtin_owners, owner);
    if (entry->pointer == NULL) entry->pointer = DOG_NEW(checker->arena, DogNamespace);
    return entry->pointer;
}

// Returns the symbol for "name" or "owner.name", making it with this kind if it is new.
static DogSymbol *declare(DogChecker *checker, DogSymbolKind kind, const char *full_name) {
    DogNamespace *names = &checker->builtins;
    const char *dot = strchr(full_name, '.');
    if (dot != NULL) names = owner_named(checker, (DogText){full_name, (size_t)(dot - full_name)});
    const DogName *name =
        dog_names_intern(&checker->names, dog_text_of(dot == NULL ? full_name : dot + 1));
    DogSymbol *symbol = dog_namespace_find(names, name);
    if (symbol != NULL) return symbol;
    symbol = dog_symbol_new(checker, kind, (DogAstName){.name = name});
    symbol->is_pub = true;
    dog_namespace_add(checker, names, symbol);
    return symbol;
}

static void declare_types(DogChecker *checker) {
    for (DogTypeKind kind = DOG_TYPE_INT; kind < DOG_TYPE_GENERATOR; kind++) {
        const DogType *type = dog_type_primitive(kind);
        declare(checker, DOG_SYMBOL_TYPE, type->name)->type = type;
    }
    declare(checker, DOG_SYMBOL_TYPE, "random.Generator")->type = &dog_type_generator;
    declare(checker, DOG_SYMBOL_TYPE, "Coroutine")->type = dog_type_coroutine(checker->types, NULL);
    for (size_t i = 0; i < DOG_ERROR_KIND_COUNT; i++) {
        const DogType *kind = &dog_type_error_kinds[i];
        declare(checker, DOG_SYMBOL_TYPE, kind->name)->type = kind;
    }
}

// A row that is named like a type becomes that type's constructor.
static void declare_functions(DogChecker *checker) {
    for (size_t i = 0; i < DOG_BUILTIN_COUNT; i++) {
        const DogBuiltin *row = &dog_builtins[i];
        bool stands_for_syntax = strpbrk(row->name, "[{") != NULL;
        if (stands_for_syntax) continue;
        DogSymbol *symbol = declare(checker, DOG_SYMBOL_BUILTIN, row->name);
        if (symbol->builtin == NULL) symbol->builtin = row;
    }
}

static void declare_constants(DogChecker *checker) {
    for (const DogBuiltinConstant *row = dog_builtin_constants; row->name != NULL; row++) {
        DogConstant *constant = DOG_NEW(checker->arena, DogConstant);
        constant->type = row->type;
        if (row->type == &dog_type_double) {
            constant->real = row->real;
        } else {
            constant->integer = row->integer;
        }
        DogSymbol *symbol = declare(checker, DOG_SYMBOL_CONSTANT, row->name);
        symbol->type = row->type;
        symbol->constant = constant;
    }
}

void dog_universe_declare(DogChecker *checker) {
    declare_types(checker);
    declare_functions(checker);
    declare_constants(checker);
}
