// parser/feed.h: the tokens that bison is given.
#ifndef DOG_PARSER_FEED_H
#define DOG_PARSER_FEED_H

#include "parser/probe.h"
#include "parser/state.h"

// Gives a token that fits the grammar at `here`. Returns false if the text is beyond repair; the
// grammar then drops the statement, member or declaration, and calls dog_feed_skip.
bool dog_feed_next(DogParser *parser, const DogGrammarProbe *here, DogToken *token);

// Skips the rest of the broken construct that began at `span->start`, and sets `span->end`.
void dog_feed_skip(DogParser *parser, DogSpan *span);

#endif
