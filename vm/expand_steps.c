// vm/expand_steps.c: choosing each step's modes, and following what it does to the accumulators.
#include "vm/expander.h"

// The mode that reaches a spot without an accumulator.
static DogMode plain_mode(const DogSpot *spot) {
    switch (spot->where) {
    case DOG_IN_FRAME: return DOG_MODE_r;
    case DOG_IN_CONSTANT: return DOG_MODE_k;
    case DOG_IN_OBJECT: return DOG_MODE_f;
    case DOG_IN_WORD: return DOG_MODE_x;
    case DOG_IS_OUTPUTS: return DOG_MODE_o;
    default: return DOG_MODE_n;
    }
}

DogMode dog_expander_mode(const DogExpander *expander, const DogSpot *spot) {
    if (spot->where == DOG_IN_FRAME) {
        if (spot->offset == (spot->is_real ? expander->in_real : expander->in_word)) {
            return DOG_MODE_x;
        }
        if (spot->is_real && spot->offset == expander->in_previous) return DOG_MODE_y;
    }
    return plain_mode(spot);
}

// Whether the family has this shape, and a step has room for its operands.
static bool is_possible(DogStepShape shape) {
    int constants =
        (shape.result == DOG_MODE_k) + (shape.left == DOG_MODE_k) + (shape.right == DOG_MODE_k);
    return constants <= 1 && dog_step_find(shape) != DOG_STEP_NONE;
}

// Tries each operand in its accumulator before its plain mode, one bit of `plain` for each.
static bool find_shape(const DogExpander *expander, const DogRequest *request,
                       DogStepShape *shape) {
    const DogSpot *spots[] = {&request->right, &request->left, &request->stored};
    for (unsigned plain = 0; plain < 8; plain++) {
        DogMode modes[3];
        bool is_reachable = true;
        for (unsigned i = 0; i < 3; i++) {
            modes[i] =
                plain >> i & 1 ? plain_mode(spots[i]) : dog_expander_mode(expander, spots[i]);
            is_reachable &= modes[i] != DOG_MODE_n || spots[i]->where == DOG_NOWHERE;
        }
        if (!is_reachable) return false;
        DogMode result = request->result != 0 ? request->result : modes[2];
        *shape = (DogStepShape){request->family, result, modes[1], modes[0]};
        if (is_possible(*shape)) return true;
    }
    return false;
}

static bool can_be_staged(const DogSpot *spot) {
    return spot->where != DOG_NOWHERE && spot->where != DOG_IN_FRAME &&
           spot->where != DOG_IS_OUTPUTS;
}

// Whether the family would take this right operand as it is, given a slot on its left.
static bool takes_right(const DogRequest *request) {
    DogMode result = request->result != 0                   ? request->result
                     : request->stored.where != DOG_NOWHERE ? DOG_MODE_r
                                                            : DOG_MODE_n;
    DogMode mode = plain_mode(&request->right);
    return mode != DOG_MODE_n &&
           is_possible((DogStepShape){request->family, result, DOG_MODE_r, mode});
}

// Every family takes slots, so moving operands there one by one ends with a shape that it has.
static DogStepShape choose_shape(DogExpander *expander, DogRequest *request) {
    DogStepShape shape;
    while (!find_shape(expander, request, &shape)) {
        DogSpot *spot = &request->right;
        if (can_be_staged(&request->stored)) {
            spot = &request->stored;
        } else if (can_be_staged(&request->left) &&
                   (!can_be_staged(spot) || takes_right(request))) {
            spot = &request->left;
        }
        *spot = dog_expander_stage(expander, *spot);
    }
    return shape;
}

static void place_operand(DogExpander *expander, DogStep *step, int32_t *slot, DogMode mode,
                          const DogSpot *spot) {
    if (spot->where == DOG_NOWHERE) return;
    if (mode == DOG_MODE_k) step->k = spot->constant[0];
    if (mode == DOG_MODE_r) *slot = spot->offset;
    if (mode == DOG_MODE_f) {
        *slot = spot->base;
        step->d = spot->offset;
    }
    if (mode == DOG_MODE_r || mode == DOG_MODE_f) expander->is_stored.items[spot->holder] = true;
}

void dog_expander_forget(DogExpander *expander) {
    expander->in_word = expander->in_real = expander->in_previous = 0;
}

