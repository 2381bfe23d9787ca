// vm/error.h: errors, and the halts that no script can catch.
//
// A function that fails records the cause in the VM and returns false or NULL; its callers pass
// that on until the runner unwinds.
#ifndef DOG_VM_ERROR_H
#define DOG_VM_ERROR_H

#include "vm/frame.h"

// An instruction that was running.
typedef struct DogSite {
    const DogRoutine *routine;
    uint32_t instruction;
    uint32_t skipped; // frames left out after this one
} DogSite;

// Throwing only notes the sites; the text is made if someone asks for it.
struct DogError {
    DogObject object;
    const DogType *kind;
    DogString *message;
    DogString *sites; // the bytes of DogSites, innermost first; NULL until it is first thrown
};

// The caller keeps `message` alive.
DogError *dog_error_new(DogVm *vm, const DogType *kind, DogString *message);

// These always return false, so that a caller can `return dog_vm_throw(...)`.
bool dog_vm_throw(DogVm *vm, DogErrorKind kind, const char *pattern, ...) DOG_PRINTF(3, 4);
bool dog_vm_throw_error(DogVm *vm, DogError *error);
bool dog_vm_halt(DogVm *vm, DogStatus reason);

// One line for each call, innermost first: "  at name (path:line)".
void dog_error_write_trace(DogBuffer *out, const DogError *error);

// "PATH:LINE: Kind: message", a line end, and the trace.
void dog_error_write_report(DogBuffer *out, const DogError *error);

// The trace of where the script was at the last halt.
void dog_vm_write_halt_trace(DogBuffer *out, const DogVm *vm);

#endif
