// parser/probe.h: tries tokens on the grammar, without running its actions or changing its stack.
//
// Bison's own look-ahead correction tests one token, and only on the way to an error. Choosing a
// repair needs several tokens tried ahead of time. grammar.y, which sees the tables, defines these.
#ifndef DOG_PARSER_PROBE_H
#define DOG_PARSER_PROBE_H

#include "lexer/token.h"

#define DOG_PROBE_DEPTH 128

// A parser stack: what is left of bison's, and the states that the probe has put over it.
typedef struct DogGrammarProbe {
    const int16_t *shared_top;
    uint32_t count;
    int16_t states[DOG_PROBE_DEPTH];
} DogGrammarProbe;

// Moves the probe past a token. Returns false, and spoils the probe, if the token does not fit.
bool dog_probe_shift(DogGrammarProbe *probe, DogTokenKind kind);

// Whether a token would fit next.
bool dog_probe_accepts(const DogGrammarProbe *probe, DogTokenKind kind);

static inline bool dog_probe_wants_declaration(const DogGrammarProbe *probe) {
    return dog_probe_accepts(probe, DOG_TOKEN_IMPORT);
}

static inline bool dog_probe_wants_statement(const DogGrammarProbe *probe) {
    return dog_probe_accepts(probe, DOG_TOKEN_RETURN);
}

#endif
