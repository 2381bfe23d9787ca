// vm/expand.c: expands one verified function, an instruction at a time, on its first call.
#include "vm/expander.h"

#include "bytecode/instruction.h"
#include "vm/vm.h"

// The offset of the counter that a jump leaves in `word`, or 0.
static int32_t counter_of(const DogInstruction *jump) {
    bool is_loop_step = jump->op == DOG_OP_LOOP_BEFORE || jump->op == DOG_OP_LOOP_THROUGH;
    return is_loop_step ? dog_slot_offset(jump->operands[0].index) : 0;
}

static void note_jump(DogExpander *expander, uint32_t from, uint32_t to, int32_t counter) {
    DogRange *jumpers = &expander->jumpers[to];
    expander->counters[to] = jumpers->end == 0 || expander->counters[to] == counter ? counter : 0;
    if (jumpers->end == 0 || from < jumpers->start) jumpers->start = from;
    if (from >= jumpers->end) jumpers->end = from + 1;
    expander->is_target[to] = true;
}

// Finds the jump targets, and whether the function changes its run's context.
static bool survey(DogExpander *expander) {
    const DogFunction *function = expander->function;
    unsigned all_effects = 0;
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const DogInstruction *instruction = &function->instructions[i];
        unsigned effects = dog_operations[instruction->op].effects;
        all_effects |= effects;
        if (effects & DOG_EFFECT_ENDS) expander->is_target[i + 1] = true;
        for (uint32_t j = 0; j < instruction->operand_count; j++) {
            DogOperand operand = instruction->operands[j];
            if (operand.place == DOG_PLACE_LABEL) {
                note_jump(expander, i, operand.index, counter_of(instruction));
            }
        }
    }
    for (uint32_t i = 0; i < function->label_count; i++) {
        if (function->labels[i].is_interrupt) {
            note_jump(expander, 0, function->labels[i].instruction, 0);
        }
    }
    return all_effects & DOG_EFFECT_CONTEXT;
}

static void lay_out_frame(DogExpander *expander, bool changes_context) {
    uint32_t slots = expander->function->frame_size;
    expander->map->context_slot = changes_context ? slots++ : DOG_NONE;
    expander->map->unit_slots = slots;
    expander->size = dog_slot_offset(slots) +
                     (int32_t)((expander->function->unit_count - 1) * sizeof(DogUnitState));
    expander->need = expander->size;
}

// Guards files' variables, and makes sure that the collector will find the references.
static void prepare_inputs(DogExpander *expander) {
    const DogInstruction *instruction = expander->instruction;
    bool may_collect = dog_operations[instruction->op].effects & DOG_EFFECT_ALLOCATES;
    for (uint32_t i = instruction->result_count; i < instruction->operand_count; i++) {
        DogPlace place = instruction->operands[i].place;
        if (place == DOG_PLACE_FILE) {
            DogSpot variable = dog_spot_of(expander, i);
            dog_expander_check_variable(expander, &variable);
        } else if (place == DOG_PLACE_REGISTER && may_collect &&
                   expander->types[i]->value.has_references) {
            dog_expander_read(expander, dog_spot_of(expander, i));
        }
    }
}

static void expand_instruction(DogExpander *expander) {
    uint32_t at = expander->slots.at;
    expander->instruction = &expander->function->instructions[at];
    dog_expander_enter_loop(expander);
    int32_t counter = dog_expander_load_counter(expander);
    expander->starts[at] = expander->drafts.count;
    if (expander->skips_next) {
        expander->skips_next = false;
        return;
    }
    if (expander->is_target[at]) {
        dog_expander_forget(expander);
        expander->in_word = counter;
        expander->settled_from = expander->drafts.count;
    }
    dog_arena_reset(expander->passing);
    expander->types =
        DOG_NEW_ARRAY(expander->passing, const DogType *, expander->instruction->operand_count);
    dog_instruction_operand_types(expander->program->module, expander->function,
                                  expander->instruction, expander->types);
    expander->spare = expander->size;
    if (expander->map->writes != NULL) dog_expander_hook(expander);
    dog_expander_take_toll(expander);
    prepare_inputs(expander);
    dog_expander_recall_inputs(expander);
    if (!dog_expand_numbers(expander) && !dog_expand_objects(expander) &&
        !dog_expand_collections(expander) && !dog_expand_calls(expander)) {
        dog_expand_by_call(expander);
    }
    dog_expander_keep_result(expander);
}

static void make_tables(DogExpander *expander) {
    DogVm *vm = expander->vm;
    size_t count = expander->function->instruction_count;
    // The scratch arena hangs from the VM's, so that one protection covers both.
    if (vm->scratch == NULL) vm->scratch = dog_arena_child(&vm->arena);
    expander->scratch = vm->scratch;
    expander->passing = dog_arena_child(vm->scratch);
    expander->map = DOG_NEW(&vm->arena, DogCodeMap);
    expander->is_target = DOG_NEW_ARRAY(vm->scratch, bool, count + 1);
    expander->jumpers = DOG_NEW_ARRAY(vm->scratch, DogRange, count);
    expander->counters = DOG_NEW_ARRAY(vm->scratch, int32_t, count);
    expander->starts = DOG_NEW_ARRAY(vm->scratch, uint32_t, count + 1);
}

// Whether anything but the function's own steps may read it from the frame.
static bool is_seen_outside(const DogVm *vm, const DogVariable *variable) {
    bool is_shown = vm->instruments.observers != NULL && variable->name[0] != '\0';
    return variable->is_shared || variable->place == DOG_PLACE_OUTPUT || is_shown;
}

static void expand(void *context) {
    DogExpander *expander = context;
    const DogFunction *function = expander->function;
    make_tables(expander);
    for (uint32_t i = 0; i < function->variable_count; i++) {
        DOG_PUSH(expander->scratch, &expander->is_stored,
                 is_seen_outside(expander->vm, &function->variables[i]));
    }
    lay_out_frame(expander, survey(expander));
    dog_occupancy_start(&expander->slots, expander->scratch, function);
    if (expander->map->context_slot != DOG_NONE) {
        dog_expander_emit(expander,
                          (DogRequest){.family = DOG_FAMILY_save_context,
                                       .step.b = dog_slot_offset(expander->map->context_slot)});
    }
    if (expander->vm->instruments.is_on) dog_expander_begin_hooks(expander);
    for (; expander->slots.at < function->instruction_count;
         dog_occupancy_advance(&expander->slots)) {
        expand_instruction(expander);
    }
    expander->starts[function->instruction_count] = expander->drafts.count;
    dog_expander_count_jumps_over_tolls(expander);
    expander->routine->code = dog_expander_finish(expander);
}

const DogCode *dog_routine_expand(DogVm *vm, DogRoutine *routine) {
    DogExpander expander = {
        .vm = vm, .routine = routine, .program = routine->program, .function = routine->function};
    bool expanded = dog_arena_protect(&vm->arena, expand, &expander);
    if (vm->scratch != NULL) dog_arena_free(vm->scratch);
    if (expanded) return routine->code;
    dog_vm_halt(vm, DOG_OUT_OF_MEMORY);
    return NULL;
}
