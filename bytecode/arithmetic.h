// bytecode/arithmetic.h: each numeric operation, once, for the VM, folding and generated C.
//
// Every function has the same shape, and is named for its row in operations.def: it stores the
// result, or returns the fault and stores nothing that matters.
#ifndef DOG_BYTECODE_ARITHMETIC_H
#define DOG_BYTECODE_ARITHMETIC_H

#include <math.h>

#include "support/base.h"

typedef enum DogFault {
    DOG_FAULT_NONE,
    DOG_FAULT_OVERFLOW,       // throws Overflow
    DOG_FAULT_CONVERSION,     // throws Overflow
    DOG_FAULT_DIVIDE_BY_ZERO, // throws DivideByZero
    DOG_FAULT_SHIFT,          // throws BadValue
} DogFault;

DOG_INLINE DogFault dog_fault_if(bool failed, DogFault fault) {
    return DOG_UNLIKELY(failed) ? fault : DOG_FAULT_NONE;
}

// clang-format off
#define DOG_UNARY(name, Result, Operand, value)                                                    \
    DOG_INLINE DogFault name(Operand a, typeof(Result) *result) {                                  \
        *result = (Result)(value);                                                                 \
        return DOG_FAULT_NONE;                                                                     \
    }

#define DOG_BINARY(name, Result, Operand, value)                                                   \
    DOG_INLINE DogFault name(Operand a, Operand b, typeof(Result) *result) {                       \
        *result = (Result)(value);                                                                 \
        return DOG_FAULT_NONE;                                                                     \
    }

