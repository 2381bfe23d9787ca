// vm/value.c: comparing, hashing and converting values by their layouts.
#include "vm/value.h"

#include <math.h>

#include "bytecode/arithmetic.h"
#include "support/hash.h"
#include "vm/string.h"

// Boxes can nest without end and share their parts. Past these limits, values count as different.
enum { BOX_DEPTH_LIMIT = 200, BOX_COUNT_LIMIT = 100000 };

static bool strings_equal(const DogString *a, const DogString *b) {
    return a == NULL || b == NULL ? a == b : dog_string_equal(a, b);
}

bool dog_value_equal(const DogLayout *layout, const DogSlot *a, const DogSlot *b) {
    for (size_t i = 0; i < layout->slot_count; i++) {
        bool is_equal = a[i].bits == b[i].bits;
        if (layout->slots[i] == DOG_SLOT_DOUBLE) is_equal = a[i].real == b[i].real;
        if (layout->slots[i] == DOG_SLOT_STRING) is_equal = strings_equal(a[i].string, b[i].string);
        if (!is_equal) return false;
    }
    return true;
}

size_t dog_value_weight(const DogLayout *layout, const DogSlot *value) {
    size_t bytes = layout->slot_count * sizeof(DogSlot);
    for (size_t i = 0; layout->has_references && i < layout->slot_count; i++) {
        if (layout->slots[i] == DOG_SLOT_STRING && value[i].string != NULL) {
            bytes += value[i].string->length;
        }
    }
    return bytes;
}

uint64_t dog_value_hash(const DogVm *vm, const DogLayout *layout, const DogSlot *value) {
    uint64_t hash = vm->heap.seed;
    for (size_t i = 0; i < layout->slot_count; i++) {
        bool is_string = layout->slots[i] == DOG_SLOT_STRING;
        hash =
            dog_hash_word(hash, is_string ? dog_string_hash(vm, value[i].string) : value[i].bits);
    }
    return hash;
}

typedef struct Comparison {
    DogVm *vm;
    uint32_t depth, boxes;
} Comparison;

static bool values_differ(Comparison *comparison, const DogLayout *layout, const DogSlot *a,
                          const DogSlot *b);

// Both have the same type, which is not nil.
static bool anys_differ(Comparison *comparison, const DogSlot *a, const DogSlot *b) {
    if (comparison->depth == BOX_DEPTH_LIMIT || comparison->boxes == BOX_COUNT_LIMIT) {
        return a[1].bits != b[1].bits;
    }
    comparison->boxes++;
    comparison->depth++;
    bool differ = values_differ(comparison, &a->type->value, dog_any_value(a), dog_any_value(b));
    comparison->depth--;
    return differ;
}

static bool strings_differ(DogVm *vm, const DogString *a, const DogString *b) {
    if (a == b || a == NULL || b == NULL || a->length != b->length) return a != b;
    return !dog_vm_charge(vm, a->length / DOG_BYTES_A_STEP) || !dog_string_equal(a, b);
}

static bool slots_differ(Comparison *comparison, DogSlotKind kind, const DogSlot *a,
                         const DogSlot *b) {
    switch (kind) {
    case DOG_SLOT_DOUBLE: return dog_double_changes(*a, *b);
    case DOG_SLOT_STRING: return strings_differ(comparison->vm, a->string, b->string);
    case DOG_SLOT_FUNCTION: return a->bits != b->bits || b->closure != NULL;
    case DOG_SLOT_ANY_VALUE: return a[-1].type != NULL && anys_differ(comparison, a - 1, b - 1);
    default: return a->bits != b->bits;
    }
}

static bool values_differ(Comparison *comparison, const DogLayout *layout, const DogSlot *a,
                          const DogSlot *b) {
    uint64_t steps = layout->slot_count / DOG_ELEMENTS_A_STEP + (comparison->depth > 1);
    if (steps > 0 && !dog_vm_charge(comparison->vm, steps)) return true;
    for (size_t i = 0; i < layout->slot_count; i++) {
        if (slots_differ(comparison, layout->slots[i], a + i, b + i)) return true;
    }
    return false;
}

bool dog_value_changes(DogVm *vm, const DogLayout *layout, const DogSlot *old, const DogSlot *now) {
    return values_differ(&(Comparison){.vm = vm}, layout, old, now);
}

static void write_nil(const DogType *type, DogSlot *out) {
    memset(out, 0, type->value.slot_count * sizeof *out);
}

