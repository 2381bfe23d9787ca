// support/suggest.c: closeness as edit distance, where swapping two neighbours is one edit and a
// change of case is half of one.
#include "support/suggest.h"

enum { LONGEST_WORD = 64, CASE_COST = 1, EDIT_COST = 2 };

static uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

static int lower_case(char byte) { return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte; }

static uint32_t replacement_cost(char a, char b) {
    if (a == b) return 0;
    return lower_case(a) == lower_case(b) ? CASE_COST : EDIT_COST;
}

static uint32_t distance_between(DogText a, DogText b) {
    uint32_t rows[3][LONGEST_WORD + 1] = {};
    for (uint32_t j = 0; j <= b.length; j++) rows[0][j] = j * EDIT_COST;
    for (uint32_t i = 1; i <= a.length; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *above = rows[(i + 2) % 3];
        const uint32_t *two_above = rows[(i + 1) % 3];
        row[0] = i * EDIT_COST;
        for (uint32_t j = 1; j <= b.length; j++) {
            uint32_t replaced = above[j - 1] + replacement_cost(a.bytes[i - 1], b.bytes[j - 1]);
            row[j] = smaller(replaced, smaller(above[j], row[j - 1]) + EDIT_COST);
            bool swapped = i > 1 && j > 1 && a.bytes[i - 1] == b.bytes[j - 2] &&
                           a.bytes[i - 2] == b.bytes[j - 1];
            if (swapped) row[j] = smaller(row[j], two_above[j - 2] + EDIT_COST);
        }
    }
    return rows[a.length % 3][b.length];
}

DogSuggestion dog_suggestion_for(DogText typed) {
    // About one edit for each three bytes. A very short word may differ only in case.
    size_t allowed = typed.length < 3 ? CASE_COST : (typed.length + 1) / 3 * EDIT_COST;
    uint32_t distance = typed.length > LONGEST_WORD ? 0 : (uint32_t)allowed + 1;
    return (DogSuggestion){.typed = typed, .distance = distance};
}

static bool differs_only_in_case(DogText a, DogText b) {
    if (a.length != b.length) return false;
    for (size_t i = 0; i < a.length; i++) {
        if (lower_case(a.bytes[i]) != lower_case(b.bytes[i])) return false;
    }
    return true;
}

// As `len` does `length`. Such a name is offered only when none is closer.
static bool shortens(DogText candidate, DogText typed) {
    enum { SHORTEST = 3 };
    return candidate.length >= SHORTEST && candidate.length < typed.length &&
           typed.length <= 2 * candidate.length &&
           memcmp(candidate.bytes, typed.bytes, candidate.length) == 0;
}

bool dog_suggestion_consider(DogSuggestion *suggestion, DogText candidate) {
    DogText typed = suggestion->typed;
    if (candidate.length > LONGEST_WORD || dog_text_equal(typed, candidate)) return false;
    if (suggestion->best.length == 0 && shortens(candidate, typed)) {
        suggestion->best = candidate;
        return true;
    }
    size_t gap = typed.length > candidate.length ? typed.length - candidate.length
                                                 : candidate.length - typed.length;
    if (gap * EDIT_COST >= suggestion->distance) return false;
    uint32_t distance =
        differs_only_in_case(typed, candidate) ? CASE_COST : distance_between(typed, candidate);
    if (distance >= suggestion->distance) return false;
    suggestion->best = candidate;
    suggestion->distance = distance;
    return true;
}
