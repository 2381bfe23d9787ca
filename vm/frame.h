// vm/frame.h: expanded code, frames, and the register stack that holds them.
//
// Frames never move, so output addresses stay valid. A stack starts in room that its owner supplies
// and goes on in heap chunks. Each frame knows how much room is left above it, so returning needs
// no bookkeeping, and switching stacks is only a matter of switching frames.
#ifndef DOG_VM_FRAME_H
#define DOG_VM_FRAME_H

#include "vm/program.h"

typedef struct DogFrame DogFrame;

// One expanded instruction. What the operands mean is its handler's business.
typedef struct DogStep {
    void (*handler)(void);
    int32_t a, b, c, d;
    DogSlot k;
} DogStep;

typedef enum DogCodeKind {
    DOG_CODE_SCRIPT,
    DOG_CODE_EVENT, // steps a property event: see vm/event.h
    DOG_CODE_BASE,  // lies under a call from C, or under a coroutine
    DOG_CODE_GATE,  // holds the inputs of a native function: see vm/native.h
} DogCodeKind;

// Goes on with a frame of native code. Gives the frame to go on with after that, the same one if it
// has yielded, or NULL after a throw or a halt.
typedef struct DogLink DogLink;
typedef DogFrame *DogNativeEntry(DogVm *vm, const DogLink *links, DogFrame *frame);

struct DogCode {
    uint32_t size; // bytes from a frame's start to the start of its callee's
    uint32_t need; // the same, and the inputs that it writes ahead for a callee
    DogCodeKind kind;
    DogRoutine *routine;
    const struct DogCodeMap *map; // from steps back to instructions and variables
    DogNativeEntry *native;       // NULL unless it is native code
    const DogLink *links;
    DogStep steps[];
};

// Needs more room than any stack has, so the first call of a routine takes the slow path.
extern const DogCode dog_code_unexpanded;

// A frame's `budget` holds two counts, so that one subtraction and one test serve both: in the low
// half the bytes from its start to its chunk's end, and in the high half the calls that may follow.
#define DOG_BUDGET_CALL (UINT64_C(1) << 32)
#define DOG_BUDGET_SIGNS UINT64_C(0x8000000080000000)

struct DogFrame {
    DogFrame *caller;
    const DogStep *step; // the last one begun; the frame goes on at the one after it
    const DogCode *code;
    DogSlot *outputs;
    uint64_t budget;
    DogSlot slots[];
};

// A stack of frames: the host's, or a coroutine's.
typedef struct DogRun {
    DogFrame *frame; // the top one; the runner brings it up to date before it leaves its loop
    DogContext *context;
    struct DogChunk *chunks;
    struct DogRun *resumer; // of a coroutine that is running
} DogRun;

// Expands the routine if that has not been done. Returns NULL after a halt.
const DogCode *dog_routine_expand(DogVm *vm, DogRoutine *routine);

static inline const DogCode *dog_routine_code(DogVm *vm, DogRoutine *routine) {
    if (DOG_LIKELY(routine->code != &dog_code_unexpanded)) return routine->code;
    return dog_routine_expand(vm, routine);
}

// Takes a frame in a later chunk, and sets only its `budget`. Returns NULL after a throw or a halt.
DogFrame *dog_frame_take_far(DogVm *vm, DogFrame *top, const DogCode *code);

DOG_INLINE DogFrame *dog_frame_link(DogFrame *frame, DogFrame *top, const DogCode *code) {
    frame->caller = top;
    frame->step = code->steps - 1;
    frame->code = code;
    return frame;
}

// Takes a frame with no outputs, `used` bytes above `top`, if its chunk has room. Makes no call.
DOG_INLINE DogFrame *dog_frame_try_push(DogFrame *top, size_t used, const DogCode *code) {
    uint64_t budget = top->budget - used - DOG_BUDGET_CALL;
    if (DOG_UNLIKELY((budget - code->need) & DOG_BUDGET_SIGNS)) return NULL;
    DogFrame *frame = (DogFrame *)((char *)top + used);
    frame->budget = budget;
    return dog_frame_link(frame, top, code);
}

// Takes a frame above `top`, the top frame of the running stack, clear of all that `top` uses. The
// caller writes the inputs and lets the runner go on with it; until then the collector does not see
// it. This may collect. Returns NULL after a throw or a halt.
static inline DogFrame *dog_frame_push(DogVm *vm, DogFrame *top, const DogCode *code,
                                       DogSlot *outputs) {
    DogFrame *frame = dog_frame_try_push(top, top->code->need, code);
    if (DOG_UNLIKELY(frame == NULL)) {
        frame = dog_frame_take_far(vm, top, code);
        if (frame == NULL) return NULL;
        dog_frame_link(frame, top, code);
    }
    frame->outputs = outputs;
    return frame;
}

// Marks what a stack's frames and context refer to.
void dog_run_mark(DogVm *vm, const DogRun *run);

#endif