bool dog_value_to_any(DogVm *vm, const DogType *type, const DogSlot *value, DogSlot *any) {
    if (type->kind == DOG_TYPE_ANY) {
        memmove(any, value, 2 * sizeof *any);
        return true;
    }
    if (type->kind == DOG_TYPE_OPTIONAL) {
        if (value->bits == 0) {
            write_nil(&dog_type_any, any);
            return true;
        }
        type = type->element;
        if (!dog_type_is_reference(type)) value++;
    }
    DogSlot payload = *value;
    if (dog_type_is_boxed(type)) {
        size_t slot_count = type->value.slot_count;
        payload.record = dog_object_new(vm, type, sizeof(DogRecord) + slot_count * sizeof *value);
        if (payload.record == NULL) return false;
        dog_slots_copy(payload.record->fields, value, slot_count);
    } else if (dog_type_is_reference(type)) {
        type = dog_object_type(payload.object);
    }
    any[0].type = type;
    any[1] = payload;
    return true;
}

// Whether the `any` holds a number that is an integer of at most 128 bits.
static bool read_whole_number(const DogSlot *any, DogInt128 *whole) {
    switch (any->type->kind) {
    case DOG_TYPE_INT: *whole = any[1].integer; return true;
    case DOG_TYPE_INT128: *whole = dog_slots_int128(dog_any_value(any)); return true;
    case DOG_TYPE_DOUBLE:
        return trunc(any[1].real) == any[1].real &&
               dog_to_int128_double(any[1].real, whole) == DOG_FAULT_NONE;
    default: return false;
    }
}

// The `any` holds another type than this number type.
static bool take_number(const DogType *type, const DogSlot *any, DogSlot *out) {
    DogInt128 whole = 0;
    if (!read_whole_number(any, &whole)) return false;
    if (type->kind == DOG_TYPE_INT128) {
        dog_slots_set_int128(out, whole);
    } else if (type->kind == DOG_TYPE_INT) {
        if ((int64_t)whole != whole) return false;
        out->integer = (int64_t)whole;
    } else {
        double real = (double)whole;
        DogInt128 back = 0;
        if (dog_to_int128_double(real, &back) != DOG_FAULT_NONE || back != whole) return false;
        out->real = real;
    }
    return true;
}

// The `any` is not nil, and `type` cannot hold nil.
static bool take_plain(const DogType *type, const DogSlot *any, DogSlot *out) {
    if (any->type != type) {
        if (dog_type_is_number(type)) return take_number(type, any, out);
        if (!dog_type_fits(any->type, type)) return false;
    }
    dog_slots_copy(out, dog_any_value(any), type->value.slot_count);
    return true;
}

bool dog_value_take(const DogType *type, const DogSlot *any, DogSlot *out) {
    DogSlot held[2] = {any[0], any[1]};
    // Most values are asked for under their own type, and need no conversion.
    if (held->type == type && type->value.slot_count == 1) {
        *out = *dog_any_value(held);
        return true;
    }
    if (type->kind == DOG_TYPE_ANY) {
        dog_slots_copy(out, held, 2);
        return true;
    }
    if (type->kind != DOG_TYPE_OPTIONAL) return held->type != NULL && take_plain(type, held, out);
    if (held->type == NULL) {
        write_nil(type, out);
        return true;
    }
    if (dog_type_is_reference(type->element)) return take_plain(type->element, held, out);
    if (!take_plain(type->element, held, out + 1)) return false;
    out->integer = 1;
    return true;
}

void dog_value_cast(const DogType *optional, const DogSlot *any, DogSlot *out) {
    if (!dog_value_take(optional, any, out)) write_nil(optional, out);
}

DogDatum dog_datum_of(const DogType *type, const DogSlot *slots) {
    switch (type->kind) {
    case DOG_TYPE_ANY:
        return (DogDatum){slots[0].type, slots[0].type == NULL ? slots : dog_any_value(slots)};
    case DOG_TYPE_OPTIONAL:
        if (slots[0].bits == 0) return (DogDatum){NULL, slots};
        if (type->element->kind == DOG_TYPE_INTERFACE) break;
        return (DogDatum){type->element, dog_type_is_reference(type->element) ? slots : slots + 1};
    case DOG_TYPE_INTERFACE: break;
    default: return (DogDatum){type, slots};
    }
    return (DogDatum){dog_object_type(slots[0].object), slots};
}
