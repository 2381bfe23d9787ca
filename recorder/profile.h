// recorder/profile.h: where a VM's time and memory go, by line and by stack of calls.
//
// A profile draws on the host's allocator, outside the memory cap.
#ifndef DOG_RECORDER_PROFILE_H
#define DOG_RECORDER_PROFILE_H

#include "support/list.h"
#include "vm/vm.h"

typedef struct DogCost {
    uint64_t nanoseconds, allocations, bytes;
} DogCost;

static inline void dog_cost_add(DogCost *sum, DogCost cost) {
    sum->nanoseconds += cost.nanoseconds;
    sum->allocations += cost.allocations;
    sum->bytes += cost.bytes;
}

// A stack of calls: its parent's, and one more. Node 0 is the empty stack, and a parent comes
// before its children.
typedef struct DogProfileNode {
    const char *name;
    const DogFunction *function; // NULL for a built-in or an extern
    const DogFile *file;
    uint32_t parent, depth;
    bool is_recursive; // its function is further down the stack too
    DogCost cost;      // without its children's
} DogProfileNode;

typedef struct DogProfiledRoutine {
    const DogRoutine *routine;
    DogCost *costs; // for each instruction
} DogProfiledRoutine;

// An instruction that costs are charged to.
typedef struct DogProfileTarget {
    DogCost *cost; // NULL for none
    uint32_t node;
} DogProfileTarget;

typedef enum DogInterval {
    DOG_INTERVAL_QUICK,   // quick instructions, which a sample will stand for
    DOG_INTERVAL_COSTLY,  // the target alone
    DOG_INTERVAL_OUTSIDE, // the host's own work
} DogInterval;

typedef struct DogProfile {
    DogObserver observer;
    DogArena arena;
    bool has_failed; // for want of memory
    uint64_t first_call;
    DOG_LIST(DogProfileNode) nodes;
    DogMap children; // by the parent and the name's address
    DOG_LIST(DogProfiledRoutine) routines;
    DogMap costs; // of each routine

    DogHeapTally tally;
    DogInterval interval; // that began at the last hook
    DogProfileTarget target;
    uint64_t started;   // when it began
    uint64_t overhead;  // the shortest interval yet, which is about what a hook itself takes
    uint64_t unsampled; // nanoseconds of quick instructions since the last sample
    int64_t countdown;  // quick instructions until the next
    uint64_t sample_count;
} DogProfile;

// Returns NULL if there is no memory. A VM has one profile at most.
DogProfile *dog_profile_start(DogVm *vm);
void dog_profile_stop(DogVm *vm, DogProfile *profile);

// The buffer fails if the profile has.
void dog_profile_write(const DogProfile *profile, DogProfileForm form, DogBuffer *out);

#endif
