// support/suggest.h: picks the word that a misspelt one most likely meant.
//
//     DogSuggestion suggestion = dog_suggestion_for(typed);
//     dog_suggestion_consider(&suggestion, candidate);     // for each candidate
//     if (suggestion.best.bytes != NULL) ...
#ifndef DOG_SUPPORT_SUGGEST_H
#define DOG_SUPPORT_SUGGEST_H

#include "support/base.h"

typedef struct DogSuggestion {
    DogText typed;
    DogText best;      // borrowed from the candidate; no bytes while none is close enough
    uint32_t distance; // what a candidate has to beat
} DogSuggestion;

DogSuggestion dog_suggestion_for(DogText typed);

// Returns true if `candidate` is the best so far. Of equals the first wins, so offer the nearest
// scope first. The typed word itself is never suggested. Takes bounded time.
bool dog_suggestion_consider(DogSuggestion *suggestion, DogText candidate);

#endif
