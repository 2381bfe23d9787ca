// lexer/fault.h: says what is wrong with text that cannot be scanned.
#ifndef DOG_LEXER_FAULT_H
#define DOG_LEXER_FAULT_H

#include "lexer/token.h"
#include "support/diagnostic.h"

// Returns false, having reported why, if the file is too large or is not UTF-8.
bool dog_fault_check_source(DogDiagnostics *diagnostics, DogSource *source);

// Reports the token's fault, if it has one.
void dog_fault_report(DogDiagnostics *diagnostics, DogSource *source, DogToken token);

#endif
