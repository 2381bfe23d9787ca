// formatter/document.c: measures a document, and prints it.
//
// Line ends and spaces are owed until some text follows, so they never double and never trail.
#include "formatter/document.h"

#include "support/unicode.h"
#include "support/utf8.h"

enum { MARGIN = 100, INDENT = 4, TOO_WIDE = MARGIN + 1 };

typedef enum Shape {
    SHAPE_FLAT,
    SHAPE_HUGGING, // its own breaks are not taken, but those of the groups inside may be
    SHAPE_PACKED,  // only its edges are taken
    SHAPE_BROKEN,
} Shape;

typedef struct DogGroupState {
    Shape shape;
    uint32_t base, indentation;
} GroupState;

DogDocument dog_document_new(DogArena *arena, const char *line_end) {
    DogDocument document = {.arena = arena,
                            .out = dog_buffer_new(dog_arena_allocator(arena)),
                            .line_end = line_end,
                            .owes_line = true};
    DOG_PUSH(arena, &document.groups, {.shape = SHAPE_BROKEN});
    return document;
}

// ---- Text, which may hold line ends of its own ----

static bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

// Takes a line off `rest`, whose bytes are NULL after the last.
static DogText take_line(DogText *rest) {
    DogText line = {rest->bytes, 0};
    while (line.length < rest->length && !is_line_end(line.bytes[line.length])) line.length++;
    size_t used = line.length + 1;
    if (used < rest->length && memcmp(line.bytes + line.length, "\r\n", 2) == 0) used++;
    *rest = used > rest->length ? (DogText){} : (DogText){line.bytes + used, rest->length - used};
    return line;
}

static uint32_t width_of_line(DogText line) {
    uint32_t width = 0;
    for (size_t at = 0; at < line.length;) {
        DogCodePoint point = dog_utf8_decode(line, at);
        width += dog_unicode_width(point.value);
        at += point.length;
    }
    return width;
}

// Only the first and the last line share their lines with other text. A comment's last line is not
// counted, because printing may move it.
static uint32_t width_of_text(const DogItem *item) {
    DogText rest = item->text;
    uint32_t first = width_of_line(take_line(&rest));
    DogText last = {};
    while (rest.bytes != NULL && !item->is_comment) last = take_line(&rest);
    return width_of_line(last) > first ? width_of_line(last) : first;
}

static DogText without_indentation(DogText line) {
    while (line.length > 0 && (line.bytes[0] == ' ' || line.bytes[0] == '\t')) {
        line = (DogText){line.bytes + 1, line.length - 1};
    }
    return line;
}

static bool has_column_of_stars(DogText comment) {
    for (take_line(&comment); comment.bytes != NULL;) {
        DogText line = without_indentation(take_line(&comment));
        if (line.length == 0 || line.bytes[0] != '*') return false;
    }
    return true;
}

// ---- Measuring ----

static bool is_break(const DogItem *item) { return item->kind >= DOG_ITEM_BREAK; }

static uint32_t width_of(const DogItem *item) {
    switch (item->kind) {
    case DOG_ITEM_TEXT: return item->is_weightless ? 0 : width_of_text(item);
    case DOG_ITEM_SPACE: return !item->is_weightless;
    case DOG_ITEM_BREAK: return item->is_spaced;
    default: return is_break(item) ? TOO_WIDE : 0;
    }
}

// The last item is a line's end, so every item has a break at or after it.
static void measure(DogItem *items, uint32_t count) {
    uint64_t position = 0;
    for (uint32_t i = 0; i < count; i++) {
        items[i].position = position;
        position += width_of(&items[i]);
    }
    uint32_t next = 0;
    uint32_t next_willing = 0;
    for (uint32_t i = count; i-- > 0;) {
        if (is_break(&items[i])) {
            items[i].stop = items[i].position;
            next = i;
            if (!items[i].is_last_resort) next_willing = i;
        }
        items[i].next_break = items[i].is_last_resort ? next : next_willing;
    }
}

// ---- Printing ----

static GroupState *innermost(const DogDocument *document) {
    return &document->groups.items[document->groups.count - 1];
}

static void owe_line(DogDocument *document, uint32_t indentation) {
    document->owes_line = true;
    document->indentation = indentation;
}

static uint32_t next_column(const DogDocument *document) {
    return document->owes_line ? document->indentation : document->column + document->owes_space;
}

static void start_line(DogDocument *document, uint32_t indentation) {
    dog_buffer_add_string(&document->out, document->line_end);
    dog_buffer_repeat(&document->out, ' ', indentation);
    document->column = indentation;
}

