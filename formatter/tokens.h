// formatter/tokens.h: a file's tokens and comments, with what the formatter keeps of their layout.
//
// That is where the lines end and where blank lines are. Spacing within a line is not recorded, so
// it cannot change the output.
#ifndef DOG_FORMATTER_TOKENS_H
#define DOG_FORMATTER_TOKENS_H

#include "lexer/token.h"

typedef struct DogFormatterToken {
    DogSpan span; // a line comment's is without its trailing spaces
    DogTokenKind kind;
    bool starts_line; // for all but a comment, also if a comment just before it does
    bool follows_blank;
    bool is_held;   // no line may end before it
    bool leads;     // a comment that stays on the line of the token after it
    bool ends_line; // a comment after which the line must end
} DogFormatterToken;

// The last is DOG_TOKEN_END. The source has no syntax errors.
const DogFormatterToken *dog_formatter_tokens(DogArena *arena, const DogSource *source);

// Whether two texts have the same tokens and comments. Line ends inside them may differ in kind,
// and white space inside comments may differ. If not, `where` is the place in `before`.
bool dog_formatter_tokens_match(const DogSource *before, const DogSource *after, DogSpan *where);

#endif
