// bytecode/occupancy.h: which variable is in each R and O slot, one instruction after another.
//
//     DogOccupancy slots;
//     for (dog_occupancy_start(&slots, arena, function); slots.at < function->instruction_count;
//          dog_occupancy_advance(&slots)) { ... }
//
// A whole sweep costs a step for each instruction, and for each slot of each range. The function's
// variables must lie within its slots and their ranges within its instructions, as they do in a
// verified module.
#ifndef DOG_BYTECODE_OCCUPANCY_H
#define DOG_BYTECODE_OCCUPANCY_H

#include "bytecode/module.h"

// One range of one variable.
typedef struct DogTenure {
    const DogVariable *variable;
    DogRange range;
} DogTenure;

// Every range of a function, in the order of their starts or of their ends. Those that start (or
// end) at instruction i are from `first[i]` up to `first[i + 1]`, for i up to the count.
typedef struct DogTenures {
    DogTenure *items;
    uint32_t *first;
} DogTenures;

typedef struct DogOccupancy {
    const DogFunction *function;
    uint32_t at; // the current instruction
    uint32_t output_size, tenure_count;
    DogTenures starts, ends;
    const DogVariable **now, **next; // for each R slot, and then each O slot
    const DogVariable *clash[2];     // two variables that were found in one slot, if any were
} DogOccupancy;

// Begins at instruction 0.
void dog_occupancy_start(DogOccupancy *slots, DogArena *arena, const DogFunction *function);
void dog_occupancy_advance(DogOccupancy *slots);

// How many R slots, or O slots, there are.
static inline uint32_t dog_occupancy_size(const DogOccupancy *slots, DogPlace place) {
    return place == DOG_PLACE_OUTPUT ? slots->output_size : slots->function->frame_size;
}

// Where an R or O slot is in `now` and `next`.
static inline uint32_t dog_occupancy_index(const DogOccupancy *slots, DogPlace place,
                                           uint32_t slot) {
    return place == DOG_PLACE_OUTPUT ? slots->function->frame_size + slot : slot;
}

// The variable that holds the slot on entry to the current instruction, or NULL.
static inline const DogVariable *dog_occupancy_holder(const DogOccupancy *slots, DogPlace place,
                                                      uint32_t slot) {
    return slots->now[dog_occupancy_index(slots, place, slot)];
}

// The variable that holds it on entry to the one after, and so takes a result written there. NULL
// if such a result is dropped.
static inline const DogVariable *dog_occupancy_taker(const DogOccupancy *slots, DogPlace place,
                                                     uint32_t slot) {
    return slots->next[dog_occupancy_index(slots, place, slot)];
}

// The class, property set, cell or file's variables that an A or T operand of the current
// instruction lies in. NULL if its register holds no such thing, as in no verified module.
const DogType *dog_occupancy_record(const DogOccupancy *slots, const DogModule *module,
                                    DogOperand operand);

// Whether the variable holds a value on entry to any one instruction, in logarithmic time.
bool dog_variable_is_live(const DogVariable *variable, uint32_t instruction);

#endif
