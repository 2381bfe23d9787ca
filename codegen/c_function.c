// codegen/c_function.c: a whole function: its ways in and out, its handlers, and its units.
//
// A function that does not yield is fN, with its inputs as C parameters, and gives a struct of its
// results and whether it finished. Its entry, eN, calls that. One that yields is its entry alone: a
// switch on the frame's step, with a case wherever it may go on.
#include "codegen/c_writer.h"

// The C compiler is urged to inline a function of no more instructions than this.
enum { LONGEST_INLINED = 60 };

static bool is_resumable(const DogCWriter *writer) {
    return writer->plan->framing == DOG_FRAMING_RESUMABLE;
}

// The slots of values of these types, as `before`s0, `before`s1 and so on.
static DogLeaves numbered(DogCWriter *writer, const char *before, const DogType *const *types,
                          uint32_t count) {
    DogLeaves leaves = dog_c_in_slots(writer, "", types, count);
    for (uint32_t i = 0; i < leaves.count; i++) {
        leaves.items[i].text = dog_c_text(writer, "%ss%u", before, i);
    }
    return leaves;
}

DogLeaves dog_c_results(DogCWriter *writer, uint32_t callee, const char *before) {
    const DogSignature *signature = &writer->module->functions[callee].type->signature;
    return numbered(writer, before, signature->results, signature->result_count);
}

static DogLeaves parameters(DogCWriter *writer, uint32_t callee) {
    const DogSignature *signature = &writer->module->functions[callee].type->signature;
    return numbered(writer, "p", signature->parameters, signature->parameter_count);
}

const char *dog_c_direct_call(DogCWriter *writer, uint32_t callee, const char *top,
                              DogLeaves inputs) {
    const char *call = dog_c_text(writer, "f%u(vm, links", callee);
    if (writer->whole->plans[callee].collects) call = dog_c_text(writer, "%s, %s", call, top);
    DogLeaves wanted = parameters(writer, callee);
    for (uint32_t i = 0; i < wanted.count; i++) {
        call = dog_c_text(writer, "%s, %s", call,
                          dog_c_as(writer, inputs.items[i], wanted.items[i].kind));
    }
    return dog_c_text(writer, "%s)", call);
}

static const char *prototype(DogCWriter *writer) {
    const char *text =
        dog_c_text(writer, "static %sstruct result%u f%u(DogVm *vm, const DogLink *links%s",
                   writer->function->instruction_count <= LONGEST_INLINED ? "inline " : "",
                   writer->index, writer->index, writer->plan->collects ? ", DogFrame *top" : "");
    DogLeaves inputs = parameters(writer, writer->index);
    for (const DogLeaf *leaf = inputs.items; leaf < inputs.items + inputs.count; leaf++) {
        text = dog_c_text(writer, "%s, %s%s", text, dog_c_declarator(leaf->kind), leaf->text);
    }
    return dog_c_text(writer, "%s)", text);
}

static void declare_leaves(DogCWriter *writer, DogLeaves leaves) {
    for (const DogLeaf *leaf = leaves.items; leaf < leaves.items + leaves.count; leaf++) {
        dog_c_line(writer, "%s%s;", dog_c_declarator(leaf->kind), leaf->text);
    }
}

// ---- The run's context, and units

static const char *saved_context(DogCWriter *writer) {
    return dog_c_text(writer, "frame->slots[%u].context", writer->function->frame_size);
}

static const char *unit_state(DogCWriter *writer, uint32_t unit) {
    return dog_c_text(writer, "DOG_UNIT(%u)",
                      dog_c_unit_slot(writer->function, writer->plan, unit));
}

// Comes before each way out.
static void tidy_up(DogCWriter *writer) {
    if (dog_c_has_tank(writer)) dog_c_line(writer, "dog_tank_settle(vm, &tank);");
    if (writer->plan->changes_context) {
        dog_c_line(writer, "vm->run->context = %s;", saved_context(writer));
    }
}

static void keep_live_references(DogCWriter *writer) {
    uint32_t slot = 0;
    for (const DogVariable *live; (live = dog_c_next_live(writer, &slot)) != NULL;) {
        if (live->type->value.has_references) {
            writer->plan->stored[live - writer->function->variables] = '1';
        }
    }
}

