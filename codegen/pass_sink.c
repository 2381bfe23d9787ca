// codegen/pass_sink.c: moves a computation with one reader down to just before that reader.
//
// The VM hands a result to the very next instruction in a machine register, and to any other
// through the frame. So each block is reordered into whole expression trees, as far as effects
// allow.
#include "codegen/aliases.h"

enum { FARTHEST_TO_MOVE = 24, DEEPEST_TREE = 16 };

typedef struct Sinker {
    DogOptimiser *optimiser;
    const DogIrUses *uses;
    DogIrBlock *block;
} Sinker;

// Returns the instruction of this block that exists only to give `input` its value, or NULL.
static DogIrInstruction *sole_source(const Sinker *sinker, DogIrOperand input) {
    if (!dog_ir_names_variable(input)) return NULL;
    const DogIrUses *uses = &sinker->uses[input.index];
    if (uses->reads != 1 || uses->writes != 1 || uses->block != sinker->block) return NULL;
    DogAliases read;
    return dog_aliases_is_expression(sinker->optimiser, uses->writer, &read) ? uses->writer : NULL;
}

static bool writes_input_of(const DogIrInstruction *writer, const DogIrInstruction *reader) {
    for (uint32_t i = 0; i < writer->result_count; i++) {
        DogIrOperand result = writer->operands[i];
        if (result.place == DOG_IR_VARIABLE &&
            dog_ir_mentions(reader, 1, reader->operand_count, result.index)) {
            return true;
        }
    }
    return false;
}

static bool can_move(const Sinker *sinker, const DogIrInstruction *source,
                     const DogIrInstruction *before) {
    unsigned effects = dog_aliases_effects(sinker->optimiser, source);
    bool has_units = sinker->optimiser->function->units.count > 1;
    unsigned barriers = has_units ? DOG_EFFECT_RUNS : 0;
    if (effects & DOG_EFFECT_READS) barriers |= DOG_EFFECT_WRITES;
    if (effects & DOG_EFFECT_THROWS) {
        // A handler could see which variables had been written by the time of the error.
        if (has_units || sinker->block->handler != NULL) return false;
        barriers |= DOG_EFFECT_WRITES | DOG_EFFECT_THROWS;
    }
    const DogIrInstruction *at = source->next;
    for (int distance = 0; at != before; at = at->next, distance++) {
        if (distance == FARTHEST_TO_MOVE || writes_input_of(at, source)) return false;
        if (barriers != 0 && (dog_aliases_effects(sinker->optimiser, at) & barriers)) return false;
    }
    return true;
}

// Gathers the tree of an instruction's inputs in front of it, and returns that tree's first.
static DogIrInstruction *gather(const Sinker *sinker, DogIrInstruction *reader, int depth) {
    DogIrInstruction *front = reader;
    if (depth == DEEPEST_TREE || dog_operations[reader->op].forms == DOG_FORMS_LIST) return front;
    for (uint32_t i = reader->operand_count; i-- > reader->result_count;) {
        DogIrInstruction *source = sole_source(sinker, reader->operands[i]);
        if (source == NULL) continue;
        if (source->next != front) {
            if (!can_move(sinker, source, front)) continue;
            dog_ir_remove(sinker->block, source);
            dog_ir_insert(sinker->block, front, source);
        }
        front = gather(sinker, source, depth + 1);
    }
    return front;
}

bool dog_pass_sink(DogOptimiser *optimiser) {
    Sinker sinker = {optimiser, dog_ir_count_uses(optimiser->function, optimiser->scratch), NULL};
    for (DogIrBlock *block = optimiser->function->entry; block != NULL; block = block->later) {
        sinker.block = block;
        DogIrInstruction *at = block->last;
        while (at != NULL) at = gather(&sinker, at, 0)->previous;
    }
    return false;
}
