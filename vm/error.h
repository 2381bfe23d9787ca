// vm/error.h: errors, and the halts that no script can catch.
//
// A function that fails records the cause in the VM and returns false or NULL; its callers pass
// that on until the runner unwinds.
#ifndef DOG_VM_ERROR_H
#define DOG_VM_ERROR_H

#include "vm/frame.h"

enum { DOG_TRACE_SITES = 24 }; // a longer trace loses its outer calls

// An instruction that was running.
typedef struct DogSite {
    const DogRoutine *routine;
    uint32_t instruction;
    bool has_more; // it is the last of a trace that was cut short
} DogSite;

// Throwing only notes the sites; the text is made if someone asks for it.
struct DogError {
    DogObject object;
    const DogType *kind;
    DogString *message;
    DogString *explanation; // lines for its report, which scripts never see; or NULL
    DogString *sites;       // the bytes of DogSites, innermost first; NULL until it is first thrown
    bool is_passing; // a finally block or the host is passing it on, so its next throw is no news
};

// The caller keeps `message` alive.
DogError *dog_error_new(DogVm *vm, const DogType *kind, DogString *message);

// These always return false, so that a caller can `return dog_vm_throw(...)`.
bool dog_vm_throw(DogVm *vm, DogErrorKind kind, const char *pattern, ...) DOG_PRINTF(3, 4);
bool dog_vm_throw_error(DogVm *vm, DogError *error);
bool dog_vm_halt(DogVm *vm, DogStatus reason);

// Where it was first thrown, innermost first.
const DogSite *dog_error_sites(const DogError *error, size_t *count);

// A call as the source has it. One frame stands for several where the optimiser has inlined them.
typedef struct DogSourceCall {
    const DogRoutine *routine; // whose frame it is
    uint32_t inlined;          // DOG_NONE for the routine's own call
    const DogFunction *function;
    const DogFile *file;
    uint32_t line;
} DogSourceCall;

// The innermost call at a site.
DogSourceCall dog_site_call(const DogSite *site);

// Moves out to the call that this one was inlined into. Returns false if there is none.
bool dog_source_call_leave(DogSourceCall *call);

// One line for each call, innermost first: "  at name (path:line)".
void dog_error_write_trace(DogBuffer *out, const DogError *error);

// "PATH:LINE: Kind: message", a line end, any explanation, and the trace.
void dog_error_write_report(DogBuffer *out, const DogError *error);

// The trace of where the script was at the last halt.
void dog_vm_write_halt_trace(DogBuffer *out, const DogVm *vm);

#endif
