// stdlib/random.c: the random module: Blackman and Vigna's xoshiro256**, seeded by SplitMix64.
//
// Scripts rely on one seed giving one sequence, so how each method draws must never change.
#include <inttypes.h>

#include "stdlib/stdlib.h"
#include "stdlib/work.h"
#include "vm/array.h"

typedef struct Generator {
    DogObject object;
    uint64_t state[4];
} Generator;

static Generator *generator_of(DogSlot slot) { return (Generator *)slot.object; }

static uint64_t split_mix(uint64_t *state) {
    *state += UINT64_C(0x9E3779B97F4A7C15);
    uint64_t mixed = *state;
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94D049BB133111EB);
    return mixed ^ mixed >> 31;
}

static uint64_t rotate_left(uint64_t bits, unsigned count) {
    return bits << count | bits >> (64 - count);
}

DOG_INLINE uint64_t next_bits(Generator *generator) {
    uint64_t *state = generator->state;
    uint64_t bits = rotate_left(state[1] * 5, 7) * 9, shifted = state[1] << 17;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = rotate_left(state[3], 45);
    return bits;
}

// Lemire's method: scale by the bound, and reject the few draws that would favour some results.
DOG_INLINE uint64_t next_below(Generator *generator, uint64_t bound) {
    for (;;) {
        DogUint128 scaled = (DogUint128)next_bits(generator) * bound;
        uint64_t fraction = (uint64_t)scaled;
        if (DOG_LIKELY(fraction >= bound) || fraction >= -bound % bound) {
            return (uint64_t)(scaled >> 64);
        }
    }
}

DOG_DEFINE_BUILTIN(generator_new) {
    uint64_t seed = inputs[0].bits;
    Generator *generator = dog_object_new(vm, &dog_type_generator, sizeof(Generator));
    if (generator == NULL) return false;
    for (size_t i = 0; i < DOG_COUNT(generator->state); i++) generator->state[i] = split_mix(&seed);
    return dog_result_object(outputs, generator);
}

DOG_DEFINE_BUILTIN(generator_next_int) {
    DogSlot low = inputs[1], high = inputs[2];
    if (low.integer >= high.integer) {
        return dog_vm_throw(vm, DOG_ERROR_BAD_VALUE,
                            "cannot draw from the empty range %" PRId64 "..%" PRId64, low.integer,
                            high.integer);
    }
    outputs[0].bits = low.bits + next_below(generator_of(inputs[0]), high.bits - low.bits);
    return true;
}

DOG_DEFINE_BUILTIN(generator_next_double) {
    outputs[0].real = (double)(next_bits(generator_of(inputs[0])) >> 11) * 0x1p-53;
    return true;
}

DOG_DEFINE_BUILTIN(generator_shuffle) {
    Generator *generator = generator_of(inputs[0]);
    DogArray *array = inputs[1].array;
    size_t stride = dog_array_stride(dog_array_element(array));
    if (!dog_charge_bytes(vm, array->length * (stride + sizeof(DogSlot)))) return false;
    dog_array_barrier(vm, array, 0, array->length);
    for (size_t left = array->length; left > 1; left--) {
        dog_array_swap(array, stride, left - 1, next_below(generator, left));
    }
    return true;
}
