// codegen/c_function.c: a whole function: its ways in and out, its handlers, and its units.
//
// A function that does not yield is fN, with its inputs as C parameters, and gives a struct of its
// results and whether it finished. Its entry, eN, calls that. One that yields is its entry alone: a
// switch on the frame's step, with a case wherever it may go on.
#include "codegen/c_writer.h"

// The C compiler is urged to inline a function of no more instructions than this.
enum { LONGEST_INLINED = 60 };

static bool is_resumable(const DogCWriter *w) { return w->plan->framing == DOG_FRAMING_RESUMABLE; }

// The slots of values of these types, as `before`s0, `before`s1 and so on.
static DogLeaves numbered(DogCWriter *w, const char *before, const DogType *const *types,
                          uint32_t count) {
    DogLeaves leaves = dog_c_in_slots(w, "", types, count);
    for (uint32_t i = 0; i < leaves.count; i++) {
        leaves.items[i].text = dog_c_text(w, "%ss%u", before, i);
    }
    return leaves;
}

DogLeaves dog_c_results(DogCWriter *w, uint32_t callee, const char *before) {
    const DogSignature *signature = &w->module->functions[callee].type->signature;
    return numbered(w, before, signature->results, signature->result_count);
}

static DogLeaves parameters(DogCWriter *w, uint32_t callee) {
    const DogSignature *signature = &w->module->functions[callee].type->signature;
    return numbered(w, "p", signature->parameters, signature->parameter_count);
}

const char *dog_c_direct_call(DogCWriter *w, uint32_t callee, const char *top, DogLeaves inputs) {
    const char *call = dog_c_text(w, "f%u(vm, links", callee);
    if (w->whole->plans[callee].collects) call = dog_c_text(w, "%s, %s", call, top);
    DogLeaves wanted = parameters(w, callee);
    for (uint32_t i = 0; i < wanted.count; i++) {
        call = dog_c_text(w, "%s, %s", call, dog_c_as(w, inputs.items[i], wanted.items[i].kind));
    }
    return dog_c_text(w, "%s)", call);
}

static const char *prototype(DogCWriter *w) {
    const char *text =
        dog_c_text(w, "static %sstruct result%u f%u(DogVm *vm, const DogLink *links%s",
                   w->function->instruction_count <= LONGEST_INLINED ? "inline " : "", w->index,
                   w->index, w->plan->collects ? ", DogFrame *top" : "");
    DogLeaves inputs = parameters(w, w->index);
    for (const DogLeaf *leaf = inputs.items; leaf < inputs.items + inputs.count; leaf++) {
        text = dog_c_text(w, "%s, %s%s", text, dog_c_declarator(leaf->kind), leaf->text);
    }
    return dog_c_text(w, "%s)", text);
}

static void declare_leaves(DogCWriter *w, DogLeaves leaves) {
    for (const DogLeaf *leaf = leaves.items; leaf < leaves.items + leaves.count; leaf++) {
        dog_c_line(w, "%s%s;", dog_c_declarator(leaf->kind), leaf->text);
    }
}

// ---- The run's context, and units

static const char *saved_context(DogCWriter *w) {
    return dog_c_text(w, "frame->slots[%u].context", w->function->frame_size);
}

static const char *unit_state(DogCWriter *w, uint32_t unit) {
    return dog_c_text(w, "DOG_UNIT(%u)", dog_c_unit_slot(w->function, w->plan, unit));
}

// Comes before each way out.
static void tidy_up(DogCWriter *w) {
    if (dog_c_has_tank(w)) dog_c_line(w, "dog_tank_settle(vm, &tank);");
    if (w->plan->changes_context) dog_c_line(w, "vm->run->context = %s;", saved_context(w));
}

static void keep_live_references(DogCWriter *w) {
    uint32_t slot = 0;
    for (const DogVariable *live; (live = dog_c_next_live(w, &slot)) != NULL;) {
        if (live->type->value.has_references) w->plan->stored[live - w->function->variables] = '1';
    }
}

static void enter_unit(DogCWriter *w) {
    uint32_t entry = w->instruction->operands[0].index;
    const char *state = unit_state(w, dog_function_unit_at(w->function, entry));
    dog_c_count_step(w);
    dog_c_save(w, DOG_USUALLY);
    dog_c_line(w, "%s->entered_from = frame->step;", state);
    if (w->instruction->op == DOG_OP_INTERRUPT_INTO) {
        dog_c_line(w, "%s->context = vm->run->context;", state);
    }
    dog_c_line(w, "goto i%u;", entry);
    // The unit may suspend, and then knows nothing of the variables here.
    w->has_suspended = is_resumable(w);
}

