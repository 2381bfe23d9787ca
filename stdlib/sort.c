// stdlib/sort.c: a stable merge sort that stays close to the fewest comparisons possible.
//
// It orders items, each one slot: the element itself, or the address of a wider one in a copy of
// the array. Every step only moves items, whatever a comparison answers, so the result is always a
// permutation. The array changes only at the end, after the last comparison has succeeded.
#include "stdlib/sort.h"

#include "stdlib/stdlib.h"
#include "stdlib/work.h"
#include "vm/array.h"
#include "vm/runner.h"

enum { ITEMS_ON_STACK = 32 };

typedef struct Sorter Sorter;

// Whether `a` goes before `b`: 1, 0, or FAILED after a throw or a halt.
enum { FAILED = -1 };
typedef int Less(Sorter *sorter, DogSlot a, DogSlot b);

// A comparison, and the merge that has it built in.
typedef struct Ordering {
    Less *less;
    bool (*merge)(Sorter *sorter, DogSlot *out, const DogSlot *items, size_t middle, size_t count);
} Ordering;

struct Sorter {
    DogVm *vm;
    const Ordering *ordering;
    size_t width; // of an element, in slots
    DogCallback callback;
};

// How a stretch of items lay before it was sorted. A single item has both bits.
typedef enum Trend {
    TREND_MIXED = 0,
    TREND_RISING = 1,
    TREND_FALLING = 2, // strictly, so reversing it is stable
    TREND_FAILED = 4,
} Trend;

// Merges from both ends at once and picks items without branching, so the processor has two
// independent comparisons to overlap and no outcome to guess.
DOG_INLINE bool merge_with(Less *less, Sorter *sorter, DogSlot *out, const DogSlot *items,
                           size_t middle, size_t count) {
    const DogSlot *left = items, *left_end = items + middle;
    const DogSlot *right = left_end, *right_end = items + count;
    DogSlot *out_end = out + count;
    while (left < left_end && right < right_end) {
        int takes_right = less(sorter, *right, *left);
        if (takes_right == FAILED) return false;
        *out++ = *(takes_right ? right : left);
        right += takes_right;
        left += 1 - takes_right;
        if (left == left_end || right == right_end) break;

        int takes_left = less(sorter, right_end[-1], left_end[-1]);
        if (takes_left == FAILED) return false;
        *--out_end = (takes_left ? left_end : right_end)[-1];
        left_end -= takes_left;
        right_end -= 1 - takes_left;
    }
    dog_slots_copy(out, left < left_end ? left : right, (size_t)(out_end - out));
    return true;
}

