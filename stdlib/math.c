// stdlib/math.c: the math module. Functions on doubles are libm's, so they never throw.
#include <inttypes.h>

#include "bytecode/arithmetic.h"
#include "stdlib/stdlib.h"
#include "vm/error.h"

#define UNARY(name)                                                                                \
    DOG_DEFINE_BUILTIN(math_##name) {                                                              \
        outputs[0].real = name(inputs[0].real);                                                    \
        return true;                                                                               \
    }

#define BINARY(name)                                                                               \
    DOG_DEFINE_BUILTIN(math_##name) {                                                              \
        outputs[0].real = name(inputs[0].real, inputs[1].real);                                    \
        return true;                                                                               \
    }

UNARY(cbrt)
UNARY(exp)
UNARY(log)
UNARY(log2)
UNARY(log10)
UNARY(sin)
UNARY(cos)
UNARY(tan)
UNARY(asin)
UNARY(acos)
UNARY(atan)
UNARY(ceil)
UNARY(round)
UNARY(trunc)
BINARY(pow)
BINARY(atan2)
BINARY(hypot)

DOG_DEFINE_BUILTIN(math_floor) {
    dog_floor_double(inputs[0].real, &outputs[0].real);
    return true;
}

DOG_DEFINE_BUILTIN(math_is_nan) {
    outputs[0].integer = isnan(inputs[0].real) != 0;
    return true;
}

DOG_DEFINE_BUILTIN(math_is_finite) {
    outputs[0].integer = isfinite(inputs[0].real) != 0;
    return true;
}

DOG_DEFINE_BUILTIN(math_popcount) {
    outputs[0].integer = __builtin_popcountll(inputs[0].bits);
    return true;
}

static bool throw_fault(DogVm *vm, DogFault fault, const char *name, int64_t a, int64_t b) {
    bool overflows = fault == DOG_FAULT_OVERFLOW;
    return dog_vm_throw(vm, overflows ? DOG_ERROR_OVERFLOW : DOG_ERROR_DIVIDE_BY_ZERO,
                        "%s(%" PRId64 ", %" PRId64 ") %s", name, a, b,
                        overflows ? "does not fit in an int" : "divides by zero");
}

// Whether a division toward zero that left this remainder has rounded up.
static bool rounded_up(int64_t remainder, int64_t divisor) {
    return remainder != 0 && (remainder < 0) != (divisor < 0);
}

DOG_DEFINE_BUILTIN(math_floor_div) {
    int64_t a = inputs[0].integer, b = inputs[1].integer, quotient = 0;
    DogFault fault = dog_div_int(a, b, &quotient);
    if (fault != DOG_FAULT_NONE) return throw_fault(vm, fault, "floor_div", a, b);
    outputs[0].integer = quotient - rounded_up(a - quotient * b, b);
    return true;
}

DOG_DEFINE_BUILTIN(math_floor_mod) {
    int64_t a = inputs[0].integer, b = inputs[1].integer, remainder = 0;
    DogFault fault = dog_mod_int(a, b, &remainder);
    if (fault != DOG_FAULT_NONE) return throw_fault(vm, fault, "floor_mod", a, b);
    outputs[0].integer = rounded_up(remainder, b) ? remainder + b : remainder;
    return true;
}
