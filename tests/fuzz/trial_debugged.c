// tests/fuzz/trial_debugged.c: runs a trial under a debugger that looks at all it can.
#include "tests/dice.h"
#include "tests/fuzz/trial.h"

enum { MOST_PAUSES = 10, MOST_ITEMS = 6, MEMBER_DEPTH = 2, HISTORY = 200 };

typedef struct Visitor {
    const char *expression;
    Dice dice;
    uint32_t pauses;
} Visitor;

static void view_members(DogDebugger *debugger, uint32_t members, int depth) {
    if (members == 0) return;
    DogValueViews values;
    if (dog_debug_members(debugger, members, 0, MOST_ITEMS, &values) != DOG_OK) return;
    for (size_t i = 0; depth > 1 && i < values.count; i++) {
        view_members(debugger, values.items[i].members, depth - 1);
    }
}

static DogMove visit(DogDebugger *debugger, const DogPause *, void *context) {
    Visitor *visitor = context;
    if (visitor->pauses++ >= MOST_PAUSES) return (DogMove){DOG_STRIDE_END, false};
    Dice *dice = &visitor->dice;
    uint32_t stack_count = 0;
    dog_debug_count_stacks(debugger, &stack_count);
    DogCallPlace place = {roll(dice, stack_count), roll(dice, 4) == 0};
    DogCallViews calls;
    if (dog_debug_calls(debugger, place, 1, &calls) == DOG_OK && calls.count == 1) {
        const char *instruction;
        DogValueViews results;
        dog_debug_instruction(debugger, place, &instruction);
        view_members(debugger, calls.items[0].locals, MEMBER_DEPTH);
        view_members(debugger, calls.items[0].globals, MEMBER_DEPTH);
        dog_debug_evaluate(debugger, place, visitor->expression, &results);
    }
    bool is_backward = roll(dice, 5) == 0;
    return (DogMove){roll(dice, 2) == 0 ? DOG_STRIDE_IN : roll(dice, DOG_STRIDE_END), is_backward};
}

void trial_run_debugged(Trial *trial, const char *expression) {
    if (trial->status != DOG_OK) return;
    uint64_t seed = dog_hash_text(trial->module->constant_count, dog_text_of(expression));
    Visitor visitor = {.expression = expression, .dice.seed = seed};
    DogDebugConfig config = {visit, .context = &visitor, .history = HISTORY,
                             .max_steps = FUZZER_STEPS};
    DogDebugger *debugger = NULL;
    if (dog_debug_start(trial->vm, &config, &debugger) != DOG_OK) {
        report_finding("a debugger could not start", dog_message(trial->vm));
    }
    dog_debug_add_breakpoint(debugger, &(DogBreakpoint){.kind = DOG_BREAK_ON_THROW});
    dog_debug_add_breakpoint(debugger, &(DogBreakpoint){.kind = DOG_BREAK_ON_FAILURE});
    dog_debug_pause(debugger);
    trial_run(trial);
    dog_debug_end(debugger);
}
