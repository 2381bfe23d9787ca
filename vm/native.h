// vm/native.h: a module compiled to C, and the runtime's entry points for that code.
//
// Native functions call each other as C functions, with their values in C locals. One takes a frame
// on the register stack only where the collector may run, and copies its references there. Such a
// frame is laid out as the VM's would be, with a step for each instruction, so marking and traces
// need nothing new.
//
// To everything else a native routine is a DogCode with a `native` entry:
//   - A function that yields keeps in its frame all that lives across a suspension. The entry goes
//     on from the frame's step, and leaves its errors to the unwinder.
//   - Any other has a gate: a frame of its inputs alone, whose entry calls the C function.
#ifndef DOG_VM_NATIVE_H
#define DOG_VM_NATIVE_H

#include "bytecode/native.h"
#include "vm/faults.h"
#include "vm/vm.h"

// See DogLinkSections.
struct DogLink {
    void *to;
};

typedef struct DogNativeFunction {
    DogNativeEntry *entry; // NULL if it is left to the VM, or if only native code calls it
    const char *stored;    // '1' for each variable that is in its frame; NULL if it takes none
    uint32_t slot_count, context_slot, unit_slots; // of that frame, as in a DogCodeMap
} DogNativeFunction;

// What a generated file defines.
struct DogNative {
    uint64_t stamp; // first, so that any release can read it
    DogText bytes;  // of the module's .dogc
    const DogNativeFunction *functions;
    const DogNativeSite *operations;
    uint32_t operation_count;
};

// Gives a program's routines their native code. Needs the protection of the VM's arena.
void dog_native_link(DogVm *vm, DogProgram *program);

// The handler of every step of native code.
void (*dog_native_handler(void))(void);

// Below, `top` and `frame` are the caller's frame, with its step and references up to date. A
// function that fails gives false or NULL.

// ---- Failures: see DogPending

// None is marked cold: that can lead GCC to take the loops around such calls for cold as well.

DOG_API void dog_native_fail_fault(DogVm *vm, DogNativeSite site, DogFault fault);
DOG_API void dog_native_fail_check(DogVm *vm, DogNativeSite site, DogCheck check, int64_t value);
DOG_API void dog_native_fail_index(DogVm *vm, DogNativeSite site, int64_t index, size_t length);
DOG_API void dog_native_fail_key(DogVm *vm, DogNativeSite site, DogTable *table, DogSlot key);
DOG_API void dog_native_fail_variable(DogVm *vm, DogNativeSite site, DogSet *variables,
                                      uint32_t property);

// Comes after a call that has failed.
DOG_API void dog_native_pass(DogVm *vm, DogNativeSite site);

// For when the fuel has run out, or before a call the stack. Neither collects.
DOG_API bool dog_native_refuel(DogVm *vm, DogNativeSite site);
DOG_API bool dog_native_admit(DogVm *vm, DogNativeSite site);

// Makes `frame` the top one, and throws what is pending, if anything is.
DOG_API void dog_native_raise(DogVm *vm, DogFrame *frame);

// These raise, and then take the error or give NULL. A catch with no kind takes all.
DOG_API DogError *dog_native_catch(DogVm *vm, DogFrame *frame, const DogType *kind);
DOG_API DogError *dog_native_finally(DogVm *vm, DogFrame *frame);

// Throws StackOverflow unless there is room for a call.
bool dog_native_check_stack(DogVm *vm);

// ---- The heap

DOG_API void *dog_native_new(DogVm *vm, DogFrame *frame, const DogType *type, size_t size);
DOG_API bool dog_native_grow(DogVm *vm, DogFrame *frame, DogArray *array);

// Stores a `part` at slot `offset` of the set, inside its property number `property`.
DOG_API bool dog_native_store(DogVm *vm, DogFrame *top, DogSet *set, uint32_t property,
                              uint32_t offset, const DogType *part, const DogSlot *value);

// For a `table` property whose keys have one slot. A NULL value removes the key.
DOG_API bool dog_native_store_key(DogVm *vm, DogFrame *top, DogTable *table, DogSlot key,
                                  const DogSlot *value);

// As dog_table_insert.
DOG_API bool dog_native_insert(DogVm *vm, DogFrame *frame, DogTable *table, const DogSlot *key,
                               const DogSlot *value);

// ---- Calls

// Takes a frame in a later chunk, keeping `count` slots alive, each of the DogSlotKind in `kinds`.
DOG_API DogFrame *dog_native_push_far(DogVm *vm, DogFrame *top, const DogCode *code,
                                      const DogSlot *live, const char *kinds, uint32_t count);

// Takes a frame for a routine of either engine. The caller then writes the inputs.
DOG_API DogFrame *dog_native_open_slowly(DogVm *vm, DogFrame *top, DogRoutine *routine,
                                         DogSlot *outputs);

// Runs the frames above `top`, of which `frame` is the highest, until they return. None yields.
DOG_API bool dog_native_finish(DogVm *vm, DogFrame *top, DogFrame *frame);

// These two give 1 if the coroutine yields, 0 if it ends, and -1 on failure. The second takes over
// the running coroutine when native code cannot go on with `frame`, which is NULL after a failure.
DOG_API int dog_native_resume_slowly(DogVm *vm, DogFrame *top, DogCoroutine *coroutine);
DOG_API int dog_native_take_over(DogVm *vm, DogFrame *frame);

// Closes a coroutine that was closed while it ran, and has just yielded. Gives 0 or -1.
DOG_API int dog_native_close(DogVm *vm, DogCoroutine *coroutine);

#endif
