// formatter/formatter.c: parses, lays out, and checks that nothing but the layout changed.
#include "formatter/formatter.h"

#include "formatter/syntax.h"
#include "parser/parser.h"
#include "support/utf8.h"

// A file keeps CRLF if its first line ends so.
static const char *line_end_of(DogSource *source) {
    const char *end = source->text.bytes + dog_source_line_span(source, 1).end;
    return strncmp(end, "\r\n", 2) == 0 ? "\r\n" : "\n";
}

static DogText lay_out(DogArena *arena, const DogAstModule *module) {
    DogSource *source = module->source;
    const char *line_end = line_end_of(source);
    DogWriter writer = dog_writer_new(arena, source, line_end);
    dog_syntax_write_module(&writer, module);

    DogText lines = dog_buffer_text(&writer.document.out);
    DogBuffer file = dog_buffer_new(dog_arena_allocator(arena));
    dog_buffer_add(&file, (DogText){source->text.bytes, dog_utf8_mark_length(source->text)});
    dog_buffer_add(&file, lines);
    if (lines.length > 0) dog_buffer_add_string(&file, line_end);
    return dog_buffer_text(&file);
}

bool dog_formatter_format(DogArena *arena, DogSource *source, DogDiagnostics *diagnostics,
                          DogText *formatted) {
    DogNames names = {.arena = arena};
    const DogAstModule *module = dog_parser_parse(arena, &names, source, diagnostics);
    if (module->has_errors) return false;

    const DogSource *result = dog_source_new(arena, source->path, lay_out(arena, module));
    DogSpan where = {};
    if (result->too_large) {
        dog_diagnostics_error(diagnostics, source, where,
                              "formatting would make this file too large to compile");
        return false;
    }
    if (!dog_formatter_tokens_match(source, result, &where)) {
        dog_diagnostics_error(diagnostics, source, where,
                              "formatting would change the code here, which is a fault in dog fmt");
        return false;
    }
    *formatted = result->text;
    return true;
}
