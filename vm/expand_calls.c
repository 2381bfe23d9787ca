// vm/expand_calls.c: calls and returns of every sort, coroutine switches and out-of-line code.
#include "vm/expander.h"

#include "vm/object.h"

enum { INLINE_INPUTS = 2 }; // a call's step can copy this many slots by itself

DogSpot *dog_expander_inputs(DogExpander *expander, uint32_t *count) {
    uint32_t first = expander->instruction->result_count;
    *count = expander->instruction->operand_count - first;
    DogSpot *inputs = DOG_NEW_ARRAY(expander->passing, DogSpot, *count);
    for (uint32_t i = 0; i < *count; i++) inputs[i] = dog_spot_of(expander, first + i);
    return inputs;
}

static uint32_t total_width(DogExpander *expander, const DogSpot *spots, uint32_t count) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++) total += dog_spot_width(&spots[i]);
    if (total > INT32_MAX) dog_arena_abandon(expander->scratch);
    return (uint32_t)total;
}

// Has the step that made a number write it straight to `offset`, if the call is its only use.
// A reference stays in its variable, where the collector can see it.
static bool redirect(DogExpander *expander, const DogSpot *input, int32_t offset,
                     uint32_t settled_from) {
    enum { SEARCHED_DRAFTS = 16, SEARCHED_OPERANDS = 16 };
    if (expander->instruction->operand_count > SEARCHED_OPERANDS) return false;
    if (input->holder >= expander->function->variable_count ||
        expander->is_stored.items[input->holder]) {
        return false;
    }
    const DogVariable *variable = &expander->function->variables[input->holder];
    if (variable->type->value.slot_count != 1 || variable->type->value.has_references ||
        variable->range_count != 1 || variable->ranges[0].end != expander->slots.at + 1) {
        return false;
    }
    uint32_t uses = 0;
    for (uint32_t i = expander->instruction->result_count; i < expander->instruction->operand_count;
         i++) {
        DogOperand operand = expander->instruction->operands[i];
        uses += operand.place == DOG_PLACE_REGISTER && operand.index == variable->slot;
    }
    uint32_t end = expander->starts[expander->slots.at];
    for (uint32_t i = end; uses == 1 && i > settled_from && end - i < SEARCHED_DRAFTS; i--) {
        DogDraft *draft = &expander->drafts.items[i - 1];
        if (draft->result_holder != input->holder) continue;
        if (draft->origin + 1 != variable->ranges[0].start) return false;
        draft->step.a = offset;
        draft->result_holder = DOG_NONE;
        return true;
    }
    return false;
}

// The inputs of a call, on their way to `offset`.
typedef struct Passing {
    int32_t offset;
    uint32_t inline_count; // how many of the first slots the call's own step may copy
    DogMode modes[INLINE_INPUTS];
    int32_t sources[INLINE_INPUTS];
    uint32_t redirect_from; // DOG_NONE unless earlier steps may write the inputs
    DogStep waiting;        // half of a copy_two, if its `a` is set
} Passing;

static void pass_slot(DogExpander *expander, Passing *passing, DogSpot input, int32_t offset) {
    if (input.where != DOG_IN_FRAME || dog_expander_mode(expander, &input) == DOG_MODE_x) {
        dog_expander_emit(expander,
                          (DogRequest){.family = DOG_FAMILY_copy, .left = input, .step.a = offset});
    } else if (passing->waiting.a == 0) {
        passing->waiting = (DogStep){.a = offset, .b = dog_expander_read(expander, input)};
    } else {
        passing->waiting.c = offset;
        passing->waiting.d = dog_expander_read(expander, input);
        dog_expander_emit(expander,
                          (DogRequest){.family = DOG_FAMILY_copy_two, .step = passing->waiting});
        passing->waiting.a = 0;
    }
}

