// vm/step_numbers.h: the work of arithmetic, comparisons, branches and loops.
#ifndef DOG_VM_STEP_NUMBERS_H
#define DOG_VM_STEP_NUMBERS_H

#include "vm/machine.h"
#include "vm/string.h"

DOG_INLINE DogHandler *dog_give_checked(DogMachine *machine, DogModes modes, DogFault fault,
                                        int64_t result) {
    if (DOG_LIKELY(fault == DOG_FAULT_NONE)) return dog_give_int(machine, modes, result);
    machine->vm->detail.integer = fault;
    dog_machine_forget(machine);
    return dog_slow_fault;
}

DOG_INLINE DogHandler *dog_give_computed(DogMachine *machine, DogModes modes, double result) {
    return dog_give_real(machine, modes, result,
                         modes.left == DOG_MODE_x || modes.right == DOG_MODE_x);
}

DOG_INLINE DogHandler *dog_branch(DogMachine *machine, DogModes modes, bool taken) {
    return taken ? dog_machine_jump(machine, modes.result, machine->step->a) : NULL;
}

#define DOG_INTS dog_left(machine, modes).integer, dog_right(machine, modes).integer
#define DOG_REALS dog_left_real(machine, modes), dog_right_real(machine, modes)
#define DOG_INTS_SWAPPED dog_right(machine, modes).integer, dog_left(machine, modes).integer
#define DOG_REALS_SWAPPED dog_right_real(machine, modes), dog_left_real(machine, modes)

#define DOG_WORK_INT(family, ...)                                                                  \
    DOG_WORK(family) {                                                                             \
        int64_t result = 0;                                                                        \
        DogFault fault = dog_##family(__VA_ARGS__, &result);                                       \
        return dog_give_checked(machine, modes, fault, result);                                    \
    }

#define DOG_WORK_DOUBLE(family, ...)                                                               \
    DOG_WORK(family) {                                                                             \
        double result = 0;                                                                         \
        dog_##family(__VA_ARGS__, &result);                                                        \
        return dog_give_computed(machine, modes, result);                                          \
    }

