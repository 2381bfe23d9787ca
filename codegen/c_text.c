// codegen/c_text.c: lines of C, and the ways in which an instruction jumps, fails and saves.
#include "codegen/c_writer.h"

enum { INDENT = 4 };

void dog_c_line(DogCWriter *writer, const char *pattern, ...) {
    writer->depth -= pattern[0] == '}';
    dog_buffer_repeat(writer->out, ' ', (size_t)writer->depth * INDENT);
    va_list arguments;
    va_start(arguments, pattern);
    dog_buffer_vformat(writer->out, pattern, arguments);
    va_end(arguments);
    dog_buffer_add_byte(writer->out, '\n');
    writer->depth += pattern[strlen(pattern) - 1] == '{';
}

const char *dog_c_text(DogCWriter *writer, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *text = dog_arena_vformat(writer->passing, pattern, arguments);
    va_end(arguments);
    return text;
}

const char *dog_c_link(DogCWriter *writer, uint32_t section, uint32_t index) {
    return dog_c_text(writer, "DOG_LINK(%u)", section + index);
}

const char *dog_c_type(DogCWriter *writer, const DogType *type) {
    return dog_c_link(writer, writer->whole->sections.types, type->id);
}

const char *dog_c_site(DogCWriter *writer) {
    return dog_c_text(writer, "DOG_SITE(%u, %u)", writer->index, writer->slots.at);
}

const char *dog_c_catcher(DogCWriter *writer, uint32_t instruction) {
    if (writer->plan->framing == DOG_FRAMING_RESUMABLE) return "failed";
    uint32_t handler = writer->function->instructions[instruction].handler;
    if (handler != DOG_NONE) return dog_c_text(writer, "i%u", handler);
    uint32_t unit = dog_function_unit_at(writer->function, instruction);
    return unit == 0 ? "failed" : dog_c_text(writer, "failed_in%u", unit);
}

void dog_c_require(DogCWriter *writer, const char *condition) {
    dog_c_line(writer, "if (DOG_UNLIKELY(!(%s))) goto %s;", condition,
               dog_c_catcher(writer, writer->slots.at));
}

void dog_c_check(DogCWriter *writer, const char *condition, const char *report,
                 const char *details) {
    dog_c_line(writer, "if (DOG_UNLIKELY(!(%s))) { dog_native_%s(vm, %s%s%s); goto %s; }",
               condition, report, dog_c_site(writer), details == NULL ? "" : ", ",
               details == NULL ? "" : details, dog_c_catcher(writer, writer->slots.at));
}

void dog_c_check_that(DogCWriter *writer, const char *condition, const char *check,
                      const char *value) {
    dog_c_check(writer, condition, "fail_check",
                dog_c_text(writer, "DOG_CHECK_%s, %s", check, value));
}

// Only a halt can come of this, and no handler takes one.
void dog_c_count_step(DogCWriter *writer) {
    dog_c_line(writer, "if (!dog_native_count(vm, %s)) goto failed;", dog_c_site(writer));
}

void dog_c_jump(DogCWriter *writer, uint32_t target) {
    const DogCFlow *flow = &writer->plan->flow;
    dog_c_read_steady_arrays(writer, writer->slots.at, target);
    if (dog_c_closes_loop(flow, writer->slots.at, target)) {
        if (dog_c_has_tank(writer) && dog_c_is_tight(flow, writer->slots.at, target)) {
            dog_c_line(writer, "if (DOG_LIKELY(--tank.left >= 0)) goto i%u;", target);
            dog_c_line(writer, "if (!dog_tank_refill(vm, &tank, %s)) goto failed;",
                       dog_c_site(writer));
        } else {
            dog_c_count_step(writer);
        }
    }
    dog_c_line(writer, "goto i%u;", target);
}