static void pass_input(DogExpander *expander, Passing *passing, DogSpot input, uint32_t slot) {
    int32_t offset = passing->offset + dog_slot_bytes(slot);
    bool is_word = dog_spot_width(&input) == 1;
    if (is_word && input.where == DOG_IN_FRAME) {
        if (passing->redirect_from != DOG_NONE &&
            redirect(expander, &input, offset, passing->redirect_from)) {
            return;
        }
        if (slot < passing->inline_count) {
            passing->modes[slot] = DOG_MODE_r;
            passing->sources[slot] = dog_expander_read(expander, input);
            return;
        }
    }
    if (is_word && (input.where == DOG_IN_FRAME || input.where == DOG_IN_CONSTANT)) {
        pass_slot(expander, passing, dog_spot_as_word(input), offset);
        return;
    }
    DogSpot target = dog_spot_at(expander, offset, input.type);
    dog_expander_move(expander, target, input);
    dog_expander_read(expander, target);
}

// Afterwards `sources` are all valid: a slot that is in place already is its own.
static void pass_inputs(DogExpander *expander, Passing *passing, const DogSpot *inputs,
                        uint32_t count) {
    for (uint32_t i = 0; i < INLINE_INPUTS; i++) {
        passing->modes[i] = DOG_MODE_n;
        passing->sources[i] = passing->offset + dog_slot_bytes(i);
    }
    uint32_t slot = 0;
    for (uint32_t i = 0; i < count; i++) {
        pass_input(expander, passing, inputs[i], slot);
        slot += dog_spot_width(&inputs[i]);
    }
    if (passing->waiting.a != 0) {
        dog_expander_append(expander,
                            (DogStepShape){DOG_FAMILY_copy, DOG_MODE_n, DOG_MODE_r, DOG_MODE_n},
                            passing->waiting);
    }
}

DogOperationCall *dog_expander_new_call(DogExpander *expander, DogHostCall *function,
                                        const char *name) {
    DogOperationCall *call = DOG_NEW(&expander->vm->arena, DogOperationCall);
    call->routine = (DogHostRoutine){.call = function, .data = (void *)name};
    call->program = expander->program;
    return call;
}

uint32_t dog_expander_call_out(DogExpander *expander, const DogHostRoutine *routine,
                               const DogSpot *inputs, uint32_t count, bool may_switch) {
    uint32_t width = total_width(expander, inputs, count);
    Passing passing = {.inline_count = may_switch ? 0 : INLINE_INPUTS, .redirect_from = DOG_NONE};
    passing.offset =
        dog_expander_take_spare(expander, width > INLINE_INPUTS ? width : INLINE_INPUTS);
    pass_inputs(expander, &passing, inputs, count);
    DogStep step = {.b = passing.offset, .c = passing.sources[0], .d = passing.sources[1]};
    step.k.address = routine;
    return dog_expander_emit(
        expander,
        may_switch
            ? (DogRequest){.family = DOG_FAMILY_call_switching, .step = step}
            : (DogRequest){.family = DOG_FAMILY_call_host, .result = DOG_MODE_x, .step = step});
}

// Calls a routine with the instruction's inputs, and moves its outputs to the results.
static void expand_host_call(DogExpander *expander, const DogHostRoutine *routine,
                             uint32_t result_count, bool may_switch) {
    uint32_t count = 0;
    const DogSpot *inputs = dog_expander_inputs(expander, &count);
    DogSpot *results = DOG_NEW_ARRAY(expander->passing, DogSpot, result_count);
    for (uint32_t i = 0; i < result_count; i++) results[i] = dog_spot_of(expander, i);
    expander->spare = expander->size;
    int32_t output =
        dog_expander_take_spare(expander, total_width(expander, results, result_count));
    uint32_t draft = dog_expander_call_out(expander, routine, inputs, count, may_switch);
    for (uint32_t i = 0; i < result_count; i++) {
        if (result_count == 1 && dog_spot_width(results) == 1 && !may_switch) {
            expander->drafts.items[draft].shape.result = DOG_MODE_r;
            dog_expander_give(expander, draft, dog_spot_as_word(*results), false);
        } else {
            dog_expander_move(expander, results[i], dog_spot_at(expander, output, results[i].type));
            output += dog_slot_bytes(dog_spot_width(&results[i]));
        }
    }
}

void dog_expand_by_call(DogExpander *expander) {
    const DogInstruction *instruction = expander->instruction;
    DogOp op = instruction->op;
    if (op == DOG_OP_CALL_HOST) {
        expand_host_call(expander, &expander->program->imports[instruction->index],
                         instruction->result_count, false);
        return;
    }
    DogOperationCall *call = dog_operation_call_new(&expander->vm->arena, expander->program,
                                                    instruction, expander->types);
    uint32_t result_count = op == DOG_OP_INITIALISE ? 0 : instruction->result_count;
    expand_host_call(expander, &call->routine, result_count,
                     dog_operations[op].effects & DOG_EFFECT_RUNS);
}