static void pay_for_text(DogDocument *document, const DogItem *item) {
    if (document->out.length > 0 && document->owes_line) {
        if (item->follows_blank) start_line(document, 0);
        start_line(document, document->indentation);
    } else if (document->out.length > 0 && document->owes_space) {
        dog_buffer_add_byte(&document->out, ' ');
        document->column++;
    }
    document->owes_line = document->owes_space = false;
}

static void print_text(DogDocument *document, const DogItem *item) {
    pay_for_text(document, item);
    bool is_aligned = item->is_comment && has_column_of_stars(item->text);
    uint32_t stars = is_aligned ? document->column + 1 : 0;
    DogText rest = item->text;
    for (;;) {
        DogText line = take_line(&rest);
        if (is_aligned) line = without_indentation(line);
        dog_buffer_add(&document->out, line);
        document->column += width_of_line(line);
        if (rest.bytes == NULL) return;
        start_line(document, stars);
    }
}

static Shape choose_shape(const DogDocument *document, const DogItem *open) {
    const DogItem *items = document->items.items;
    if (innermost(document)->shape == SHAPE_FLAT || open->group.close < document->flat_until) {
        return SHAPE_FLAT;
    }
    if (document->breaks_next_group) return SHAPE_BROKEN;
    uint32_t column = next_column(document);
    uint64_t stop = items[items[open->group.close].next_break].stop;
    if (column + (stop - open->position) <= MARGIN) return SHAPE_FLAT;
    if (open->group.head_end != 0 &&
        column + (items[open->group.head_end].position - open->position) <= MARGIN) {
        return SHAPE_HUGGING;
    }
    if (open->group.packed_end == 0) return SHAPE_BROKEN;
    uint64_t inside = items[open->group.packed_end].position - open->position - strlen("(");
    return innermost(document)->indentation + INDENT + inside <= MARGIN ? SHAPE_PACKED
                                                                        : SHAPE_BROKEN;
}

static void open_group(DogDocument *document, const DogItem *open) {
    Shape shape = choose_shape(document, open);
    if (shape == SHAPE_HUGGING) document->flat_until = open->group.head_end;
    if (shape == SHAPE_PACKED) document->flat_until = open->group.packed_end;
    DogItem *items = document->items.items;
    DogItem *edge = &items[open->group.last_edge];
    // The closing bracket will not start a line, so the last item must leave room for it.
    if (shape == SHAPE_HUGGING && is_break(edge)) edge->stop = items[edge[1].next_break].stop;
    uint32_t indentation = innermost(document)->indentation;
    DOG_PUSH(document->arena, &document->groups, {shape, indentation, indentation});
    document->breaks_next_group = false;
}

static void print_break(DogDocument *document, const DogItem *item) {
    const GroupState *group = innermost(document);
    if (document->owes_line || group->shape == SHAPE_BROKEN ||
        (group->shape == SHAPE_PACKED && item->is_edge)) {
        owe_line(document, group->indentation);
    } else {
        document->owes_space |= item->is_spaced;
    }
}

static void print_branch(DogDocument *document) {
    if (document->last_group_broke && !document->owes_line) {
        document->owes_space = document->breaks_next_group = true;
    } else {
        owe_line(document, innermost(document)->indentation);
    }
}

static void print_item(DogDocument *document, const DogItem *item) {
    GroupState *group = innermost(document);
    switch (item->kind) {
    case DOG_ITEM_TEXT: print_text(document, item); break;
    case DOG_ITEM_SPACE: document->owes_space = true; break;
    case DOG_ITEM_OPEN: open_group(document, item); break;
    case DOG_ITEM_CLOSE:
        document->last_group_broke = group->shape == SHAPE_BROKEN;
        document->groups.count--;
        break;
    case DOG_ITEM_INDENT: group->indentation += group->shape >= SHAPE_PACKED ? INDENT : 0; break;
    case DOG_ITEM_OUTDENT: group->indentation = group->base; break;
    case DOG_ITEM_BREAK: print_break(document, item); break;
    case DOG_ITEM_LINE: owe_line(document, group->indentation); break;
    case DOG_ITEM_COMMENT_END:
        if (!document->owes_line) owe_line(document, group->indentation + INDENT);
        break;
    case DOG_ITEM_LINE_AGAIN: document->owes_line = true; break;
    case DOG_ITEM_BRANCH: print_branch(document); break;
    }
}

void dog_document_print(DogDocument *document) {
    dog_document_add(document, (DogItem){.kind = DOG_ITEM_LINE});
    measure(document->items.items, document->items.count);
    for (uint32_t i = 0; i < document->items.count; i++) {
        print_item(document, &document->items.items[i]);
    }
    document->items.count = document->flat_until = 0;
}