// Goes back to what entered the unit: after that instruction, or to its handler.
static void write_unit_exit(DogCWriter *w, uint32_t unit, bool has_failed) {
    const DogFunction *function = w->function;
    dog_c_line(w, "%s_in%u:", has_failed ? "failed" : "done", unit);
    if (function->units[unit].kind == DOG_UNIT_INTERRUPT) {
        dog_c_line(w, "vm->run->context = %s->context;", unit_state(w, unit));
    }
    dog_c_line(w, "switch (dog_native_entered_from(frame, %s)) {", unit_state(w, unit));
    for (uint32_t at = 0; at < function->instruction_count; at++) {
        const DogInstruction *entering = &function->instructions[at];
        if (!dog_op_enters_unit(entering->op) ||
            dog_function_unit_at(function, entering->operands[0].index) != unit) {
            continue;
        }
        dog_c_line(w, "case %u: goto %s;", at + 1,
                   has_failed ? dog_c_catcher(w, at)
                              : dog_c_text(w, "%s%u", is_resumable(w) ? "resume" : "i", at + 1));
    }
    // Only a suspended function can be interrupted from outside.
    dog_c_line(w, "default: %s;",
               is_resumable(w) ? "return frame->caller" : "__builtin_unreachable()");
    dog_c_line(w, "}");
}

// ---- Instructions

static void write_return(DogCWriter *w) {
    const DogSignature *signature = &w->function->type->signature;
    DogLeaves place = is_resumable(w) ? dog_c_in_slots(w, "frame->outputs", signature->results,
                                                       signature->result_count)
                                      : dog_c_results(w, w->index, "result.");
    if (!is_resumable(w)) dog_c_line(w, "struct result%u result = {.finished = 1};", w->index);
    for (uint32_t slot = 0; slot < place.count;) {
        DogLeaves value = dog_c_locals(w, dog_occupancy_holder(&w->slots, DOG_PLACE_OUTPUT, slot));
        dog_c_assign(w, dog_c_part(place, slot, value.count), value);
        slot += value.count;
    }
    tidy_up(w);
    dog_c_line(w, "return %s;", is_resumable(w) ? "frame->caller" : "result");
}

static void write_landing(DogCWriter *w) {
    const DogInstruction *landing = w->instruction;
    keep_live_references(w); // making the error may collect
    if (is_resumable(w)) {
        dog_c_line(w, "void *error = vm->error;");
        dog_c_line(w, "vm->error = NULL;");
    } else {
        const char *kind = landing->op == DOG_OP_CATCH ? dog_c_type(w, landing->type) : "NULL";
        dog_c_line(w, "void *error = dog_native_%s;",
                   landing->op == DOG_OP_FINALLY ? "finally(vm, frame)"
                                                 : dog_c_text(w, "catch(vm, frame, %s)", kind));
        dog_c_line(w, "if (error == NULL) goto %s;", dog_c_catcher(w, w->slots.at));
    }
    dog_c_give(w, 0, dog_c_single(w, DOG_LEAF_POINTER, "error"));
}

static bool write_control(DogCWriter *w) {
    switch (w->instruction->op) {
    case DOG_OP_RETURN: write_return(w); break;
    case DOG_OP_CATCH:
    case DOG_OP_CATCH_ALL:
    case DOG_OP_FINALLY: write_landing(w); break;
    case DOG_OP_PUSH_AND_GOTO:
    case DOG_OP_INTERRUPT_INTO: enter_unit(w); break;
    case DOG_OP_RET_FAR:
    case DOG_OP_INTERRUPT_RET:
        dog_c_line(w, "goto done_in%u;", dog_function_unit_at(w->function, w->slots.at));
        break;
    default: return false;
    }
    return true;
}

// What is live where a function goes on must be in its frame.
static void load_live_variables(DogCWriter *w) {
    uint32_t slot = 0;
    for (const DogVariable *live; (live = dog_c_next_live(w, &slot)) != NULL;) {
        w->plan->stored[live - w->function->variables] = '1';
        dog_c_load_variable(w, live);
    }
}

