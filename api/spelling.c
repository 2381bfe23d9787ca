// api/spelling.c: a matcher that follows a known type through the host's text.
//
// Each function takes the text that is left, and gives what is left after its part. NULL is a
// mismatch, and passes through them all.
#include "api/spelling.h"

static const char *skip_spaces(const char *text) { return text + strspn(text, " \t\r\n"); }

static size_t name_length(const char *text) { return strcspn(text, " \t\r\n()[],:?;->"); }

static const char *match(const char *text, const char *expected) {
    for (; text != NULL && *expected != '\0'; expected++) {
        if (*expected == ' ') continue;
        text = skip_spaces(text);
        text = *text == *expected ? text + 1 : NULL;
    }
    return text;
}

static const char *match_optional(const char *text, const char *expected) {
    const char *rest = match(text, expected);
    return rest == NULL ? text : rest;
}

static bool is_at_end(const char *text) { return text != NULL && *skip_spaces(text) == '\0'; }

// Skips "path." in "path.Node".
static const char *skip_module(const char *text) {
    text = skip_spaces(text);
    size_t length = name_length(text);
    while (length > 0 && text[length - 1] != '.') length--;
    return text + length;
}

// A declaration that is copied from a script names imported types as that script does, by an alias
// that the compiled module does not keep. So only the types' own names are compared.
static const char *match_type(const char *text, const DogType *type) {
    DogTypeSpelling spelling;
    const char *expected = dog_type_spell(&spelling, type);
    for (; text != NULL && *expected != '\0'; expected++) {
        text = match(skip_module(text), (char[]){*expected, '\0'});
    }
    return text;
}

// Skips "name:", if that is next.
static const char *skip_label(const char *text) {
    if (text == NULL) return NULL;
    const char *name = skip_spaces(text);
    const char *rest = match(name + name_length(name), ":");
    return rest == NULL ? text : rest;
}

static const char *match_list(const char *text, const DogType *const *types, uint32_t count) {
    text = match(text, "(");
    for (uint32_t i = 0; i < count; i++) {
        text = match_type(skip_label(text), types[i]);
        text = i + 1 < count ? match(text, ",") : match_optional(text, ",");
    }
    return match(text, ")");
}

static bool ends_declaration(const char *text) { return is_at_end(match_optional(text, ";")); }

bool dog_spelling_is_type(const char *text, const DogType *type) {
    return is_at_end(match_type(text, type));
}

DogText dog_spelling_function_name(const char *declaration) {
    const char *rest = match(match_optional(match_optional(declaration, "pub"), "extern"), "fn");
    if (rest == NULL || skip_spaces(rest) == rest) return dog_text_of("");
    rest = skip_spaces(rest);
    DogText name = {rest, name_length(rest)};
    return match(rest + name.length, "(") == NULL ? dog_text_of("") : name;
}

bool dog_spelling_declares(const char *declaration, const DogSignature *signature) {
    DogText name = dog_spelling_function_name(declaration);
    const char *text =
        match_list(name.bytes + name.length, signature->parameters, signature->parameter_count);
    if (signature->yields) return false;
    if (signature->result_count == 0) return ends_declaration(text);
    text = match(text, "->");
    if (signature->result_count == 1 && ends_declaration(match_type(text, signature->results[0]))) {
        return true;
    }
    return ends_declaration(match_list(text, signature->results, signature->result_count));
}
