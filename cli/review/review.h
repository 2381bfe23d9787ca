// cli/review/review.h: the forms of listing beyond plain text.
//
// Each appends to `out` and runs as protected work in the listing's scratch arena.
#ifndef DOG_CLI_REVIEW_REVIEW_H
#define DOG_CLI_REVIEW_REVIEW_H

#include "bytecode/listing.h"
#include "vm/program.h"

typedef struct DogReview {
    DogListing listing;
    const bool *is_chosen; // for each function; never a linked one
    DogBuffer *out;
} DogReview;

// How many instructions have something in common, and their size in a `.dogc`.
typedef struct DogTally {
    const char *name;
    uint64_t instructions, bytes;
    uint64_t steps; // of expanded code; kept for functions and for the total
} DogTally;

typedef DOG_LIST(DogTally) DogTallies;

typedef enum DogGrouping {
    DOG_BY_LEVEL,
    DOG_BY_TYPE,
    DOG_BY_PLACES,
    DOG_BY_FUNCTION,
    DOG_GROUPING_COUNT
} DogGrouping;

typedef struct DogStatistics {
    DogTally total;
    DogTallies groups[DOG_GROUPING_COUNT]; // each with the commonest first
} DogStatistics;

// Expands the chosen functions of `program`, which is the module as loaded, and counts.
DogStatistics dog_review_count(DogReview *review, DogVm *vm, DogProgram *program);

// "level", "type", "places" or "function".
const char *dog_grouping_name(DogGrouping grouping);

uint64_t dog_tally_expanded_bytes(const DogTally *tally);

void dog_review_write_statistics(DogReview *review, const DogStatistics *statistics);
void dog_review_write_statistics_json(DogReview *review, const DogStatistics *statistics);
void dog_review_write_json(DogReview *review);
void dog_review_write_html(DogReview *review);

// These give text in the listing's `pieces`, which is emptied after each function.
DogText dog_review_signature(DogReview *review, const DogFunction *function);
DogText dog_review_type(DogReview *review, const DogType *type);

#endif
