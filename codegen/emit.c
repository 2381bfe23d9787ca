// codegen/emit.c: takes each function through selection, layout, liveness and slot allocation,
// and writes down the outcome. Constants and imports are numbered in the order of their first use.
#include "codegen/emit.h"

#include "codegen/select.h"
#include "codegen/slots.h"

typedef struct Emitter {
    DogIrProgram *program;
    DogArena *arena, *scratch;
    DogModule *module;
    uint32_t *constant_numbers, *import_numbers; // in the module, plus one; 0 until used

    // The function being emitted.
    DogIrFunction *function;
    DogFunction *out;
    DogCodeLayout layout;
    DogLiveness liveness;
    DogSlots slots;
    DogOperand *operands; // room for those of the instructions to come
} Emitter;

static uint32_t number_constant(Emitter *emitter, uint32_t index) {
    DogModule *module = emitter->module;
    if (emitter->constant_numbers[index] == 0) {
        module->constants[module->constant_count++] = emitter->program->constants.items[index];
        emitter->constant_numbers[index] = module->constant_count;
    }
    return emitter->constant_numbers[index] - 1;
}

static uint32_t number_import(Emitter *emitter, uint32_t index) {
    DogModule *module = emitter->module;
    if (emitter->import_numbers[index] == 0) {
        module->imports[module->import_count++] = emitter->program->imports.items[index].import;
        emitter->import_numbers[index] = module->import_count;
    }
    return emitter->import_numbers[index] - 1;
}

static uint32_t address_of(const Emitter *emitter, const DogIrBlock *block) {
    return emitter->layout.blocks[block->number].address;
}

static DogPlace place_of(const Emitter *emitter, uint32_t variable) {
    return dog_ir_is_output(emitter->function, variable) ? DOG_PLACE_OUTPUT : DOG_PLACE_REGISTER;
}

static DogOperand emit_operand(Emitter *emitter, DogIrOperand operand) {
    const uint32_t *slots = emitter->slots.first;
    switch ((DogIrPlace)operand.place) {
    case DOG_IR_VARIABLE:
        return (DogOperand){place_of(emitter, operand.index), 0,
                            slots[operand.index] + operand.offset};
    case DOG_IR_CONSTANT:
        return (DogOperand){DOG_PLACE_CONSTANT, 0, number_constant(emitter, operand.index)};
    case DOG_IR_FIELD:
        if (operand.index == 0 && dog_function_is_bound(emitter->out)) {
            return (DogOperand){DOG_PLACE_BOUND, 0, operand.offset};
        }
        return (DogOperand){DOG_PLACE_THROUGH, slots[operand.index], operand.offset};
    case DOG_IR_FILE: return (DogOperand){DOG_PLACE_FILE, operand.index, operand.offset};
    case DOG_IR_LABEL: break;
    }
    return (DogOperand){DOG_PLACE_LABEL, 0, address_of(emitter, operand.block)};
}

static DogInstruction emit_instruction(Emitter *emitter, const DogIrBlock *block,
                                       const DogIrInstruction *from) {
    DogInstruction to = {
        .op = from->op,
        .result_count = from->result_count,
        .operand_count = from->operand_count,
        .operands = emitter->operands,
        .type = from->type,
        .part = from->part,
        .index = from->op == DOG_OP_CALL_HOST ? number_import(emitter, from->index) : from->index,
        .handler = DOG_NONE,
        .line = from->line,
        .inlined = from->inlined,
    };
    for (uint32_t i = 0; i < from->operand_count; i++) {
        *emitter->operands++ = emit_operand(emitter, from->operands[i]);
    }
    if (block->handler != NULL &&
        (dog_ir_effects(emitter->program, emitter->function, from) & DOG_EFFECT_THROWS)) {
        to.handler = address_of(emitter, block->handler);
    }
    return to;
}

// A jump takes the line of the instruction before it, unless it is all that is left of a loop.
static void emit_jump(Emitter *emitter, DogInstruction *to, const DogIrBlock *block) {
    bool is_first = to == emitter->out->instructions;
    *to = (DogInstruction){
        .op = DOG_OP_JUMP,
        .operand_count = 1,
        .operands = emitter->operands,
        .handler = DOG_NONE,
        .line = is_first ? emitter->out->line : to[-1].line,
        .inlined = is_first ? DOG_NONE : to[-1].inlined,
    };
    if (block->first == NULL && block->next == block && block->line != 0) {
        to->line = block->line;
        to->inlined = block->inlined;
    }
    *emitter->operands++ = (DogOperand){DOG_PLACE_LABEL, 0, address_of(emitter, block->next)};
}

static void emit_block(Emitter *emitter, const DogLayoutBlock *laid) {
    const DogIrBlock *block = laid->block;
    DogFunction *out = emitter->out;
    if (out->stretch_count == 0 || out->stretches[out->stretch_count - 1].unit != block->unit) {
        out->stretches[out->stretch_count++] = (DogStretch){laid->address, block->unit};
    }
    if (block->label != NULL) {
        out->labels[out->label_count++] =
            (DogLabel){block->label, laid->address, block->is_interrupt};
    }
    DogInstruction *to = &out->instructions[laid->address];
    for (const DogIrInstruction *at = block->first; at != NULL; at = at->next) {
        *to++ = emit_instruction(emitter, block, at);
    }
    if (laid->ends_in_jump) emit_jump(emitter, to, block);
}

