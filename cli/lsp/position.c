// cli/lsp/position.c: counting UTF-16 units in UTF-8 text.
#include "cli/lsp/position.h"

#include "cli/lsp/document.h"
#include "support/utf8.h"

static uint32_t units_of(DogCodePoint point) { return point.value > 0xFFFF ? 2 : 1; }

static bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

static size_t start_of_line(DogText text, json_int_t line) {
    size_t at = 0;
    for (; line > 0 && at < text.length; line--) {
        while (at < text.length && !is_line_end(text.bytes[at])) at++;
        if (at + 1 < text.length && text.bytes[at] == '\r' && text.bytes[at + 1] == '\n') at++;
        if (at < text.length) at++;
    }
    return at;
}

// Gives -1 unless the member is a whole number.
static json_int_t number_in(const json_t *position, const char *member) {
    const json_t *number = json_object_get(position, member);
    return json_is_integer(number) ? json_integer_value(number) : -1;
}

bool dog_lsp_offset(DogText text, const json_t *position, size_t *offset) {
    json_int_t line = number_in(position, "line");
    json_int_t units = number_in(position, "character");
    if (line < 0 || units < 0) return false;
    size_t at = start_of_line(text, line);
    while (at < text.length && !is_line_end(text.bytes[at])) {
        DogCodePoint point = dog_utf8_decode(text, at);
        if (units < units_of(point)) break;
        units -= units_of(point);
        at += point.length;
    }
    *offset = at;
    return true;
}

static uint32_t count_units(const DogSource *source, uint32_t start, uint32_t end) {
    uint32_t units = 0;
    while (start < end) {
        DogCodePoint point = dog_utf8_decode(source->text, start);
        units += units_of(point);
        start += point.length;
    }
    return units;
}

static json_t *position_of(DogLspRequest *request, DogSource *source, uint32_t offset) {
    uint32_t line = dog_source_line(source, offset);
    uint32_t from = request->counted.offset;
    uint32_t character = request->counted.character;
    if (request->counted.source != source || dog_source_line(source, from) != line) {
        // A byte-order mark that the editor keeps in its text is a character like any other.
        from = line == 1 ? 0 : dog_source_line_span(source, line).start;
        character = 0;
    }
    character = character + count_units(source, from, offset) - count_units(source, offset, from);
    request->counted.source = source;
    request->counted.offset = offset;
    request->counted.character = character;
    return json_pack("{sI sI}", "line", (json_int_t)line - 1, "character", (json_int_t)character);
}

json_t *dog_lsp_range(DogLspRequest *request, DogSource *source, DogSpan span) {
    // An error at the end of a file may point at the byte after it.
    uint32_t length = (uint32_t)source->text.length;
    json_t *start = position_of(request, source, span.start < length ? span.start : length);
    json_t *end = position_of(request, source, span.end < length ? span.end : length);
    return json_pack("{so so}", "start", start, "end", end);
}

json_t *dog_lsp_location(DogLspRequest *request, DogSource *source, DogSpan span) {
    const char *uri = dog_lsp_uri(request, source->path);
    return json_pack("{ss so}", "uri", uri, "range", dog_lsp_range(request, source, span));
}
