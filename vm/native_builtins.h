// vm/native_builtins.h: the usual cases of the built-ins that are too short to be worth a call.
//
// Each is named for its row in bytecode/builtins.def, and listed in codegen/c_calls.c. It neither
// fails nor collects: it gives false, having done nothing, where the built-in itself is needed.
#ifndef DOG_VM_NATIVE_BUILTINS_H
#define DOG_VM_NATIVE_BUILTINS_H

#include "vm/builder.h"

#define DOG_QUICK(id)                                                                              \
    DOG_INLINE bool dog_quick_##id(const DogSlot *inputs, [[maybe_unused]] DogSlot *outputs)

DOG_QUICK(builder_add) { return dog_builder_try_add(dog_builder_of(inputs[0]), inputs[1].string); }

DOG_QUICK(builder_add_byte) {
    return inputs[1].bits <= UINT8_MAX &&
           dog_builder_try_add_byte(dog_builder_of(inputs[0]), (char)inputs[1].bits);
}

DOG_QUICK(builder_add_char) {
    return inputs[1].bits <= INT8_MAX && dog_quick_builder_add_byte(inputs, outputs);
}

DOG_QUICK(builder_len) {
    outputs[0].integer = (int64_t)dog_builder_of(inputs[0])->length;
    return true;
}

DOG_QUICK(coroutine_done) {
    outputs[0].integer = inputs[0].coroutine->state == DOG_COROUTINE_DONE;
    return true;
}

// These have one right answer, so the compiler's own will do.
DOG_QUICK(math_floor) {
    outputs[0].real = __builtin_floor(inputs[0].real);
    return true;
}

DOG_QUICK(math_ceil) {
    outputs[0].real = __builtin_ceil(inputs[0].real);
    return true;
}

DOG_QUICK(math_is_nan) {
    outputs[0].integer = __builtin_isnan(inputs[0].real) != 0;
    return true;
}

DOG_QUICK(math_floor_div) {
    int64_t a = inputs[0].integer, b = inputs[1].integer;
    if (b > 0) outputs[0].integer = a / b - (a % b < 0);
    return b > 0;
}

DOG_QUICK(math_floor_mod) {
    int64_t a = inputs[0].integer, b = inputs[1].integer;
    if (b > 0) outputs[0].integer = a % b + (a % b < 0 ? b : 0);
    return b > 0;
}

#endif
