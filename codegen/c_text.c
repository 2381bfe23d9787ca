// codegen/c_text.c: lines of C, and the ways in which an instruction jumps, fails and saves.
#include "codegen/c_writer.h"

enum { INDENT = 4 };

void dog_c_line(DogCWriter *w, const char *pattern, ...) {
    w->depth -= pattern[0] == '}';
    dog_buffer_repeat(w->out, ' ', (size_t)w->depth * INDENT);
    va_list arguments;
    va_start(arguments, pattern);
    dog_buffer_vformat(w->out, pattern, arguments);
    va_end(arguments);
    dog_buffer_add_byte(w->out, '\n');
    w->depth += pattern[strlen(pattern) - 1] == '{';
}

const char *dog_c_text(DogCWriter *w, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    const char *text = dog_arena_vformat(w->passing, pattern, arguments);
    va_end(arguments);
    return text;
}

const char *dog_c_link(DogCWriter *w, uint32_t section, uint32_t index) {
    return dog_c_text(w, "DOG_LINK(%u)", section + index);
}

const char *dog_c_type(DogCWriter *w, const DogType *type) {
    return dog_c_link(w, w->whole->sections.types, type->id);
}

const char *dog_c_site(DogCWriter *w) {
    return dog_c_text(w, "DOG_SITE(%u, %u)", w->index, w->slots.at);
}

const char *dog_c_catcher(DogCWriter *w, uint32_t instruction) {
    if (w->plan->framing == DOG_FRAMING_RESUMABLE) return "failed";
    uint32_t handler = w->function->instructions[instruction].handler;
    if (handler != DOG_NONE) return dog_c_text(w, "i%u", handler);
    uint32_t unit = dog_function_unit_at(w->function, instruction);
    return unit == 0 ? "failed" : dog_c_text(w, "failed_in%u", unit);
}

void dog_c_require(DogCWriter *w, const char *condition) {
    dog_c_line(w, "if (DOG_UNLIKELY(!(%s))) goto %s;", condition, dog_c_catcher(w, w->slots.at));
}

void dog_c_check(DogCWriter *w, const char *condition, const char *report, const char *details) {
    dog_c_line(w, "if (DOG_UNLIKELY(!(%s))) { dog_native_%s(vm, %s%s%s); goto %s; }", condition,
               report, dog_c_site(w), details == NULL ? "" : ", ", details == NULL ? "" : details,
               dog_c_catcher(w, w->slots.at));
}

void dog_c_check_that(DogCWriter *w, const char *condition, const char *check, const char *value) {
    dog_c_check(w, condition, "fail_check", dog_c_text(w, "DOG_CHECK_%s, %s", check, value));
}

// Only a halt can come of this, and no handler takes one.
void dog_c_count_step(DogCWriter *w) {
    dog_c_line(w, "if (!dog_native_count(vm, %s)) goto failed;", dog_c_site(w));
}

void dog_c_jump(DogCWriter *w, uint32_t target) {
    const DogCFlow *flow = &w->plan->flow;
    dog_c_read_steady_arrays(w, w->slots.at, target);
    if (dog_c_closes_loop(flow, w->slots.at, target)) {
        if (dog_c_has_tank(w) && dog_c_is_tight(flow, w->slots.at, target)) {
            dog_c_line(w, "if (DOG_LIKELY(--tank.left >= 0)) goto i%u;", target);
            dog_c_line(w, "if (!dog_tank_refill(vm, &tank, %s)) goto failed;", dog_c_site(w));
        } else {
            dog_c_count_step(w);
        }
    }
    dog_c_line(w, "goto i%u;", target);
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
static void push_far(DogCWriter *w, const char *code) {
    DogLeaves held = {0};
    const char *kinds = "";
    uint32_t slot = 0;
    for (const DogVariable *live; (live = dog_c_next_live(w, &slot)) != NULL;) {
        const DogLayout *layout = &live->type->value;
        if (!layout->has_references) continue;
        held = dog_c_join(w, held, dog_c_locals(w, live));
        for (uint32_t i = 0; i < layout->slot_count; i++) {
            kinds = dog_c_text(w, "%s\\%o", kinds, layout->slots[i]);
        }
    }
    dog_c_line(w, "frame = dog_native_push_far(vm, top, %s, %s, \"%s\", %u);", code,
               dog_c_spread(w, held), kinds, held.count);
}

void dog_c_push_frame(DogCWriter *w, const char *catcher) {
    const DogFunction *function = w->function;
    const char *code = dog_c_link(w, w->whole->sections.frames, w->index);
    dog_c_line(w, "if (!dog_native_try_push(&frame, top, %s, DOG_FRAME_SIZE(%u))) {", code,
               dog_c_slot_count(function, w->plan));
    push_far(w, code);
    dog_c_line(w, "if (frame == NULL) goto %s;", catcher);
    dog_c_line(w, "}");
    if (function->type->signature.result_count == 0) return;
    dog_c_line(w, "frame->outputs = frame->slots + %u;",
               dog_c_unit_slot(function, w->plan, function->unit_count));
}

// Whether the instructions from here on run straight into a `throw`.
static bool leads_to_throw(const DogCWriter *w) {
    enum { SEARCHED = 12 };
    for (uint32_t at = w->slots.at; at < w->slots.at + SEARCHED; at++) {
        const DogInstruction *instruction = &w->function->instructions[at];
        if (dog_operations[instruction->op].effects & DOG_EFFECT_ENDS) {
            return instruction->op == DOG_OP_THROW;
        }
        uint32_t count = instruction->operand_count;
        if (count != 0 && instruction->operands[count - 1].place == DOG_PLACE_LABEL) return false;
    }
    return false;
}

void dog_c_save(DogCWriter *w, DogOften often) {
    DogCPlan *plan = w->plan;
    plan->saves++;
    if (often == DOG_USUALLY && !leads_to_throw(w)) {
        plan->usual_saves += plan->flow.is_looped[w->slots.at] ? 2 : 1;
    }
    // Until the last pass, the function may yet take its frame at its entry.
    bool is_new = plan->framing == DOG_FRAMING_ON_DEMAND && w->pass == DOG_C_FINAL;
    if (is_new) dog_c_push_frame(w, "failed");
    uint32_t slot = 0;
    for (const DogVariable *live; (live = dog_c_next_live(w, &slot)) != NULL;) {
        if (!live->type->value.has_references) continue;
        if (w->pass != DOG_C_SURVEY) plan->stored[live - w->function->variables] = '1';
        if (is_new) dog_c_store_variable(w, live);
    }
    dog_c_line(w, "frame->step = ((const DogCode *)%s)->steps + %u;",
               dog_c_link(w, w->whole->sections.frames, w->index), w->slots.at + 1);
}