#define DOG_COMPARISONS(type, Number)                                                              \
    DOG_BINARY(dog_eq_##type, bool, Number, a == b)                                                \
    DOG_BINARY(dog_ne_##type, bool, Number, a != b)                                                \
    DOG_BINARY(dog_lt_##type, bool, Number, a < b)                                                 \
    DOG_BINARY(dog_le_##type, bool, Number, a <= b)

#define DOG_SHIFT(name, Signed, value)                                                             \
    DOG_INLINE DogFault name(Signed a, int64_t count, typeof(Signed) *result) {                    \
        if (DOG_UNLIKELY((uint64_t)count >= sizeof(Signed) * 8)) return DOG_FAULT_SHIFT;           \
        *result = (Signed)(value);                                                                 \
        return DOG_FAULT_NONE;                                                                     \
    }

// The two integer types differ in width alone.
#define DOG_INTEGER_ARITHMETIC(type, Signed, Unsigned)                                             \
    DOG_INLINE DogFault dog_add_##type(Signed a, Signed b, typeof(Signed) *result) {               \
        return dog_fault_if(ckd_add(result, a, b), DOG_FAULT_OVERFLOW);                            \
    }                                                                                              \
    DOG_INLINE DogFault dog_sub_##type(Signed a, Signed b, typeof(Signed) *result) {               \
        return dog_fault_if(ckd_sub(result, a, b), DOG_FAULT_OVERFLOW);                            \
    }                                                                                              \
    DOG_INLINE DogFault dog_mul_##type(Signed a, Signed b, typeof(Signed) *result) {               \
        return dog_fault_if(ckd_mul(result, a, b), DOG_FAULT_OVERFLOW);                            \
    }                                                                                              \
    DOG_INLINE DogFault dog_neg_##type(Signed a, typeof(Signed) *result) {                         \
        return dog_sub_##type(0, a, result);                                                       \
    }                                                                                              \
    DOG_INLINE DogFault dog_abs_##type(Signed a, typeof(Signed) *result) {                         \
        *result = (Signed)(a < 0 ? -(Unsigned)a : (Unsigned)a);                                    \
        return dog_fault_if(*result < 0, DOG_FAULT_OVERFLOW);                                      \
    }                                                                                              \
    /* The processor traps on the minimum divided by -1, so -1 never reaches it. */                \
    DOG_INLINE DogFault dog_div_##type(Signed a, Signed b, typeof(Signed) *result) {               \
        if (DOG_UNLIKELY(b == 0)) return DOG_FAULT_DIVIDE_BY_ZERO;                                 \
        if (DOG_UNLIKELY(b == -1)) return dog_neg_##type(a, result);                               \
        *result = a / b;                                                                           \
        return DOG_FAULT_NONE;                                                                     \
    }                                                                                              \
    DOG_INLINE DogFault dog_mod_##type(Signed a, Signed b, typeof(Signed) *result) {               \
        if (DOG_UNLIKELY(b == 0)) return DOG_FAULT_DIVIDE_BY_ZERO;                                 \
        *result = DOG_UNLIKELY(b == -1) ? 0 : a % b;                                               \
        return DOG_FAULT_NONE;                                                                     \
    }                                                                                              \
    DOG_BINARY(dog_add_wrap_##type, Signed, Signed, (Unsigned)a + (Unsigned)b)                     \
    DOG_BINARY(dog_sub_wrap_##type, Signed, Signed, (Unsigned)a - (Unsigned)b)                     \
    DOG_BINARY(dog_mul_wrap_##type, Signed, Signed, (Unsigned)a * (Unsigned)b)                     \
    DOG_BINARY(dog_and_##type, Signed, Signed, a & b)                                              \
    DOG_BINARY(dog_or_##type, Signed, Signed, a | b)                                               \
    DOG_BINARY(dog_xor_##type, Signed, Signed, a ^ b)                                              \
    DOG_BINARY(dog_min_##type, Signed, Signed, b < a ? b : a)                                      \
    DOG_BINARY(dog_max_##type, Signed, Signed, b > a ? b : a)                                      \
    DOG_UNARY(dog_not_##type, Signed, Signed, ~a)                                                  \
    DOG_UNARY(dog_to_double_##type, double, Signed, a)                                             \
    DOG_SHIFT(dog_shl_##type, Signed, (Unsigned)a << count)                                        \
    DOG_SHIFT(dog_shr_##type, Signed, a >> count)                                                  \
    DOG_SHIFT(dog_ushr_##type, Signed, (Unsigned)a >> count)                                       \
    DOG_COMPARISONS(type, Signed)

DOG_INTEGER_ARITHMETIC(int, int64_t, uint64_t)
DOG_INTEGER_ARITHMETIC(int128, DogInt128, DogUint128)

DOG_BINARY(dog_add_double, double, double, a + b)
DOG_BINARY(dog_sub_double, double, double, a - b)
DOG_BINARY(dog_mul_double, double, double, a * b)
DOG_BINARY(dog_div_double, double, double, a / b)
DOG_BINARY(dog_mod_double, double, double, fmod(a, b))
// A NaN in `a` fails the comparison and so is kept; one in `b` needs the test.
DOG_BINARY(dog_min_double, double, double, DOG_UNLIKELY(isnan(b)) ? b : b < a ? b : a)
DOG_BINARY(dog_max_double, double, double, DOG_UNLIKELY(isnan(b)) ? b : b > a ? b : a)
DOG_UNARY(dog_neg_double, double, double, -a)
DOG_UNARY(dog_abs_double, double, double, fabs(a))
DOG_UNARY(dog_sqrt_double, double, double, sqrt(a))
DOG_COMPARISONS(double, double)

DOG_UNARY(dog_not_bool, bool, bool, !a)
DOG_UNARY(dog_to_int128_int, DogInt128, int64_t, a)

DOG_INLINE DogFault dog_to_int_int128(DogInt128 a, int64_t *result) {
    *result = (int64_t)a;
    return dog_fault_if(*result != a, DOG_FAULT_CONVERSION);
}
// clang-format on

// The tests are written so that NaN fails them.
DOG_INLINE DogFault dog_to_int_double(double a, int64_t *result) {
    if (DOG_UNLIKELY(!(a >= -0x1p63 && a < 0x1p63))) return DOG_FAULT_CONVERSION;
    *result = (int64_t)a;
    return DOG_FAULT_NONE;
}

DOG_INLINE DogFault dog_to_int128_double(double a, DogInt128 *result) {
    if (DOG_UNLIKELY(!(a >= -0x1p127 && a < 0x1p127))) return DOG_FAULT_CONVERSION;
    *result = (DogInt128)a;
    return DOG_FAULT_NONE;
}

// libm's floor, without a call. A double of 2^52 or more is whole already, and -0.0 stays itself.
DOG_INLINE DogFault dog_floor_double(double a, double *result) {
    double whole = DOG_LIKELY(fabs(a) < 0x1p52) ? (double)(int64_t)a : a;
    *result = DOG_UNLIKELY(whole > a) ? whole - 1 : copysign(whole, a);
    return DOG_FAULT_NONE;
}

// One step of a range: returns whether there is a `next` value. It never overflows.
DOG_INLINE bool dog_loop_before_int(int64_t value, int64_t limit, int64_t step, int64_t *next) {
    if (DOG_UNLIKELY(ckd_add(next, value, step))) return false;
    return DOG_USUALLY(step > 0 ? *next < limit : *next > limit);
}

DOG_INLINE bool dog_loop_through_int(int64_t value, int64_t limit, int64_t step, int64_t *next) {
    if (DOG_UNLIKELY(ckd_add(next, value, step))) return false;
    return DOG_USUALLY(step > 0 ? *next <= limit : *next >= limit);
}

#endif
