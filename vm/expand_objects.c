// vm/expand_objects.c: moves, structs, optionals, `any`, and making objects and closures.
#include "vm/expander.h"

#include "vm/value.h"

// A larger object is filled by a call, not by a step for every two slots.
enum { LARGEST_INLINE_OBJECT = 32 };

typedef struct Filling {
    DogSpot slots[LARGEST_INLINE_OBJECT];
    uint32_t count;
} Filling;

// Returns false if the instruction's inputs are too many.
static bool add_inputs(DogExpander *expander, Filling *filling) {
    uint32_t count = 0;
    const DogSpot *inputs = dog_expander_inputs(expander, &count);
    uint64_t total = filling->count;
    for (uint32_t i = 0; i < count; i++) total += dog_spot_width(&inputs[i]);
    if (total > LARGEST_INLINE_OBJECT) return false;
    for (uint32_t i = 0; i < count; i++) {
        DogSpot input = inputs[i];
        if (input.where != DOG_IN_CONSTANT) input = dog_expander_settle(expander, input);
        for (uint32_t slot = 0; slot < dog_spot_width(&input); slot++) {
            filling->slots[filling->count++] = dog_spot_slot(input, slot);
        }
    }
    return true;
}

// A step has one constant.
static bool can_pair(const DogSpot *first) {
    return first[0].where != DOG_IN_CONSTANT || first[1].where != DOG_IN_CONSTANT ||
           first[0].constant[0].bits == first[1].constant[0].bits;
}

static uint32_t fill_two(DogExpander *expander, const DogSpot *first, DogStep step,
                         DogMode result) {
    DogMode modes[2];
    int32_t *operands[] = {&step.b, &step.c};
    for (size_t i = 0; i < 2; i++) {
        modes[i] = dog_expander_mode(expander, &first[i]);
        if (modes[i] == DOG_MODE_k) step.k = first[i].constant[0];
        if (modes[i] == DOG_MODE_r) *operands[i] = dog_expander_read(expander, first[i]);
    }
    return dog_expander_append(
        expander, (DogStepShape){DOG_FAMILY_fill_two, result, modes[0], modes[1]}, step);
}

// The result is written last, as it may share a slot with an input.
static void make_object(DogExpander *expander, const DogType *type, const Filling *filling) {
    size_t size = sizeof(DogObject) + filling->count * sizeof(DogSlot);
    DogStep new = {.b = (int32_t)size, .c = (int32_t)dog_heap_size_class(size), .k.type = type};
    dog_expander_emit(expander, (DogRequest){.family = DOG_FAMILY_new_object, .step = new});
    for (uint32_t i = 0; i < filling->count; i++) {
        const DogSpot *slot = &filling->slots[i];
        DogStep step = {.d = (int32_t)sizeof(DogObject) + dog_slot_bytes(i)};
        uint32_t left = filling->count - i;
        if (left % 2 != 0 || !can_pair(slot)) {
            dog_expander_emit(expander,
                              (DogRequest){.family = DOG_FAMILY_fill, .left = *slot, .step = step});
        } else if (left == 2) {
            dog_expander_give(expander, fill_two(expander, slot, step, DOG_MODE_r),
                              dog_spot_of(expander, 0), false);
            return;
        } else {
            fill_two(expander, slot, step, DOG_MODE_x);
            i++;
        }
    }
    dog_expander_move(expander, dog_spot_of(expander, 0), dog_spot_word());
}

static bool expand_new(DogExpander *expander, const DogType *type) {
    Filling filling = {.count = 0};
    if (type->kind == DOG_TYPE_PROPS || !add_inputs(expander, &filling)) return false;
    make_object(expander, type, &filling);
    return true;
}

static bool expand_bind(DogExpander *expander, const DogType *type) {
    enum { HEAD = (offsetof(DogClosure, bound) - sizeof(DogObject)) / sizeof(DogSlot) };
    Filling filling = {.count = HEAD};
    if (!add_inputs(expander, &filling)) return false;
    filling.slots[0] = dog_spot_constant(
        (DogSlot){.address = expander->program->callees[expander->instruction->index]});
    filling.slots[1] = dog_spot_int(filling.count - HEAD);
    make_object(expander, type, &filling);
    return true;
}