// A comparison, as a value and as a branch. An order of doubles also needs its negation, as NaN
// fails both `a < b` and `a >= b`.
#define DOG_WORK_COMPARISON(family, operation, ...)                                                \
    DOG_INLINE bool dog_holds_##family(const DogMachine *machine, DogModes modes) {                \
        bool result = false;                                                                       \
        dog_##operation(__VA_ARGS__, &result);                                                     \
        return result;                                                                             \
    }                                                                                              \
    DOG_WORK(family) { return dog_give_int(machine, modes, dog_holds_##family(machine, modes)); }  \
    DOG_WORK(if_##family) { return dog_branch(machine, modes, dog_holds_##family(machine, modes)); }

#define DOG_WORK_ORDER(family, operation, ...)                                                     \
    DOG_WORK_COMPARISON(family, operation, __VA_ARGS__)                                            \
    DOG_WORK(unless_##family) {                                                                    \
        return dog_branch(machine, modes, !dog_holds_##family(machine, modes));                    \
    }

DOG_WORK_INT(add_int, DOG_INTS)
DOG_WORK_INT(sub_int, DOG_INTS)
DOG_WORK_INT(mul_int, DOG_INTS)
DOG_WORK_INT(div_int, DOG_INTS)
DOG_WORK_INT(mod_int, DOG_INTS)
DOG_WORK_INT(add_wrap_int, DOG_INTS)
DOG_WORK_INT(sub_wrap_int, DOG_INTS)
DOG_WORK_INT(mul_wrap_int, DOG_INTS)
DOG_WORK_INT(and_int, DOG_INTS)
DOG_WORK_INT(or_int, DOG_INTS)
DOG_WORK_INT(xor_int, DOG_INTS)
DOG_WORK_INT(shl_int, DOG_INTS)
DOG_WORK_INT(shr_int, DOG_INTS)
DOG_WORK_INT(ushr_int, DOG_INTS)
DOG_WORK_INT(min_int, DOG_INTS)
DOG_WORK_INT(max_int, DOG_INTS)
DOG_WORK_INT(neg_int, dog_left(machine, modes).integer)
DOG_WORK_INT(abs_int, dog_left(machine, modes).integer)
DOG_WORK_INT(not_int, dog_left(machine, modes).integer)
DOG_WORK_INT(to_int_double, dog_left_real(machine, modes))

DOG_WORK_DOUBLE(add_double, DOG_REALS)
DOG_WORK_DOUBLE(sub_double, DOG_REALS)
DOG_WORK_DOUBLE(mul_double, DOG_REALS)
DOG_WORK_DOUBLE(div_double, DOG_REALS)
DOG_WORK_DOUBLE(mod_double, DOG_REALS)
DOG_WORK_DOUBLE(min_double, DOG_REALS)
DOG_WORK_DOUBLE(max_double, DOG_REALS)
DOG_WORK_DOUBLE(neg_double, dog_left_real(machine, modes))
DOG_WORK_DOUBLE(abs_double, dog_left_real(machine, modes))
DOG_WORK_DOUBLE(sqrt_double, dog_left_real(machine, modes))
DOG_WORK_DOUBLE(floor_double, dog_left_real(machine, modes))

DOG_WORK_COMPARISON(eq_int, eq_int, DOG_INTS)
DOG_WORK_COMPARISON(ne_int, ne_int, DOG_INTS)
DOG_WORK_COMPARISON(lt_int, lt_int, DOG_INTS)
DOG_WORK_COMPARISON(le_int, le_int, DOG_INTS)
DOG_WORK_COMPARISON(gt_int, lt_int, DOG_INTS_SWAPPED)
DOG_WORK_COMPARISON(ge_int, le_int, DOG_INTS_SWAPPED)
DOG_WORK_COMPARISON(eq_double, eq_double, DOG_REALS)
DOG_WORK_COMPARISON(ne_double, ne_double, DOG_REALS)
DOG_WORK_ORDER(lt_double, lt_double, DOG_REALS)
DOG_WORK_ORDER(le_double, le_double, DOG_REALS)
DOG_WORK_ORDER(gt_double, lt_double, DOG_REALS_SWAPPED)
DOG_WORK_ORDER(ge_double, le_double, DOG_REALS_SWAPPED)

// An int128 is too wide for an accumulator, so these work on slots alone.
#define DOG_WIDES                                                                                  \
    dog_slots_int128(dog_slot_at(machine->frame, machine->step->b)),                               \
        dog_slots_int128(dog_slot_at(machine->frame, machine->step->c))

#define DOG_WORK_INT128(family)                                                                    \
    DOG_WORK(family) {                                                                             \
        DogInt128 result = 0;                                                                      \
        DogFault fault = dog_##family(DOG_WIDES, &result);                                         \
        if (fault == DOG_FAULT_NONE)                                                               \
            dog_slots_set_int128(dog_slot_at(machine->frame, machine->step->a), result);           \
        return dog_give_checked(machine, modes, fault, 0);                                         \
    }

DOG_WORK_INT128(add_int128)
DOG_WORK_INT128(sub_int128)
DOG_WORK_INT128(mul_int128)

// Gives a number that is to 0 as the left operand is to the right.
DOG_WORK(order_int128) {
    bool is_less = false;
    bool is_at_most = false;
    dog_lt_int128(DOG_WIDES, &is_less);
    dog_le_int128(DOG_WIDES, &is_at_most);
    return dog_give_int(machine, modes, 1 - is_less - is_at_most);
}

#define DOG_WORK_KEEPER(number)                                                                    \
    DOG_WORK(keep_double_##number) {                                                               \
        machine->kept[number] = dog_left_real(machine, modes);                                     \
        return NULL;                                                                               \
    }                                                                                              \
    DOG_WORK(recall_double_##number) {                                                             \
        return dog_give_real(machine, modes, machine->kept[number], false);                        \
    }

DOG_WORK_KEEPER(0)
DOG_WORK_KEEPER(1)
DOG_WORK_KEEPER(2)

DOG_WORK(to_double_int) {
    double result = 0;
    dog_to_double_int(dog_left(machine, modes).integer, &result);
    return dog_give_real(machine, modes, result, false);
}

// Gives 0 if the operands have the same bits. Each is `d` slots, at most DOG_FEW_SLOTS, so its
// first two and its last two cover it.
DOG_WORK(differ_few) {
    const DogSlot *left = dog_slot_at(machine->frame, machine->step->b);
    const DogSlot *right = dog_slot_at(machine->frame, machine->step->c);
    size_t last = (uint32_t)machine->step->d - 1;
    uint64_t difference = (left[0].bits ^ right[0].bits) | (left[1].bits ^ right[1].bits) |
                          (left[last - 1].bits ^ right[last - 1].bits) |
                          (left[last].bits ^ right[last].bits);
    return dog_give(machine, modes, (DogSlot){.bits = difference});
}

DOG_WORK(eq_string) {
    DogSlot left = dog_left(machine, modes);
    DogSlot right = dog_right(machine, modes);
    if (DOG_UNLIKELY(left.string->length > DOG_SHORT_STRING)) {
        machine->vm->detail = left;
        machine->word = right;
        return dog_slow_equal_long;
    }
    return dog_give_int(machine, modes, dog_string_equal(left.string, right.string));
}

// Division by a constant of 2 or more cannot fail, and needs no divide instruction. For a power of
// two, `k` is one less than the divisor and `d` its logarithm. A negative dividend is first raised
// by `k`, which makes the shift round toward zero.
DOG_INLINE int64_t dog_round_toward_zero(const DogMachine *machine, int64_t dividend) {
    return dividend + (dividend >> 63 & machine->step->k.integer);
}

DOG_WORK(div_by_power) {
    return dog_give_int(machine, modes,
                        dog_round_toward_zero(machine, dog_left(machine, modes).integer) >>
                            machine->step->d);
}

DOG_WORK(mod_by_power) {
    int64_t dividend = dog_left(machine, modes).integer;
    return dog_give_int(machine, modes,
                        dividend -
                            (dog_round_toward_zero(machine, dividend) & ~machine->step->k.integer));
}

// Granlund and Montgomery's method: `k` is the divisor's scaled reciprocal, `d` the shift and `c`
// the divisor.
DOG_INLINE int64_t dog_quotient_by_constant(const DogMachine *machine, int64_t dividend) {
    int64_t high = (int64_t)((DogInt128)dividend * machine->step->k.integer >> 64);
    return ((high + dividend) >> machine->step->d) - (dividend >> 63);
}

DOG_WORK(div_by_constant) {
    return dog_give_int(machine, modes,
                        dog_quotient_by_constant(machine, dog_left(machine, modes).integer));
}

DOG_WORK(mod_by_constant) {
    int64_t dividend = dog_left(machine, modes).integer;
    return dog_give_int(machine, modes,
                        dividend - dog_quotient_by_constant(machine, dividend) * machine->step->c);
}

DOG_WORK(if_zero) { return dog_branch(machine, modes, dog_left(machine, modes).bits == 0); }
DOG_WORK(if_set) { return dog_branch(machine, modes, dog_left(machine, modes).bits != 0); }
DOG_WORK(jump) { return dog_branch(machine, modes, true); }

// `k` has `c` jumps, and then one for every other value.
DOG_WORK(jump_table) {
    uint64_t value = dog_left(machine, modes).bits;
    uint64_t count = (uint32_t)machine->step->c;
    int32_t jump = ((const int32_t *)machine->step->k.address)[value < count ? value : count];
    dog_machine_move(machine, jump);
    return dog_machine_count(machine);
}

// A loop's counter is slot `b`, and its limit the right operand. It counts by 1, strides by the
// constant `d`, or loops by slot `d`. It jumps with the counter in `word`.
#define DOG_WORK_LOOP(family, operation, increment)                                                \
    DOG_WORK(family) {                                                                             \
        DogSlot *counter = dog_slot_at(machine->frame, machine->step->b);                          \
        int64_t limit = dog_right(machine, modes).integer;                                         \
        int64_t next = 0;                                                                          \
        bool repeats = dog_##operation(counter->integer, limit, increment, &next);                 \
        machine->word.integer = next;                                                              \
        if (DOG_UNLIKELY(!repeats)) return NULL;                                                   \
        counter->integer = next;                                                                   \
        return dog_machine_jump(machine, modes.result, machine->step->a);                          \
    }

DOG_WORK_LOOP(count_before, loop_before_int, 1)
DOG_WORK_LOOP(count_through, loop_through_int, 1)
DOG_WORK_LOOP(stride_before, loop_before_int, machine->step->d)
DOG_WORK_LOOP(stride_through, loop_through_int, machine->step->d)
DOG_WORK_LOOP(loop_before, loop_before_int, dog_slot_at(machine->frame, machine->step->d)->integer)
DOG_WORK_LOOP(loop_through, loop_through_int,
              dog_slot_at(machine->frame, machine->step->d)->integer)

#endif
