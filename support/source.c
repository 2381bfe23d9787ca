// support/source.c: the line table, and offsets as lines and columns.
#include "support/source.h"

#include "support/utf8.h"

DogSource *dog_source_new(DogArena *arena, const char *path, DogText text) {
    DogSource *source = DOG_NEW(arena, DogSource);
    source->arena = arena;
    source->path = dog_arena_string(arena, dog_text_of(path));
    source->too_large = text.length > DOG_MAX_SOURCE_BYTES;
    if (source->too_large) text.length = 0;
    source->text = (DogText){dog_arena_string(arena, text), text.length};
    return source;
}

static void find_lines(DogSource *source) {
    // Built aside, so that a failed allocation leaves no half table behind.
    typeof(source->line_starts) starts = {};
    const char *bytes = source->text.bytes;
    DOG_PUSH(source->arena, &starts, (uint32_t)dog_utf8_mark_length(source->text));
    for (uint32_t at = 0; at < source->text.length; at++) {
        if (bytes[at] == '\n' || (bytes[at] == '\r' && bytes[at + 1] != '\n')) {
            DOG_PUSH(source->arena, &starts, at + 1);
        }
    }
    source->line_starts = starts;
}

uint32_t dog_source_line_count(DogSource *source) {
    if (source->line_starts.count == 0) find_lines(source);
    return source->line_starts.count;
}

uint32_t dog_source_line(DogSource *source, uint32_t offset) {
    uint32_t low = 1;
    uint32_t high = dog_source_line_count(source);
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (source->line_starts.items[middle] <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

DogPosition dog_source_position(DogSource *source, uint32_t offset) {
    uint32_t line = dog_source_line(source, offset);
    uint32_t start = source->line_starts.items[line - 1];
    if (offset < start) offset = start; // inside the byte-order mark
    size_t before = dog_utf8_count(dog_source_slice(source, (DogSpan){start, offset}));
    return (DogPosition){line, (uint32_t)before + 1};
}

DogSpan dog_source_line_span(DogSource *source, uint32_t line) {
    bool is_last = line == dog_source_line_count(source);
    const uint32_t *starts = source->line_starts.items;
    DogSpan span = {starts[line - 1], is_last ? (uint32_t)source->text.length : starts[line]};
    if (span.end > span.start && source->text.bytes[span.end - 1] == '\n') span.end--;
    if (span.end > span.start && source->text.bytes[span.end - 1] == '\r') span.end--;
    return span;
}
