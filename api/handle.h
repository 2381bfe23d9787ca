// api/handle.h: the values that the host holds, and the temporaries of the API's own work.
//
// A DogValue names its handle by index and stamp. No stamp is used twice, so a released handle, or
// another VM's, is simply not found. Handles and their storage are recycled, so a steady stream of
// calls allocates nothing. Nothing here starts a collection.
#ifndef DOG_API_HANDLE_H
#define DOG_API_HANDLE_H

#include "api/host.h"
#include "api/plain.h"

struct DogHandle {
    uint64_t stamp;      // 0 unless the host holds it
    const DogType *type; // of an object or a struct; NULL for a string or a temporary
    DogSlot *slots;      // `reference`, or the start of `storage`
    DogSlot reference;
    DogLayout layout;     // of `slots`, for the collector
    DogBuffer storage;    // a copy of a string or a struct
    DogRoutine *plain;    // of a function that has a plain shape and no captures; otherwise NULL
    const DogCode *ready; // NULL, or code that `plain` has had, which fits the host's stack
    DogPlainShape shape;
    uint32_t index;
    DogHandle *next;  // among the unused, the temporaries or a scope's handles
    DogHandle **link; // what points to it, in a scope's list; otherwise NULL
};

// Returns NULL unless the value is a live handle of this VM.
DOG_INLINE DogHandle *dog_handle_find(const DogVm *vm, const DogValue *value) {
    const DogHandles *handles = &dog_host(vm)->handles;
    if (DOG_UNLIKELY(value->private_index >= handles->count || value->private_stamp == 0)) {
        return NULL;
    }
    DogHandle *handle = handles->items[value->private_index];
    return handle->stamp == value->private_stamp ? handle : NULL;
}

// The same, for an object whose type is of this kind.
DOG_INLINE DogHandle *dog_handle_find_kind(const DogVm *vm, const DogValue *value,
                                           DogTypeKind kind) {
    DogHandle *handle = dog_handle_find(vm, value);
    return handle != NULL && handle->type != NULL && handle->type->kind == kind ? handle : NULL;
}

// Gives the bytes of a borrowed string or of a live handle to one. False for any other value.
bool dog_handle_text(const DogVm *vm, const DogValue *value, DogText *text);

// These give the host a handle, which belongs to the innermost scope if there is one. They return
// false if memory runs out. `type` is a struct, or the object's own type.
bool dog_handle_give(DogVm *vm, const DogType *type, const DogSlot *slots, DogValue *value);
bool dog_handle_give_string(DogVm *vm, DogText text, DogValue *value);

// Temporaries last until the end of dog_host_run, or of the callback that is being made. These fail
// with a halt. The first gives zeroed slots that are a root, and the second slots that are not.
DogSlot *dog_handle_temporary(DogVm *vm, const DogLayout *layout);
DogSlot *dog_handle_scratch(DogVm *vm, size_t slot_count);
bool dog_handle_pin(DogVm *vm, DogObject *object);

// Drops the temporaries that are newer than `mark`.
void dog_handles_drop_temporaries(DogVm *vm, const DogHandle *mark);

void dog_handles_drop_scope(DogVm *vm, DogHostScope *scope);

DOG_INLINE void dog_handles_open_scope(DogVm *vm, DogHostScope *scope,
                                       const DogHostRoutine *routine) {
    *scope = (DogHostScope){.outer = dog_host(vm)->scope, .routine = routine};
    dog_host(vm)->scope = scope;
}

DOG_INLINE void dog_handles_close_scope(DogVm *vm, DogHostScope *scope) {
    dog_host(vm)->scope = scope->outer;
    if (DOG_UNLIKELY(scope->handles != NULL)) dog_handles_drop_scope(vm, scope);
}

void dog_handles_mark(DogVm *vm);
void dog_handles_free(DogVm *vm);

#endif
