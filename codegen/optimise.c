// codegen/optimise.c: runs the optimiser's passes over each function, callees first.
//
// One pass often makes work for another, so the simplifying ones run in rounds. The number of
// rounds is fixed, and so is each function's growth in proportion to its size.
#include "codegen/optimise.h"

#include "codegen/clone.h"
#include "codegen/survey.h"

enum {
    MOST_ROUNDS = 6,
    // A function may double by copying, and may also take an equal share of the program's spare.
    SPARE_FOR_PROGRAM = 40000,
    MOST_SPARE_FOR_FUNCTION = 800,
    // In instructions. A larger function was written by a tool, and most of it runs once, so the
    // passes would take longer than they save.
    LARGEST_OPTIMISED = 50000,
};

static bool run(DogOptimiser *optimiser, bool (*pass)(DogOptimiser *)) {
    bool outcome = pass(optimiser);
    dog_arena_reset(optimiser->scratch);
    return outcome;
}

static void simplify(DogOptimiser *optimiser) {
    bool has_work = true;
    run(optimiser, dog_pass_thread);
    for (int round = 0; has_work && round < MOST_ROUNDS; round++) {
        has_work = run(optimiser, dog_pass_propagate);
        has_work |= run(optimiser, dog_pass_dead);
        if (optimiser->has_new_calls) has_work |= run(optimiser, dog_pass_inline);
        has_work |= run(optimiser, dog_pass_split);
        has_work |= run(optimiser, dog_pass_thread);
    }
}

static void improve_loops(DogOptimiser *optimiser) {
    if (!run(optimiser, dog_pass_hoist) || !run(optimiser, dog_pass_peel)) return;
    simplify(optimiser);
    run(optimiser, dog_pass_hoist);
}

static void optimise_function(DogOptimiser *optimiser) {
    run(optimiser, dog_pass_outputs);
    run(optimiser, dog_pass_inline);
    simplify(optimiser);
    improve_loops(optimiser);
    run(optimiser, dog_pass_sink);
    if (!run(optimiser, dog_survey_function)) return;
    run(optimiser, dog_pass_inline_self);
    // Copying a recursive function into a caller would save only the outermost of its calls. And
    // while it is being simplified it is its own caller, which would grow as it was copied.
    optimiser->summaries[optimiser->function_index].can_be_inlined = false;
    simplify(optimiser);
    run(optimiser, dog_pass_sink);
}

void dog_optimise(DogIrProgram *program) {
    DogArena *arena = dog_arena_child(program->arena);
    DogOptimiser optimiser = {.program = program, .scratch = dog_arena_child(arena)};
    const uint32_t *order = dog_survey_program(&optimiser, arena);
    uint32_t spare = SPARE_FOR_PROGRAM / (program->functions.count + 1);
    if (spare > MOST_SPARE_FOR_FUNCTION) spare = MOST_SPARE_FOR_FUNCTION;
    for (uint32_t i = 0; i < program->functions.count; i++) {
        optimiser.function_index = order[i];
        optimiser.function = program->functions.items[order[i]];
        if (optimiser.function->entry == NULL) continue;
        DogBlockRun body = {optimiser.function->entry, NULL};
        uint32_t size = dog_clone_size(body, LARGEST_OPTIMISED + 1);
        optimiser.allowance = size + spare;
        if (size <= LARGEST_OPTIMISED) {
            optimise_function(&optimiser);
        } else {
            run(&optimiser, dog_survey_function);
        }
    }
    dog_arena_free(arena);
    program->is_optimised = true;
}