// For steps whose effect on the accumulators is not that of giving a result.
static void follow(DogExpander *expander, DogStepShape shape) {
    switch ((DogFamily)shape.family) {
    case DOG_FAMILY_store_word_property:
    case DOG_FAMILY_store_double_property:
    case DOG_FAMILY_store_reference_property:
        // An event loses the accumulators, but leaves its set in `word`.
        if (shape.left != DOG_MODE_x) expander->in_word = 0;
        expander->in_real = expander->in_previous = 0;
        expander->settled_from = expander->drafts.count;
        break;
    case DOG_FAMILY_locate:
    case DOG_FAMILY_locate_key:
    case DOG_FAMILY_find_word:
    case DOG_FAMILY_need_word:
    case DOG_FAMILY_find_string:
    case DOG_FAMILY_need_string:
    case DOG_FAMILY_find_pair:
    case DOG_FAMILY_need_pair:
    case DOG_FAMILY_new_object:
    case DOG_FAMILY_push_bool:
    case DOG_FAMILY_push_word: expander->in_word = 0; break;
    case DOG_FAMILY_find_wide:
    case DOG_FAMILY_need_wide:
    case DOG_FAMILY_next_key:
    case DOG_FAMILY_call:
    case DOG_FAMILY_call_value:
    case DOG_FAMILY_call_value_many:
    case DOG_FAMILY_call_method:
    case DOG_FAMILY_call_host:
    case DOG_FAMILY_call_words:
    case DOG_FAMILY_call_switching:
    case DOG_FAMILY_resume:
    case DOG_FAMILY_yield:
    case DOG_FAMILY_enter_unit:
        dog_expander_forget(expander);
        expander->settled_from = expander->drafts.count;
        break;
    default: break;
    }
}

uint32_t dog_expander_append(DogExpander *expander, DogStepShape shape, DogStep step) {
    DOG_PUSH(
        expander->scratch, &expander->drafts,
        (DogDraft){step, shape, expander->slots.at, .result_holder = DOG_NONE, .target = DOG_NONE});
    follow(expander, shape);
    return expander->drafts.count - 1;
}

uint32_t dog_expander_emit(DogExpander *expander, DogRequest request) {
    DogStepShape shape = choose_shape(expander, &request);
    DogStep *step = &request.step;
    place_operand(expander, step, &step->a, (DogMode)shape.result, &request.stored);
    place_operand(expander, step, &step->b, (DogMode)shape.left, &request.left);
    place_operand(expander, step, &step->c, (DogMode)shape.right, &request.right);
    return dog_expander_append(expander, shape, *step);
}

void dog_expander_overwrite(DogExpander *expander, int32_t offset, uint32_t slots) {
    int32_t *mirrors[] = {&expander->in_word, &expander->in_real, &expander->in_previous,
                          &expander->located_array, &expander->located_index};
    for (size_t i = 0; i < DOG_COUNT(mirrors); i++) {
        if (*mirrors[i] >= offset && *mirrors[i] < offset + dog_slot_bytes(slots)) *mirrors[i] = 0;
    }
}

void dog_expander_give(DogExpander *expander, uint32_t index, DogSpot result, bool used_real) {
    DogSpot slot = result;
    if (result.where != DOG_IN_FRAME) {
        slot = dog_spot_spare(expander, result.type);
        slot.is_real = result.is_real;
    }
    DogDraft *draft = &expander->drafts.items[index];
    draft->step.a = slot.offset;
    draft->result_holder = slot.holder;
    if (slot.is_real && !used_real) expander->in_previous = expander->in_real;
    dog_expander_overwrite(expander, slot.offset, 1);
    *(slot.is_real ? &expander->in_real : &expander->in_word) = slot.offset;
    if (result.where != DOG_IN_FRAME) dog_expander_move(expander, result, slot);
}

void dog_expander_compute(DogExpander *expander, DogRequest request, DogSpot result) {
    request.result = DOG_MODE_r;
    uint32_t index = dog_expander_emit(expander, request);
    DogStepShape shape = expander->drafts.items[index].shape;
    dog_expander_give(expander, index, result,
                      (request.left.is_real && shape.left == DOG_MODE_x) ||
                          (request.right.is_real && shape.right == DOG_MODE_x));
}

void dog_expander_branch(DogExpander *expander, DogRequest request, uint32_t instruction) {
    // A fused test jumps from the instruction after the current one.
    bool is_back = instruction <= expander->slots.at + expander->skips_next;
    if (request.result == 0) request.result = is_back ? DOG_MODE_b : DOG_MODE_j;
    uint32_t index = dog_expander_emit(expander, request);
    expander->drafts.items[index].target = instruction;
}

void dog_expander_land(DogExpander *expander, uint32_t draft) {
    expander->drafts.items[draft].target = expander->drafts.count;
    expander->drafts.items[draft].jumps_to_draft = true;
    dog_expander_forget(expander);
    expander->settled_from = expander->drafts.count;
}

int32_t dog_expander_read(DogExpander *expander, DogSpot spot) {
    if (spot.where != DOG_IN_FRAME) spot = dog_expander_stage(expander, spot);
    expander->is_stored.items[spot.holder] = true;
    return spot.offset;
}
