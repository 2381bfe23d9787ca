// bytecode/builtin_signature.c: matches types against the built-ins' signatures.
//
// Signatures are read straight from their text, which is ours and so well formed. Each reader takes
// a cursor and, when it succeeds, leaves it just past the type that it read.
#include "bytecode/builtin.h"

DOG_INLINE bool accept(const char **at, const char *text) {
    size_t length = strlen(text);
    if (**at != text[0] || strncmp(*at, text, length) != 0) return false;
    *at += length;
    return true;
}

static DogText read_word(const char **at) {
    const char *start = *at;
    while ((**at >= 'a' && **at <= 'z') || (**at >= 'A' && **at <= 'Z') ||
           (**at >= '0' && **at <= '9')) {
        ++*at;
    }
    return (DogText){start, (size_t)(*at - start)};
}

// Returns the comma or bracket that ends the parameter.
static const char *parameter_end(const char *at) {
    for (int depth = 0; depth > 0 || (*at != ',' && *at != ')'); at++) {
        if (*at == '(') depth++;
        if (*at == ')') depth--;
    }
    return at;
}

// Past the last parameter this gives the closing bracket.
static const char *next_parameter(const char *at) {
    at = parameter_end(at);
    accept(&at, ", ");
    return at;
}

static const char *parameter_start(const DogBuiltin *builtin, uint32_t parameter) {
    const char *at = builtin->signature + 1;
    for (; parameter > 0 && *at != ')'; parameter--) at = next_parameter(at);
    return at;
}

static const char *after_name(const char *parameter) {
    return strchr(parameter, ':') + strlen(": ");
}

// Returns NULL if there is no result.
static const char *result_start(const DogBuiltin *builtin) {
    const char *at = parameter_start(builtin, UINT32_MAX);
    return accept(&at, ") -> ") ? at : NULL;
}

DogBuiltinCall dog_builtin_call(const DogBuiltin *builtin) {
    DogBuiltinCall call = {.builtin = builtin};
    for (const char *at = builtin->signature + 1; *at != ')'; at = next_parameter(at)) {
        call.is_variadic = *after_name(at) == '.';
        if (!call.is_variadic) call.parameter_count++;
    }
    return call;
}

DogText dog_builtin_parameter_text(const DogBuiltin *builtin, uint32_t parameter) {
    const char *start = parameter_start(builtin, parameter);
    return (DogText){start, (size_t)(parameter_end(start) - start)};
}

static size_t letter_number(char letter) {
    static const char letters[] = DOG_BUILTIN_LETTERS;
    return (size_t)(strchr(letters, letter) - letters);
}

static bool letter_takes(char letter, const DogType *type) {
    switch (letter) {
    case 'K': return dog_type_is_key(type);
    case 'N': return dog_type_is_number(type);
    case 'Q': return dog_type_is_data(type) && dog_type_has_equal(type);
    case 'C': return dog_type_has_order(type);
    case 'S': return type->kind == DOG_TYPE_PROPS;
    default: return dog_type_is_data(type);
    }
}

static bool match_letter(DogBuiltinCall *call, char letter, const DogType *type) {
    const DogType **decided = &call->letters[letter_number(letter)];
    if (*decided == NULL && letter_takes(letter, type)) *decided = type;
    return *decided == type;
}

static bool match(DogBuiltinCall *call, const char **at, const DogType *type);

static bool match_container(DogBuiltinCall *call, const char **at, const DogType *type) {
    if (type->kind == DOG_TYPE_TABLE) {
        if (!match(call, at, type->key) || !accept(at, ": ")) return false;
    } else if (type->kind != DOG_TYPE_ARRAY) {
        return false;
    }
    return match(call, at, type->element) && accept(at, "]");
}

static bool match_function(DogBuiltinCall *call, const char **at, const DogType *type) {
    const DogSignature *signature = &type->signature;
    if (type->kind != DOG_TYPE_FUNCTION || signature->yields) return false;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        if (i > 0 && !accept(at, ", ")) return false;
        if (!match(call, at, signature->parameters[i])) return false;
    }
    if (!accept(at, ")")) return false;
    if (!accept(at, " -> ")) return signature->result_count == 0;
    return signature->result_count == 1 && match(call, at, signature->results[0]);
}

// A bare `Coroutine` is only ever a receiver, and every coroutine has its methods.
static bool match_coroutine(DogBuiltinCall *call, const char **at, const DogType *type) {
    if (type->kind != DOG_TYPE_COROUTINE) return false;
    if (!accept(at, "[")) return true;
    return type->element != NULL && match(call, at, type->element) && accept(at, "]");
}

