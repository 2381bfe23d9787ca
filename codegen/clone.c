// codegen/clone.c: copies and cuts blocks.
#include "codegen/clone.h"

typedef struct Copies {
    uint32_t first_number, count;
    DogIrBlock **blocks;
    const uint32_t *renamed;
} Copies;

uint32_t dog_clone_size(DogBlockRun blocks, uint32_t limit) {
    uint32_t size = 0;
    for (DogIrBlock *block = blocks.first; block != blocks.end; block = block->later) {
        for (const DogIrInstruction *at = block->first; at != NULL; at = at->next) {
            // A long list of operands costs as much to copy as several instructions do.
            size += 1 + at->operand_count / 8;
            if (size > limit) return size;
        }
    }
    return size;
}

static DogIrBlock *copy_of(const Copies *copies, DogIrBlock *block) {
    if (block == NULL || block->number - copies->first_number >= copies->count) return block;
    return copies->blocks[block->number - copies->first_number];
}

static void fill_copy(DogIrProgram *program, const Copies *copies, DogIrBlock *original) {
    DogIrBlock *block = copy_of(copies, original);
    block->next = copy_of(copies, original->next);
    block->handler = copy_of(copies, original->handler);
    block->line = original->line;
    block->inlined = original->inlined;
    for (const DogIrInstruction *at = original->first; at != NULL; at = at->next) {
        DogIrInstruction *copy = dog_ir_copy_instruction(program, at);
        for (uint32_t i = 0; i < copy->operand_count; i++) {
            DogIrOperand *operand = &copy->operands[i];
            if (operand->place == DOG_IR_LABEL) {
                operand->block = copy_of(copies, operand->block);
            } else if (dog_ir_names_variable(*operand) && copies->renamed != NULL &&
                       copies->renamed[operand->index] != 0) {
                operand->index = copies->renamed[operand->index] - 1;
            }
        }
        dog_ir_insert(block, NULL, copy);
    }
}

DogBlockRun dog_clone_blocks(DogOptimiser *optimiser, DogBlockRun blocks, DogIrBlock *after,
                             const uint32_t *renamed) {
    Copies copies = {.first_number = blocks.first->number, .renamed = renamed};
    for (DogIrBlock *block = blocks.first; block != blocks.end; block = block->later) {
        copies.count++;
    }
    copies.blocks = DOG_NEW_ARRAY(optimiser->scratch, DogIrBlock *, copies.count);
    DogIrBlock *end = after->later;
    DogIrBlock *latest = after;
    for (DogIrBlock *block = blocks.first; block != blocks.end; block = block->later) {
        latest = dog_ir_new_block(optimiser->program, latest);
        latest->number = block->number;
        latest->is_cold = after->is_cold || block->is_cold;
        copies.blocks[block->number - copies.first_number] = latest;
    }
    for (DogIrBlock *block = blocks.first; block != blocks.end; block = block->later) {
        fill_copy(optimiser->program, &copies, block);
    }
    return (DogBlockRun){after->later, end};
}

DogIrBlock *dog_clone_cut(DogIrProgram *program, DogIrBlock *block, DogIrInstruction *first) {
    DogIrBlock *rest = dog_ir_new_block(program, block);
    rest->number = block->number;
    rest->next = block->next;
    block->next = rest;
    if (first == NULL) return rest;
    rest->first = first;
    rest->last = block->last;
    block->last = first->previous;
    *(block->last == NULL ? &block->first : &block->last->next) = NULL;
    first->previous = NULL;
    return rest;
}

void dog_clone_redirect(DogBlockRun blocks, const DogIrBlock *from, DogIrBlock *to) {
    for (DogIrBlock *block = blocks.first; block != blocks.end; block = block->later) {
        for (uint32_t i = 0, count = dog_ir_successor_count(block); i < count; i++) {
            DogIrBlock **successor = dog_ir_successor(block, i);
            if (*successor == from) *successor = to;
        }
    }
}

DogIrOperand dog_clone_variable(DogOptimiser *optimiser, DogIrVariable variable) {
    DogIrFunction *function = optimiser->function;
    DOG_PUSH(optimiser->program->arena, &function->variables, variable);
    return dog_ir_variable(function, function->variables.count - 1);
}
