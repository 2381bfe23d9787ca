// vm/object.h: the inline side of the heap: fast allocation, the write barrier, and roots.
#ifndef DOG_VM_OBJECT_H
#define DOG_VM_OBJECT_H

#include "vm/coroutine.h"
#include "vm/vm.h"

// Makes no call and never collects. Gives NULL when dog_heap_new is needed instead.
DOG_INLINE void *dog_object_try_new(DogVm *vm, const DogType *type, uint32_t size_class) {
    DogObject *object = vm->heap.free_cells[size_class];
    if (DOG_UNLIKELY(object == NULL)) return NULL;
    vm->heap.free_cells[size_class] = (DogSlot){.bits = object->header}.object;
    object->header = (uintptr_t)type | vm->heap.colour;
    return object;
}

// As dog_heap_new.
DOG_INLINE void *dog_object_new(DogVm *vm, const DogType *type, size_t size) {
    void *object = dog_object_try_new(vm, type, dog_heap_size_class(size));
    return DOG_LIKELY(object != NULL) ? object : dog_heap_new(vm, type, size);
}

// The size of a class's object or of a cell.
static inline size_t dog_record_size(const DogType *type) {
    return sizeof(DogRecord) + type->body.slot_count * sizeof(DogSlot);
}

// Asks for the object's release function to be called when it is swept. A coroutine, a set or an
// extern object needs this once it has anything to release; the sweep does not look at the others.
static inline void dog_object_make_owner(DogObject *object) { object->header |= DOG_OBJECT_OWNER; }

// The object, which refers to no other, now lives as long as the VM.
static inline void dog_object_make_permanent(DogObject *object) {
    object->header |= DOG_OBJECT_COLOURS;
}

// While this is false, no barrier does anything.
DOG_INLINE bool dog_barrier_is_on(const DogVm *vm) { return DOG_UNLIKELY(vm->heap.marking); }

// Call these with what a heap object holds, before it is overwritten, dropped or moved.
DOG_INLINE void dog_barrier(DogVm *vm, const void *old) {
    if (dog_barrier_is_on(vm)) dog_heap_mark(vm, old);
}

DOG_INLINE void dog_barrier_values(DogVm *vm, const DogLayout *layout, const DogSlot *old,
                                   size_t count) {
    if (dog_barrier_is_on(vm)) dog_heap_mark_values(vm, layout, old, count);
}

// Overwrites a value inside a heap object.
DOG_INLINE void dog_object_store(DogVm *vm, const DogLayout *layout, DogSlot *to,
                                 const DogSlot *from) {
    dog_barrier_values(vm, layout, to, 1);
    dog_slots_copy(to, from, layout->slot_count);
}

// Frames have no barrier, so this comes before a coroutine runs, or loses its stack or its value.
DOG_INLINE bool dog_barrier_needs_scan(const DogVm *vm, const DogCoroutine *coroutine) {
    return dog_barrier_is_on(vm) && coroutine->scanned != vm->heap.colour;
}

DOG_INLINE void dog_barrier_coroutine(DogVm *vm, DogCoroutine *coroutine) {
    if (dog_barrier_needs_scan(vm, coroutine)) dog_heap_scan_coroutine(vm, coroutine);
}

static inline void dog_root_push(DogVm *vm, DogRoot *root, const DogLayout *layout,
                                 const DogSlot *slots, size_t count) {
    *root = (DogRoot){vm->heap.roots, slots, layout, count};
    vm->heap.roots = root;
}

// For slots that each hold a reference of any type, or NULL.
static inline void dog_root_push_objects(DogVm *vm, DogRoot *root, const DogSlot *slots,
                                         size_t count) {
    dog_root_push(vm, root, &dog_type_error.value, slots, count);
}

// Drops this root and all that were pushed after it.
static inline void dog_root_pop(DogVm *vm, const DogRoot *root) { vm->heap.roots = root->older; }

#endif
