// parser/braces.h: finds a missing or surplus `}` by the indentation around it.
//
// The grammar alone would notice one only much later, with all the code between misread. Only a
// file whose braces do not balance is judged in this way, so layout never changes a valid program.
#ifndef DOG_PARSER_BRACES_H
#define DOG_PARSER_BRACES_H

#include "parser/probe.h"
#include "parser/state.h"

// Whether the innermost scope should have ended before the next token.
bool dog_braces_left_open(DogParser *parser);

// Whether the next token is outside any scope only because a `}` too many ended its function.
bool dog_braces_closed_early(DogParser *parser);

// Reports and mends a wrong brace at the start of a line. Returns false if there is none.
bool dog_braces_repair(DogParser *parser, const DogGrammarProbe *here);

#endif
