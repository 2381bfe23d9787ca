// lexer/flaw.h: says what is wrong with text that cannot be scanned.
#ifndef DOG_LEXER_FLAW_H
#define DOG_LEXER_FLAW_H

#include "lexer/token.h"
#include "support/diagnostic.h"

// Returns false, having reported why, if the file is too large or is not UTF-8.
bool dog_flaw_check_source(DogDiagnostics *diagnostics, DogSource *source);

// Reports the token's flaw, if it has one.
void dog_flaw_report(DogDiagnostics *diagnostics, DogSource *source, DogToken token);

#endif
