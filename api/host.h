// api/host.h: what the embedding API keeps for each VM, and how it reports failure.
//
// This bookkeeping draws on the host's allocator directly. So it never starts a collection, and a
// VM that has reached its memory cap can still say so.
//
// Inside api/, a function that returns DOG_THROWN means that the VM holds a throw or a halt, as
// `false` does in vm/. Any other failure has been described already. dog_host_run turns both into
// what the host sees.
#ifndef DOG_API_HOST_H
#define DOG_API_HOST_H

#include "api/recorder.h"
#include "vm/object.h"

typedef struct DogHandle DogHandle;

typedef struct DogHandles {
    DogHandle **items; // every handle ever made, by index
    uint32_t count, capacity;
    DogHandle *unused;
    DogHandle *temporaries; // newest first
    uint64_t last_stamp;
} DogHandles;

// A callback of the host's that is running.
typedef struct DogHostScope {
    struct DogHostScope *outer;
    DogHandle *handles;            // those given out meanwhile
    const DogHostRoutine *routine; // of an extern function; NULL for a watcher
} DogHostScope;

// One dog_load, which holds its module until the VM is freed.
typedef struct DogLoad {
    struct DogLoad *older;
    DogModule *module;
    DogProgram *program; // NULL if the load failed
    DogMap types;        // by the text that the host has asked for them with
} DogLoad;

// The VM comes first, so that a call reaches the rest without following a pointer.
typedef struct DogHost {
    DogVm vm;
    DogHandles handles;
    DogHostScope *scope; // the innermost, or NULL
    uint64_t identity;   // tells this VM's fields from another's
    uint64_t max_steps;  // UINT64_MAX for no budget
    DogConfig config;    // with the defaults filled in

    DogArena arena;            // holds the loads, and what the maps hold
    DogLoad *loads;            // newest first
    DogMap loads_by_program;   // those that succeeded, by the bytes of the address
    DogMap functions, classes; // what the host has defined, by name
    DogMap initialisers;       // for each record type that the host has made, its fields' routines

    DogHostRecorder recorder;

    DogFailure failure;
    const char *report;     // for dog_message
    DogBuffer failure_text; // holds the strings of both
    DogError *error;        // of a DOG_THROWN failure, for a callback to pass on; a root
} DogHost;

DOG_INLINE DogHost *dog_host(const DogVm *vm) { return (DogHost *)vm; }

static inline DogStatus dog_host_status(bool succeeded) { return succeeded ? DOG_OK : DOG_THROWN; }

static inline DogBuffer dog_host_buffer(const DogVm *vm) {
    return dog_buffer_new(dog_host(vm)->config.allocator);
}

// These record a failure for dog_message and dog_failure, and return its status.
DogStatus dog_host_fail(DogVm *vm, DogStatus status, const char *pattern, ...) DOG_PRINTF(3, 4);
DogStatus dog_host_fail_memory(DogVm *vm);
DogStatus dog_host_fail_null(DogVm *vm, const char *parameter);

// Frees `reason`.
DogStatus dog_host_fail_with(DogVm *vm, DogStatus status, DogBuffer *reason);

// Says "`subject` must be `wanted`, not" what the value is.
DogStatus dog_host_fail_value(DogVm *vm, const char *subject, const char *wanted, DogValue value);

// Puts more words before the last failure's, to say where it arose.
DogStatus dog_host_fail_within(DogVm *vm, const char *pattern, ...) DOG_PRINTF(2, 3);

DogStatus dog_host_fail_error(DogVm *vm, DogError *error);

// In words, for a status that dog_vm_halt takes.
const char *dog_host_halt_reason(const DogVm *vm, DogStatus status);

// Records how a call into the runner ended, unless that was DOG_OK.
DogStatus dog_host_fail_run(DogVm *vm, DogStatus status);

// Comes before each call into the runner. The outermost starts with a whole step budget, and with a
// look at the stop request.
DOG_INLINE void dog_host_renew_budget(DogVm *vm) {
    if (DOG_UNLIKELY(vm->run != NULL)) return;
    vm->steps_left = dog_host(vm)->max_steps;
    if (DOG_UNLIKELY(vm->steps_left != UINT64_MAX) ||
        DOG_UNLIKELY(atomic_load_explicit(&vm->stop_requested, memory_order_relaxed))) {
        vm->fuel = 0;
    }
}

// Runs `work` as one call from the host, and then drops the temporaries that it made.
typedef DogStatus DogHostWork(DogVm *vm, void *context);
DogStatus dog_host_run(DogVm *vm, DogHostWork *work, void *context);

// Leaves the failure that a callback returned in the VM, as a throw or a halt. Returns false.
bool dog_host_pass_on(DogVm *vm, DogStatus status);

// Allocate from the host's arena outside protected work. They return NULL if memory runs out.
void *dog_host_take(DogVm *vm, size_t count, size_t item_size);
DogMapValue *dog_host_enter(DogVm *vm, DogMap *map, DogText key);

// Gives the VM's array, optional or coroutine type with this element, or NULL after a halt.
typedef const DogType *DogTypeDerivation(DogTypeTable *table, const DogType *element);
const DogType *dog_host_derive_type(DogVm *vm, DogTypeDerivation *derive, const DogType *element);

// Whether scripts of this VM may use the standard module.
bool dog_host_allows(const DogVm *vm, DogText module);

#endif