static void enter_from_outside(DogCWriter *w) {
    dog_c_read_steady_arrays(w, DOG_NONE, w->slots.at);
}

static bool may_go_on_here(const DogCWriter *w) {
    if (w->has_suspended || dog_operations[w->instruction->op].effects & DOG_EFFECT_LANDS) {
        return true;
    }
    for (uint32_t i = 0; i < w->function->label_count; i++) {
        const DogLabel *label = &w->function->labels[i];
        if (label->instruction == w->slots.at && label->is_interrupt) return true;
    }
    return false;
}

static void write_labels(DogCWriter *w) {
    uint32_t at = w->slots.at;
    if (is_resumable(w) && may_go_on_here(w)) {
        dog_c_line(w, "if (0) {");
        dog_c_line(w, "case %u: resume%u:;", at + 1, at);
        load_live_variables(w);
        enter_from_outside(w);
        dog_c_line(w, "}");
        w->has_counted = false;
    }
    w->has_suspended = false;
    if (w->plan->flow.is_target[at]) {
        dog_c_line(w, "i%u:", at);
        w->has_counted = false;
    }
}

// From the instruction to the next one.
static void go_on(DogCWriter *w) {
    uint32_t next = w->slots.at + 1;
    if (dog_c_closes_loop(&w->plan->flow, w->slots.at, next)) {
        dog_c_jump(w, next);
    } else {
        dog_c_read_steady_arrays(w, w->slots.at, next);
    }
}

// Returns false if the instruction alone is too heavy to write.
static bool write_instruction(DogCWriter *w) {
    enum { MOST_SLOTS = 1000 };
    const DogInstruction *instruction = &w->function->instructions[w->slots.at];
    dog_arena_reset(w->passing);
    w->instruction = instruction;
    w->types = DOG_NEW_ARRAY(w->passing, const DogType *, instruction->operand_count);
    dog_instruction_operand_types(w->module, w->function, instruction, w->types);
    uint64_t slot_count = 0;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        slot_count += w->types[i] == NULL ? 0 : w->types[i]->value.slot_count;
    }
    if (slot_count > MOST_SLOTS) return false;

    write_labels(w);
    w->temporaries = 0;
    dog_c_line(w, "{ // %s, line %u", dog_operations[instruction->op].name, instruction->line);
    w->depth++;
    if (!dog_c_write_number(w) && !dog_c_write_object(w) && !dog_c_write_collection(w) &&
        !dog_c_write_call(w) && !write_control(w)) {
        dog_c_write_by_call(w, DOG_USUALLY);
    }
    dog_c_line(w, "}");
    if (!(dog_operations[instruction->op].effects & DOG_EFFECT_ENDS)) go_on(w);
    return true;
}

// ---- Ways in and out

static void open_entry(DogCWriter *w) {
    dog_c_line(w, "static DogFrame *e%u(DogVm *vm, const DogLink *links, DogFrame *frame) {",
               w->index);
}

static void take_parameters(DogCWriter *w) {
    DogLeaves inputs = parameters(w, w->index);
    uint32_t slot = 0;
    for (const DogVariable *live; (live = dog_c_next_live(w, &slot)) != NULL;) {
        DogLeaves locals = dog_c_locals(w, live);
        dog_c_assign(w, locals, dog_c_part(inputs, live->slot, locals.count));
    }
}

static void take_frame(DogCWriter *w) {
    dog_c_push_frame(w, "refused");
    uint32_t slot = 0;
    for (const DogVariable *live; (live = dog_c_next_live(w, &slot)) != NULL;) {
        if (w->plan->stored[live - w->function->variables] == '1') dog_c_store_variable(w, live);
    }
}

static void declare_variable(DogCWriter *w, const DogVariable *variable) {
    DogLeaves locals = dog_c_locals(w, variable);
    declare_leaves(w, locals);
    if (variable->type->kind != DOG_TYPE_ARRAY || !w->plan->flow.has_loop) return;
    dog_c_line(w, "size_t %s_length;", locals.items[0].text);
    dog_c_line(w, "void *%s_elements;", locals.items[0].text);
}

