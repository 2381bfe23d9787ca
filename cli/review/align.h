// cli/review/align.h: pairs off the equal items of two sequences, keeping their order.
#ifndef DOG_CLI_REVIEW_ALIGN_H
#define DOG_CLI_REVIEW_ALIGN_H

#include "support/list.h"

typedef DOG_LIST(uint32_t) DogSequence;

// Returns, for each old item, the position of its partner among the new ones, or DOG_NONE. With few
// differences the pairing is the largest there is. With many it is a good one, in near-linear time.
uint32_t *dog_align(DogArena *arena, DogSequence old, DogSequence new);

#endif
