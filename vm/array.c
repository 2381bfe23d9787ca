// vm/array.c: making and growing arrays, and moving their elements in bulk.
#include "vm/array.h"

enum {
    FIRST_ROOM_OF_EMPTY = 32, // bytes, for an array that is made with no capacity asked for
    LARGEST_FIRST_ROOM = 480,
    LEAST_CAPACITY = 4,
};

static size_t stride_of(const DogArray *array) {
    return dog_array_stride(dog_array_element(array));
}

static bool owns_room(const DogArray *array) { return array->object.header & DOG_OBJECT_OWNER; }

static DogArray *new_with_room(DogVm *vm, const DogType *type, size_t size, size_t capacity) {
    DogArray *array = dog_object_new(vm, type, sizeof *array + size);
    if (array == NULL) return NULL;
    array->length = 0;
    array->slots = array->first_room;
    array->capacity = capacity;
    return array;
}

DogArray *dog_array_new(DogVm *vm, const DogType *type, size_t capacity) {
    size_t stride = dog_array_stride(type->element);
    if (capacity == 0) capacity = FIRST_ROOM_OF_EMPTY / (uint32_t)stride;
    size_t size = dog_heap_size(0, capacity, stride);
    if (size <= LARGEST_FIRST_ROOM) return new_with_room(vm, type, size, capacity);
    void *room = dog_heap_resize(vm, NULL, 0, size);
    if (room == NULL) return NULL;
    DogArray *array = new_with_room(vm, type, 0, capacity);
    if (array == NULL) {
        dog_allocator_free(&vm->allocator, room, size);
        return NULL;
    }
    array->slots = room;
    dog_object_make_owner(&array->object);
    return array;
}

bool dog_array_grow(DogVm *vm, DogArray *array, size_t extra) {
    size_t stride = stride_of(array);
    size_t capacity = dog_heap_size(array->length, extra, 1);
    if (capacity < 2 * array->capacity) capacity = 2 * array->capacity;
    if (capacity < LEAST_CAPACITY) capacity = LEAST_CAPACITY;
    size_t size = dog_heap_size(0, capacity, stride);
    void *room = owns_room(array)
                     ? dog_heap_resize(vm, array->slots, array->capacity * stride, size)
                     : dog_heap_resize(vm, NULL, 0, size);
    if (room == NULL) return false;
    if (!owns_room(array)) memcpy(room, array->first_room, array->length * stride);
    dog_object_make_owner(&array->object);
    array->slots = room;
    array->capacity = capacity;
    return true;
}

bool dog_array_insert(DogVm *vm, DogArray *array, size_t index, const DogSlot *value) {
    size_t stride = stride_of(array);
    size_t moved = array->length - index;
    if (!dog_vm_charge(vm, moved * stride / DOG_BYTES_A_STEP)) return false;
    if (!dog_array_reserve(vm, array, 1)) return false;
    dog_array_barrier(vm, array, index, moved);
    memmove(array->bytes + (index + 1) * stride, array->bytes + index * stride, moved * stride);
    dog_array_place(array, index, value);
    array->length++;
    return true;
}

bool dog_array_remove(DogVm *vm, DogArray *array, size_t index, DogSlot *value) {
    size_t stride = stride_of(array);
    size_t moved = array->length - index - 1;
    if (!dog_vm_charge(vm, moved * stride / DOG_BYTES_A_STEP)) return false;
    dog_array_get(array, index, value);
    dog_array_barrier(vm, array, index, 1);
    memmove(array->bytes + index * stride, array->bytes + (index + 1) * stride, moved * stride);
    array->length--;
    return true;
}

bool dog_array_append(DogVm *vm, DogArray *array, const DogArray *source, size_t from,
                      size_t count) {
    size_t stride = stride_of(array);
    if (!dog_vm_charge(vm, count * stride / DOG_BYTES_A_STEP)) return false;
    if (!dog_array_reserve(vm, array, count)) return false;
    memcpy(array->bytes + array->length * stride, source->bytes + from * stride, count * stride);
    array->length += count;
    return true;
}

DogArray *dog_array_slice(DogVm *vm, const DogArray *array, size_t from, size_t count) {
    DogArray *slice = dog_array_new(vm, dog_object_type(&array->object), count);
    return slice != NULL && dog_array_append(vm, slice, array, from, count) ? slice : NULL;
}

void dog_array_release(DogVm *vm, DogArray *array) {
    dog_allocator_free(&vm->allocator, array->slots, array->capacity * stride_of(array));
}