static bool match(DogBuiltinCall *call, const char **at, const DogType *type) {
    if (accept(at, "[")) return match_container(call, at, type);
    if (accept(at, "fn(")) return match_function(call, at, type);
    if (accept(at, "Coroutine")) return match_coroutine(call, at, type);
    DogText word = read_word(at);
    if (accept(at, "?")) {
        if (type->kind != DOG_TYPE_OPTIONAL) return false;
        type = type->element;
    }
    if (word.length == 1) return match_letter(call, word.bytes[0], type);
    return dog_type_primitive(type->kind) != NULL && dog_text_equal(word, dog_text_of(type->name));
}

bool dog_builtin_match(DogBuiltinCall *call, uint32_t parameter, const DogType *type) {
    if (parameter >= call->parameter_count) return call->is_variadic && dog_type_is_data(type);
    const char *at = after_name(parameter_start(call->builtin, parameter));
    DogBuiltinCall tried = *call;
    if (!match(&tried, &at, type)) return false;
    *call = tried;
    return true;
}

// These return NULL, with the cursor anywhere, once they meet a letter that is undecided.
static const DogType *build(const DogBuiltinCall *call, DogTypeTable *types, const char **at);

static const DogType *build_container(const DogBuiltinCall *call, DogTypeTable *types,
                                      const char **at) {
    const DogType *first = build(call, types, at);
    if (first == NULL) return NULL;
    if (accept(at, "]")) return dog_type_array(types, first);
    accept(at, ": ");
    const DogType *element = build(call, types, at);
    return element != NULL && accept(at, "]") ? dog_type_table(types, first, element) : NULL;
}

static const DogType *build_function(const DogBuiltinCall *call, DogTypeTable *types,
                                     const char **at) {
    enum { MOST_PARAMETERS = 4 };
    const DogType *parameters[MOST_PARAMETERS];
    const DogType *result = NULL;
    DogSignature signature = {.parameters = parameters, .results = &result};
    while (!accept(at, ")")) {
        const DogType *parameter = build(call, types, at);
        if (parameter == NULL || signature.parameter_count == MOST_PARAMETERS) return NULL;
        parameters[signature.parameter_count++] = parameter;
        accept(at, ", ");
    }
    if (accept(at, " -> ")) {
        result = build(call, types, at);
        if (result == NULL) return NULL;
        signature.result_count = 1;
    }
    return dog_type_function(types, &signature);
}

static const DogType *build_coroutine(const DogBuiltinCall *call, DogTypeTable *types,
                                      const char **at) {
    if (!accept(at, "[")) return dog_type_coroutine(types, NULL);
    const DogType *element = build(call, types, at);
    return element != NULL && accept(at, "]") ? dog_type_coroutine(types, element) : NULL;
}

static const DogType *primitive_named(DogText name) {
    for (DogTypeKind kind = DOG_TYPE_INT;; kind++) {
        const DogType *type = dog_type_primitive(kind);
        if (type == NULL || dog_text_equal(name, dog_text_of(type->name))) return type;
    }
}

static const DogType *build(const DogBuiltinCall *call, DogTypeTable *types, const char **at) {
    if (accept(at, "[")) return build_container(call, types, at);
    if (accept(at, "fn(")) return build_function(call, types, at);
    if (accept(at, "Coroutine")) return build_coroutine(call, types, at);
    DogText word = read_word(at);
    const DogType *type =
        word.length == 1 ? call->letters[letter_number(word.bytes[0])] : primitive_named(word);
    return type != NULL && accept(at, "?") ? dog_type_optional(types, type) : type;
}

const DogType *dog_builtin_parameter(const DogBuiltinCall *call, DogTypeTable *types,
                                     uint32_t parameter) {
    if (parameter >= call->parameter_count) return NULL;
    const char *at = after_name(parameter_start(call->builtin, parameter));
    return build(call, types, &at);
}

const DogType *dog_builtin_result(const DogBuiltinCall *call, DogTypeTable *types) {
    const char *at = result_start(call->builtin);
    return at == NULL ? NULL : build(call, types, &at);
}

static bool can_have(const DogBuiltin *builtin, const DogSignature *signature) {
    DogBuiltinCall call = dog_builtin_call(builtin);
    if (signature->yields || signature->parameter_count < call.parameter_count) return false;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        if (!dog_builtin_match(&call, i, signature->parameters[i])) return false;
    }
    const char *at = result_start(builtin);
    if (at == NULL) return signature->result_count == 0;
    return signature->result_count == 1 && match(&call, &at, signature->results[0]);
}

const DogBuiltin *dog_builtin_resolve(const char *name, const DogType *type) {
    if (type->kind != DOG_TYPE_FUNCTION) return NULL;
    const DogBuiltin *row = dog_builtin_find("", dog_text_of(name));
    for (; row != NULL; row = dog_builtin_next_overload(row)) {
        if (!row->is_intrinsic && can_have(row, &type->signature)) return row;
    }
    return NULL;
}