static void make_room_for_code(Emitter *emitter) {
    size_t operand_count = 0;
    size_t label_count = 0;
    size_t stretch_count = 2; // the first, and that of the cold blocks
    for (uint32_t i = 0; i < emitter->layout.block_count; i++) {
        const DogIrBlock *block = emitter->layout.blocks[i].block;
        operand_count += emitter->layout.blocks[i].ends_in_jump;
        label_count += block->label != NULL;
        stretch_count += block->later != NULL && block->later->unit != block->unit;
        for (const DogIrInstruction *at = block->first; at != NULL; at = at->next) {
            operand_count += at->operand_count;
        }
    }
    DogFunction *out = emitter->out;
    out->instruction_count = emitter->layout.instruction_count;
    out->instructions = DOG_NEW_ARRAY(emitter->arena, DogInstruction, out->instruction_count);
    out->labels = DOG_NEW_ARRAY(emitter->arena, DogLabel, label_count);
    out->stretches = DOG_NEW_ARRAY(emitter->arena, DogStretch, stretch_count);
    emitter->operands = DOG_NEW_ARRAY(emitter->arena, DogOperand, operand_count);
}

static void emit_blocks(Emitter *emitter, bool moved) {
    for (uint32_t i = 0; i < emitter->layout.block_count; i++) {
        const DogLayoutBlock *laid = &emitter->layout.blocks[i];
        if (dog_layout_moves(laid->block) == moved) emit_block(emitter, laid);
    }
}

static void add_range(DogVariable *variable, DogRange range) {
    if (range.start == range.end) return;
    uint32_t count = variable->range_count;
    if (count > 0 && variable->ranges[count - 1].end == range.start) {
        variable->ranges[count - 1].end = range.end;
    } else {
        variable->ranges[variable->range_count++] = range;
    }
}

static void emit_variables(Emitter *emitter) {
    const DogIrFunction *function = emitter->function;
    const DogLife *lives = emitter->liveness.lives;
    DogFunction *out = emitter->out;
    size_t count = 0;
    for (uint32_t i = 0; i < function->variables.count; i++) count += lives[i].range_count > 0;
    out->variables = DOG_NEW_ARRAY(emitter->arena, DogVariable, count);
    DogRange *room =
        DOG_NEW_ARRAY(emitter->arena, DogRange, 2 * (size_t)emitter->liveness.ranges.count);
    for (uint32_t i = 0; i < function->variables.count; i++) {
        if (lives[i].range_count == 0) continue;
        const DogIrVariable *from = &function->variables.items[i];
        DogVariable *to = &out->variables[out->variable_count++];
        *to = (DogVariable){
            .name = from->name == NULL ? "" : from->name,
            .type = from->type,
            .place = place_of(emitter, i),
            .slot = emitter->slots.first[i],
            .is_shared = from->is_shared,
            .inlined = from->inlined,
            .ranges = room,
        };
        const DogRange *positions = &emitter->liveness.ranges.items[lives[i].first_range];
        for (uint32_t j = 0; j < lives[i].range_count; j++) {
            add_range(to, dog_layout_hot_part(&emitter->layout, positions[j]));
        }
        for (uint32_t j = 0; j < lives[i].range_count; j++) {
            add_range(to, dog_layout_cold_part(&emitter->layout, positions[j]));
        }
        room += to->range_count;
    }
}

static void emit_function(Emitter *emitter, DogIrFunction *function, DogFunction *out) {
    DogArena *scratch = emitter->scratch;
    emitter->function = function;
    emitter->out = out;
    *out = function->header;
    if (function->entry == NULL) return;
    dog_select(emitter->program, function, scratch);
    emitter->layout = dog_layout(function, scratch);
    emitter->liveness = dog_liveness(emitter->program, function, &emitter->layout, scratch);
    emitter->slots =
        dog_slots(function, &emitter->layout, &emitter->liveness, emitter->arena, scratch);
    if (emitter->slots.frame_size > DOG_SLOT_LIMIT) {
        out->frame_size = DOG_SLOT_LIMIT + 1;
        return;
    }
    out->frame_size = (uint32_t)emitter->slots.frame_size;
    out->units = emitter->slots.units;
    out->unit_count = function->units.count;
    out->inlined = function->inlined.items;
    out->inlined_count = function->inlined.count;
    make_room_for_code(emitter);
    emit_blocks(emitter, false);
    emit_blocks(emitter, true);
    emit_variables(emitter);
}

DogModule *dog_emit(DogIrProgram *program) {
    DogArena *arena = program->arena;
    DogModule *module = DOG_NEW(arena, DogModule);
    module->files = program->files.items;
    module->file_count = program->files.count;
    module->constants = DOG_NEW_ARRAY(arena, DogConstant, program->constants.count);
    module->imports = DOG_NEW_ARRAY(arena, DogImport, program->imports.count);
    module->functions = DOG_NEW_ARRAY(arena, DogFunction, program->functions.count);
    module->function_count = program->functions.count;
    Emitter emitter = {
        .program = program,
        .arena = arena,
        .scratch = dog_arena_child(arena),
        .module = module,
        .constant_numbers = DOG_NEW_ARRAY(arena, uint32_t, program->constants.count),
        .import_numbers = DOG_NEW_ARRAY(arena, uint32_t, program->imports.count),
    };
    // A host must supply every extern, whether or not it is called.
    for (uint32_t i = 0; i < program->imports.count; i++) {
        if (program->imports.items[i].import.is_extern) number_import(&emitter, i);
    }
    for (uint32_t i = 0; i < program->functions.count; i++) {
        emit_function(&emitter, program->functions.items[i], &module->functions[i]);
        dog_arena_reset(emitter.scratch);
    }
    dog_arena_free(emitter.scratch);
    return module;
}
