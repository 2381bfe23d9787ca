// bytecode/type_text.c: types as source code writes them.
//
// Types share their parts, so a small table can spell an enormous name. Text is therefore built
// in a fixed buffer, and the walk ends when that is full.
#include "bytecode/type.h"

#include "support/utf8.h"

static void add(DogTypeSpelling *out, const char *text) {
    while (*text != '\0' && out->length < DOG_LONGEST_TYPE_TEXT) {
        out->bytes[out->length++] = *text++;
    }
}

static void add_type(DogTypeSpelling *out, const DogType *type);

static void add_enclosed(DogTypeSpelling *out, const char *open, const DogType *type,
                         const char *close) {
    add(out, open);
    add_type(out, type);
    add(out, close);
}

// A function type would take a `?` or `->` that follows it for its own.
static void add_simple_type(DogTypeSpelling *out, const DogType *type) {
    bool grouped = type->kind == DOG_TYPE_FUNCTION;
    add_enclosed(out, grouped ? "(" : "", type, grouped ? ")" : "");
}

static void add_list(DogTypeSpelling *out, const DogType *const *types, uint32_t count) {
    add(out, "(");
    for (uint32_t i = 0; i < count; i++) add_enclosed(out, i == 0 ? "" : ", ", types[i], "");
    add(out, ")");
}

static void add_function(DogTypeSpelling *out, const DogSignature *signature) {
    add(out, "fn");
    add_list(out, signature->parameters, signature->parameter_count);
    if (signature->yields) add(out, signature->yield_type == NULL ? " yields" : " yields ");
    if (signature->yield_type != NULL) add_simple_type(out, signature->yield_type);
    if (signature->result_count > 0) add(out, " -> ");
    if (signature->result_count == 1) add_type(out, signature->results[0]);
    if (signature->result_count > 1) add_list(out, signature->results, signature->result_count);
}

static void add_type(DogTypeSpelling *out, const DogType *type) {
    if (out->length == DOG_LONGEST_TYPE_TEXT) return;
    switch (type->kind) {
    case DOG_TYPE_ARRAY: add_enclosed(out, "[", type->element, "]"); break;
    case DOG_TYPE_TABLE:
        add_enclosed(out, "[", type->key, ": ");
        add_enclosed(out, "", type->element, "]");
        break;
    case DOG_TYPE_OPTIONAL:
        add_simple_type(out, type->element);
        add(out, "?");
        break;
    case DOG_TYPE_FUNCTION: add_function(out, &type->signature); break;
    case DOG_TYPE_COROUTINE:
        add(out, "Coroutine");
        if (type->element != NULL) add_enclosed(out, "[", type->element, "]");
        break;
    case DOG_TYPE_CELL: add_enclosed(out, "Cell[", type->element, "]"); break;
    default: add(out, type->name); break;
    }
}

const char *dog_type_spell(DogTypeSpelling *spelling, const DogType *type) {
    spelling->length = 0;
    add_type(spelling, type);
    if (spelling->length == DOG_LONGEST_TYPE_TEXT) {
        DogText text = {spelling->bytes, spelling->length};
        spelling->length = dog_utf8_cut(text, text.length - strlen("..."));
        add(spelling, "...");
    }
    spelling->bytes[spelling->length] = '\0';
    return spelling->bytes;
}

void dog_type_write(DogBuffer *out, const DogType *type) {
    DogTypeSpelling spelling;
    dog_buffer_add_string(out, dog_type_spell(&spelling, type));
}

const char *dog_type_text(DogArena *arena, const DogType *type) {
    DogTypeSpelling spelling;
    return dog_arena_string(arena, dog_text_of(dog_type_spell(&spelling, type)));
}

const char *dog_type_keyword(const DogType *type) {
    switch (type->kind) {
    case DOG_TYPE_ENUM: return "enum ";
    case DOG_TYPE_STRUCT: return "struct ";
    case DOG_TYPE_CLASS: return "class ";
    case DOG_TYPE_PROPS: return "props ";
    case DOG_TYPE_INTERFACE: return "interface ";
    case DOG_TYPE_EXTERN: return "extern class ";
    case DOG_TYPE_ERROR_KIND: return "error ";
    default: return "";
    }
}
