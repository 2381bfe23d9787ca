// parser/parser.c: sets a parser up, and runs the grammar.
#include "parser/parser.h"

#include "lexer/flaw.h"
#include "parser/state.h"

static DogAstModule *parse(DogArena *arena, DogNames *names, DogSource *source,
                           DogDiagnostics *diagnostics, bool is_snippet) {
    DogAstModule *module = DOG_NEW(arena, DogAstModule);
    DogParser parser = {.arena = arena,
                        .names = names,
                        .source = source,
                        .diagnostics = diagnostics,
                        .module = module,
                        .lexer = dog_lexer_new(source, 0),
                        .errors_before = diagnostics->error_count,
                        .is_snippet = is_snippet};
    if (is_snippet) parser.insertions = (DogInsertions){{DOG_TOKEN_SNIPPET}, 1};
    if (dog_flaw_check_source(diagnostics, source)) {
        dog_parser_advance(&parser);
        if (!dog_grammar_run(&parser)) *module = (DogAstModule){};
    }
    module->source = source;
    module->has_errors = diagnostics->error_count != parser.errors_before;
    return module;
}

DogAstModule *dog_parser_parse(DogArena *arena, DogNames *names, DogSource *source,
                               DogDiagnostics *diagnostics) {
    return parse(arena, names, source, diagnostics, false);
}

DogAstModule *dog_parser_parse_snippet(DogArena *arena, DogNames *names, DogSource *source,
                                       DogDiagnostics *diagnostics) {
    return parse(arena, names, source, diagnostics, true);
}
