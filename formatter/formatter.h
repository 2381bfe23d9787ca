// formatter/formatter.h: lays source text out in Dog's one style.
//
// docs/formatter.md describes the style. The formatter only parses: it reads no imports, and a
// file with type errors is formatted like any other.
#ifndef DOG_FORMATTER_FORMATTER_H
#define DOG_FORMATTER_FORMATTER_H

#include "support/diagnostic.h"

// Formats a whole file, as protected work in `arena`, which then holds the text. Returns false,
// having reported why, if the source has syntax errors or the result would not mean the same.
bool dog_formatter_format(DogArena *arena, DogSource *source, DogDiagnostics *diagnostics,
                          DogText *formatted);

#endif
