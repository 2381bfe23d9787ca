// vm/instrument.h: observers, which a VM tells of each instruction, throw and halt.
//
// While any observer wants instructions, functions are expanded a second time, with a hook before
// each instruction and with every variable in its frame. Calls made from then on use that code. A
// frame that is already running, or suspended, finishes in the code that it began with. Under
// any observer, even plain code that is expanded keeps its named variables in the frame. Without
// observers none of this costs anything.
#ifndef DOG_VM_INSTRUMENT_H
#define DOG_VM_INSTRUMENT_H

#include "vm/error.h"

enum { DOG_NOTED_SLOTS = 16 };

// What an instrumented frame keeps for observers, after its own slots.
typedef struct DogFrameNotes {
    uint64_t call;        // tells this call from every other in the VM; never 0
    uint64_t number;      // of the frame's last sighting, or 0
    uint32_t instruction; // of that sighting, or DOG_NONE
    uint32_t depth;       // the script frames under it, its resumers' too, that have notes
    uint32_t profile_node, profile_base;
    DogSlot recording[DOG_NOTED_SLOTS];
} DogFrameNotes;

// The variables that an instruction is about to change.
typedef struct DogWrites {
    uint32_t count;
    const DogVariable **variables; // that take its results, or count its loop; temporaries too
    const DogVariable *container;  // NULL, or one whose object, array or table it may change
} DogWrites;

// An instruction that is about to run.
typedef struct DogSighting {
    DogFrame *frame; // the top one
    DogFrameNotes *notes;
    DogFrameNotes *caller; // of the nearest script frame under it; NULL if none, or it has none
    uint32_t instruction;
    uint32_t previous; // the last that this frame began, or DOG_NONE
    uint64_t previous_number;
    uint64_t number; // counts the VM's sightings, from 1
    int64_t passed;  // instructions that went unseen just before it: see dog_instrument_pass
} DogSighting;

// Any callback may be NULL. None is called while another runs, so script code that an observer
// calls is not observed. A callback may add and remove observers, itself too.
typedef struct DogObserver DogObserver;
struct DogObserver {
    // May allocate and call script code. Returns false after a throw or a halt, which the
    // instruction then seems to have made.
    bool (*on_instruction)(DogVm *vm, DogObserver *self, const DogSighting *sighting);

    // Comes before anything unwinds, and not again when a finally block passes the error on. An
    // error that will reach the host, or a function of the host's, is not caught. This may
    // allocate, call script code and halt; the error is kept alive and put back.
    void (*on_throw)(DogVm *vm, DogObserver *self, DogError *error, bool is_caught);

    // Comes before anything unwinds, with the reason in `vm->halt`. It may only read.
    void (*on_halt)(DogVm *vm, DogObserver *self);

    bool is_passive; // it changes nothing in the VM, and so is called before those that may
    DogObserver *next;
};

typedef struct DogInstruments {
    DogObserver *observers;
    DogObserver *next_to_call;
    bool is_on;        // new calls use instrumented code
    bool is_observing; // a callback is running
    uint64_t calls, sightings;
    int64_t passes, passes_left;
} DogInstruments;

// The observer must not move until it is removed. Neither of these allocates, and both may be
// called at any time. Removing one that is not there does nothing.
void dog_instrument_add(DogVm *vm, DogObserver *observer);
void dog_instrument_remove(DogVm *vm, DogObserver *observer);

// NULL unless the frame runs instrumented code and has begun.
DogFrameNotes *dog_frame_notes(DogFrame *frame);

// What an instruction may do to the clock. A hook's step has this as its `a`.
typedef enum DogPace {
    DOG_PACE_QUICK,
    DOG_PACE_COSTLY,  // it allocates, or calls a built-in or the host
    DOG_PACE_RETURNS, // to C code
    DOG_PACE_YIELDS,  // to C code
} DogPace;

// The pace of the instruction after this hook. A return or a yield to a script is quick.
DOG_INLINE DogPace dog_instrument_pace(const DogRun *run, const DogFrame *frame,
                                       const DogStep *hook) {
    if (hook->a <= DOG_PACE_COSTLY) return (DogPace)hook->a;
    const DogFrame *next = hook->a == DOG_PACE_YIELDS ? run->resumer->frame : frame->caller;
    if (next->code->kind == DOG_CODE_EVENT) next = next->caller;
    return next->code->kind == DOG_CODE_BASE ? (DogPace)hook->a : DOG_PACE_QUICK;
}

// For an observer that samples: lets up to `count` quick instructions run unseen before the next
// sighting, unless another observer wants them.
void dog_instrument_pass(DogVm *vm, int64_t count);

// For the runner: the hook at a function's entry, and the one before each instruction.
void dog_instrument_enter(DogVm *vm, DogFrame *frame);
bool dog_instrument_observe(DogVm *vm, DogFrame *frame);

// For a frame that stands in for another while an interrupt runs.
void dog_instrument_stand_in(DogFrame *stand_in, DogFrame *original);

// For vm/error.c.
void dog_instrument_throw(DogVm *vm);
void dog_instrument_halt(DogVm *vm);

#endif
