// formatter/writer.c: tokens, comments, breaks and brackets.
#include "formatter/writer.h"

static const DogFormatterToken *skip_comments(const DogFormatterToken *token) {
    while (token->kind == DOG_TOKEN_COMMENT) token++;
    return token;
}

DogWriter dog_writer_new(DogArena *arena, const DogSource *source, const char *line_end) {
    const DogFormatterToken *tokens = dog_formatter_tokens(arena, source);
    return (DogWriter){.source = source,
                       .document = dog_document_new(arena, line_end),
                       .unwritten = tokens,
                       .next = skip_comments(tokens),
                       .hugged_offset = DOG_NONE};
}

static void add(DogWriter *writer, DogItemKind kind) {
    dog_document_add(&writer->document, (DogItem){.kind = kind});
}

static uint32_t here(const DogWriter *writer) { return writer->document.items.count; }

static DogItem *item_at(const DogWriter *writer, uint32_t index) {
    return &writer->document.items.items[index];
}

static void write_token(DogWriter *writer) {
    const DogFormatterToken *token = writer->unwritten++;
    bool is_comment = token->kind == DOG_TOKEN_COMMENT;
    bool is_at_edge = dog_token_is_opener(writer->last_kind) || dog_token_is_closer(token->kind);
    dog_document_add(&writer->document,
                     (DogItem){.kind = DOG_ITEM_TEXT,
                               .is_comment = is_comment,
                               .is_weightless = is_comment && !token->leads,
                               .follows_blank = token->follows_blank && !is_at_edge,
                               .text = dog_source_slice(writer->source, token->span)});
    writer->last_kind = token->kind;
}

// ---- Comments ----

// The space before it has no width either, so a comment that ends a line never wraps that line.
static void write_loose_comment(DogWriter *writer) {
    bool is_block = writer->source->text.bytes[writer->unwritten->span.start + 1] == '*';
    bool is_enclosed = is_block && (writer->last_kind == DOG_TOKEN_LEFT_PAREN ||
                                    writer->last_kind == DOG_TOKEN_LEFT_BRACKET);
    if (!is_enclosed) {
        dog_document_add(&writer->document,
                         (DogItem){.kind = DOG_ITEM_SPACE, .is_weightless = true});
    }
    write_token(writer);
}

static bool has_comment(const DogWriter *writer) { return writer->unwritten != writer->next; }

static void take_trailing_comments(DogWriter *writer) {
    while (has_comment(writer) && !writer->unwritten->starts_line && !writer->unwritten->leads) {
        bool ends_line = writer->unwritten->ends_line;
        write_loose_comment(writer);
        if (ends_line) add(writer, DOG_ITEM_COMMENT_END);
    }
}

static void take_leading_comment(DogWriter *writer) {
    if (!dog_token_is_opener(writer->last_kind)) dog_writer_space(writer);
    write_token(writer);
    DogTokenKind after = writer->unwritten->kind;
    if (after != DOG_TOKEN_COMMA && after != DOG_TOKEN_SEMICOLON) dog_writer_space(writer);
}

void dog_writer_take_comments(DogWriter *writer) {
    take_trailing_comments(writer);
    while (has_comment(writer)) {
        const DogFormatterToken *comment = writer->unwritten;
        if (comment->leads) {
            take_leading_comment(writer);
            continue;
        }
        if (comment->starts_line) add(writer, DOG_ITEM_COMMENT_END);
        write_loose_comment(writer);
        if (comment->ends_line) add(writer, DOG_ITEM_LINE_AGAIN);
    }
}

// ---- Tokens and breaks ----

void dog_writer_take(DogWriter *writer) {
    dog_writer_take_comments(writer);
    write_token(writer);
    if (writer->next->span.start == writer->hugged_offset) {
        item_at(writer, writer->hugging_group)->group.head_end = here(writer);
    }
    writer->next = skip_comments(writer->unwritten);
}

void dog_writer_space(DogWriter *writer) { add(writer, DOG_ITEM_SPACE); }

void dog_writer_indent(DogWriter *writer) { add(writer, DOG_ITEM_INDENT); }

static void add_break(DogWriter *writer, DogItem item) {
    take_trailing_comments(writer);
    if (!writer->next->is_held) {
        dog_document_add(&writer->document, item);
    } else if (item.is_spaced) {
        dog_writer_space(writer);
    }
}

void dog_writer_break(DogWriter *writer, bool is_spaced) {
    add_break(writer, (DogItem){.kind = DOG_ITEM_BREAK, .is_spaced = is_spaced});
}

void dog_writer_line(DogWriter *writer) {
    add_break(writer, (DogItem){.kind = DOG_ITEM_LINE, .is_spaced = true});
}

void dog_writer_keep_line(DogWriter *writer) {
    DogItemKind kind = writer->next->starts_line ? DOG_ITEM_LINE : DOG_ITEM_BREAK;
    add_break(writer, (DogItem){.kind = kind, .is_spaced = true});
}

// ---- Groups ----

static uint32_t open_here(DogWriter *writer) {
    add(writer, DOG_ITEM_OPEN);
    return here(writer) - 1;
}

uint32_t dog_writer_open(DogWriter *writer) {
    dog_writer_take_comments(writer);
    return open_here(writer);
}

void dog_writer_close(DogWriter *writer, uint32_t group) {
    item_at(writer, group)->group.close = here(writer);
    add(writer, DOG_ITEM_CLOSE);
}

uint32_t dog_writer_open_hanging(DogWriter *writer, int levels) {
    uint32_t group = open_here(writer);
    for (int i = 0; i < levels; i++) dog_writer_indent(writer);
    dog_writer_break(writer, true);
    return group;
}