static void write_opening(DogCWriter *w) {
    if (is_resumable(w)) {
        open_entry(w);
    } else {
        dog_c_line(w, "%s {", prototype(w));
        dog_c_line(w, "DogFrame *frame;");
    }
    for (uint32_t i = 0; i < w->function->variable_count; i++) {
        declare_variable(w, &w->function->variables[i]);
    }
    if (is_resumable(w)) {
        dog_c_line(w, "switch (dog_native_next_step(frame)) {");
        dog_c_line(w, "default: __builtin_unreachable();");
        dog_c_line(w, "case 0:");
        load_live_variables(w);
    } else {
        take_parameters(w);
        if (w->plan->framing == DOG_FRAMING_AT_ENTRY) take_frame(w);
        if (dog_c_has_tank(w)) dog_c_line(w, "DogTank tank = dog_tank_new(vm);");
    }
    if (w->plan->changes_context) dog_c_line(w, "%s = vm->run->context;", saved_context(w));
    enter_from_outside(w);
}

static void write_closing(DogCWriter *w) {
    if (is_resumable(w)) dog_c_line(w, "}");
    for (uint32_t unit = 1; unit < w->function->unit_count; unit++) {
        write_unit_exit(w, unit, false);
        if (!is_resumable(w)) write_unit_exit(w, unit, true);
    }
    dog_c_line(w, "failed:");
    if (w->plan->framing != DOG_FRAMING_ON_DEMAND) dog_c_line(w, "dog_native_raise(vm, frame);");
    if (is_resumable(w)) {
        dog_c_line(w, "return NULL;");
    } else {
        tidy_up(w);
        dog_c_line(w, "refused:");
        dog_c_line(w, "return (struct result%u){0};", w->index);
    }
    dog_c_line(w, "}\n");
}

static void write_gate(DogCWriter *w) {
    const DogSignature *signature = &w->function->type->signature;
    open_entry(w);
    DogLeaves inputs =
        dog_c_in_slots(w, "frame->slots", signature->parameters, signature->parameter_count);
    dog_c_line(w, "struct result%u result = %s;", w->index,
               dog_c_direct_call(w, w->index, "frame", inputs));
    dog_c_line(w, "if (DOG_UNLIKELY(!result.finished)) { dog_native_raise(vm, frame); return 0; }");
    dog_c_fill_slots(w, "frame->outputs", dog_c_results(w, w->index, "result."));
    dog_c_line(w, "return frame->caller;");
    dog_c_line(w, "}\n");
}

static DogCWriter new_writer(DogCModule *whole, uint32_t index, DogArena *scratch, DogBuffer *out) {
    return (DogCWriter){.whole = whole,
                        .module = whole->module,
                        .out = out,
                        .passing = scratch,
                        .index = index,
                        .function = &whole->module->functions[index],
                        .plan = &whole->plans[index]};
}

void dog_c_declare_function(DogCModule *whole, uint32_t index, DogArena *scratch, DogBuffer *out) {
    DogCWriter w = new_writer(whole, index, scratch, out);
    if (is_resumable(&w)) return;
    dog_c_line(&w, "struct result%u {", index);
    declare_leaves(&w, dog_c_results(&w, index, ""));
    dog_c_line(&w, "int64_t finished;");
    dog_c_line(&w, "};");
    dog_c_line(&w, "%s;\n", prototype(&w));
    dog_arena_reset(scratch);
}

void dog_c_write_function(DogCModule *whole, uint32_t index, DogCPass pass, DogArena *scratch,
                          DogBuffer *out) {
    DogCWriter w = new_writer(whole, index, dog_arena_child(scratch), out);
    size_t start = out->length;
    w.pass = pass;
    w.plan->saves = w.plan->usual_saves = 0;
    dog_occupancy_start(&w.slots, scratch, w.function);
    write_opening(&w);
    for (; w.slots.at < w.function->instruction_count; dog_occupancy_advance(&w.slots)) {
        bool is_light = pass != DOG_C_SURVEY || out->length - start <= DOG_C_HEAVIEST_FUNCTION;
        if (!is_light || !write_instruction(&w)) break;
    }
    bool is_whole = w.slots.at == w.function->instruction_count;
    if (is_whole) write_closing(&w);
    if (is_whole && w.plan->has_entry && !is_resumable(&w)) write_gate(&w);
    w.plan->weight = is_whole ? out->length - start : SIZE_MAX;
    if (pass != DOG_C_FINAL) out->length = start;
    dog_arena_free(scratch);
}
