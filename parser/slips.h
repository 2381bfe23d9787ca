// parser/slips.h: well-known mistakes, most of them habits from other languages.
#ifndef DOG_PARSER_SLIPS_H
#define DOG_PARSER_SLIPS_H

#include "parser/probe.h"
#include "parser/state.h"

// The next token does not fit at `here`. If a known slip is the cause, names it and returns true.
bool dog_slips_report(DogParser *parser, const DogGrammarProbe *here);

#endif
