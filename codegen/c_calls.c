// codegen/c_calls.c: calls of every sort, and coroutine switches.
#include "bytecode/builtin.h"
#include "codegen/c_writer.h"

// A callee that does no more than this needs neither a step counted nor the stack tested.
enum { LIGHTEST_COUNTED_CALL = 300 };

// Declares an array for the instruction's results, and gives its name.
static const char *declare_outputs(DogCWriter *writer, uint32_t result_count) {
    if (result_count == 0) return "NULL";
    dog_c_line(writer, "DogSlot outputs[%u];",
               (uint32_t)dog_type_count_slots(writer->types, result_count));
    return "outputs";
}

static void give_outputs(DogCWriter *writer) {
    dog_c_give_results(writer, dog_c_in_slots(writer, "outputs", writer->types,
                                              writer->instruction->result_count));
}

static void compute(DogCWriter *writer, const char *routine) {
    uint32_t result_count = writer->instruction->result_count;
    const char *inputs = dog_c_spread(writer, dog_c_inputs(writer, result_count));
    const char *outputs = declare_outputs(writer, result_count);
    dog_c_line(writer, "dog_native_compute(vm, %s, %s, %s);", routine, inputs, outputs);
    give_outputs(writer);
}

// `how` names one of the two ways to call a DogHostRoutine.
static void call_out(DogCWriter *writer, const char *how, const char *routine, DogOften often) {
    const DogInstruction *instruction = writer->instruction;
    bool gives = instruction->op != DOG_OP_INITIALISE;
    const char *inputs = dog_c_spread(writer, dog_c_inputs(writer, instruction->result_count));
    const char *outputs = declare_outputs(writer, gives ? instruction->result_count : 0);
    dog_c_save(writer, often);
    dog_c_require(writer, dog_c_text(writer, "dog_native_call_%s(vm, frame, %s, %s, %s)", how,
                                     routine, inputs, outputs));
    if (gives) give_outputs(writer);
}

void dog_c_write_by_call(DogCWriter *writer, DogOften often) {
    DogCModule *whole = writer->whole;
    const char *routine = dog_c_link(writer, whole->sections.operations, whole->operations.count);
    if (writer->pass == DOG_C_FINAL) {
        DOG_PUSH(whole->arena, &whole->operations,
                 (uint64_t)writer->index << 32 | writer->slots.at);
    }
    unsigned effects = dog_operations[writer->instruction->op].effects;
    if (effects == DOG_EFFECTS_PURE) {
        compute(writer, routine);
    } else {
        call_out(writer, effects & DOG_EFFECT_RUNS ? "store" : "host", routine, often);
    }
    if (effects & DOG_EFFECT_ENDS) dog_c_line(writer, "unreachable();");
}

// The name of its form in vm/native_builtins.h, or NULL.
static const char *quick_name(const DogBuiltin *builtin) {
#define QUICK(id)                                                                                  \
    case DOG_BUILTIN_##id: return #id
    switch (dog_builtin_id(builtin)) {
        QUICK(builder_add);
        QUICK(builder_add_byte);
        QUICK(builder_add_char);
        QUICK(builder_len);
        QUICK(coroutine_done);
        QUICK(math_floor);
        QUICK(math_ceil);
        QUICK(math_is_nan);
        QUICK(math_floor_div);
        QUICK(math_floor_mod);
    default: return NULL;
    }
#undef QUICK
}

static void write_host_call(DogCWriter *writer) {
    const DogInstruction *call = writer->instruction;
    const DogImport *import = &writer->module->imports[call->index];
    const DogBuiltin *builtin =
        import->is_extern ? NULL : dog_builtin_resolve(import->name, import->type);
    const char *routine = dog_c_link(writer, writer->whole->sections.imports, call->index);
    const char *quick = builtin == NULL ? NULL : quick_name(builtin);
    if (quick != NULL) {
        const char *inputs = dog_c_spread(writer, dog_c_inputs(writer, call->result_count));
        const char *outputs = declare_outputs(writer, call->result_count);
        dog_c_line(writer, "if (DOG_LIKELY(dog_quick_%s(%s, %s))) {", quick, inputs, outputs);
        give_outputs(writer);
        dog_c_line(writer, "} else {");
    }
    if (builtin != NULL && builtin->effects == DOG_BUILTIN_TOTAL) {
        compute(writer, routine);
    } else {
        call_out(writer, "host", routine, quick != NULL ? DOG_RARELY : DOG_USUALLY);
    }
    if (quick != NULL) dog_c_line(writer, "}");
}

static void call_directly(DogCWriter *writer, uint32_t index, DogLeaves inputs) {
    DogCPlan *callee = &writer->whole->plans[index];
    if (writer->pass == DOG_C_SURVEY) DOG_PUSH(writer->whole->arena, &writer->plan->callees, index);
    if (callee->work > LIGHTEST_COUNTED_CALL && !writer->has_counted) {
        dog_c_require(writer,
                      dog_c_text(writer, "dog_native_count_call(vm, %s)", dog_c_site(writer)));
        writer->has_counted = true;
    }
    if (callee->collects) dog_c_save(writer, DOG_USUALLY);
    dog_c_line(writer, "struct result%u result = %s;", index,
               dog_c_direct_call(writer, index, "frame", inputs));
    dog_c_check(writer, "result.finished", "pass", NULL);
    dog_c_give_results(writer, dog_c_results(writer, index, "result."));
}

// A callee that may yield writes its results to this frame, as it would in the VM.
static const char *frame_outputs(DogCWriter *writer) {
    if (writer->instruction->result_count == 0) return "NULL";
    DogOperand first = writer->instruction->operands[0];
    return dog_c_text(writer, "frame->%s + %u",
                      first.place == DOG_PLACE_OUTPUT ? "outputs" : "slots", first.index);
}