// Defines the Ordering `name` and starts the definition of its comparison.
#define ORDERING(name)                                                                             \
    static inline int name##_less(Sorter *sorter, DogSlot a, DogSlot b);                           \
    static bool name##_merge(Sorter *sorter, DogSlot *out, const DogSlot *items, size_t middle,    \
                             size_t count) {                                                       \
        return merge_with(name##_less, sorter, out, items, middle, count);                         \
    }                                                                                              \
    static const Ordering name = {name##_less, name##_merge};                                      \
    static inline int name##_less([[maybe_unused]] Sorter *sorter, DogSlot a, DogSlot b)

ORDERING(ints) { return a.integer < b.integer; }

ORDERING(int128s) { return dog_slots_int128(a.address) < dog_slots_int128(b.address); }

// A number goes before a NaN, and a NaN before nothing.
ORDERING(doubles) { return !(a.real >= b.real) & !__builtin_isnan(a.real); }

// The first eight bytes as a number that orders as they do. A shorter string is padded with zeros.
DOG_INLINE uint64_t prefix_of(const DogString *string) {
    uint64_t prefix = 0;
    if (string->length != 0) memcpy(&prefix, string->bytes, sizeof prefix);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? __builtin_bswap64(prefix) : prefix;
}

ORDERING(strings) {
    uint64_t first = prefix_of(a.string), second = prefix_of(b.string);
    if (first != second) return first < second;
    if (!dog_charge_bytes(sorter->vm, a.string->length)) return FAILED;
    return dog_string_compare(a.string, b.string) < 0;
}

DOG_INLINE int ask_script(Sorter *sorter) {
    if (!dog_callback_run(sorter->vm, &sorter->callback)) return FAILED;
    return sorter->callback.outputs[0].integer != 0;
}

ORDERING(script_on_words) {
    sorter->callback.inputs[0] = a;
    sorter->callback.inputs[1] = b;
    return ask_script(sorter);
}

ORDERING(script_on_addresses) {
    dog_slots_copy(sorter->callback.inputs, a.address, sorter->width);
    dog_slots_copy(sorter->callback.inputs + sorter->width, b.address, sorter->width);
    return ask_script(sorter);
}

// Two sorted halves that each followed a trend often continue it, which one comparison shows. This
// makes input that is already in order, either way, cost one comparison an item.
static Trend follow_trend(Sorter *sorter, Trend trend, DogSlot *out, const DogSlot *halves,
                          size_t middle, size_t count) {
    bool rises = (trend & TREND_RISING) != 0;
    int falls = rises ? sorter->ordering->less(sorter, halves[middle], halves[middle - 1])
                      : sorter->ordering->less(sorter, halves[count - 1], halves[0]);
    if (falls == FAILED) return TREND_FAILED;
    if (falls == rises) return TREND_MIXED;
    if (rises) return TREND_RISING; // nothing has moved
    dog_slots_copy(out, halves + middle, count - middle);
    dog_slots_copy(out + count - middle, halves, middle);
    return TREND_FALLING;
}

static Trend sort_pair(Sorter *sorter, DogSlot *items, const DogSlot *spare) {
    int falls = sorter->ordering->less(sorter, spare[1], spare[0]);
    if (falls == FAILED) return TREND_FAILED;
    items[0] = spare[falls];
    items[1] = spare[1 - falls];
    return falls ? TREND_FALLING : TREND_RISING;
}

// `spare` starts as a copy of `items`. The two change places at each level, so no merge has to be
// copied back.
static Trend sort_items(Sorter *sorter, DogSlot *items, DogSlot *spare, size_t count) {
    if (count == 1) return TREND_RISING | TREND_FALLING;
    if (count == 2) return sort_pair(sorter, items, spare);
    size_t middle = count / 2;
    Trend left = sort_items(sorter, spare, items, middle);
    if (left == TREND_FAILED) return left;
    Trend right = sort_items(sorter, spare + middle, items + middle, count - middle);
    if (right == TREND_FAILED) return right;
    if ((left & right) != 0) {
        Trend trend = follow_trend(sorter, left & right, items, spare, middle, count);
        if (trend != TREND_MIXED) return trend;
    }
    bool is_merged = dog_charge_elements(sorter->vm, count) &&
                     sorter->ordering->merge(sorter, items, spare, middle, count);
    return is_merged ? TREND_MIXED : TREND_FAILED;
}

// Sorts the elements of `source` into `array`. `items` has room for twice their number.
static bool sort_through(Sorter *sorter, DogArray *array, const DogArray *source, DogSlot *items) {
    DogVm *vm = sorter->vm;
    size_t count = source->length, width = sorter->width;
    for (size_t i = 0; i < count; i++) {
        if (width == 1) dog_array_get(source, i, &items[i]);
        if (width > 1) items[i].address = source->slots + i * width;
        items[count + i] = items[i];
    }
    if (sort_items(sorter, items, items + count, count) == TREND_FAILED) return false;

    // A script's comparison may have changed the array's length.
    if (count > array->length && !dog_array_reserve(vm, array, count - array->length)) return false;
    dog_array_truncate(vm, array, 0);
    for (size_t i = 0; i < count; i++) {
        dog_array_place(array, i, width == 1 ? &items[i] : items[i].address);
    }
    array->length = count;
    return true;
}

static bool sort_from(Sorter *sorter, DogArray *array, const DogArray *source) {
    DogSlot on_stack[2 * ITEMS_ON_STACK];
    size_t size = 2 * source->length * sizeof(DogSlot);
    if (size <= sizeof on_stack) return sort_through(sorter, array, source, on_stack);
    if (!dog_charge_bytes(sorter->vm, size)) return false;
    DogSlot *items = dog_heap_resize(sorter->vm, NULL, 0, size);
    if (items == NULL) return false;
    bool is_sorted = sort_through(sorter, array, source, items);
    dog_allocator_free(&sorter->vm->allocator, items, size);
    return is_sorted;
}

// The copy keeps the elements alive and in place, whatever happens to the array meanwhile.
static bool sort_from_copy(Sorter *sorter, DogArray *array) {
    DogSlot copy = {.array = dog_array_slice(sorter->vm, array, 0, array->length)};
    if (copy.array == NULL) return false;
    DogRoot root;
    dog_root_push_objects(sorter->vm, &root, &copy, 1);
    bool is_sorted = sort_from(sorter, array, copy.array);
    dog_root_pop(sorter->vm, &root);
    return is_sorted;
}

static const Ordering *upward_ordering(const DogType *element) {
    switch (element->kind) {
    case DOG_TYPE_INT128: return &int128s;
    case DOG_TYPE_DOUBLE: return &doubles;
    case DOG_TYPE_STRING: return &strings;
    default: return &ints;
    }
}

bool dog_sort_upward(DogVm *vm, DogArray *array) {
    if (array->length < 2) return true;
    const DogType *element = dog_array_element(array);
    Sorter sorter = {vm, upward_ordering(element), .width = element->value.slot_count};
    // With no script to interfere, items that are whole elements are copy enough.
    return sorter.width == 1 ? sort_from(&sorter, array, array) : sort_from_copy(&sorter, array);
}

DOG_DEFINE_BUILTIN(array_sort) { return dog_sort_upward(vm, inputs[0].array); }

DOG_DEFINE_BUILTIN(array_sort_by) {
    DogArray *array = inputs[0].array;
    const DogClosure *less = inputs[1].closure;
    if (array->length < 2) return true;
    size_t width = dog_array_element(array)->value.slot_count;
    Sorter sorter = {vm, width == 1 ? &script_on_words : &script_on_addresses, .width = width};
    if (!dog_callback_open(vm, &sorter.callback, less->routine, less)) return false;
    bool is_sorted = sort_from_copy(&sorter, array);
    dog_callback_close(vm);
    return is_sorted;
}
