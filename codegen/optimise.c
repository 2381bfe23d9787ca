// codegen/optimise.c: runs the optimiser's passes in order.
#include "codegen/optimise.h"

void dog_optimise(DogIrProgram *program) {
    DogArena *scratch = dog_arena_child(program->arena);
    for (uint32_t i = 0; i < program->functions.count; i++) {
        dog_ir_tidy(program, program->functions.items[i], scratch);
        dog_arena_reset(scratch);
    }
    dog_arena_free(scratch);
}