static void enter_unit(DogCWriter *writer) {
    uint32_t entry = writer->instruction->operands[0].index;
    const char *state = unit_state(writer, dog_function_unit_at(writer->function, entry));
    dog_c_count_step(writer);
    dog_c_save(writer, DOG_USUALLY);
    dog_c_line(writer, "%s->entered_from = frame->step;", state);
    if (writer->instruction->op == DOG_OP_INTERRUPT_INTO) {
        dog_c_line(writer, "%s->context = vm->run->context;", state);
    }
    dog_c_line(writer, "goto i%u;", entry);
    // The unit may suspend, and then knows nothing of the variables here.
    writer->has_suspended = is_resumable(writer);
}

// Goes back to what entered the unit: after that instruction, or to its handler.
static void write_unit_exit(DogCWriter *writer, uint32_t unit, bool has_failed) {
    const DogFunction *function = writer->function;
    dog_c_line(writer, "%s_in%u:", has_failed ? "failed" : "done", unit);
    if (function->units[unit].kind == DOG_UNIT_INTERRUPT) {
        dog_c_line(writer, "vm->run->context = %s->context;", unit_state(writer, unit));
    }
    dog_c_line(writer, "switch (dog_native_entered_from(frame, %s)) {", unit_state(writer, unit));
    for (uint32_t at = 0; at < function->instruction_count; at++) {
        const DogInstruction *entering = &function->instructions[at];
        if (!dog_op_enters_unit(entering->op) ||
            dog_function_unit_at(function, entering->operands[0].index) != unit) {
            continue;
        }
        dog_c_line(writer, "case %u: goto %s;", at + 1,
                   has_failed
                       ? dog_c_catcher(writer, at)
                       : dog_c_text(writer, "%s%u", is_resumable(writer) ? "resume" : "i", at + 1));
    }
    // Only a suspended function can be interrupted from outside.
    dog_c_line(writer, "default: %s;",
               is_resumable(writer) ? "return frame->caller" : "unreachable()");
    dog_c_line(writer, "}");
}

// ---- Instructions

static void write_return(DogCWriter *writer) {
    const DogSignature *signature = &writer->function->type->signature;
    DogLeaves place =
        is_resumable(writer)
            ? dog_c_in_slots(writer, "frame->outputs", signature->results, signature->result_count)
            : dog_c_results(writer, writer->index, "result.");
    if (!is_resumable(writer)) {
        dog_c_line(writer, "struct result%u result = {.finished = 1};", writer->index);
    }
    for (uint32_t slot = 0; slot < place.count;) {
        DogLeaves value =
            dog_c_locals(writer, dog_occupancy_holder(&writer->slots, DOG_PLACE_OUTPUT, slot));
        dog_c_assign(writer, dog_c_part(place, slot, value.count), value);
        slot += value.count;
    }
    tidy_up(writer);
    dog_c_line(writer, "return %s;", is_resumable(writer) ? "frame->caller" : "result");
}

static void write_landing(DogCWriter *writer) {
    const DogInstruction *landing = writer->instruction;
    keep_live_references(writer); // making the error may collect
    if (is_resumable(writer)) {
        dog_c_line(writer, "void *error = vm->error;");
        dog_c_line(writer, "vm->error = NULL;");
    } else {
        const char *kind = landing->op == DOG_OP_CATCH ? dog_c_type(writer, landing->type) : "NULL";
        dog_c_line(writer, "void *error = dog_native_%s;",
                   landing->op == DOG_OP_FINALLY
                       ? "finally(vm, frame)"
                       : dog_c_text(writer, "catch(vm, frame, %s)", kind));
        dog_c_line(writer, "if (error == NULL) goto %s;", dog_c_catcher(writer, writer->slots.at));
    }
    dog_c_give(writer, 0, dog_c_single(writer, DOG_LEAF_POINTER, "error"));
}

static bool write_control(DogCWriter *writer) {
    switch (writer->instruction->op) {
    case DOG_OP_RETURN: write_return(writer); break;
    case DOG_OP_CATCH:
    case DOG_OP_CATCH_ALL:
    case DOG_OP_FINALLY: write_landing(writer); break;
    case DOG_OP_PUSH_AND_GOTO:
    case DOG_OP_INTERRUPT_INTO: enter_unit(writer); break;
    case DOG_OP_RET_FAR:
    case DOG_OP_INTERRUPT_RET:
        dog_c_line(writer, "goto done_in%u;",
                   dog_function_unit_at(writer->function, writer->slots.at));
        break;
    default: return false;
    }
    return true;
}

