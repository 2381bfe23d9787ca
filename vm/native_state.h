// vm/native_state.h: what a VM keeps for native code.
#ifndef DOG_VM_NATIVE_STATE_H
#define DOG_VM_NATIVE_STATE_H

#include "vm/error.h"

enum { DOG_DEFAULT_NATIVE_STACK = 256 * 1024 };

// An instruction of a module: its function in the high half, and its number in the low.
typedef uint64_t DogNativeSite;

typedef enum DogPendingKind {
    DOG_PENDING_NONE,
    DOG_PENDING_FAULT,    // `which` is the DogFault
    DOG_PENDING_CHECK,    // `which` is the DogCheck, and `values` its number
    DOG_PENDING_INDEX,    // `values` are the index and the length
    DOG_PENDING_KEY,      // `values` are the table, and the key's first slot
    DOG_PENDING_VARIABLE, // `values` is a file's variables, and `which` one that is not initialised
    DOG_PENDING_STACK,
    DOG_PENDING_HALT, // `which` is the DogStatus
} DogPendingKind;

// A failure that is not an error yet. Making an error may collect, so that waits until the failure
// has returned to a function that has a frame.
typedef struct DogPending {
    DogPendingKind kind;
    uint32_t which;
    DogSlot values[2];
    DogNativeSite last; // the outermost that it has reached
    uint32_t site_count;
    DogNativeSite sites[DOG_TRACE_SITES]; // the first few before that one
} DogPending;

typedef struct DogNativeState {
    uintptr_t stack_limit; // the lowest address at which a call may start
    size_t stack_allowance;
    // While a pending failure is being thrown: the calls without frames that it has left.
    const DogSite *unframed;
    uint32_t unframed_count;
    DogPending pending;
} DogNativeState;

// About where the C stack's top is. It grows downward on every processor that Dog runs on.
DOG_INLINE uintptr_t dog_stack_pointer(void) {
    uintptr_t address = 0;
    // The built-in would cost each caller a register.
#if defined(__x86_64__)
    __asm__("{movq %%rsp, %0|mov %0, rsp}" : "=r"(address));
#else
    address = (uintptr_t)__builtin_frame_address(0);
#endif
    return address;
}

// The allowance counts from the host's outermost call.
DOG_INLINE void dog_native_open_stack(DogNativeState *native) {
    uintptr_t here = dog_stack_pointer();
    native->stack_limit = here > native->stack_allowance ? here - native->stack_allowance : 0;
}

#endif
