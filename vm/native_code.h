// vm/native_code.h: all that generated C sees. The build gathers it, with the headers that it
// includes, into dog_native.h.
//
// Generated code reaches fields and elements through a struct for each type, not through DogSlot.
// The C compiler can then keep an array's length, or an object's field, in a register across stores
// to other things. So no inline function that it calls may touch a field or an element.
#ifndef DOG_VM_NATIVE_CODE_H
#define DOG_VM_NATIVE_CODE_H

#if __STDC_VERSION__ < 202311L
#error "Dog's generated code is C23: compile this file with -std=gnu23"
#endif

#include "support/base.h"

// A compiler takes an unlikely branch to be taken one time in ten. After some dozens of checks, it
// would think that the rest of a function never runs.
#undef DOG_LIKELY
#undef DOG_UNLIKELY
#define DOG_LIKELY(condition) __builtin_expect_with_probability(!!(condition), 1, 0.9995)
#define DOG_UNLIKELY(condition) __builtin_expect_with_probability(!!(condition), 0, 0.9995)

#include "vm/array.h"
#include "vm/code_map.h"
#include "vm/native_builtins.h"
#include "vm/native_event.h"
#include "vm/set.h"
#include "vm/switch.h"
#include "vm/table.h"
#include "vm/value.h"

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) ||     \
    defined(__NO_SIGNED_ZEROS__) || __FINITE_MATH_ONLY__
#error "Dog's doubles need IEEE 754 arithmetic: compile this file with -fno-fast-math"
#endif

// Every generated function is written in one way, whatever of it is needed.
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-label"
#pragma GCC diagnostic ignored "-Woverlength-strings"
// The verifier has shown that each variable is written before it is read.
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#define DOG_SITE(function, instruction) ((DogNativeSite)(function) << 32 | (instruction))
#define DOG_LINK(index) (links[index].to)
#define DOG_FRAME_SIZE(slot_count) (sizeof(DogFrame) + (slot_count) * sizeof(DogSlot))

// ---- Values

// Keeps a product from being fused with a sum, whatever the compiler's flags allow.
DOG_INLINE double dog_native_rounded(double value) {
#if defined(__x86_64__) && (defined(__FMA__) || defined(__FMA4__) || defined(__AVX512F__))
    __asm__("" : "+x"(value));
#elif defined(__aarch64__)
    __asm__("" : "+w"(value));
#elif !defined(__x86_64__)
    __asm__("" : "+m"(value));
#endif
    return value;
}

DOG_INLINE DogInt128 dog_native_wide(int64_t low, int64_t high) {
    return (DogInt128)((DogUint128)(uint64_t)high << 64 | (uint64_t)low);
}

// Tells the compiler that sums of lengths cannot overflow.
DOG_INLINE int64_t dog_native_length(size_t length) {
    if (length > DOG_LARGEST_BLOCK) unreachable();
    return (int64_t)length;
}

// Takes the steps for reading a long string. The next step to be counted finds out if they ran out.
DOG_INLINE void dog_native_pay_for(DogVm *vm, const DogString *string) {
    if (DOG_UNLIKELY(string->length > DOG_SHORT_STRING)) {
        vm->fuel -= (int64_t)(string->length / DOG_BYTES_A_STEP);
    }
}

DOG_INLINE bool dog_native_same_text(DogVm *vm, const DogString *a, const DogString *b) {
    if (a != b && a->length == b->length) dog_native_pay_for(vm, a);
    return dog_string_equal(a, b);
}

// Either may be NULL, inside a nil.
DOG_INLINE bool dog_native_same_text_or_nil(DogVm *vm, const DogString *a, const DogString *b) {
    return a == NULL || b == NULL ? a == b : dog_native_same_text(vm, a, b);
}

DOG_INLINE int dog_native_order(DogVm *vm, const DogString *a, const DogString *b) {
    dog_native_pay_for(vm, a->length < b->length ? a : b);
    return dog_string_compare(a, b);
}

// ---- Objects

#define DOG_FIELDS(id, object) ((struct record##id *)((DogRecord *)(object) + 1))
#define DOG_PROPERTIES(id, set) ((struct record##id *)((DogSet *)(set) + 1))
#define DOG_IS_INITIALISED(id, set, index) (((bool *)(DOG_PROPERTIES(id, set) + 1))[index])
#define DOG_ELEMENTS(id, object) (((struct array##id *)(object))->elements)

#define DOG_DEFINE_ARRAY(id)                                                                       \
    struct array##id {                                                                             \
        uintptr_t head[offsetof(DogArray, slots) / sizeof(uintptr_t)];                             \
        struct element##id *elements;                                                              \
    }

DOG_INLINE bool dog_native_is_watched(const DogSet *set, uint32_t property) {
    return (set->watched & dog_property_bit(property)) != 0;
}

// ---- Steps and frames

DOG_INLINE bool dog_native_count(DogVm *vm, DogNativeSite site) {
    return DOG_LIKELY(--vm->fuel >= 0) || DOG_LIKELY(dog_native_refuel(vm, site));
}

DOG_INLINE bool dog_native_count_call(DogVm *vm, DogNativeSite site) {
    return DOG_LIKELY(--vm->fuel >= 0 && dog_stack_pointer() >= vm->native.stack_limit) ||
           dog_native_admit(vm, site);
}