// What is live where a function goes on must be in its frame.
static void load_live_variables(DogCWriter *writer) {
    uint32_t slot = 0;
    for (const DogVariable *live; (live = dog_c_next_live(writer, &slot)) != NULL;) {
        writer->plan->stored[live - writer->function->variables] = '1';
        dog_c_load_variable(writer, live);
    }
}

static void enter_from_outside(DogCWriter *writer) {
    dog_c_read_steady_arrays(writer, DOG_NONE, writer->slots.at);
}

static bool may_go_on_here(const DogCWriter *writer) {
    if (writer->has_suspended ||
        dog_operations[writer->instruction->op].effects & DOG_EFFECT_LANDS) {
        return true;
    }
    for (uint32_t i = 0; i < writer->function->label_count; i++) {
        const DogLabel *label = &writer->function->labels[i];
        if (label->instruction == writer->slots.at && label->is_interrupt) return true;
    }
    return false;
}

static void write_labels(DogCWriter *writer) {
    uint32_t at = writer->slots.at;
    if (is_resumable(writer) && may_go_on_here(writer)) {
        dog_c_line(writer, "if (0) {");
        dog_c_line(writer, "case %u: resume%u:;", at + 1, at);
        load_live_variables(writer);
        enter_from_outside(writer);
        dog_c_line(writer, "}");
        writer->has_counted = false;
    }
    writer->has_suspended = false;
    if (writer->plan->flow.is_target[at]) {
        dog_c_line(writer, "i%u:", at);
        writer->has_counted = false;
    }
}

// From the instruction to the next one.
static void go_on(DogCWriter *writer) {
    uint32_t next = writer->slots.at + 1;
    if (dog_c_closes_loop(&writer->plan->flow, writer->slots.at, next)) {
        dog_c_jump(writer, next);
    } else {
        dog_c_read_steady_arrays(writer, writer->slots.at, next);
    }
}

// Returns false if the instruction alone is too heavy to write.
static bool write_instruction(DogCWriter *writer) {
    enum { MOST_SLOTS = 1000 };
    const DogInstruction *instruction = &writer->function->instructions[writer->slots.at];
    dog_arena_reset(writer->passing);
    writer->instruction = instruction;
    writer->types = DOG_NEW_ARRAY(writer->passing, const DogType *, instruction->operand_count);
    dog_instruction_operand_types(writer->module, writer->function, instruction, writer->types);
    uint64_t slot_count = 0;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        slot_count += writer->types[i] == NULL ? 0 : writer->types[i]->value.slot_count;
    }
    if (slot_count > MOST_SLOTS) return false;

    write_labels(writer);
    writer->temporaries = 0;
    dog_c_line(writer, "{ // %s, line %u", dog_operations[instruction->op].name, instruction->line);
    writer->depth++;
    if (!dog_c_write_number(writer) && !dog_c_write_object(writer) &&
        !dog_c_write_collection(writer) && !dog_c_write_call(writer) && !write_control(writer)) {
        dog_c_write_by_call(writer, DOG_USUALLY);
    }
    dog_c_line(writer, "}");
    if (!(dog_operations[instruction->op].effects & DOG_EFFECT_ENDS)) go_on(writer);
    return true;
}

// ---- Ways in and out

static void open_entry(DogCWriter *writer) {
    dog_c_line(writer, "static DogFrame *e%u(DogVm *vm, const DogLink *links, DogFrame *frame) {",
               writer->index);
}

static void take_parameters(DogCWriter *writer) {
    DogLeaves inputs = parameters(writer, writer->index);
    uint32_t slot = 0;
    for (const DogVariable *live; (live = dog_c_next_live(writer, &slot)) != NULL;) {
        DogLeaves locals = dog_c_locals(writer, live);
        dog_c_assign(writer, locals, dog_c_part(inputs, live->slot, locals.count));
    }
}

static void take_frame(DogCWriter *writer) {
    dog_c_push_frame(writer, "refused");
    uint32_t slot = 0;
    for (const DogVariable *live; (live = dog_c_next_live(writer, &slot)) != NULL;) {
        if (writer->plan->stored[live - writer->function->variables] == '1') {
            dog_c_store_variable(writer, live);
        }
    }
}

static void declare_variable(DogCWriter *writer, const DogVariable *variable) {
    DogLeaves locals = dog_c_locals(writer, variable);
    declare_leaves(writer, locals);
    if (variable->type->kind != DOG_TYPE_ARRAY || !writer->plan->flow.has_loop) return;
    dog_c_line(writer, "size_t %s_length;", locals.items[0].text);
    dog_c_line(writer, "void *%s_elements;", locals.items[0].text);
}