void dog_expand_with_shortcut(DogExpander *expander, DogRequest shortcut) {
    shortcut.result = DOG_MODE_j;
    uint32_t done = dog_expander_emit(expander, shortcut);
    dog_expand_by_call(expander);
    dog_expander_land(expander, done);
}

static void expand_word_call(DogExpander *expander, const DogHostRoutine *routine) {
    uint32_t count = 0;
    const DogSpot *inputs = dog_expander_inputs(expander, &count);
    int32_t slots[DOG_WORD_INPUTS] = {};
    for (uint32_t i = 0; i < count; i++) slots[i] = dog_expander_read(expander, inputs[i]);
    DogRequest request = {
        .family = DOG_FAMILY_call_words,
        .step = {.b = slots[0], .c = slots[1], .d = slots[2], .k.address = routine}};
    bool has_result = expander->instruction->result_count != 0;
    dog_expander_compute(expander, request,
                         has_result ? dog_spot_as_word(dog_spot_of(expander, 0))
                                    : dog_spot_spare(expander, &dog_type_int));
}

static void expand_append(DogExpander *expander, DogFamily family, int32_t largest_byte) {
    dog_expand_with_shortcut(expander, (DogRequest){.family = family,
                                                    .left = dog_spot_of(expander, 0),
                                                    .right = dog_spot_of(expander, 1),
                                                    .step.d = largest_byte});
}

// A few built-ins do so little that the call would cost more than their work.
static void expand_import(DogExpander *expander, const DogHostRoutine *routine) {
    if (routine->call_words != NULL) {
        expand_word_call(expander, routine);
    } else if (routine->builtin == &dog_builtins[DOG_BUILTIN_math_floor]) {
        DogRequest request = {.family = DOG_FAMILY_floor_double, .left = dog_spot_of(expander, 1)};
        dog_expander_compute(expander, request, dog_spot_of(expander, 0));
    } else if (routine->builtin == &dog_builtins[DOG_BUILTIN_builder_add]) {
        expand_append(expander, DOG_FAMILY_append_short, 0);
    } else if (routine->builtin == &dog_builtins[DOG_BUILTIN_builder_add_byte]) {
        expand_append(expander, DOG_FAMILY_append_byte, UINT8_MAX);
    } else if (routine->builtin == &dog_builtins[DOG_BUILTIN_builder_add_char]) {
        expand_append(expander, DOG_FAMILY_append_byte, INT8_MAX);
    } else {
        dog_expand_by_call(expander);
    }
}

// A call's step, with where its outputs are and where its callee's frame starts.
typedef struct ScriptCall {
    DogStepShape shape;
    DogStep step;
    Passing passing;
} ScriptCall;

static ScriptCall start_call(DogExpander *expander, const DogSpot *inputs, uint32_t count) {
    ScriptCall call = {.shape = {0, DOG_MODE_r, DOG_MODE_n, DOG_MODE_n}, .step.b = expander->size};
    if (expander->instruction->result_count != 0) {
        DogSpot output = dog_spot_of(expander, 0);
        call.step.a = output.offset;
        if (output.where == DOG_IN_OUTPUTS) call.shape.result = DOG_MODE_o;
    }
    call.passing.redirect_from = expander->settled_from;
    dog_expander_take_spare(expander, sizeof(DogFrame) / sizeof(DogSlot));
    call.passing.offset = dog_expander_take_spare(expander, total_width(expander, inputs, count));
    return call;
}

static void take_inline_inputs(ScriptCall *call) {
    call->shape.left = call->passing.modes[0];
    call->shape.right = call->passing.modes[1];
    call->step.c = call->passing.sources[0];
    call->step.d = call->passing.sources[1];
}

static void expand_call(DogExpander *expander, const DogSpot *inputs, uint32_t count) {
    ScriptCall call = start_call(expander, inputs, count);
    call.passing.inline_count = INLINE_INPUTS;
    pass_inputs(expander, &call.passing, inputs, count);
    take_inline_inputs(&call);
    call.shape.family = DOG_FAMILY_call;
    call.step.k.address = expander->program->callees[expander->instruction->index]->code;
    dog_expander_append(expander, call.shape, call.step);
}

