// cli/lsp/doc.c: finds the comment that documents a declaration.
//
// That is the run of comments directly above it, or else the one that ends its line.
#include "cli/lsp/describe.h"

#include "lexer/lexer.h"

static const char *builtin_doc(const DogSymbol *symbol) {
    if (symbol->builtin != NULL) return symbol->builtin->doc;
    for (const DogBuiltinConstant *row = dog_builtin_constants; row->name != NULL; row++) {
        if (strcmp(strchr(row->name, '.') + 1, symbol->name->bytes) == 0) return row->doc;
    }
    return "";
}

static DogText drop(DogText text, size_t count) {
    return (DogText){text.bytes + count, text.length - count};
}

static bool ends_comment(DogText text) {
    return text.length >= 2 && dog_text_starts_with(drop(text, text.length - 2), "*/");
}

static DogText trim(DogText text) {
    while (dog_text_starts_with(text, " ") || dog_text_starts_with(text, "\t"))
        text = drop(text, 1);
    while (text.length > 0 && strchr(" \t", text.bytes[text.length - 1]) != NULL) text.length--;
    return text;
}

static DogText line_text(DogSource *source, uint32_t line) {
    return trim(dog_source_slice(source, dog_source_line_span(source, line)));
}

static void write_without_marks(DogBuffer *out, DogText line) {
    if (!dog_text_starts_with(line, "//") && ends_comment(line)) line.length -= 2;
    while (dog_text_starts_with(line, "/") || dog_text_starts_with(line, "*")) line = drop(line, 1);
    if (out->length > 0) dog_buffer_add_byte(out, '\n');
    dog_buffer_add(out, trim(line));
}

static bool opens_comment(DogText text) {
    while (text.length > 0 && !dog_text_starts_with(text, "/*")) text = drop(text, 1);
    return text.length > 0;
}

// The first line of the comments that stand directly above `line`, or `line` itself.
static uint32_t first_comment_line(DogSource *source, uint32_t line) {
    uint32_t first = line;
    while (first > 1 && dog_text_starts_with(line_text(source, first - 1), "//")) first--;
    if (first < line || line == 1 || !ends_comment(line_text(source, line - 1))) return first;
    for (first = line - 1; first > 0; first--) {
        DogText text = line_text(source, first);
        if (dog_text_starts_with(text, "/*")) return first;
        if (opens_comment(text)) break; // after code, which it is about
    }
    return line;
}

// A name after one of these marks shares its line with an earlier one, whose comments they are.
static bool leads_its_line(const DogSource *source, DogSpan line, DogSpan name) {
    for (uint32_t at = name.start; at-- > line.start;) {
        if (strchr("({,;", source->text.bytes[at]) != NULL) return false;
    }
    return true;
}

static void write_comment_beside(DogBuffer *out, const DogSource *source, DogSpan line,
                                 DogSpan name) {
    DogLexer lexer = dog_lexer_new(source, name.end);
    for (DogToken token = dog_lexer_next(&lexer); token.span.start < line.end;
         token = dog_lexer_next(&lexer)) {
        if (token.kind == DOG_TOKEN_COMMENT && token.span.end >= line.end) {
            write_without_marks(out,
                                dog_source_slice(source, (DogSpan){token.span.start, line.end}));
        }
    }
}

const char *dog_lsp_doc(DogLspRequest *request, const DogSymbol *symbol) {
    if (symbol->file == NULL) return builtin_doc(symbol);
    DogSource *source = symbol->file->source;
    uint32_t line = dog_source_line(source, symbol->span.start);
    DogSpan line_span = dog_source_line_span(source, line);
    if (symbol->role == DOG_ROLE_SELF || !leads_its_line(source, line_span, symbol->span))
        return "";
    DogBuffer *out = dog_lsp_start_text(request);
    for (uint32_t above = first_comment_line(source, line); above < line; above++) {
        write_without_marks(out, line_text(source, above));
    }
    if (out->length == 0) write_comment_beside(out, source, line_span, symbol->span);
    while (out->length > 0 && out->bytes[out->length - 1] == '\n') out->length--;
    return dog_lsp_finish_text(request);
}