// Calls a routine of either engine through a frame. `closure` may be NULL.
static void call_routine(DogCWriter *writer, const char *routine, const char *closure,
                         DogLeaves inputs, DogOften often) {
    bool yields = dog_instruction_callee(writer->module, writer->instruction)->yields;
    if (yields) dog_c_count_step(writer);
    const char *outputs =
        yields ? frame_outputs(writer) : declare_outputs(writer, writer->instruction->result_count);
    dog_c_save(writer, often);
    dog_c_line(writer, "DogFrame *callee = dog_native_open(vm, frame, DOG_FRAME_SIZE(%u), %s, %s);",
               dog_c_slot_count(writer->function, writer->plan), routine, outputs);
    dog_c_require(writer, "callee");
    dog_c_line(writer, "DogSlot *inputs = %s;",
               closure == NULL ? "callee->slots"
                               : dog_c_text(writer, "dog_native_unbind(callee, %s)", closure));
    dog_c_fill_slots(writer, "inputs", inputs);
    if (yields) {
        dog_c_line(writer, "return callee;");
        writer->has_suspended = true;
        return;
    }
    dog_c_require(writer, "dog_native_finish(vm, frame, callee)");
    give_outputs(writer);
}

static void write_direct_call(DogCWriter *writer) {
    uint32_t index = writer->instruction->index;
    DogLeaves inputs = dog_c_inputs(writer, writer->instruction->result_count);
    if (writer->whole->plans[index].is_native &&
        !writer->module->functions[index].type->signature.yields) {
        call_directly(writer, index, inputs);
    } else {
        call_routine(writer, dog_c_link(writer, writer->whole->sections.routines, index), NULL,
                     inputs, DOG_USUALLY);
    }
}

DogLeaves dog_c_bound_values(DogCWriter *writer, uint32_t function, const DogType *type) {
    const DogSignature *whole = &writer->module->functions[function].type->signature;
    return dog_c_in_slots(writer, "closure->bound", whole->parameters,
                          whole->parameter_count - type->signature.parameter_count);
}

// Tests for each function that this module could have put there, so that most calls are direct.
static void write_indirect_call(DogCWriter *writer) {
    const DogInstruction *call = writer->instruction;
    bool is_method = call->op == DOG_OP_CALL_METHOD;
    DogLeaves inputs = dog_c_inputs(writer, call->result_count + !is_method);
    dog_c_line(writer, is_method ? "const DogObject *receiver = %s;" : "DogClosure *closure = %s;",
               dog_c_read_one(writer, call->result_count));
    DogCTarget targets[DOG_C_MOST_TARGETS];
    uint32_t count = dog_c_find_targets(writer->whole, call, targets);
    bool has_counted = writer->has_counted;
    for (const DogCTarget *target = targets; target < targets + count; target++) {
        if (is_method) {
            dog_c_line(writer, "if (dog_object_type(receiver) == %s) {",
                       dog_c_type(writer, target->receiver));
        } else {
            dog_c_line(writer, "if (closure->routine == %s) {",
                       dog_c_link(writer, writer->whole->sections.routines, target->function));
        }
        call_directly(
            writer, target->function,
            is_method ? inputs
                      : dog_c_join(writer, dog_c_bound_values(writer, target->function, call->type),
                                   inputs));
        writer->has_counted = has_counted;
        dog_c_line(writer, "} else");
    }
    dog_c_line(writer, "{");
    const char *routine = is_method ? dog_c_text(writer, "dog_program_method(receiver, %s, %u)",
                                                 dog_c_type(writer, call->type), call->index)
                                    : "closure->routine";
    call_routine(writer, routine, is_method ? NULL : "closure", inputs,
                 count == 0 ? DOG_USUALLY : DOG_RARELY);
    dog_c_line(writer, "}");
}

static void write_resume(DogCWriter *writer) {
    dog_c_save(writer, DOG_USUALLY);
    dog_c_line(writer, "int yielded = dog_native_resume(vm, frame, %s);",
               dog_c_read_one(writer, 1));
    dog_c_require(writer, "yielded >= 0");
    dog_c_give_integer(writer, "yielded");
}

static void write_yielded(DogCWriter *writer) {
    dog_c_line(writer, "DogCoroutine *coroutine = %s;", dog_c_read_one(writer, 1));
    dog_c_check_that(writer, "coroutine->has_value", "YIELDED", "0");
    dog_c_give(writer, 0, dog_c_in_slots(writer, "coroutine->slots", writer->types, 1));
}

static void write_yield(DogCWriter *writer) {
    dog_c_line(writer, "DogCoroutine *coroutine = dog_run_coroutine(vm->run);");
    dog_c_fill_slots(writer, "coroutine->slots", dog_c_inputs(writer, 0));
    dog_c_save(writer, DOG_USUALLY);
    dog_c_line(writer, "return frame;");
    writer->has_suspended = true;
}

bool dog_c_write_call(DogCWriter *writer) {
    switch (writer->instruction->op) {
    case DOG_OP_CALL: write_direct_call(writer); break;
    case DOG_OP_CALL_VALUE:
    case DOG_OP_CALL_METHOD: write_indirect_call(writer); break;
    case DOG_OP_CALL_HOST: write_host_call(writer); break;
    case DOG_OP_RESUME: write_resume(writer); break;
    case DOG_OP_YIELDED: write_yielded(writer); break;
    case DOG_OP_YIELD: write_yield(writer); break;
    default: return false;
    }
    return true;
}