static void write_opening(DogCWriter *writer) {
    if (is_resumable(writer)) {
        open_entry(writer);
    } else {
        dog_c_line(writer, "%s {", prototype(writer));
        dog_c_line(writer, "DogFrame *frame;");
    }
    for (uint32_t i = 0; i < writer->function->variable_count; i++) {
        declare_variable(writer, &writer->function->variables[i]);
    }
    if (is_resumable(writer)) {
        dog_c_line(writer, "switch (dog_native_next_step(frame)) {");
        dog_c_line(writer, "default: unreachable();");
        dog_c_line(writer, "case 0:");
        load_live_variables(writer);
    } else {
        take_parameters(writer);
        if (writer->plan->framing == DOG_FRAMING_AT_ENTRY) take_frame(writer);
        if (dog_c_has_tank(writer)) dog_c_line(writer, "DogTank tank = dog_tank_new(vm);");
    }
    if (writer->plan->changes_context) {
        dog_c_line(writer, "%s = vm->run->context;", saved_context(writer));
    }
    enter_from_outside(writer);
}

static void write_closing(DogCWriter *writer) {
    if (is_resumable(writer)) dog_c_line(writer, "}");
    for (uint32_t unit = 1; unit < writer->function->unit_count; unit++) {
        write_unit_exit(writer, unit, false);
        if (!is_resumable(writer)) write_unit_exit(writer, unit, true);
    }
    dog_c_line(writer, "failed:");
    if (writer->plan->framing != DOG_FRAMING_ON_DEMAND) {
        dog_c_line(writer, "dog_native_raise(vm, frame);");
    }
    if (is_resumable(writer)) {
        dog_c_line(writer, "return NULL;");
    } else {
        tidy_up(writer);
        dog_c_line(writer, "refused:");
        dog_c_line(writer, "return (struct result%u){};", writer->index);
    }
    dog_c_line(writer, "}\n");
}

static void write_gate(DogCWriter *writer) {
    const DogSignature *signature = &writer->function->type->signature;
    open_entry(writer);
    DogLeaves inputs =
        dog_c_in_slots(writer, "frame->slots", signature->parameters, signature->parameter_count);
    dog_c_line(writer, "struct result%u result = %s;", writer->index,
               dog_c_direct_call(writer, writer->index, "frame", inputs));
    dog_c_line(writer,
               "if (DOG_UNLIKELY(!result.finished)) { dog_native_raise(vm, frame); return 0; }");
    dog_c_fill_slots(writer, "frame->outputs", dog_c_results(writer, writer->index, "result."));
    dog_c_line(writer, "return frame->caller;");
    dog_c_line(writer, "}\n");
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
    DogCWriter writer = new_writer(whole, index, scratch, out);
    if (is_resumable(&writer)) return;
    dog_c_line(&writer, "struct result%u {", index);
    declare_leaves(&writer, dog_c_results(&writer, index, ""));
    dog_c_line(&writer, "int64_t finished;");
    dog_c_line(&writer, "};");
    dog_c_line(&writer, "%s;\n", prototype(&writer));
    dog_arena_reset(scratch);
}

void dog_c_write_function(DogCModule *whole, uint32_t index, DogCPass pass, DogArena *scratch,
                          DogBuffer *out) {
    DogCWriter writer = new_writer(whole, index, dog_arena_child(scratch), out);
    size_t start = out->length;
    writer.pass = pass;
    writer.plan->saves = writer.plan->usual_saves = 0;
    dog_occupancy_start(&writer.slots, scratch, writer.function);
    write_opening(&writer);
    for (; writer.slots.at < writer.function->instruction_count;
         dog_occupancy_advance(&writer.slots)) {
        bool is_light = pass != DOG_C_SURVEY || out->length - start <= DOG_C_HEAVIEST_FUNCTION;
        if (!is_light || !write_instruction(&writer)) break;
    }
    bool is_whole = writer.slots.at == writer.function->instruction_count;
    if (is_whole) write_closing(&writer);
    if (is_whole && writer.plan->has_entry && !is_resumable(&writer)) write_gate(&writer);
    writer.plan->weight = is_whole ? out->length - start : SIZE_MAX;
    if (pass != DOG_C_FINAL) out->length = start;
    dog_arena_free(scratch);
}
