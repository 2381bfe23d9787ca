// vm/expand.c: expands one verified function, an instruction at a time, on its first call.
#include "vm/expander.h"

#include "bytecode/instruction.h"
#include "vm/vm.h"

// The offset of the slot that a jump leaves in `word`, or 0.
static int32_t counter_of(const DogInstruction *jump) {
    bool is_loop_step = jump->op == DOG_OP_LOOP_BEFORE || jump->op == DOG_OP_LOOP_THROUGH;
    return is_loop_step ? dog_slot_offset(jump->operands[0].index) : 0;
}

static void note_jump(DogExpander *e, uint32_t from, uint32_t to, int32_t counter) {
    DogRange *jumpers = &e->jumpers[to];
    e->counters[to] = jumpers->end == 0 || e->counters[to] == counter ? counter : 0;
    if (jumpers->end == 0 || from < jumpers->start) jumpers->start = from;
    if (from >= jumpers->end) jumpers->end = from + 1;
    e->is_target[to] = true;
}

// Finds the jump targets, and whether the function changes its run's context.
static bool survey(DogExpander *e) {
    const DogFunction *function = e->function;
    unsigned all_effects = 0;
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const DogInstruction *instruction = &function->instructions[i];
        unsigned effects = dog_operations[instruction->op].effects;
        all_effects |= effects;
        if (effects & DOG_EFFECT_ENDS) e->is_target[i + 1] = true;
        for (uint32_t j = 0; j < instruction->operand_count; j++) {
            DogOperand operand = instruction->operands[j];
            if (operand.place == DOG_PLACE_LABEL)
                note_jump(e, i, operand.index, counter_of(instruction));
        }
    }
    for (uint32_t i = 0; i < function->label_count; i++) {
        if (function->labels[i].is_interrupt) note_jump(e, 0, function->labels[i].instruction, 0);
    }
    return all_effects & DOG_EFFECT_CONTEXT;
}

static void lay_out_frame(DogExpander *e, bool changes_context) {
    uint32_t slots = e->function->frame_size;
    e->map->context_slot = changes_context ? slots++ : DOG_NONE;
    e->map->unit_slots = slots;
    e->size =
        dog_slot_offset(slots) + (int32_t)((e->function->unit_count - 1) * sizeof(DogUnitState));
    e->need = e->size;
}

// Guards files' variables, and makes sure that the collector will find the references.
static void prepare_inputs(DogExpander *e) {
    const DogInstruction *instruction = e->instruction;
    bool may_collect = dog_operations[instruction->op].effects & DOG_EFFECT_ALLOCATES;
    for (uint32_t i = instruction->result_count; i < instruction->operand_count; i++) {
        DogPlace place = instruction->operands[i].place;
        if (place == DOG_PLACE_FILE) {
            DogSpot variable = dog_spot_of(e, i);
            dog_expander_check_variable(e, &variable);
        } else if (place == DOG_PLACE_REGISTER && may_collect &&
                   e->types[i]->value.has_references) {
            dog_expander_read(e, dog_spot_of(e, i));
        }
    }
}

static void expand_instruction(DogExpander *e) {
    uint32_t at = e->slots.at;
    e->instruction = &e->function->instructions[at];
    dog_expander_enter_loop(e);
    int32_t counter = dog_expander_load_counter(e);
    e->starts[at] = e->drafts.count;
    if (e->skips_next) {
        e->skips_next = false;
        return;
    }
    if (e->is_target[at]) {
        dog_expander_forget(e);
        e->in_word = counter;
        e->settled_from = e->drafts.count;
    }
    dog_arena_reset(e->passing);
    e->types = DOG_NEW_ARRAY(e->passing, const DogType *, e->instruction->operand_count);
    dog_instruction_operand_types(e->program->module, e->function, e->instruction, e->types);
    e->spare = e->size;
    if (e->map->writes != NULL) dog_expander_hook(e);
    dog_expander_take_toll(e);
    prepare_inputs(e);
    dog_expander_recall_inputs(e);
    if (!dog_expand_numbers(e) && !dog_expand_objects(e) && !dog_expand_collections(e) &&
        !dog_expand_calls(e)) {
        dog_expand_by_call(e);
    }
    dog_expander_keep_result(e);
}

static void expand(void *context) {
    DogExpander *e = context;
    const DogFunction *function = e->function;
    // The scratch arena hangs from the VM's, so that one protection covers both.
    if (e->vm->scratch == NULL) e->vm->scratch = dog_arena_child(&e->vm->arena);
    e->scratch = e->vm->scratch;
    e->passing = dog_arena_child(e->scratch);
    e->map = DOG_NEW(&e->vm->arena, DogCodeMap);
    e->is_target = DOG_NEW_ARRAY(e->scratch, bool, (size_t)function->instruction_count + 1);
    e->jumpers = DOG_NEW_ARRAY(e->scratch, DogRange, function->instruction_count);
    e->counters = DOG_NEW_ARRAY(e->scratch, int32_t, function->instruction_count);
    e->starts = DOG_NEW_ARRAY(e->scratch, uint32_t, (size_t)function->instruction_count + 1);
    for (uint32_t i = 0; i < function->variable_count; i++) {
        const DogVariable *variable = &function->variables[i];
        bool is_shown = e->vm->instruments.observers != NULL && variable->name[0] != '\0';
        DOG_PUSH(e->scratch, &e->is_stored,
                 variable->is_shared || variable->place == DOG_PLACE_OUTPUT || is_shown);
    }
    lay_out_frame(e, survey(e));
    dog_occupancy_start(&e->slots, e->scratch, function);
    if (e->map->context_slot != DOG_NONE) {
        dog_expander_emit(e, (DogRequest){.family = DOG_FAMILY_save_context,
                                          .step.b = dog_slot_offset(e->map->context_slot)});
    }
    if (e->vm->instruments.is_on) dog_expander_begin_hooks(e);
    for (; e->slots.at < function->instruction_count; dog_occupancy_advance(&e->slots)) {
        expand_instruction(e);
    }
    e->starts[function->instruction_count] = e->drafts.count;
    dog_expander_count_jumps_over_tolls(e);
    e->routine->code = dog_expander_finish(e);
}

const DogCode *dog_routine_expand(DogVm *vm, DogRoutine *routine) {
    DogExpander e = {
        .vm = vm, .routine = routine, .program = routine->program, .function = routine->function};
    bool expanded = dog_arena_protect(&vm->arena, expand, &e);
    if (vm->scratch != NULL) dog_arena_free(vm->scratch);
    if (expanded) return routine->code;
    dog_vm_halt(vm, DOG_OUT_OF_MEMORY);
    return NULL;
}
