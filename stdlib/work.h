// stdlib/work.h: what many built-ins need while they work: counting steps, checking ranges, and a
// buffer for text.
//
// Functions that return a bool give false after a throw or a halt.
#ifndef DOG_STDLIB_WORK_H
#define DOG_STDLIB_WORK_H

#include "vm/string.h"

enum { DOG_SCRATCH_ROOM = 512 };

// Making a string charges for its bytes already, as the bulk moves of arrays do for theirs.
static inline bool dog_charge_bytes(DogVm *vm, size_t count) {
    return dog_vm_charge(vm, count / DOG_BYTES_A_STEP);
}

static inline bool dog_charge_elements(DogVm *vm, size_t count) {
    return dog_vm_charge(vm, count / DOG_ELEMENTS_A_STEP);
}

static inline bool dog_range_fits(int64_t from, int64_t to, size_t length) {
    return (uint64_t)to <= length && (uint64_t)from <= (uint64_t)to;
}

// Throws OutOfRange for a range that does not fit the string or array `whole`.
bool dog_range_throw(DogVm *vm, int64_t from, int64_t to, DogSlot whole);

// These give a built-in's result. NULL stands for a halt.
static inline bool dog_result_object(DogSlot *outputs, void *object) {
    if (object != NULL) outputs[0].object = object;
    return object != NULL;
}

static inline bool dog_result_text(DogVm *vm, DogSlot *outputs, DogText text) {
    return dog_result_object(outputs, dog_string_new(vm, text));
}

// For an optional number of one slot.
static inline bool dog_result_optional(DogSlot *outputs, bool is_present, DogSlot number) {
    outputs[0].integer = is_present;
    outputs[1].bits = is_present ? number.bits : 0;
    return true;
}

// Copies the first `unit` bytes of `room` over and over, until `length` bytes are filled.
void dog_repeat_bytes(void *room, size_t unit, size_t length);

// A buffer that starts on the C stack, so that short text costs no allocation. Past that room it
// draws on the VM's allocator, and so may collect. It must not move while it is open.
typedef struct DogScratch {
    DogBuffer buffer;
    DogVm *vm;
    char room[DOG_SCRATCH_ROOM];
} DogScratch;

DogBuffer *dog_scratch_open(DogVm *vm, DogScratch *scratch);
void dog_scratch_close(DogScratch *scratch);

// Closes the scratch and, if `is_written`, gives its text as a built-in's result.
bool dog_scratch_finish(DogScratch *scratch, bool is_written, DogSlot *outputs);

// Charges for what the buffer has gained since it had `start` bytes, and halts if it has failed.
static inline bool dog_charge_buffer(DogVm *vm, const DogBuffer *buffer, size_t start) {
    if (DOG_UNLIKELY(buffer->failed)) return dog_vm_halt(vm, DOG_OUT_OF_MEMORY);
    return dog_charge_bytes(vm, buffer->length - start);
}

#endif