// Has the call's own step copy every slot of the inputs, which are that few.
static void leave_inputs_to_step(DogExpander *expander, Passing *passing, const DogSpot *inputs,
                                 uint32_t count) {
    passing->modes[0] = passing->modes[1] = DOG_MODE_n;
    uint32_t slot = 0;
    for (uint32_t i = 0; i < count; i++) {
        int32_t offset = dog_expander_read(expander, dog_spot_as_word(inputs[i]));
        for (uint32_t part = 0; part < dog_spot_width(&inputs[i]); part++, slot++) {
            passing->modes[slot] = DOG_MODE_r;
            passing->sources[slot] = offset + dog_slot_bytes(part);
        }
    }
}

// Where the inputs go depends on the closure, so the step copies them all or moves them all.
static void expand_call_value(DogExpander *expander, const DogSpot *inputs, uint32_t count) {
    DogSpot closure = *inputs++;
    count--;
    ScriptCall call = start_call(expander, inputs, count);
    uint32_t width = total_width(expander, inputs, count);
    call.step.k.integer = dog_expander_read(expander, closure);
    if (width <= INLINE_INPUTS) {
        leave_inputs_to_step(expander, &call.passing, inputs, count);
        call.shape.family = DOG_FAMILY_call_value;
        take_inline_inputs(&call);
    } else {
        pass_inputs(expander, &call.passing, inputs, count);
        call.shape.family = DOG_FAMILY_call_value_many;
        call.step.c = (int32_t)width;
    }
    dog_expander_append(expander, call.shape, call.step);
}

static void expand_call_method(DogExpander *expander, const DogSpot *inputs, uint32_t count) {
    ScriptCall call = start_call(expander, inputs, count);
    call.passing.inline_count = 1;
    pass_inputs(expander, &call.passing, inputs, count);
    call.shape.family = DOG_FAMILY_call_method;
    call.step.c = call.passing.sources[0];
    call.step.d = (int32_t)expander->instruction->index;
    call.step.k.type = dog_program_type(expander->program, expander->instruction->type);
    dog_expander_append(expander, call.shape, call.step);
}

static void expand_script_call(DogExpander *expander) {
    uint32_t count = 0;
    const DogSpot *inputs = dog_expander_inputs(expander, &count);
    if (expander->instruction->op == DOG_OP_CALL) expand_call(expander, inputs, count);
    if (expander->instruction->op == DOG_OP_CALL_VALUE) expand_call_value(expander, inputs, count);
    if (expander->instruction->op == DOG_OP_CALL_METHOD) {
        expand_call_method(expander, inputs, count);
    }
}

static void on_slot(DogExpander *expander, DogFamily family, int32_t offset) {
    dog_expander_emit(expander, (DogRequest){.family = family, .step.b = offset});
}

// Turns a store to the outputs just before a return into a return that does the store.
static bool leave_with_last_store(DogExpander *expander) {
    if (expander->drafts.count <= expander->settled_from) return false;
    DogDraft *last = &expander->drafts.items[expander->drafts.count - 1];
    DogStepShape store = last->shape;
    bool is_real = store.family == DOG_FAMILY_store_double;
    if (store.left != DOG_MODE_o || (!is_real && store.family != DOG_FAMILY_store_word)) {
        return false;
    }
    last->shape = (DogStepShape){is_real ? DOG_FAMILY_leave_double : DOG_FAMILY_leave, DOG_MODE_n,
                                 store.result, DOG_MODE_n};
    last->step.b = last->step.a;
    return true;
}

static void expand_return(DogExpander *expander) {
    if (expander->map->context_slot != DOG_NONE) {
        on_slot(expander, DOG_FAMILY_restore_context, dog_slot_offset(expander->map->context_slot));
    }
    if (!leave_with_last_store(expander)) {
        dog_expander_emit(expander, (DogRequest){.family = DOG_FAMILY_leave});
    }
}

