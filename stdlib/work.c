// stdlib/work.c: range errors, filling, and the allocator behind a scratch buffer.
#include "stdlib/work.h"

#include <inttypes.h>

#include "vm/array.h"

bool dog_range_throw(DogVm *vm, int64_t from, int64_t to, DogSlot whole) {
    if (from > to) {
        return dog_vm_throw(vm, DOG_ERROR_OUT_OF_RANGE,
                            "the range %" PRId64 "..%" PRId64 " runs backward", from, to);
    }
    bool is_string = dog_object_type(whole.object) == &dog_type_string;
    return dog_vm_throw(
        vm, DOG_ERROR_OUT_OF_RANGE, "the range %" PRId64 "..%" PRId64 " is outside %s of %zu%s",
        from, to, is_string ? "a string" : "an array",
        is_string ? whole.string->length : whole.array->length, is_string ? " bytes" : "");
}

// Each copy doubles what is filled, until that is too much to stay in the processor's cache.
void dog_repeat_bytes(void *room, size_t unit, size_t length) {
    enum { CACHED_BYTES = 8192 };
    char *bytes = room;
    for (size_t filled = unit, stretch = unit; filled < length; filled += stretch) {
        if (stretch < CACHED_BYTES) stretch = filled;
        memcpy(bytes + filled, bytes, stretch < length - filled ? stretch : length - filled);
    }
}

static void *resize_scratch(void *context, void *block, size_t old_size, size_t new_size) {
    DogScratch *scratch = context;
    const DogAllocator *allocator = &scratch->vm->allocator;
    if (block != scratch->room) return dog_allocator_resize(allocator, block, old_size, new_size);
    void *moved = new_size == 0 ? NULL : dog_allocator_take(allocator, new_size);
    return moved == NULL ? NULL : memcpy(moved, block, old_size);
}

DogBuffer *dog_scratch_open(DogVm *vm, DogScratch *scratch) {
    scratch->vm = vm;
    scratch->buffer = (DogBuffer){.allocator = {resize_scratch, scratch},
                                  .bytes = scratch->room,
                                  .capacity = sizeof scratch->room};
    return &scratch->buffer;
}

void dog_scratch_close(DogScratch *scratch) {
    if (scratch->buffer.bytes != scratch->room) dog_buffer_free(&scratch->buffer);
}

bool dog_scratch_finish(DogScratch *scratch, bool is_written, DogSlot *outputs) {
    DogString *string = is_written ? dog_string_from_buffer(scratch->vm, &scratch->buffer) : NULL;
    dog_scratch_close(scratch);
    return dog_result_object(outputs, string);
}
