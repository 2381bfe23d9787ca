// vm/array.h: growable arrays of unboxed elements.
//
// A bool takes one byte, and any other element its slots. A small array's first room follows it.
// What is past `length` is never read. The collector marks a big array in slices from its end, so
// elements may move toward the start with no barrier; any other move needs dog_array_barrier.
//
// Whatever makes or grows an array may collect, and returns NULL or false after a halt. The caller
// keeps the arguments alive, and checks positions.
#ifndef DOG_VM_ARRAY_H
#define DOG_VM_ARRAY_H

#include "vm/object.h"

struct DogArray {
    DogObject object;
    size_t length;
    union {
        DogSlot *slots;
        uint8_t *bytes; // of a [bool]
    };
    size_t capacity;
    DogSlot first_room[];
};

static inline const DogType *dog_array_element(const DogArray *array) {
    return dog_object_type(&array->object)->element;
}

static inline bool dog_array_packs(const DogType *element) { return element == &dog_type_bool; }

// In bytes.
static inline size_t dog_array_stride(const DogType *element) {
    return dog_array_packs(element) ? 1 : element->value.slot_count * sizeof(DogSlot);
}

// Makes an empty array of this array type, with room for at least `capacity` elements. The caller
// may write that many and then set `length`.
DogArray *dog_array_new(DogVm *vm, const DogType *type, size_t capacity);

// Makes room for `extra` more elements, at least doubling the capacity.
bool dog_array_grow(DogVm *vm, DogArray *array, size_t extra);

DOG_INLINE bool dog_array_reserve(DogVm *vm, DogArray *array, size_t extra) {
    return DOG_LIKELY(extra <= array->capacity - array->length) || dog_array_grow(vm, array, extra);
}

DOG_INLINE bool dog_array_has(const DogArray *array, int64_t index) {
    return (uint64_t)index < array->length;
}

// An element, to be read in place.
static inline const DogSlot *dog_array_slots_at(const DogArray *array, size_t index) {
    static const DogSlot bools[] = {{.integer = false}, {.integer = true}};
    const DogType *element = dog_array_element(array);
    if (dog_array_packs(element)) return &bools[array->bytes[index] != 0];
    return array->slots + index * element->value.slot_count;
}

// Copies an element out.
DOG_INLINE void dog_array_get(const DogArray *array, size_t index, DogSlot *value) {
    const DogType *element = dog_array_element(array);
    size_t width = element->value.slot_count;
    if (dog_array_packs(element)) {
        value->integer = array->bytes[index];
    } else {
        dog_slots_copy(value, array->slots + index * width, width);
    }
}

// Writes an element with no barrier, so only to a place that holds none.
DOG_INLINE void dog_array_place(DogArray *array, size_t index, const DogSlot *value) {
    const DogType *element = dog_array_element(array);
    size_t width = element->value.slot_count;
    if (dog_array_packs(element)) {
        array->bytes[index] = (uint8_t)value->integer;
    } else {
        dog_slots_copy(array->slots + index * width, value, width);
    }
}

// Call this before `count` elements are overwritten, dropped or reordered.
DOG_INLINE void dog_array_barrier(DogVm *vm, const DogArray *array, size_t from, size_t count) {
    if (!dog_barrier_is_on(vm)) return;
    const DogLayout *layout = &dog_array_element(array)->value;
    if (!layout->has_references) return;
    dog_heap_mark_values(vm, layout, array->slots + from * layout->slot_count, count);
}

DOG_INLINE void dog_array_set(DogVm *vm, DogArray *array, size_t index, const DogSlot *value) {
    dog_array_barrier(vm, array, index, 1);
    dog_array_place(array, index, value);
}

// Has no barrier. `stride` is that of the array's elements.
DOG_INLINE void dog_array_swap(DogArray *array, size_t stride, size_t a, size_t b) {
    if (stride == 1) {
        uint8_t held = array->bytes[a];
        array->bytes[a] = array->bytes[b];
        array->bytes[b] = held;
        return;
    }
    size_t width = stride / sizeof(DogSlot);
    DogSlot *first = array->slots + a * width, *second = array->slots + b * width;
    for (size_t i = 0; i < width; i++) {
        DogSlot held;
        dog_slots_copy(&held, first + i, 1);
        first[i] = second[i];
        second[i] = held;
    }
}

// `value` does not point into the array.
DOG_INLINE bool dog_array_push(DogVm *vm, DogArray *array, const DogSlot *value) {
    if (!dog_array_reserve(vm, array, 1)) return false;
    dog_array_place(array, array->length++, value);
    return true;
}

// For elements of one slot, bools aside. Makes no call; gives false if dog_array_push is needed.
DOG_INLINE bool dog_array_try_push_word(DogArray *array, DogSlot value) {
    if (DOG_UNLIKELY(array->length == array->capacity)) return false;
    array->slots[array->length++] = value;
    return true;
}

// Drops the elements from `length` on.
DOG_INLINE void dog_array_truncate(DogVm *vm, DogArray *array, size_t length) {
    dog_array_barrier(vm, array, length, array->length - length);
    array->length = length;
}

// The array is not empty.
DOG_INLINE void dog_array_pop(DogVm *vm, DogArray *array, DogSlot *value) {
    dog_array_get(array, array->length - 1, value);
    dog_array_truncate(vm, array, array->length - 1);
}

// These charge steps for their work, and so may halt.
bool dog_array_insert(DogVm *vm, DogArray *array, size_t index, const DogSlot *value);
bool dog_array_remove(DogVm *vm, DogArray *array, size_t index, DogSlot *value);
DogArray *dog_array_slice(DogVm *vm, const DogArray *array, size_t from, size_t count);

// Appends elements of `source`, which may be the array itself.
bool dog_array_append(DogVm *vm, DogArray *array, const DogArray *source, size_t from,
                      size_t count);

// For the collector.
void dog_array_release(DogVm *vm, DogArray *array);

#endif
