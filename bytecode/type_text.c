// bytecode/type_text.c: types as source code writes them.
//
// Types share their parts, so a small table can spell an enormous name. Text is therefore built
// in a fixed buffer, and the walk ends when that is full.
#include "bytecode/type.h"

enum { LONGEST_TEXT = 400 };

typedef struct Spelling {
    char bytes[LONGEST_TEXT];
    size_t length;
} Spelling;

static void add(Spelling *out, const char *text) {
    while (*text != '\0' && out->length < LONGEST_TEXT) out->bytes[out->length++] = *text++;
}

static void add_type(Spelling *out, const DogType *type);

static void add_enclosed(Spelling *out, const char *open, const DogType *type, const char *close) {
    add(out, open);
    add_type(out, type);
    add(out, close);
}

// A function type would take a `?` or `->` that follows it for its own.
static void add_simple_type(Spelling *out, const DogType *type) {
    bool grouped = type->kind == DOG_TYPE_FUNCTION;
    add_enclosed(out, grouped ? "(" : "", type, grouped ? ")" : "");
}

static void add_list(Spelling *out, const DogType *const *types, uint32_t count) {
    add(out, "(");
    for (uint32_t i = 0; i < count; i++) add_enclosed(out, i == 0 ? "" : ", ", types[i], "");
    add(out, ")");
}

static void add_function(Spelling *out, const DogSignature *signature) {
    add(out, "fn");
    add_list(out, signature->parameters, signature->parameter_count);
    if (signature->yields) add(out, signature->yield_type == NULL ? " yields" : " yields ");
    if (signature->yield_type != NULL) add_simple_type(out, signature->yield_type);
    if (signature->result_count > 0) add(out, " -> ");
    if (signature->result_count == 1) add_type(out, signature->results[0]);
    if (signature->result_count > 1) add_list(out, signature->results, signature->result_count);
}

static void add_type(Spelling *out, const DogType *type) {
    if (out->length == LONGEST_TEXT) return;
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

static DogText spell(Spelling *spelling, const DogType *type) {
    spelling->length = 0;
    add_type(spelling, type);
    if (spelling->length == LONGEST_TEXT) {
        spelling->length -= strlen("...");
        // Cut between characters, not inside one.
        while (spelling->length > 0 && (spelling->bytes[spelling->length] & 0xC0) == 0x80) {
            spelling->length--;
        }
        add(spelling, "...");
    }
    return (DogText){spelling->bytes, spelling->length};
}

void dog_type_write(DogBuffer *out, const DogType *type) {
    Spelling spelling;
    dog_buffer_add(out, spell(&spelling, type));
}

const char *dog_type_text(DogArena *arena, const DogType *type) {
    Spelling spelling;
    return dog_arena_string(arena, spell(&spelling, type));
}
