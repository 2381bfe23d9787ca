// support/render.c: lays out a diagnostic. Tabs become spaces and shapeless characters become
// their codes, so the marks line up with the quoted line on any terminal.
#include "support/render.h"

#include <inttypes.h>
#include <stdio.h>

#include "support/unicode.h"
#include "support/utf8.h"

enum {
    TAB_WIDTH = 4,
    LONGEST_QUOTE = 160, // bytes of a line
    QUOTE_LEAD = 60,     // bytes kept before the span when a line is trimmed
    LONGEST_MESSAGE = 1000,
};

#define BOLD "\x1b[1m"
#define RED "\x1b[1;31m"
#define GREEN "\x1b[1;32m"
#define MAGENTA "\x1b[1;35m"
#define CYAN "\x1b[1;36m"
#define PLAIN "\x1b[0m"

typedef struct Renderer {
    DogBuffer *out;
    bool colour;
} Renderer;

static void set_style(const Renderer *renderer, const char *style) {
    if (renderer->colour) dog_buffer_add_string(renderer->out, style);
}

// Writes one character that starts at `column`, and returns its width.
static size_t add_character(DogBuffer *out, const char *bytes, DogCodePoint point, size_t column) {
    size_t length_before = out->length;
    if (!point.valid) {
        dog_buffer_format(out, "<%02X>", (unsigned char)bytes[0]);
    } else if (point.value == '\t') {
        dog_buffer_repeat(out, ' ', TAB_WIDTH - column % TAB_WIDTH);
    } else if (dog_unicode_class(point.value) == DOG_UNICODE_CONTROL) {
        dog_buffer_format(out, "<U+%04" PRIX32 ">", point.value);
    } else {
        dog_buffer_add(out, (DogText){bytes, point.length});
        return dog_unicode_width(point.value);
    }
    return out->length - length_before;
}

// Writes text that starts at `column`, and returns the column after it.
static size_t add_safely(DogBuffer *out, DogText text, size_t column) {
    for (size_t at = 0; at < text.length;) {
        DogCodePoint point = dog_utf8_decode(text, at);
        column += add_character(out, text.bytes + at, point, column);
        at += point.length;
    }
    return column;
}

void dog_render_text(DogBuffer *out, DogText text) { add_safely(out, text, 0); }

// Moves back to the first byte of the character at `offset`.
static uint32_t character_start(const char *bytes, uint32_t offset) {
    for (int i = 1; i < DOG_UTF8_MAX_BYTES && (bytes[offset] & 0xC0) == 0x80; i++) offset--;
    return offset;
}

static uint32_t clamp(uint32_t offset, DogSpan span) {
    if (offset < span.start) return span.start;
    return offset > span.end ? span.end : offset;
}

// The part of the remark's line that is worth showing.
static DogSpan quoted_part(const DogRemark *remark) {
    const char *bytes = remark->source->text.bytes;
    DogSpan part = remark->line;
    if (part.end - part.start <= LONGEST_QUOTE) return part;
    uint32_t start = clamp(remark->span.start, part);
    if (start - part.start > QUOTE_LEAD + DOG_UTF8_MAX_BYTES) {
        part.start = character_start(bytes, start - QUOTE_LEAD);
    }
    if (part.end - part.start > LONGEST_QUOTE) {
        part.end = character_start(bytes, part.start + LONGEST_QUOTE);
    }
    return part;
}

static void add_quote(const Renderer *renderer, const DogRemark *remark) {
    DogBuffer *out = renderer->out;
    const DogSource *source = remark->source;
    DogSpan part = quoted_part(remark);
    DogSpan marked = {.start = clamp(remark->span.start, part)};
    marked.end = clamp(remark->span.end, (DogSpan){marked.start, part.end});

    char number[16];
    int gutter = snprintf(number, sizeof number, "%5" PRIu32, remark->position.line);
    dog_buffer_format(out, "%s | ", number);
    size_t from = add_safely(out, dog_text_of(part.start > remark->line.start ? "..." : ""), 0);
    from = add_safely(out, dog_source_slice(source, (DogSpan){part.start, marked.start}), from);
    size_t to = add_safely(out, dog_source_slice(source, marked), from);
    add_safely(out, dog_source_slice(source, (DogSpan){marked.end, part.end}), to);
    dog_buffer_add_string(out, part.end < remark->line.end ? "...\n" : "\n");

    dog_buffer_format(out, "%*s | ", gutter, "");
    dog_buffer_repeat(out, ' ', from);
    set_style(renderer, GREEN);
    dog_buffer_add_byte(out, '^');
    if (to > from) dog_buffer_repeat(out, '~', to - from - 1);
    set_style(renderer, PLAIN);
    dog_buffer_add_byte(out, '\n');
}

static void add_message(DogBuffer *out, const char *message) {
    DogText text = dog_text_of(message);
    bool trimmed = text.length > LONGEST_MESSAGE;
    if (trimmed) text.length = character_start(message, LONGEST_MESSAGE);
    add_safely(out, text, 0);
    if (trimmed) dog_buffer_add_string(out, "...");
}

static void add_remark(const Renderer *renderer, const DogRemark *remark, const char *label,
                       const char *label_style) {
    DogBuffer *out = renderer->out;
    if (remark->source != NULL) {
        set_style(renderer, BOLD);
        add_safely(out, dog_text_of(remark->source->path), 0);
        dog_buffer_format(out, ":%" PRIu32 ":%" PRIu32 ": ", remark->position.line,
                          remark->position.column);
    }
    set_style(renderer, label_style);
    dog_buffer_format(out, "%s: ", label);
    set_style(renderer, PLAIN BOLD);
    add_message(out, remark->message);
    set_style(renderer, PLAIN);
    dog_buffer_add_byte(out, '\n');
    if (remark->source != NULL && remark->line.end > remark->line.start) {
        add_quote(renderer, remark);
    }
}

static void render_one(DogBuffer *out, const DogDiagnostic *diagnostic, bool colour) {
    Renderer renderer = {out, colour};
    if (diagnostic->severity == DOG_SEVERITY_ERROR) {
        add_remark(&renderer, &diagnostic->remark, "error", RED);
    } else {
        add_remark(&renderer, &diagnostic->remark, "warning", MAGENTA);
    }
    for (uint32_t i = 0; i < diagnostic->notes.count; i++) {
        add_remark(&renderer, &diagnostic->notes.items[i], "note", CYAN);
    }
}

static void render_all(DogBuffer *out, const DogDiagnostics *diagnostics, DogSeverity severity,
                       bool colour) {
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        const DogDiagnostic *diagnostic = diagnostics->list.items[i];
        if (diagnostic->severity == severity) render_one(out, diagnostic, colour);
    }
    bool are_errors = severity == DOG_SEVERITY_ERROR;
    if ((are_errors ? diagnostics->error_count : diagnostics->warning_count) >
        DOG_MAX_DIAGNOSTICS) {
        dog_buffer_format(out, "too many %s; only %d are shown\n",
                          are_errors ? "errors" : "warnings", DOG_MAX_DIAGNOSTICS);
    }
}

void dog_render_errors(DogBuffer *out, const DogDiagnostics *diagnostics, bool colour) {
    render_all(out, diagnostics, DOG_SEVERITY_ERROR, colour);
}

void dog_render_warnings(DogBuffer *out, const DogDiagnostics *diagnostics, bool colour) {
    render_all(out, diagnostics, DOG_SEVERITY_WARNING, colour);
}