uint32_t dog_writer_branch(DogWriter *writer, uint32_t group) {
    if (!writer->next->starts_line) {
        dog_writer_space(writer);
        return group;
    }
    dog_writer_close(writer, group);
    bool has_own_line = has_comment(writer) && !writer->unwritten->leads;
    add_break(writer, (DogItem){.kind = has_own_line ? DOG_ITEM_LINE : DOG_ITEM_BRANCH});
    return dog_writer_open(writer);
}

// ---- Runs of tokens with no expression in them ----

static bool wants_space(DogTokenKind left, DogTokenKind right) {
    if (left == DOG_TOKEN_LEFT_PAREN || left == DOG_TOKEN_LEFT_BRACKET || left == DOG_TOKEN_DOT) {
        return false;
    }
    switch (right) {
    case DOG_TOKEN_RIGHT_PAREN:
    case DOG_TOKEN_RIGHT_BRACKET:
    case DOG_TOKEN_COMMA:
    case DOG_TOKEN_SEMICOLON:
    case DOG_TOKEN_COLON:
    case DOG_TOKEN_DOT: return false;
    case DOG_TOKEN_QUESTION:
    case DOG_TOKEN_QUESTION_QUESTION: return left == DOG_TOKEN_QUESTION; // or the two would join
    case DOG_TOKEN_LEFT_PAREN:
    case DOG_TOKEN_LEFT_BRACKET:
        return !dog_token_is_name(left) && left != DOG_TOKEN_FN && left != DOG_TOKEN_RIGHT_BRACKET;
    default: return true;
    }
}

void dog_writer_last_resort(DogWriter *writer, bool is_spaced) {
    uint32_t group = open_here(writer);
    dog_writer_indent(writer);
    add_break(writer, (DogItem){DOG_ITEM_BREAK, .is_spaced = is_spaced, .is_last_resort = true});
    dog_writer_close(writer, group);
    item_at(writer, here(writer) - 1)->is_last_resort = true;
}

void dog_writer_take_until(DogWriter *writer, uint32_t offset) {
    while (writer->next->span.start < offset) {
        dog_writer_take(writer);
        if (writer->next->span.start >= offset) return;
        if (!wants_space(writer->last_kind, writer->next->kind)) continue;
        if (writer->last_kind == DOG_TOKEN_COMMA) {
            dog_writer_last_resort(writer, true);
        } else {
            dog_writer_space(writer);
        }
    }
}

// ---- Brackets ----

// Comments before a closing bracket are indented with what the brackets hold.
static void end_inside(DogWriter *writer) {
    take_trailing_comments(writer);
    if (has_comment(writer)) dog_writer_line(writer);
    dog_writer_take_comments(writer);
    add(writer, DOG_ITEM_OUTDENT);
}

void dog_writer_begin_braces(DogWriter *writer) {
    dog_writer_take(writer);
    dog_writer_indent(writer);
}

void dog_writer_end_braces(DogWriter *writer) {
    end_inside(writer);
    if (writer->last_kind != DOG_TOKEN_LEFT_BRACE) dog_writer_keep_line(writer);
    dog_writer_take(writer);
}

DogWrittenList dog_writer_begin_list(DogWriter *writer, DogListStyle style) {
    DogWrittenList list = {.style = style,
                           .is_spaced = writer->next->kind == DOG_TOKEN_LEFT_BRACE,
                           .group = dog_writer_open(writer)};
    dog_writer_begin_braces(writer);
    list.keeps_rows = style == DOG_LIST_FILLED && writer->next->starts_line;
    return list;
}

static void add_edge(DogWriter *writer, const DogWrittenList *list, bool is_forced) {
    add_break(writer, (DogItem){.kind = is_forced ? DOG_ITEM_LINE : DOG_ITEM_BREAK,
                                .is_spaced = list->is_spaced,
                                .is_edge = true});
}

static void end_item(DogWriter *writer, const DogWrittenList *list) {
    if (list->style == DOG_LIST_FILLED && list->count > 1) {
        dog_writer_close(writer, list->item_group);
    }
    if (writer->next->kind == DOG_TOKEN_COMMA) dog_writer_take(writer);
}

void dog_writer_begin_item(DogWriter *writer, DogWrittenList *list) {
    end_item(writer, list);
    if (list->count++ == 0) {
        add_edge(writer, list, list->keeps_rows);
    } else if (list->style == DOG_LIST_FILLED) {
        list->item_group = open_here(writer);
        if (list->keeps_rows && writer->next->starts_line) {
            dog_writer_line(writer);
        } else {
            dog_writer_break(writer, true);
        }
    } else {
        dog_writer_break(writer, true);
    }
}

void dog_writer_hug(DogWriter *writer, const DogWrittenList *list, uint32_t offset) {
    writer->hugging_group = list->group;
    writer->hugged_offset = offset;
}

void dog_writer_end_list(DogWriter *writer, DogWrittenList *list) {
    end_item(writer, list);
    bool ends_in_comma = writer->last_kind == DOG_TOKEN_COMMA;
    DogItem *open = item_at(writer, list->group);
    if (ends_in_comma || has_comment(writer)) open->group.head_end = 0;
    if (list->style == DOG_LIST_PACKED && !ends_in_comma && !writer->next->is_held) {
        open->group.packed_end = here(writer);
    }
    end_inside(writer);
    item_at(writer, list->group)->group.last_edge = here(writer);
    if (writer->last_kind != DOG_TOKEN_LEFT_PAREN && writer->last_kind != DOG_TOKEN_LEFT_BRACKET) {
        add_edge(writer, list, ends_in_comma);
    }
    dog_writer_take(writer);
    dog_writer_close(writer, list->group);
}