// A function's own count of the steps of its tight loops, which can stay in a register. It allows
// as many as the VM's fuel did when it was filled, and the VM is charged afterwards.
typedef struct DogTank {
    int64_t left, filled;
} DogTank;

DOG_INLINE DogTank dog_tank_new(const DogVm *vm) { return (DogTank){vm->fuel, vm->fuel}; }

DOG_INLINE void dog_tank_settle(DogVm *vm, const DogTank *tank) {
    vm->fuel -= tank->filled - tank->left;
}

DOG_INLINE bool dog_tank_refill(DogVm *vm, DogTank *tank, DogNativeSite site) {
    dog_tank_settle(vm, tank);
    bool has_fuel = dog_native_refuel(vm, site);
    *tank = dog_tank_new(vm);
    return DOG_LIKELY(has_fuel);
}

// A new frame overlaps those that have returned, which the compiler would take to be impossible.
DOG_INLINE void dog_native_reuse_stack(void) { __asm__ volatile("" ::: "memory"); }

// `size` is the code's `need`. The frame has no step yet. Gives false if its chunk has no room.
DOG_INLINE bool dog_native_try_push(DogFrame **frame, DogFrame *top, const DogCode *code,
                                    size_t size) {
    size_t used = top->code->need;
    uint64_t budget = top->budget - used - DOG_BUDGET_CALL;
    if (DOG_UNLIKELY((budget - size) & DOG_BUDGET_SIGNS)) return false;
    *frame = (DogFrame *)((char *)top + used);
    dog_native_reuse_stack();
    (*frame)->caller = top;
    (*frame)->code = code;
    (*frame)->budget = budget;
    return true;
}

// The step that a frame goes on at.
DOG_INLINE size_t dog_native_next_step(const DogFrame *frame) {
    return (size_t)(frame->step + 1 - frame->code->steps);
}

#define DOG_UNIT(slot) ((DogUnitState *)(frame->slots + (slot)))

// The step that entered a unit, or a number past them all if the entry came from outside.
DOG_INLINE size_t dog_native_entered_from(const DogFrame *frame, const DogUnitState *unit) {
    return ((uintptr_t)unit->entered_from - (uintptr_t)frame->code->steps) / sizeof(DogStep);
}

// ---- Calls

// For a built-in or an operation that neither fails nor collects.
DOG_INLINE void dog_native_compute(DogVm *vm, const DogHostRoutine *routine, const DogSlot *inputs,
                                   DogSlot *outputs) {
    routine->call(vm, inputs, outputs, routine);
}

DOG_INLINE bool dog_native_call_host(DogVm *vm, DogFrame *top, const DogHostRoutine *routine,
                                     const DogSlot *inputs, DogSlot *outputs) {
    vm->run->frame = top;
    return routine->call(vm, inputs, outputs, routine);
}

// For an operation that may start an event.
DOG_INLINE bool dog_native_call_store(DogVm *vm, DogFrame *top, const DogHostRoutine *routine,
                                      const DogSlot *inputs, DogSlot *outputs) {
    return dog_native_call_host(vm, top, routine, inputs, outputs) &&
           (vm->run->frame == top || dog_native_finish(vm, top, vm->run->frame));
}

// As dog_native_open_slowly. `size` is that of `top`.
DOG_INLINE DogFrame *dog_native_open(DogVm *vm, DogFrame *top, size_t size, DogRoutine *routine,
                                     DogSlot *outputs) {
    dog_native_reuse_stack();
    DogFrame *frame = dog_frame_try_push(top, size, routine->code);
    if (DOG_UNLIKELY(frame == NULL)) return dog_native_open_slowly(vm, top, routine, outputs);
    frame->outputs = outputs;
    return frame;
}

// Writes what the closure has bound, and gives the place of the other inputs.
DOG_INLINE DogSlot *dog_native_unbind(DogFrame *callee, const DogClosure *closure) {
    dog_slots_copy(callee->slots, closure->bound, closure->bound_slots);
    return callee->slots + closure->bound_slots;
}

// Gives 1 if the coroutine yields, 0 if it ends, and -1 on failure.
DOG_INLINE int dog_native_resume(DogVm *vm, DogFrame *top, DogCoroutine *coroutine) {
    if (DOG_UNLIKELY(!dog_switch_is_ready(vm, coroutine) ||
                     dog_stack_pointer() < vm->native.stack_limit)) {
        return dog_native_resume_slowly(vm, top, coroutine);
    }
    coroutine->has_value = false;
    DogFrame *frame = dog_switch_in(vm, top, coroutine);
    while (DOG_LIKELY(frame != NULL && frame->code->native != NULL)) {
        DogFrame *next = frame->code->native(vm, frame->code->links, frame);
        if (DOG_LIKELY(next == frame)) {
            dog_switch_out(vm, coroutine, frame);
            if (DOG_UNLIKELY(coroutine->must_close)) return dog_native_close(vm, coroutine);
            coroutine->has_value = true;
            return 1;
        }
        frame = next;
    }
    return dog_native_take_over(vm, frame);
}

#endif