static void expand_jump(DogExpander *expander, uint32_t target) {
    if (expander->function->instructions[target].op == DOG_OP_RETURN &&
        expander->map->writes == NULL) {
        expand_return(expander);
    } else {
        dog_expander_branch(expander, (DogRequest){.family = DOG_FAMILY_jump}, target);
    }
}

static void expand_yield(DogExpander *expander) {
    DogRequest request = {.family = DOG_FAMILY_yield};
    if (expander->instruction->operand_count != 0) {
        DogSpot value = dog_spot_of(expander, 0);
        if (dog_spot_width(&value) == 1) {
            request.left = dog_spot_as_word(value);
        } else {
            request.step =
                (DogStep){.b = dog_expander_read(expander, value), .c = dog_spot_width(&value)};
        }
    }
    dog_expander_emit(expander, request);
}

static void expand_yielded(DogExpander *expander) {
    DogSpot result = dog_spot_of(expander, 0);
    DogSpot coroutine = dog_expander_settle(expander, dog_spot_of(expander, 1));
    dog_expander_emit(expander,
                      (DogRequest){.family = DOG_FAMILY_check_yielded, .left = coroutine});
    dog_expander_move(expander, result,
                      dog_spot_field(coroutine, offsetof(DogCoroutine, slots), result.type));
}

// The offset of a member of the DogUnitState of the unit that holds an instruction.
static int32_t unit_offset(const DogExpander *expander, uint32_t instruction, size_t member) {
    uint32_t unit = dog_function_unit_at(expander->function, instruction);
    return dog_slot_offset(expander->map->unit_slots) +
           (int32_t)((unit - 1) * sizeof(DogUnitState) + member);
}

static void enter_unit(DogExpander *expander, uint32_t entry) {
    if (expander->instruction->op == DOG_OP_INTERRUPT_INTO) {
        on_slot(expander, DOG_FAMILY_save_context,
                unit_offset(expander, entry, offsetof(DogUnitState, context)));
    }
    DogStep step = {.b = unit_offset(expander, entry, offsetof(DogUnitState, entered_from))};
    dog_expander_branch(
        expander, (DogRequest){.family = DOG_FAMILY_enter_unit, .result = DOG_MODE_b, .step = step},
        entry);
}

static void leave_unit(DogExpander *expander) {
    uint32_t at = expander->slots.at;
    if (expander->instruction->op == DOG_OP_INTERRUPT_RET) {
        on_slot(expander, DOG_FAMILY_restore_context,
                unit_offset(expander, at, offsetof(DogUnitState, context)));
    }
    on_slot(expander, DOG_FAMILY_leave_unit,
            unit_offset(expander, at, offsetof(DogUnitState, entered_from)));
}

bool dog_expand_calls(DogExpander *expander) {
    const DogInstruction *instruction = expander->instruction;
    switch (instruction->op) {
    case DOG_OP_CALL:
    case DOG_OP_CALL_VALUE:
    case DOG_OP_CALL_METHOD: expand_script_call(expander); break;
    case DOG_OP_CALL_HOST:
        expand_import(expander, &expander->program->imports[instruction->index]);
        break;
    case DOG_OP_RETURN: expand_return(expander); break;
    case DOG_OP_JUMP:
    case DOG_OP_FN_ESCAPE: expand_jump(expander, instruction->operands[0].index); break;
    case DOG_OP_RESUME:
        dog_expander_emit(
            expander, (DogRequest){.family = DOG_FAMILY_resume, .left = dog_spot_of(expander, 1)});
        dog_expander_move(expander, dog_spot_of(expander, 0), dog_spot_word());
        break;
    case DOG_OP_YIELD: expand_yield(expander); break;
    case DOG_OP_YIELDED: expand_yielded(expander); break;
    case DOG_OP_CATCH:
    case DOG_OP_CATCH_ALL:
    case DOG_OP_FINALLY:
        dog_expander_compute(expander, (DogRequest){.family = DOG_FAMILY_take_error},
                             dog_spot_of(expander, 0));
        break;
    case DOG_OP_PUSH_AND_GOTO:
    case DOG_OP_INTERRUPT_INTO: enter_unit(expander, instruction->operands[0].index); break;
    case DOG_OP_RET_FAR:
    case DOG_OP_INTERRUPT_RET: leave_unit(expander); break;
    default: return false;
    }
    return true;
}
