// vm/expand_moves.c: moving a value of any width between any two spots.
#include "vm/expander.h"

#include "vm/vm.h"

// Wider values are copied by a loop.
enum { LONGEST_UNROLLED_COPY = 4 };

DogSpot dog_expander_stage(DogExpander *expander, DogSpot spot) {
    DogSpot copy = dog_spot_spare(expander, spot.type);
    copy.is_real = spot.is_real;
    dog_expander_move(expander, copy, spot);
    return copy;
}

DogSpot dog_expander_settle(DogExpander *expander, DogSpot spot) {
    bool is_settled =
        spot.where == DOG_IN_FRAME || (spot.where == DOG_IN_CONSTANT && dog_spot_width(&spot) == 1);
    return is_settled ? spot : dog_expander_stage(expander, spot);
}

static bool is_in_memory(const DogSpot *spot) {
    return spot->where >= DOG_IN_OUTPUTS && spot->where <= DOG_IN_LOCATED;
}

static bool overlap(const DogSpot *a, const DogSpot *b) {
    return a->where == b->where && a->offset < b->offset + dog_slot_bytes(dog_spot_width(b)) &&
           b->offset < a->offset + dog_slot_bytes(dog_spot_width(a));
}

static void load_one(DogExpander *expander, DogSpot to, DogSpot from) {
    to.is_real = from.is_real;
    DogRequest request = {.family = from.is_real ? DOG_FAMILY_move_double : DOG_FAMILY_move_word,
                          .left = from};
    if (is_in_memory(&from)) {
        request =
            (DogRequest){.family = from.is_real ? DOG_FAMILY_load_double : DOG_FAMILY_load_word,
                         .left = dog_spot_address(&from),
                         .step.d = from.offset};
    }
    dog_expander_compute(expander, request, to);
}

static void copy_constant(DogExpander *expander, DogSpot to, DogSpot from, uint32_t width) {
    if (width > DOG_COUNT(from.constant)) {
        dog_expander_emit(expander, (DogRequest){.family = DOG_FAMILY_clear,
                                                 .step = {.a = to.offset, .c = width}});
        return;
    }
    for (uint32_t i = 0; i < width; i++) {
        dog_expander_emit(expander, (DogRequest){.family = DOG_FAMILY_copy,
                                                 .left = dog_spot_slot(from, i),
                                                 .step.a = to.offset + dog_slot_bytes(i)});
    }
}

static void copy_slots(DogExpander *expander, int32_t to, int32_t from, uint32_t width) {
    if (width > LONGEST_UNROLLED_COPY) {
        dog_expander_emit(expander, (DogRequest){.family = DOG_FAMILY_copy_many,
                                                 .step = {.a = to, .b = from, .c = width}});
        return;
    }
    for (uint32_t i = 0; i < width; i += 2) {
        int32_t first = dog_slot_bytes(i);
        int32_t second = dog_slot_bytes(i + 1 < width ? i + 1 : i);
        DogStep step = {.a = to + first, .b = from + first, .c = to + second, .d = from + second};
        dog_expander_emit(expander, (DogRequest){.family = DOG_FAMILY_copy_two, .step = step});
    }
}

// `two` is the family for two slots; those for a few and for many follow it.
static DogFamily wide_family(DogFamily two, uint32_t width) {
    return two + (width > 2) + (width > DOG_FEW_SLOTS);
}

static void load_many(DogExpander *expander, DogSpot to, DogSpot from) {
    uint32_t width = dog_spot_width(&from);
    if (from.where == DOG_IN_CONSTANT) {
        copy_constant(expander, to, from, width);
    } else if (is_in_memory(&from)) {
        dog_expander_emit(expander,
                          (DogRequest){.family = wide_family(DOG_FAMILY_load_two, width),
                                       .left = dog_spot_address(&from),
                                       .step = {.a = to.offset, .c = width, .d = from.offset}});
    } else {
        // Copies run upward, which would overwrite a source that lies just below.
        if (overlap(&to, &from) && to.offset > from.offset) {
            from = dog_expander_stage(expander, from);
        }
        copy_slots(expander, to.offset, dog_expander_read(expander, from), width);
    }
    dog_expander_overwrite(expander, to.offset, width);
}

void dog_expander_store(DogExpander *expander, DogRequest request, DogFamily real,
                        DogFamily reference) {
    DogSpot *value = &request.stored;
    if (value->is_real && dog_expander_mode(expander, value) == DOG_MODE_x) {
        request.family = real;
    } else {
        value->is_real = false;
        if (value->type->value.has_references) request.family = reference;
    }
    dog_expander_emit(expander, request);
}

