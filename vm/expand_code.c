// vm/expand_code.c: from drafts to code: final kinds, resolved jumps, and fused handlers.
#include "vm/expander.h"

#include "vm/handlers.h"
#include "vm/vm.h"

// Drops the stores that nobody reads. Returns false if that leaves the step with nothing to do.
static bool settle_result(const DogExpander *expander, DogDraft *draft) {
    if (draft->result_holder == DOG_NONE || expander->is_stored.items[draft->result_holder]) {
        return true;
    }
    draft->shape.result = DOG_MODE_x;
    bool is_move = draft->shape.family == DOG_FAMILY_move_word ||
                   draft->shape.family == DOG_FAMILY_move_double;
    return !is_move || draft->shape.left != DOG_MODE_x;
}

static int32_t distance(uint32_t from, uint32_t to) {
    return (int32_t)(((int64_t)to - from) * (int64_t)sizeof(DogStep));
}

static const int32_t *jump_table(DogExpander *expander, const DogDraft *draft, uint32_t step) {
    const DogInstruction *instruction = &expander->function->instructions[draft->origin];
    uint32_t count = instruction->operand_count - 1;
    int32_t *jumps = DOG_NEW_ARRAY(&expander->vm->arena, int32_t, (size_t)count + 1);
    for (uint32_t i = 0; i < count; i++) {
        jumps[i] = distance(step, expander->map->starts[instruction->operands[i + 1].index]);
    }
    jumps[count] = distance(step, step + 1);
    return jumps;
}

// Working backward, gives each step the handler that leaves the fewest dispatches from there on.
static void choose_handlers(DogExpander *expander, DogStep *steps) {
    const uint16_t *kinds = expander->map->kinds;
    uint32_t count = expander->map->step_count;
    uint32_t *dispatches = DOG_NEW_ARRAY(expander->scratch, uint32_t, (size_t)count + 1);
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
static uint32_t *number_steps(DogExpander *expander) {
    uint32_t *numbers =
        DOG_NEW_ARRAY(expander->scratch, uint32_t, (size_t)expander->drafts.count + 1);
    for (uint32_t i = 0; i < expander->drafts.count; i++) {
        numbers[i + 1] = numbers[i] + settle_result(expander, &expander->drafts.items[i]);
    }
    expander->map->step_count = numbers[expander->drafts.count];
    if (expander->map->step_count > INT32_MAX / sizeof(DogStep)) {
        dog_arena_abandon(expander->scratch);
    }
    uint32_t *starts =
        DOG_NEW_ARRAY(&expander->vm->arena, uint32_t, expander->function->instruction_count);
    for (uint32_t i = 0; i < expander->function->instruction_count; i++) {
        starts[i] = numbers[expander->starts[i]];
    }
    expander->map->starts = starts;
    return numbers;
}

const DogCode *dog_expander_finish(DogExpander *expander) {
    DogArena *arena = &expander->vm->arena;
    DogCodeMap *map = expander->map;
    const uint32_t *numbers = number_steps(expander);
    DogCode *code = dog_arena_take(arena, 1, sizeof(DogCode) + map->step_count * sizeof(DogStep));
    *code = (DogCode){(uint32_t)expander->size, (uint32_t)expander->need, DOG_CODE_SCRIPT,
                      expander->routine, .map = map};
    uint32_t *origins = DOG_NEW_ARRAY(arena, uint32_t, map->step_count);
    uint16_t *kinds = DOG_NEW_ARRAY(arena, uint16_t, map->step_count);
    for (uint32_t i = 0; i < expander->drafts.count; i++) {
        const DogDraft *draft = &expander->drafts.items[i];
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
            step->k.address = jump_table(expander, draft, number);
        }
    }
    map->origins = origins;
    map->kinds = kinds;
    choose_handlers(expander, code->steps);
    dog_code_map_index(map, arena, expander->scratch, expander->function,
                       expander->is_stored.items);
    return code;
}
