// stdlib/array.c: the array methods that are not instructions, sorting aside.
#include "vm/array.h"

#include "stdlib/stdlib.h"
#include "stdlib/work.h"
#include "vm/faults.h"
#include "vm/value.h"

static bool charge_for(DogVm *vm, const DogArray *array, size_t count) {
    return dog_charge_elements(vm, count * dog_array_element(array)->value.slot_count);
}

DOG_DEFINE_BUILTIN(array_insert) {
    DogArray *array = inputs[0].array;
    if (inputs[1].bits > array->length)
        return dog_throw_index(vm, inputs[1].integer, array->length);
    return dog_array_insert(vm, array, inputs[1].bits, inputs + 2);
}

DOG_DEFINE_BUILTIN(array_remove) {
    DogArray *array = inputs[0].array;
    if (!dog_array_has(array, inputs[1].integer))
        return dog_throw_index(vm, inputs[1].integer, array->length);
    return dog_array_remove(vm, array, inputs[1].bits, outputs);
}

DOG_DEFINE_BUILTIN(array_clear) {
    dog_array_truncate(vm, inputs[0].array, 0);
    return true;
}

// Has no barrier, and leaves the length alone.
static void place_many(DogArray *array, size_t from, size_t count, const DogSlot *value) {
    enum { FEW = 64 };
    size_t stride = dog_array_stride(dog_array_element(array));
    if (stride == sizeof(DogSlot) && count <= FEW) {
        DogSlot word = *value, *room = array->slots;
        for (size_t i = from; i < from + count; i++) room[i] = word;
    } else if (count > 0) {
        dog_array_place(array, from, value);
        dog_repeat_bytes(array->bytes + from * stride, stride, count * stride);
    }
}

DOG_DEFINE_BUILTIN(array_resize) {
    DogArray *array = inputs[0].array;
    if (inputs[1].integer < 0) return dog_throw_check(vm, DOG_CHECK_COUNT, inputs[1].integer);
    size_t length = inputs[1].bits;
    if (length <= array->length) {
        dog_array_truncate(vm, array, length);
        return true;
    }
    size_t extra = length - array->length;
    if (!dog_array_reserve(vm, array, extra) || !charge_for(vm, array, extra)) return false;
    place_many(array, array->length, extra, inputs + 2);
    array->length = length;
    return true;
}

DOG_DEFINE_BUILTIN(array_fill) {
    DogArray *array = inputs[0].array;
    if (!charge_for(vm, array, array->length)) return false;
    dog_array_barrier(vm, array, 0, array->length);
    place_many(array, 0, array->length, inputs + 1);
    return true;
}

DOG_DEFINE_BUILTIN(array_copy) {
    const DogArray *array = inputs[0].array;
    return dog_result_object(outputs, dog_array_slice(vm, array, 0, array->length));
}

DOG_DEFINE_BUILTIN(array_slice) {
    const DogArray *array = inputs[0].array;
    int64_t from = inputs[1].integer, to = inputs[2].integer;
    if (!dog_range_fits(from, to, array->length)) return dog_range_throw(vm, from, to, inputs[0]);
    return dog_result_object(outputs,
                             dog_array_slice(vm, array, (size_t)from, (size_t)(to - from)));
}

DOG_DEFINE_BUILTIN(array_extend) {
    const DogArray *other = inputs[1].array;
    return dog_array_append(vm, inputs[0].array, other, 0, other->length);
}

DOG_DEFINE_BUILTIN(array_reverse) {
    DogArray *array = inputs[0].array;
    size_t length = array->length, stride = dog_array_stride(dog_array_element(array));
    if (!charge_for(vm, array, length)) return false;
    dog_array_barrier(vm, array, 0, length);
    for (size_t i = 0; i < length / 2; i++) dog_array_swap(array, stride, i, length - 1 - i);
    return true;
}

// The first position from `at` up to `end` whose element equals the value, or else `end`.
static size_t scan(const DogArray *array, size_t at, size_t end, const DogSlot *value) {
    const DogType *element = dog_array_element(array);
    const DogLayout *layout = &element->value;
    const DogSlot *slots = array->slots;
    size_t width = layout->slot_count;
    if (dog_array_packs(element)) {
        while (at < end && array->bytes[at] != value->bits) at++;
    } else if (element == &dog_type_string) {
        while (at < end && !dog_string_equal(slots[at].string, value->string)) at++;
    } else if (element == &dog_type_double) {
        while (at < end && slots[at].real != value->real) at++;
    } else if (width == 1 &&
               (layout->slots[0] == DOG_SLOT_BITS || layout->slots[0] == DOG_SLOT_OBJECT)) {
        while (at < end && slots[at].bits != value->bits) at++;
    } else {
        while (at < end && !dog_value_equal(layout, slots + at * width, value)) at++;
    }
    return at;
}

// Sets `*position` to the value's, or to the length. Returns false after a halt.
static bool search(DogVm *vm, const DogArray *array, const DogSlot *value, size_t *position) {
    enum { STRETCH = 1024, HEAVY = 4096 }; // elements between looks at the budget, unless heavy
    size_t bytes = dog_value_weight(&dog_array_element(array)->value, value);
    size_t stretch = bytes < HEAVY ? STRETCH : 1;
    if (!dog_charge_bytes(vm, bytes)) return false;
    for (size_t from = 0;; from += stretch) {
        size_t end = array->length - from < stretch ? array->length : from + stretch;
        *position = scan(array, from, end, value);
        if (!dog_charge_bytes(vm, (*position - from) * bytes)) return false;
        if (*position < end || end == array->length) return true;
    }
}

DOG_DEFINE_BUILTIN(array_contains) {
    const DogArray *array = inputs[0].array;
    size_t position;
    if (!search(vm, array, inputs + 1, &position)) return false;
    outputs[0].integer = position < array->length;
    return true;
}

DOG_DEFINE_BUILTIN(array_find) {
    const DogArray *array = inputs[0].array;
    size_t position;
    return search(vm, array, inputs + 1, &position) &&
           dog_result_optional(outputs, position < array->length, (DogSlot){.bits = position});
}