uint32_t dog_c_unit_slot(const DogFunction *function, const DogCPlan *plan, uint32_t unit) {
    enum { UNIT_SLOTS = 2 }; // of a DogUnitState
    return function->frame_size + plan->changes_context + (unit - 1) * UNIT_SLOTS;
}

// A function that returns its results in C's way has room for them at its frame's end.
uint32_t dog_c_slot_count(const DogFunction *function, const DogCPlan *plan) {
    const DogSignature *signature = &function->type->signature;
    uint64_t outputs =
        signature->yields ? 0 : dog_type_count_slots(signature->results, signature->result_count);
    return dog_c_unit_slot(function, plan, function->unit_count) + (uint32_t)outputs;
}

// Growing the stack may collect, while the live references are in no frame yet.
static void push_far(DogCWriter *writer, const char *code) {
    DogLeaves held = {};
    const char *kinds = "";
    uint32_t slot = 0;
    for (const DogVariable *live; (live = dog_c_next_live(writer, &slot)) != NULL;) {
        const DogLayout *layout = &live->type->value;
        if (!layout->has_references) continue;
        held = dog_c_join(writer, held, dog_c_locals(writer, live));
        for (uint32_t i = 0; i < layout->slot_count; i++) {
            kinds = dog_c_text(writer, "%s\\%o", kinds, layout->slots[i]);
        }
    }
    dog_c_line(writer, "frame = dog_native_push_far(vm, top, %s, %s, \"%s\", %u);", code,
               dog_c_spread(writer, held), kinds, held.count);
}

void dog_c_push_frame(DogCWriter *writer, const char *catcher) {
    const DogFunction *function = writer->function;
    const char *code = dog_c_link(writer, writer->whole->sections.frames, writer->index);
    dog_c_line(writer, "if (!dog_native_try_push(&frame, top, %s, DOG_FRAME_SIZE(%u))) {", code,
               dog_c_slot_count(function, writer->plan));
    push_far(writer, code);
    dog_c_line(writer, "if (frame == NULL) goto %s;", catcher);
    dog_c_line(writer, "}");
    if (function->type->signature.result_count == 0) return;
    dog_c_line(writer, "frame->outputs = frame->slots + %u;",
               dog_c_unit_slot(function, writer->plan, function->unit_count));
}

// Whether the instructions from here on run straight into a `throw`.
static bool leads_to_throw(const DogCWriter *writer) {
    enum { SEARCHED = 12 };
    for (uint32_t at = writer->slots.at; at < writer->slots.at + SEARCHED; at++) {
        const DogInstruction *instruction = &writer->function->instructions[at];
        if (dog_operations[instruction->op].effects & DOG_EFFECT_ENDS) {
            return instruction->op == DOG_OP_THROW;
        }
        uint32_t count = instruction->operand_count;
        if (count != 0 && instruction->operands[count - 1].place == DOG_PLACE_LABEL) return false;
    }
    return false;
}

void dog_c_save(DogCWriter *writer, DogOften often) {
    DogCPlan *plan = writer->plan;
    plan->saves++;
    if (often == DOG_USUALLY && !leads_to_throw(writer)) {
        plan->usual_saves += plan->flow.is_looped[writer->slots.at] ? 2 : 1;
    }
    // Until the last pass, the function may yet take its frame at its entry.
    bool is_new = plan->framing == DOG_FRAMING_ON_DEMAND && writer->pass == DOG_C_FINAL;
    if (is_new) dog_c_push_frame(writer, "failed");
    uint32_t slot = 0;
    for (const DogVariable *live; (live = dog_c_next_live(writer, &slot)) != NULL;) {
        if (!live->type->value.has_references) continue;
        if (writer->pass != DOG_C_SURVEY) plan->stored[live - writer->function->variables] = '1';
        if (is_new) dog_c_store_variable(writer, live);
    }
    dog_c_line(writer, "frame->step = ((const DogCode *)%s)->steps + %u;",
               dog_c_link(writer, writer->whole->sections.frames, writer->index),
               writer->slots.at + 1);
}
