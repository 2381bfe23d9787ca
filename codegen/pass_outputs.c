// codegen/pass_outputs.c: keeps a named output that the function reads in a register.
//
// An output lies in the caller's frame, where each use costs an instruction of its own. So the
// function works on a local variable, and copies that out as it returns.
#include "codegen/clone.h"

// Each `return` gains a move for each such output, so this keeps their product linear.
enum { MOST_OUTPUTS = 8 };

static void rename_variable(DogIrBlock *block, uint32_t from, uint32_t to) {
    for (DogIrInstruction *at = block->first; at != NULL; at = at->next) {
        for (uint32_t i = 0; i < at->operand_count; i++) {
            DogIrOperand *operand = &at->operands[i];
            if (dog_ir_names_variable(*operand) && operand->index == from) operand->index = to;
        }
    }
}

static void keep_in_register(DogOptimiser *optimiser, DogIrOperand output) {
    DogIrFunction *function = optimiser->function;
    DogIrOperand local = dog_clone_variable(optimiser, function->variables.items[output.index]);
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        rename_variable(block, output.index, local.index);
        DogIrInstruction *last = block->last;
        if (last == NULL || last->op != DOG_OP_RETURN) continue;
        dog_ir_insert(block, last, dog_ir_new_move(optimiser->program, output, local, last));
    }
}

bool dog_pass_outputs(DogOptimiser *optimiser) {
    DogIrFunction *function = optimiser->function;
    uint32_t first = dog_ir_parameter_count(function);
    uint32_t count = dog_ir_output_count(function);
    if (count == 0 || count > MOST_OUTPUTS || !function->variables.items[first].is_assigned ||
        function->units.count > 1) {
        return false;
    }
    const DogIrUses *uses = dog_ir_count_uses(function, optimiser->scratch);
    bool has_changed = false;
    for (uint32_t i = first; i < first + count; i++) {
        if (uses[i].reads == 1) continue;
        keep_in_register(optimiser, dog_ir_variable(function, i));
        has_changed = true;
    }
    return has_changed;
}
