// parser/braces.c: compares each line's indentation with that of the scope around it.
#include "parser/braces.h"

static DogBraceCensus *census(DogParser *parser) {
    DogBraceCensus *braces = &parser->braces;
    if (braces->taken) return braces;
    braces->taken = true;
    DogLexer lexer = dog_lexer_new(parser->source, 0);
    for (DogToken token; (token = dog_parser_peek(&lexer)).kind != DOG_TOKEN_END;) {
        braces->unclosed += token.kind == DOG_TOKEN_LEFT_BRACE;
        braces->unclosed -= token.kind == DOG_TOKEN_RIGHT_BRACE;
        braces->file_is_indented |= token.indentation != 0;
    }
    return braces;
}

bool dog_braces_left_open(DogParser *parser) {
    const DogOpening *brace = dog_parser_innermost(parser, DOG_TOKEN_LEFT_BRACE);
    DogToken token = parser->token;
    if (brace == NULL) return false;
    if (token.kind == DOG_TOKEN_END) return true;
    // Its braces may yet be closed, and nobody takes care to indent at a prompt.
    if (parser->is_snippet) return false;
    bool is_outside = token.kind == DOG_TOKEN_RIGHT_BRACE ? token.indentation < brace->indentation
                                                          : token.indentation <= brace->indentation;
    return token.line_breaks != 0 && is_outside && census(parser)->unclosed > 0 &&
           census(parser)->file_is_indented;
}

bool dog_braces_closed_early(DogParser *parser) {
    bool looks_inside =
        parser->token.indentation != 0 || parser->token.kind == DOG_TOKEN_RIGHT_BRACE;
    return parser->depth == 0 && looks_inside && census(parser)->unclosed < 0;
}

static bool is_surplus(DogParser *parser, const DogOpening *brace) {
    return parser->token.kind == DOG_TOKEN_RIGHT_BRACE &&
           parser->token.indentation > brace->indentation && census(parser)->unclosed < 0;
}

bool dog_braces_repair(DogParser *parser, const DogGrammarProbe *here) {
    const DogOpening *brace = dog_parser_innermost(parser, DOG_TOKEN_LEFT_BRACE);
    if (brace == NULL) return false;
    if (dog_braces_left_open(parser) && dog_probe_accepts(here, DOG_TOKEN_RIGHT_BRACE)) {
        if (dog_parser_misfit(parser, dog_parser_gap(parser), "expected '}' before %s",
                              parser->token.kind == DOG_TOKEN_END ? "the end of the file"
                                                                  : "the next line of code")) {
            dog_diagnostics_note(parser->diagnostics, parser->source, brace->span,
                                 "to close this '{'");
        }
        parser->braces.unclosed--;
        parser->insertions = (DogInsertions){{DOG_TOKEN_RIGHT_BRACE}, 1};
        return true;
    }
    if (!is_surplus(parser, brace)) return false;
    // An earlier error in this scope has most likely cost this brace its partner.
    if (parser->quiet_before <= brace->span.start) {
        dog_parser_misfit(parser, parser->token.span, "this '}' has no '{' to close");
    }
    parser->braces.unclosed++;
    dog_parser_advance(parser);
    return true;
}
