// vm/expand_code.c: from drafts to code: final kinds, resolved jumps, and fused handlers.
#include "vm/expander.h"

#include "vm/handlers.h"
#include "vm/vm.h"

// Drops the stores that nobody reads. Returns false if that leaves the step with nothing to do.
static bool settle_result(const DogExpander *e, DogDraft *draft) {
    if (draft->result_holder == DOG_NONE || e->is_stored.items[draft->result_holder]) return true;
    draft->shape.result = DOG_MODE_x;
    bool is_move = draft->shape.family == DOG_FAMILY_move_word ||
                   draft->shape.family == DOG_FAMILY_move_double;
    return !is_move || draft->shape.left != DOG_MODE_x;
}

static int32_t distance(uint32_t from, uint32_t to) {
    return (int32_t)(((int64_t)to - from) * (int64_t)sizeof(DogStep));
}

static const int32_t *jump_table(DogExpander *e, const DogDraft *draft, uint32_t step) {
    const DogInstruction *instruction = &e->function->instructions[draft->origin];
    uint32_t count = instruction->operand_count - 1;
    int32_t *jumps = DOG_NEW_ARRAY(&e->vm->arena, int32_t, (size_t)count + 1);
    for (uint32_t i = 0; i < count; i++) {
        jumps[i] = distance(step, e->map->starts[instruction->operands[i + 1].index]);
    }
    jumps[count] = distance(step, step + 1);
    return jumps;
}

// Working backward, gives each step the handler that leaves the fewest dispatches from there on.
static void choose_handlers(DogExpander *e, DogStep *steps) {
    const uint16_t *kinds = e->map->kinds;
    uint32_t count = e->map->step_count;
    uint32_t *dispatches = DOG_NEW_ARRAY(e->scratch, uint32_t, (size_t)count + 1);
    uint32_t straight = 0; // the steps from this one to the end of its sequence
    for (uint32_t i = count; i-- > 0;) {
        straight = dog_step_ends_sequence((DogStepKind)kinds[i]) ? 1 : straight + 1;
        steps[i].handler = dog_step_handler((DogStepKind)kinds[i]);
        dispatches[i] = 1 + dispatches[i + 1];
        for (uint32_t length = 2; length <= DOG_LONGEST_FUSION && length <= straight; length++) {
            DogAnyHandler *fused = dog_fused_handler(kinds + i, length);
            if (fused == NULL || 1 + dispatches[i + length] > dispatches[i]) continue;
            steps[i].handler = fused;
            dispatches[i] = 1 + dispatches[i + length];
        }
    }
}

// Returns the step that each draft becomes, or that follows it if it is dropped.
static uint32_t *number_steps(DogExpander *e) {
    uint32_t *numbers = DOG_NEW_ARRAY(e->scratch, uint32_t, (size_t)e->drafts.count + 1);
    for (uint32_t i = 0; i < e->drafts.count; i++) {
        numbers[i + 1] = numbers[i] + settle_result(e, &e->drafts.items[i]);
    }
    e->map->step_count = numbers[e->drafts.count];
    if (e->map->step_count > INT32_MAX / sizeof(DogStep)) dog_arena_abandon(e->scratch);
    uint32_t *starts = DOG_NEW_ARRAY(&e->vm->arena, uint32_t, e->function->instruction_count);
    for (uint32_t i = 0; i < e->function->instruction_count; i++) starts[i] = numbers[e->starts[i]];
    e->map->starts = starts;
    return numbers;
}

const DogCode *dog_expander_finish(DogExpander *e) {
    DogArena *arena = &e->vm->arena;
    DogCodeMap *map = e->map;
    const uint32_t *numbers = number_steps(e);
    DogCode *code = dog_arena_take(arena, 1, sizeof(DogCode) + map->step_count * sizeof(DogStep));
    *code =
        (DogCode){(uint32_t)e->size, (uint32_t)e->need, DOG_CODE_SCRIPT, e->routine, .map = map};
    uint32_t *origins = DOG_NEW_ARRAY(arena, uint32_t, map->step_count);
    uint16_t *kinds = DOG_NEW_ARRAY(arena, uint16_t, map->step_count);
    for (uint32_t i = 0; i < e->drafts.count; i++) {
        const DogDraft *draft = &e->drafts.items[i];
        uint32_t number = numbers[i];
        if (numbers[i + 1] == number) continue;
        DogStep *step = &code->steps[number];
        *step = draft->step;
        origins[number] = draft->origin;
        kinds[number] = (uint16_t)dog_step_find(draft->shape);
        if (draft->target != DOG_NONE) {
            step->a = distance(number, draft->jumps_to_draft ? numbers[draft->target]
                                                             : map->starts[draft->target]);
        }
        if (draft->shape.family == DOG_FAMILY_jump_table) {
            step->k.address = jump_table(e, draft, number);
        }
    }
    map->origins = origins;
    map->kinds = kinds;
    choose_handlers(e, code->steps);
    dog_code_map_index(map, arena, e->scratch, e->function, e->is_stored.items);
    return code;
}