static void expand_pack(DogExpander *expander) {
    uint32_t count = 0;
    const DogSpot *fields = dog_expander_inputs(expander, &count);
    DogSpot filler = dog_spot_int(0);
    dog_expander_pack(expander, dog_spot_of(expander, 0), count == 0 ? &filler : fields,
                      count == 0 ? 1 : count);
}

// Writes a tag, and then the input.
static void expand_tagged(DogExpander *expander, DogSlot tag) {
    dog_expander_pack(expander, dog_spot_of(expander, 0),
                      (DogSpot[]){dog_spot_constant(tag), dog_spot_of(expander, 1)}, 2);
}

static void expand_unwrap(DogExpander *expander) {
    DogSpot content = dog_spot_of(expander, 0);
    DogSpot optional = dog_spot_of(expander, 1);
    uint32_t tag_slots = dog_spot_width(&optional) - dog_spot_width(&content);
    if (dog_spot_width(&optional) == 1) {
        dog_expander_compute(expander, (DogRequest){.family = DOG_FAMILY_unwrap, .left = optional},
                             content);
        return;
    }
    dog_expander_emit(expander, (DogRequest){.family = DOG_FAMILY_check_set,
                                             .left = dog_spot_slot(optional, 0),
                                             .step.c = DOG_CHECK_NIL});
    DogSpot inside = dog_spot_slot(optional, tag_slots);
    inside.type = content.type;
    inside.is_real = content.is_real;
    dog_expander_move(expander, content, inside);
}

static bool expand_to_any(DogExpander *expander, const DogType *type) {
    DogSpot any = dog_spot_of(expander, 0);
    if (dog_type_is_own_concrete(type)) {
        expand_tagged(expander, (DogSlot){.type = type});
        return true;
    }
    if (!dog_type_is_reference(type) || any.where != DOG_IN_FRAME) return false;
    dog_expander_emit(expander, (DogRequest){.family = DOG_FAMILY_tag_object,
                                             .left = dog_spot_of(expander, 1),
                                             .step.a = any.offset});
    dog_expander_overwrite(expander, any.offset, dog_spot_width(&any));
    return true;
}

// Only a number may be cast from another type than its own.
static bool expand_cast(DogExpander *expander, const DogType *wanted) {
    DogSpot result = dog_spot_of(expander, 0);
    DogRequest request = {
        .family = DOG_FAMILY_cast_object, .left = dog_spot_of(expander, 1), .step.k.type = wanted};
    if (!dog_type_is_own_concrete(wanted) || request.left.where != DOG_IN_FRAME) return false;
    if (dog_type_is_reference(wanted)) {
        dog_expander_compute(expander, request, result);
        return true;
    }
    if (result.where != DOG_IN_FRAME) return false;
    request.family = DOG_FAMILY_cast_same;
    request.step.c = result.offset;
    dog_expand_with_shortcut(expander, request);
    return true;
}

static const DogType *type_of(const DogExpander *expander) {
    return dog_program_type(expander->program, expander->instruction->type);
}

bool dog_expand_objects(DogExpander *expander) {
    switch (expander->instruction->op) {
    case DOG_OP_MOVE:
        dog_expander_move(expander, dog_spot_of(expander, 0), dog_spot_of(expander, 1));
        break;
    case DOG_OP_PACK: expand_pack(expander); break;
    case DOG_OP_NEW: return expand_new(expander, type_of(expander));
    case DOG_OP_BIND: return expand_bind(expander, type_of(expander));
    case DOG_OP_UNWRAP: expand_unwrap(expander); break;
    case DOG_OP_WRAP:
        if (type_of(expander)->value.slot_count == 1) {
            dog_expander_move(expander, dog_spot_of(expander, 0), dog_spot_of(expander, 1));
        } else {
            expand_tagged(expander, (DogSlot){.integer = 1});
        }
        break;
    case DOG_OP_TO_ANY: return expand_to_any(expander, type_of(expander));
    case DOG_OP_CAST: return expand_cast(expander, type_of(expander)->element);
    default: return false;
    }
    return true;
}
