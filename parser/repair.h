// parser/repair.h: mends a token that does not fit with the smallest edit that works.
#ifndef DOG_PARSER_REPAIR_H
#define DOG_PARSER_REPAIR_H

#include "parser/probe.h"
#include "parser/state.h"

// Reports that the next token does not fit at `here`. Returns true if it has changed what comes
// next so that parsing can go on.
bool dog_repair_misfit(DogParser *parser, const DogGrammarProbe *here);

#endif
