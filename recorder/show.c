// recorder/show.c: the short text of a value. The recursion stops at DEEPEST_LEVEL.
#include "recorder/show.h"

#include "stdlib/text.h"
#include "support/number.h"
#include "support/utf8.h"
#include "vm/string.h"

enum { DEEPEST_LEVEL = 4, ELLIPSIS_BYTES = 3 };

typedef struct Showing {
    DogBuffer *out;
    size_t end; // once the text is longer than this, nothing more matters
    const DogObject *open[DEEPEST_LEVEL + 1]; // the container at each depth; NULL for a struct
} Showing;

static bool is_full(const Showing *showing) {
    return showing->out->length > showing->end || showing->out->failed;
}

// As much of the text as could be seen, and a byte more.
static DogText visible_part(const Showing *showing, DogText text) {
    size_t room = is_full(showing) ? 0 : showing->end - showing->out->length + 1;
    return (DogText){text.bytes, text.length < room ? text.length : room};
}

static void add(const Showing *showing, DogText text) {
    dog_buffer_add(showing->out, visible_part(showing, text));
}

static void show_leaf(const Showing *showing, DogDatum leaf) {
    if (leaf.type == &dog_type_string) {
        DogText text = dog_string_text(leaf.slots->string);
        dog_text_write_quoted(showing->out, visible_part(showing, text));
    } else if (leaf.type == &dog_type_error) {
        add(showing, dog_text_of(leaf.slots->error->kind->name));
        add(showing, dog_text_of(": "));
        add(showing, dog_string_text(leaf.slots->error->message));
    } else if (leaf.type != NULL && leaf.type->kind == DOG_TYPE_ENUM) {
        add(showing, dog_text_of(leaf.type->fields[leaf.slots->integer].name));
    } else {
        dog_text_write_leaf(showing->out, leaf);
    }
}

static bool is_open(const Showing *showing, const DogObject *object, uint32_t depth) {
    while (depth > 0 && showing->open[depth - 1] != object) depth--;
    return depth > 0;
}

static void show(Showing *showing, DogDatum datum, uint32_t depth);

static void show_members(Showing *showing, DogDatum container, uint32_t depth) {
    bool is_first = true;
    for (DogMember member = {}; !is_full(showing) && dog_member_next(&member, container);) {
        if (depth == DEEPEST_LEVEL) {
            add(showing, dog_text_of("..."));
            return;
        }
        if (!is_first) add(showing, dog_text_of(", "));
        is_first = false;
        if (member.key.slots != NULL) show(showing, member.key, depth + 1);
        if (member.name.bytes != NULL) add(showing, member.name);
        if (member.key.slots != NULL || member.name.bytes != NULL) add(showing, dog_text_of(": "));
        show(showing, dog_datum_of(member.type, member.slots), depth + 1);
    }
    if (is_first && container.type->kind == DOG_TYPE_TABLE) add(showing, dog_text_of(":"));
}

static void show(Showing *showing, DogDatum datum, uint32_t depth) {
    if (is_full(showing)) return;
    if (!dog_datum_has_members(datum)) {
        show_leaf(showing, datum);
        return;
    }
    const DogObject *object = datum.type->kind == DOG_TYPE_STRUCT ? NULL : datum.slots->object;
    if (object != NULL && is_open(showing, object, depth)) {
        add(showing, dog_text_of("..."));
        return;
    }
    showing->open[depth] = object;
    bool is_collection = datum.type->kind == DOG_TYPE_ARRAY || datum.type->kind == DOG_TYPE_TABLE;
    if (!is_collection) add(showing, dog_text_of(datum.type->name));
    add(showing, dog_text_of(is_collection ? "[" : "("));
    show_members(showing, datum, depth);
    add(showing, dog_text_of(is_collection ? "]" : ")"));
}

void dog_show_value(DogBuffer *out, const DogType *type, const DogSlot *slots, size_t limit) {
    size_t start = out->length;
    show(&(Showing){.out = out, .end = start + limit}, dog_datum_of(type, slots), 0);
    if (out->length <= start + limit) return;
    DogText text = {out->bytes + start, out->length - start};
    out->length = start + dog_utf8_cut(text, limit < ELLIPSIS_BYTES ? 0 : limit - ELLIPSIS_BYTES);
    dog_buffer_add_string(out, "...");
}

static void *refuse_to_grow(void *, void *, size_t, size_t) { return NULL; }

void dog_glimpse_take(DogGlimpse *glimpse, const DogType *type, const DogSlot *slots) {
    glimpse->type = type;
    glimpse->length = 0;
    if (!type->value.has_references && type->value.slot_count <= DOG_COUNT(glimpse->slots)) {
        dog_slots_copy(glimpse->slots, slots, type->value.slot_count);
        return;
    }
    // The last leaf may run past the limit: a string by its escapes, and a number by its length.
    char room[3 * DOG_GLIMPSE_BYTES + DOG_NUMBER_TEXT_SIZE + DOG_LONGEST_TYPE_TEXT];
    DogBuffer text = {.allocator.resize = refuse_to_grow, .bytes = room, .capacity = sizeof room};
    dog_show_value(&text, type, slots, DOG_GLIMPSE_BYTES);
    glimpse->length = (uint32_t)text.length;
    memcpy(glimpse->text, room, text.length);
}

bool dog_glimpse_equal(const DogGlimpse *a, const DogGlimpse *b) {
    if (a->type != b->type || a->length != b->length) return false;
    if (a->type == NULL) return true;
    size_t size = a->length != 0 ? a->length : a->type->value.slot_count * sizeof(DogSlot);
    return memcmp(a->text, b->text, size) == 0;
}

void dog_glimpse_write(DogBuffer *out, const DogGlimpse *glimpse) {
    enum { LONGEST_PLAIN_TEXT = 200 };
    if (glimpse->length != 0) {
        dog_buffer_add(out, (DogText){glimpse->text, glimpse->length});
    } else if (glimpse->type != NULL) {
        dog_show_value(out, glimpse->type, glimpse->slots, LONGEST_PLAIN_TEXT);
    }
}
