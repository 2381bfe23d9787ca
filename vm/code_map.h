// vm/code_map.h: the way back from expanded code to instructions and variables.
#ifndef DOG_VM_CODE_MAP_H
#define DOG_VM_CODE_MAP_H

#include "vm/frame.h"

// One range of a variable that holds references.
typedef struct DogHeldRange {
    uint32_t start, end;
    uint32_t reach; // the last `end` among the ranges that a binary search would go on to from here
    const DogVariable *variable;
} DogHeldRange;

typedef struct DogCodeMap {
    uint32_t step_count, held_count;
    const uint32_t *origins;  // the instruction of each step
    const uint32_t *starts;   // the first step of each instruction
    const uint16_t *kinds;    // the DogStepKind of each step, before fusion
    const DogHeldRange *held; // in the order of their starts
    const bool *is_stored;    // for each variable; if not, its slots may hold anything
    struct DogWrites *writes; // for each instruction of instrumented code; else NULL
    uint64_t *counts;         // how often each step ran, in a build that counts them

    // The VM's own slots, after the function's.
    uint32_t context_slot; // the run's context at the call; DOG_NONE if the function leaves it be
    uint32_t unit_slots;   // a DogUnitState for each unit but main flow
    uint32_t notes_slot;   // the DogFrameNotes of instrumented code
} DogCodeMap;

// What a frame knows of a unit of out-of-line code while it is inside that unit.
typedef struct DogUnitState {
    const DogStep *entered_from; // a step of dog_code_base if the entry came from outside
    DogContext *context;         // an interrupt's, at its entry
} DogUnitState;

static inline DogUnitState *dog_frame_unit(DogFrame *frame, uint32_t unit) {
    return (DogUnitState *)(frame->slots + frame->code->map->unit_slots) + (unit - 1);
}

// The instruction that a frame of script code is at.
static inline uint32_t dog_frame_instruction(const DogFrame *frame) {
    const DogCode *code = frame->code;
    return frame->step < code->steps ? 0 : code->map->origins[frame->step - code->steps];
}

// Where the frame has saved its caller's context, or NULL. Its first step does that.
static inline DogSlot *dog_frame_saved_context(DogFrame *frame) {
    uint32_t slot = frame->code->map->context_slot;
    return slot == DOG_NONE || frame->step <= frame->code->steps ? NULL : frame->slots + slot;
}

static inline DogSlot *dog_frame_variable(DogFrame *frame, const DogVariable *variable) {
    return (variable->place == DOG_PLACE_OUTPUT ? frame->outputs : frame->slots) + variable->slot;
}

// A frame inside out-of-line code is at several instructions: the running one, the one that entered
// its unit, and so on out to main flow.
typedef struct DogFramePosition {
    DogFrame *frame;
    uint32_t instruction;
    uint32_t unit;
} DogFramePosition;

DogFramePosition dog_frame_position(DogFrame *frame);

// Moves to the instruction that entered this unit. Returns false if there is none.
bool dog_frame_position_leave_unit(DogFramePosition *position);

// The context that this position's interrupt has saved, or NULL if it is in none.
DogContext **dog_frame_position_saved_context(const DogFramePosition *position);

// Lists the ranges of the variables that hold references and are `is_stored` in the frame.
void dog_code_map_index(DogCodeMap *map, DogArena *arena, DogArena *scratch,
                        const DogFunction *function, const bool *is_stored);

#endif
