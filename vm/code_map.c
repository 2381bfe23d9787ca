// vm/code_map.c: positions in frames, and stack maps: which slots the collector must mark.
#include "vm/code_map.h"

#include "vm/event.h"
#include "vm/stack.h"
#include "vm/vm.h"

static DogFramePosition position_at(DogFrame *frame, uint32_t instruction) {
    return (DogFramePosition){frame, instruction,
                              dog_function_unit_at(frame->code->routine->function, instruction)};
}

DogFramePosition dog_frame_position(DogFrame *frame) {
    return position_at(frame, dog_frame_instruction(frame));
}

bool dog_frame_position_leave_unit(DogFramePosition *position) {
    if (position->unit == 0) return false;
    const DogCode *code = position->frame->code;
    const DogStep *entry = dog_frame_unit(position->frame, position->unit)->entered_from;
    if (entry == dog_code_base.steps) return false;
    *position = position_at(position->frame, code->map->origins[entry - code->steps]);
    return true;
}

DogContext **dog_frame_position_saved_context(const DogFramePosition *position) {
    const DogFunction *function = position->frame->code->routine->function;
    if (function->units[position->unit].kind != DOG_UNIT_INTERRUPT) return NULL;
    return &dog_frame_unit(position->frame, position->unit)->context;
}

// The sorted ranges form a search tree, each middle one the root of those around it. Knowing how
// far each subtree reaches lets a search skip all that ended before its instruction.
static uint32_t set_reaches(DogHeldRange *ranges, uint32_t count) {
    if (count == 0) return 0;
    DogHeldRange *middle = &ranges[count / 2];
    uint32_t before = set_reaches(ranges, count / 2);
    uint32_t after = set_reaches(middle + 1, count - count / 2 - 1);
    middle->reach = before > after ? before : after;
    if (middle->end > middle->reach) middle->reach = middle->end;
    return middle->reach;
}

static uint32_t held_ranges(const DogFunction *function, const bool *is_stored, uint32_t index) {
    const DogVariable *variable = &function->variables[index];
    return is_stored[index] && variable->type->value.has_references ? variable->range_count : 0;
}

void dog_code_map_index(DogCodeMap *map, DogArena *arena, DogArena *scratch,
                        const DogFunction *function, const bool *is_stored) {
    map->is_stored = dog_arena_copy(arena, is_stored, function->variable_count, sizeof *is_stored);

    // A counting sort by start.
    uint32_t *places = DOG_NEW_ARRAY(scratch, uint32_t, (size_t)function->instruction_count + 1);
    for (uint32_t v = 0; v < function->variable_count; v++) {
        for (uint32_t r = 0; r < held_ranges(function, is_stored, v); r++) {
            places[function->variables[v].ranges[r].start + 1]++;
        }
    }
    for (uint32_t i = 0; i < function->instruction_count; i++) places[i + 1] += places[i];
    map->held_count = places[function->instruction_count];

    DogHeldRange *held = DOG_NEW_ARRAY(arena, DogHeldRange, map->held_count);
    for (uint32_t v = 0; v < function->variable_count; v++) {
        const DogVariable *variable = &function->variables[v];
        for (uint32_t r = 0; r < held_ranges(function, is_stored, v); r++) {
            DogRange range = variable->ranges[r];
            held[places[range.start]++] = (DogHeldRange){range.start, range.end, 0, variable};
        }
    }
    set_reaches(held, map->held_count);
    map->held = held;
}

typedef struct Scan {
    DogVm *vm;
    DogFramePosition position;
    // A running callee's outputs are its own to mark, whatever they held before the call.
    const DogSlot *lent, *lent_end;
} Scan;

static void mark_variable(const Scan *scan, const DogVariable *variable) {
    const DogLayout *layout = &variable->type->value;
    const DogSlot *slots = dog_frame_variable(scan->position.frame, variable);
    if (slots < scan->lent_end && slots + layout->slot_count > scan->lent) return;
    dog_heap_mark_values(scan->vm, layout, slots, 1);
}

static void mark_ranges(const Scan *scan, const DogHeldRange *ranges, uint32_t count) {
    uint32_t instruction = scan->position.instruction;
    while (count != 0) {
        const DogHeldRange *middle = &ranges[count / 2];
        if (middle->reach <= instruction) return;
        mark_ranges(scan, ranges, count / 2);
        if (middle->start > instruction) return;
        if (middle->end > instruction) mark_variable(scan, middle->variable);
        count -= count / 2 + 1;
        ranges = middle + 1;
    }
}

static void mark_script_frame(DogVm *vm, DogFrame *frame, const DogFrame *callee) {
    Scan scan = {.vm = vm, .position = dog_frame_position(frame)};
    if (callee != NULL && callee->code->kind == DOG_CODE_SCRIPT &&
        callee->code->routine->output_slots != 0) {
        scan.lent = callee->outputs;
        scan.lent_end = callee->outputs + callee->code->routine->output_slots;
    }
    do {
        mark_ranges(&scan, frame->code->map->held, frame->code->map->held_count);
        DogContext **context = dog_frame_position_saved_context(&scan.position);
        if (context != NULL) dog_heap_mark(vm, *context);
    } while (dog_frame_position_leave_unit(&scan.position));
    const DogSlot *context = dog_frame_saved_context(frame);
    if (context != NULL) dog_heap_mark(vm, context->context);
}

void dog_run_mark(DogVm *vm, const DogRun *run) {
    dog_heap_mark(vm, run->context);
    const DogFrame *callee = NULL;
    for (DogFrame *frame = run->frame; frame != NULL; callee = frame, frame = frame->caller) {
        if (frame->code->kind == DOG_CODE_SCRIPT) mark_script_frame(vm, frame, callee);
        if (frame->code->kind == DOG_CODE_EVENT) dog_event_mark(vm, frame);
    }
}
