// codegen/c_calls.c: calls of every sort, and coroutine switches.
#include "bytecode/builtin.h"
#include "codegen/c_writer.h"

// A callee that does no more than this needs neither a step counted nor the stack tested.
enum { LIGHTEST_COUNTED_CALL = 300 };

// Declares an array for the instruction's results, and gives its name.
static const char *declare_outputs(DogCWriter *w, uint32_t result_count) {
    if (result_count == 0) return "NULL";
    dog_c_line(w, "DogSlot outputs[%u];", (uint32_t)dog_type_count_slots(w->types, result_count));
    return "outputs";
}

static void give_outputs(DogCWriter *w) {
    dog_c_give_results(w, dog_c_in_slots(w, "outputs", w->types, w->instruction->result_count));
}

static void compute(DogCWriter *w, const char *routine) {
    uint32_t result_count = w->instruction->result_count;
    const char *inputs = dog_c_spread(w, dog_c_inputs(w, result_count));
    const char *outputs = declare_outputs(w, result_count);
    dog_c_line(w, "dog_native_compute(vm, %s, %s, %s);", routine, inputs, outputs);
    give_outputs(w);
}

// `how` names one of the two ways to call a DogHostRoutine.
static void call_out(DogCWriter *w, const char *how, const char *routine, DogOften often) {
    const DogInstruction *instruction = w->instruction;
    bool gives = instruction->op != DOG_OP_INITIALISE;
    const char *inputs = dog_c_spread(w, dog_c_inputs(w, instruction->result_count));
    const char *outputs = declare_outputs(w, gives ? instruction->result_count : 0);
    dog_c_save(w, often);
    dog_c_require(w, dog_c_text(w, "dog_native_call_%s(vm, frame, %s, %s, %s)", how, routine,
                                inputs, outputs));
    if (gives) give_outputs(w);
}

