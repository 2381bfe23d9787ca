// vm/builder.c: the Builder's bytes, which grow by doubling.
#include "vm/builder.h"

DogBuilder *dog_builder_new(DogVm *vm) {
    return dog_heap_new_zeroed(vm, &dog_type_builder, sizeof(DogBuilder));
}

static bool grow(DogVm *vm, DogBuilder *builder, size_t needed) {
    size_t capacity = 2 * (builder->capacity == 0 ? DOG_SHORT_STRING : builder->capacity);
    if (capacity < needed) capacity = needed;
    char *bytes = dog_heap_resize(vm, builder->bytes, builder->capacity, capacity);
    if (bytes == NULL) return false;
    dog_object_make_owner(&builder->object);
    builder->bytes = bytes;
    builder->capacity = capacity;
    return true;
}

bool dog_builder_add(DogVm *vm, DogBuilder *builder, DogText text) {
    // The slack lets the next short string take the fast path.
    size_t needed = builder->length + text.length + DOG_SHORT_STRING;
    if (needed > builder->capacity && !grow(vm, builder, needed)) return false;
    if (text.length > 0) memcpy(builder->bytes + builder->length, text.bytes, text.length);
    builder->length += text.length;
    return dog_vm_charge(vm, text.length / DOG_BYTES_A_STEP);
}

DogString *dog_builder_text(DogVm *vm, const DogBuilder *builder) {
    return dog_string_new(vm, (DogText){builder->bytes, builder->length});
}

void dog_builder_release(DogVm *vm, DogBuilder *builder) {
    dog_allocator_free(&vm->allocator, builder->bytes, builder->capacity);
}
