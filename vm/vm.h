// vm/vm.h: all the state of one VM.
//
// The collector runs only inside a call that allocates from the heap or from `allocator`, or that
// runs script code. Across one, C code keeps its references in a frame, an object or a root.
#ifndef DOG_VM_VM_H
#define DOG_VM_VM_H

#include <stdatomic.h>

#include "vm/error.h"
#include "vm/heap.h"
#include "vm/instrument.h"
#include "vm/native_state.h"
#include "vm/ring.h"

enum {
    DOG_DEFAULT_CALL_DEPTH = 200000,
    DOG_NESTING_LIMIT = 200, // of built-ins, host functions and coroutines inside each other
    DOG_CHUNK_HOLDERS = 16,
    DOG_HOST_STACK_BYTES = 8192,
};

// See vm/host_stack.h.
typedef struct DogHostStack {
    DogRun run;
    DogSlot room[DOG_HOST_STACK_BYTES / sizeof(DogSlot)];
} DogHostStack;

struct DogVm {
    DogRun *run;              // the running stack; NULL between the host's calls
    int64_t fuel;             // steps until dog_vm_refuel must look at the limits again
    DogError *error;          // being thrown; a root
    DogStatus halt;           // DOG_OK, or why the host's call is ending
    uint32_t nesting;         // the host's call, and the built-ins, callbacks and coroutines in it
    struct DogEvent *event;   // the innermost that is running
    DogSlot detail;           // on its way from a step to a slow handler
    const DogStep *loop_head; // see dog_guess_loop_head
    DogHeap heap;

    int64_t exit_status;
    uint32_t halt_site_count;
    DogSite halt_sites[DOG_TRACE_SITES];

    uint32_t call_depth;
    uint64_t steps_left;                   // beyond `fuel`; UINT64_MAX for no budget
    uint64_t (*more_steps)(void *context); // NULL, or what may extend a spent budget
    void *more_steps_context;
    atomic_bool stop_requested;
    DogNativeState native;

    DogInstruments instruments;

    struct DogParked *parked;                       // see DOG_PLAIN_LOOP
    struct DogClosing *closing;                     // the innermost `close` under way
    DogCoroutine *chunk_holders[DOG_CHUNK_HOLDERS]; // the last to grow their stacks; not roots
    uint32_t next_chunk_holder;

    DogAllocator allocator; // counts toward the cap, and collects before it refuses
    DogArena arena;         // draws on `allocator`; holds what lives as long as the VM
    DogArena *scratch;      // its child, for the expander
    DogTypeTable types;
    DogProgram *programs;     // newest first
    DogContext *host_context; // what the host provided; a root

    DogOutput output, error_output; // of `print` and of `io.eprint`
    size_t argument_count;
    const char *const *arguments; // for os.args; the host owns them

    // Last, since a new VM leaves most of their bytes as they are.
    DogRing ring;
    DogHostStack host_stack;
};

// Makes a VM in place, which must not move afterwards. Returns false if the allocator fails.
// Either way, dog_vm_clear frees all that it holds.
bool dog_vm_init(DogVm *vm, DogAllocator allocator);
void dog_vm_clear(DogVm *vm);

// The step that the top frame is at, or NULL between the host's calls.
static inline const DogStep *dog_vm_site(const DogVm *vm) {
    return vm->run == NULL ? NULL : vm->run->frame->step;
}

// Looks at the stop request and the step budget. Returns false after a halt.
bool dog_vm_refuel(DogVm *vm);

// The same, but it only gives the reason to halt, or DOG_OK. It looks at no frame.
DogStatus dog_vm_find_fuel(DogVm *vm);

enum {
    DOG_BYTES_A_STEP = 64,
    DOG_ELEMENTS_A_STEP = 8,
    DOG_STACK_BYTES_A_STEP = 4096, // of a coroutine's, which are allocated but not filled
};

// Counts steps for long work, at about the rates above.
static inline bool dog_vm_charge(DogVm *vm, uint64_t steps) {
    vm->fuel -= (int64_t)steps;
    return DOG_LIKELY(vm->fuel >= 0) || dog_vm_refuel(vm);
}

#endif