void dog_c_write_by_call(DogCWriter *w, DogOften often) {
    DogCModule *whole = w->whole;
    const char *routine = dog_c_link(w, whole->sections.operations, whole->operations.count);
    if (w->pass == DOG_C_FINAL) {
        DOG_PUSH(whole->arena, &whole->operations, (uint64_t)w->index << 32 | w->slots.at);
    }
    unsigned effects = dog_operations[w->instruction->op].effects;
    if (effects == DOG_EFFECTS_PURE) {
        compute(w, routine);
    } else {
        call_out(w, effects & DOG_EFFECT_RUNS ? "store" : "host", routine, often);
    }
    if (effects & DOG_EFFECT_ENDS) dog_c_line(w, "__builtin_unreachable();");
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

static void write_host_call(DogCWriter *w) {
    const DogInstruction *call = w->instruction;
    const DogImport *import = &w->module->imports[call->index];
    const DogBuiltin *builtin =
        import->is_extern ? NULL : dog_builtin_resolve(import->name, import->type);
    const char *routine = dog_c_link(w, w->whole->sections.imports, call->index);
    const char *quick = builtin == NULL ? NULL : quick_name(builtin);
    if (quick != NULL) {
        const char *inputs = dog_c_spread(w, dog_c_inputs(w, call->result_count));
        const char *outputs = declare_outputs(w, call->result_count);
        dog_c_line(w, "if (DOG_LIKELY(dog_quick_%s(%s, %s))) {", quick, inputs, outputs);
        give_outputs(w);
        dog_c_line(w, "} else {");
    }
    if (builtin != NULL && builtin->effects == DOG_BUILTIN_TOTAL) {
        compute(w, routine);
    } else {
        call_out(w, "host", routine, quick != NULL ? DOG_RARELY : DOG_USUALLY);
    }
    if (quick != NULL) dog_c_line(w, "}");
}

static void call_directly(DogCWriter *w, uint32_t index, DogLeaves inputs) {
    DogCPlan *callee = &w->whole->plans[index];
    if (w->pass == DOG_C_SURVEY) DOG_PUSH(w->whole->arena, &w->plan->callees, index);
    if (callee->work > LIGHTEST_COUNTED_CALL && !w->has_counted) {
        dog_c_require(w, dog_c_text(w, "dog_native_count_call(vm, %s)", dog_c_site(w)));
        w->has_counted = true;
    }
    if (callee->collects) dog_c_save(w, DOG_USUALLY);
    dog_c_line(w, "struct result%u result = %s;", index,
               dog_c_direct_call(w, index, "frame", inputs));
    dog_c_check(w, "result.finished", "pass", NULL);
    dog_c_give_results(w, dog_c_results(w, index, "result."));
}

// A callee that may yield writes its results to this frame, as it would in the VM.
static const char *frame_outputs(DogCWriter *w) {
    if (w->instruction->result_count == 0) return "NULL";
    DogOperand first = w->instruction->operands[0];
    return dog_c_text(w, "frame->%s + %u", first.place == DOG_PLACE_OUTPUT ? "outputs" : "slots",
                      first.index);
}

// Calls a routine of either engine through a frame. `closure` may be NULL.
static void call_routine(DogCWriter *w, const char *routine, const char *closure, DogLeaves inputs,
                         DogOften often) {
    bool yields = dog_instruction_callee(w->module, w->instruction)->yields;
    if (yields) dog_c_count_step(w);
    const char *outputs =
        yields ? frame_outputs(w) : declare_outputs(w, w->instruction->result_count);
    dog_c_save(w, often);
    dog_c_line(w, "DogFrame *callee = dog_native_open(vm, frame, DOG_FRAME_SIZE(%u), %s, %s);",
               dog_c_slot_count(w->function, w->plan), routine, outputs);
    dog_c_require(w, "callee");
    dog_c_line(w, "DogSlot *inputs = %s;",
               closure == NULL ? "callee->slots"
                               : dog_c_text(w, "dog_native_unbind(callee, %s)", closure));
    dog_c_fill_slots(w, "inputs", inputs);
    if (yields) {
        dog_c_line(w, "return callee;");
        w->has_suspended = true;
        return;
    }
    dog_c_require(w, "dog_native_finish(vm, frame, callee)");
    give_outputs(w);
}

static void write_direct_call(DogCWriter *w) {
    uint32_t index = w->instruction->index;
    DogLeaves inputs = dog_c_inputs(w, w->instruction->result_count);
    if (w->whole->plans[index].is_native && !w->module->functions[index].type->signature.yields) {
        call_directly(w, index, inputs);
    } else {
        call_routine(w, dog_c_link(w, w->whole->sections.routines, index), NULL, inputs,
                     DOG_USUALLY);
    }
}

DogLeaves dog_c_bound_values(DogCWriter *w, uint32_t function, const DogType *type) {
    const DogSignature *whole = &w->module->functions[function].type->signature;
    return dog_c_in_slots(w, "closure->bound", whole->parameters,
                          whole->parameter_count - type->signature.parameter_count);
}

// Tests for each function that this module could have put there, so that most calls are direct.
static void write_indirect_call(DogCWriter *w) {
    const DogInstruction *call = w->instruction;
    bool is_method = call->op == DOG_OP_CALL_METHOD;
    DogLeaves inputs = dog_c_inputs(w, call->result_count + !is_method);
    dog_c_line(w, is_method ? "const DogObject *receiver = %s;" : "DogClosure *closure = %s;",
               dog_c_read_one(w, call->result_count));
    DogCTarget targets[DOG_C_MOST_TARGETS];
    uint32_t count = dog_c_find_targets(w->whole, call, targets);
    bool has_counted = w->has_counted;
    for (const DogCTarget *target = targets; target < targets + count; target++) {
        if (is_method) {
            dog_c_line(w, "if (dog_object_type(receiver) == %s) {",
                       dog_c_type(w, target->receiver));
        } else {
            dog_c_line(w, "if (closure->routine == %s) {",
                       dog_c_link(w, w->whole->sections.routines, target->function));
        }
        call_directly(
            w, target->function,
            is_method ? inputs
                      : dog_c_join(w, dog_c_bound_values(w, target->function, call->type), inputs));
        w->has_counted = has_counted;
        dog_c_line(w, "} else");
    }
    dog_c_line(w, "{");
    const char *routine = is_method ? dog_c_text(w, "dog_program_method(receiver, %s, %u)",
                                                 dog_c_type(w, call->type), call->index)
                                    : "closure->routine";
    call_routine(w, routine, is_method ? NULL : "closure", inputs,
                 count == 0 ? DOG_USUALLY : DOG_RARELY);
    dog_c_line(w, "}");
}

static void write_resume(DogCWriter *w) {
    dog_c_save(w, DOG_USUALLY);
    dog_c_line(w, "int yielded = dog_native_resume(vm, frame, %s);", dog_c_read_one(w, 1));
    dog_c_require(w, "yielded >= 0");
    dog_c_give_integer(w, "yielded");
}

static void write_yielded(DogCWriter *w) {
    dog_c_line(w, "DogCoroutine *coroutine = %s;", dog_c_read_one(w, 1));
    dog_c_check_that(w, "coroutine->has_value", "YIELDED", "0");
    dog_c_give(w, 0, dog_c_in_slots(w, "coroutine->slots", w->types, 1));
}

static void write_yield(DogCWriter *w) {
    dog_c_line(w, "DogCoroutine *coroutine = dog_run_coroutine(vm->run);");
    dog_c_fill_slots(w, "coroutine->slots", dog_c_inputs(w, 0));
    dog_c_save(w, DOG_USUALLY);
    dog_c_line(w, "return frame;");
    w->has_suspended = true;
}

bool dog_c_write_call(DogCWriter *w) {
    switch (w->instruction->op) {
    case DOG_OP_CALL: write_direct_call(w); break;
    case DOG_OP_CALL_VALUE:
    case DOG_OP_CALL_METHOD: write_indirect_call(w); break;
    case DOG_OP_CALL_HOST: write_host_call(w); break;
    case DOG_OP_RESUME: write_resume(w); break;
    case DOG_OP_YIELDED: write_yielded(w); break;
    case DOG_OP_YIELD: write_yield(w); break;
    default: return false;
    }
    return true;
}
