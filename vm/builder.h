// vm/builder.h: the Builder, a buffer that lives in the heap.
//
// These may collect, and return NULL or false after a halt. The caller keeps the arguments alive.
#ifndef DOG_VM_BUILDER_H
#define DOG_VM_BUILDER_H

#include "vm/string.h"

// To clear it, set `length` to 0.
typedef struct DogBuilder {
    DogObject object;
    char *bytes;
    size_t length, capacity;
} DogBuilder;

static inline DogBuilder *dog_builder_of(DogSlot slot) { return (DogBuilder *)slot.object; }

DogBuilder *dog_builder_new(DogVm *vm);

bool dog_builder_add(DogVm *vm, DogBuilder *builder, DogText text);

// Copies a short string by whole words. Makes no call; gives false if dog_builder_add is needed.
DOG_INLINE bool dog_builder_try_add(DogBuilder *builder, const DogString *string) {
    size_t length = string->length;
    if (DOG_UNLIKELY(length > DOG_SHORT_STRING)) return false;
    if (DOG_UNLIKELY(builder->capacity - builder->length < DOG_SHORT_STRING)) return false;
    char *end = builder->bytes + builder->length;
    builder->length += length;
    for (size_t word = 0; word * sizeof(DogSlot) < length; word++) {
        DogSlot slot;
        dog_slots_copy(&slot, &string->tail[word], 1);
        memcpy(end + word * sizeof slot, &slot, sizeof slot);
    }
    return true;
}

DOG_INLINE bool dog_builder_try_add_byte(DogBuilder *builder, char byte) {
    if (DOG_UNLIKELY(builder->length == builder->capacity)) return false;
    builder->bytes[builder->length++] = byte;
    return true;
}

DOG_INLINE bool dog_builder_add_string(DogVm *vm, DogBuilder *builder, const DogString *string) {
    return dog_builder_try_add(builder, string) ||
           dog_builder_add(vm, builder, dog_string_text(string));
}

DogString *dog_builder_text(DogVm *vm, const DogBuilder *builder);

// For the collector.
void dog_builder_release(DogVm *vm, DogBuilder *builder);

#endif