static void store_plainly(DogExpander *expander, DogSpot to, DogSpot from) {
    DogRequest request = {
        .family = DOG_FAMILY_store_word, .left = dog_spot_address(&to), .step.d = to.offset};
    if (dog_spot_width(&from) == 1) {
        request.stored = from;
        // Outputs are slots of a frame, and so have no barrier.
        dog_expander_store(expander, request, DOG_FAMILY_store_double,
                           to.where == DOG_IN_OUTPUTS ? request.family
                                                      : DOG_FAMILY_store_reference);
        return;
    }
    request.family = wide_family(DOG_FAMILY_store_two, dog_spot_width(&from));
    request.step.a = dog_expander_read(expander, from);
    request.step.c = (int32_t)dog_spot_width(&from);
    dog_expander_emit(expander, request);
}

static void store_property(DogExpander *expander, DogSpot to, DogSpot from) {
    const DogProperty *property = to.property;
    DogRequest request = {.family = DOG_FAMILY_store_word_property,
                          .left = dog_spot_address(&to),
                          .step = {.c = __builtin_ctzll(property->bit), .d = to.offset}};
    if (property->type->value.slot_count == 1 && (uint32_t)request.step.c == property->index) {
        request.stored = from;
        dog_expander_store(expander, request, DOG_FAMILY_store_double_property,
                           DOG_FAMILY_store_reference_property);
        return;
    }
    request.family = DOG_FAMILY_unless_watched;
    request.result = DOG_MODE_j;
    uint32_t unwatched = dog_expander_emit(expander, request);

    DogOperationCall *call = dog_expander_new_call(expander, dog_operation_store_property, "store");
    call->property = property;
    call->part = to.type;
    call->index = (uint32_t)((to.offset - offsetof(DogSet, fields)) / sizeof(DogSlot));
    dog_expander_call_out(expander, &call->routine, (DogSpot[]){request.left, from}, 2, true);
    uint32_t done =
        dog_expander_emit(expander, (DogRequest){.family = DOG_FAMILY_jump, .result = DOG_MODE_j});

    dog_expander_land(expander, unwatched);
    store_plainly(expander, to, from);
    dog_expander_land(expander, done);
}

void dog_expander_check_variable(DogExpander *expander, const DogSpot *spot) {
    if (spot->where != DOG_IN_FILE || spot->property == NULL ||
        dog_set_is_initialised(spot->constant[0].set, spot->property)) {
        return;
    }
    DogOperationCall *call = dog_expander_new_call(expander, dog_operation_check_variable, "check");
    call->variables = spot->constant[0].set;
    call->property = spot->property;
    dog_expander_call_out(expander, &call->routine, NULL, 0, false);
}

void dog_expander_move(DogExpander *expander, DogSpot to, DogSpot from) {
    if (to.where == DOG_IN_FRAME) {
        if (from.where == DOG_IN_FRAME && from.offset == to.offset) {
            dog_expander_read(expander, from);
        } else if (dog_spot_width(&from) == 1) {
            load_one(expander, to, from);
        } else {
            load_many(expander, to, from);
        }
        return;
    }
    dog_expander_check_variable(expander, &to);
    from = dog_expander_settle(expander, from);
    // An int may be stored from a bool, but a reference needs its barrier even if it becomes nil.
    from.type = to.type;
    if (to.property != NULL) {
        store_property(expander, to, from);
    } else {
        store_plainly(expander, to, from);
    }
}

// Whether writing `to` part by part would overwrite a part before it is read.
static bool clobbers_parts(const DogSpot *to, const DogSpot *parts, uint32_t count) {
    int32_t offset = to->offset;
    for (uint32_t i = 0; i < count; i++) {
        if (overlap(to, &parts[i]) && parts[i].offset < offset) return true;
        offset += dog_slot_bytes(dog_spot_width(&parts[i]));
    }
    return false;
}

void dog_expander_pack(DogExpander *expander, DogSpot to, const DogSpot *parts, uint32_t count) {
    bool is_direct = !clobbers_parts(&to, parts, count);
    DogSpot whole = is_direct ? to : dog_spot_spare(expander, to.type);
    DogSpot part = whole;
    for (uint32_t i = 0; i < count; i++) {
        part.type = parts[i].type;
        dog_expander_move(expander, part, parts[i]);
        part.offset += dog_slot_bytes(dog_spot_width(&part));
    }
    if (!is_direct) dog_expander_move(expander, to, whole);
}
