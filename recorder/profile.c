// recorder/profile.c: an observer that measures.
//
// Reading the clock takes as long as dozens of quick instructions, so those are sampled: the time
// of each run of about a hundred goes to the one at its end. An instruction that allocates or calls
// out may take any time, and so is measured by itself. The clock is read on the way into and out of
// each hook, which leaves the profiler's own work out.
#include "recorder/profile.h"

#include "support/clock.h"
#include "support/hash.h"
#include "vm/code_map.h"

enum {
    SAMPLE_SPACING = 200,   // the most quick instructions between samples
    DEEPEST_RECURSION = 64, // a deeper call of a function on the stack counts as the earlier call
    MOST_NODES = 1 << 20,
    MOST_NEW_FRAMES =
        256, // that one sample finds the nodes of; any below are left out of its stack
    MOST_INLINED = 32,
};

// The tree of stacks.

static uint32_t find_on_stack(const DogProfile *profile, uint32_t node,
                              const DogProfileNode *wanted) {
    for (; node != 0; node = profile->nodes.items[node].parent) {
        const DogProfileNode *at = &profile->nodes.items[node];
        if (at->function == wanted->function && strcmp(at->name, wanted->name) == 0) break;
    }
    return node;
}

static uint32_t enter_child(DogProfile *profile, uint32_t parent, DogProfileNode child) {
    uint64_t key[] = {parent, (uintptr_t)child.name, (uintptr_t)child.function};
    DogText text = {(const char *)key, sizeof key};
    const DogMapValue *known = dog_map_find_text(&profile->children, text);
    if (known != NULL) return (uint32_t)known->number;
    if (profile->nodes.count == MOST_NODES) return parent;
    uint32_t node = find_on_stack(profile, parent, &child);
    child.parent = parent;
    child.depth = profile->nodes.items[parent].depth + 1;
    child.is_recursive = node != 0;
    if (node == 0 || child.depth <= DEEPEST_RECURSION) {
        node = profile->nodes.count;
        DOG_PUSH(&profile->arena, &profile->nodes, child);
    }
    dog_map_enter_text(&profile->arena, &profile->children, text)->number = node;
    return node;
}

static uint32_t enter_function(DogProfile *profile, uint32_t parent, const DogModule *module,
                               const DogFunction *function) {
    DogProfileNode child = {
        .name = function->name, .function = function, .file = &module->files[function->file]};
    return enter_child(profile, parent, child);
}

// Goes on from a frame's own node to that of its instruction: any inlined calls, and a built-in.
static uint32_t enter_instruction(DogProfile *profile, uint32_t node, const DogFrame *frame) {
    const DogRoutine *routine = frame->code->routine;
    const DogModule *module = routine->program->module;
    const DogInstruction *instruction =
        &routine->function->instructions[dog_frame_instruction(frame)];
    uint32_t functions[MOST_INLINED], count = 0;
    for (uint32_t at = instruction->inlined; at != DOG_NONE && count < MOST_INLINED;
         at = routine->function->inlined[at].parent) {
        functions[count++] = routine->function->inlined[at].function;
    }
    while (count > 0) {
        node = enter_function(profile, node, module, &module->functions[functions[--count]]);
    }
    if (instruction->op != DOG_OP_CALL_HOST) return node;
    return enter_child(profile, node,
                       (DogProfileNode){.name = module->imports[instruction->index].name});
}

// A frame's notes remember its node, with the base that it hangs from: a coroutine's stack goes on
// from whoever resumed it. Those of a frame that is older than the profile may be another's.
static DogFrameNotes *usable_notes(const DogProfile *profile, DogFrame *frame) {
    DogFrameNotes *notes = dog_frame_notes(frame);
    return notes != NULL && notes->call >= profile->first_call ? notes : NULL;
}

// The node of the instruction that the nearest script frame from `frame` down is at.
static uint32_t enter_frames(DogProfile *profile, uint32_t base, DogFrame *frame) {
    DogFrame *frames[MOST_NEW_FRAMES];
    uint32_t count = 0, node = base;
    for (; frame != NULL && count < MOST_NEW_FRAMES; frame = frame->caller) {
        if (frame->code->kind != DOG_CODE_SCRIPT) continue;
        const DogFrameNotes *notes = usable_notes(profile, frame);
        if (notes != NULL && notes->profile_node != 0 && notes->profile_base == base) {
            node = enter_instruction(profile, notes->profile_node, frame);
            break;
        }
        frames[count++] = frame;
    }
    while (count > 0) {
        frame = frames[--count];
        const DogRoutine *routine = frame->code->routine;
        node = enter_function(profile, node, routine->program->module, routine->function);
        DogFrameNotes *notes = usable_notes(profile, frame);
        if (notes != NULL) {
            notes->profile_node = node;
            notes->profile_base = base;
        }
        node = enter_instruction(profile, node, frame);
    }
    return node;
}

static uint32_t enter_run(DogProfile *profile, const DogRun *run, DogFrame *frame) {
    const DogRun *resumers[DOG_NESTING_LIMIT];
    uint32_t count = 0, base = 0;
    for (run = run->resumer; run != NULL && count < DOG_NESTING_LIMIT; run = run->resumer) {
        resumers[count++] = run;
    }
    while (count > 0) base = enter_frames(profile, base, resumers[--count]->frame);
    return enter_frames(profile, base, frame);
}

// Measuring.

static DogProfileTarget find_target(DogProfile *profile, const DogRun *run, DogFrame *frame) {
    const DogRoutine *routine = frame->code->routine;
    DogMapValue *costs = dog_map_enter_word(&profile->arena, &profile->costs, (uintptr_t)routine);
    if (costs->pointer == NULL) {
        costs->pointer =
            DOG_NEW_ARRAY(&profile->arena, DogCost, routine->function->instruction_count);
        DOG_PUSH(&profile->arena, &profile->routines,
                 (DogProfiledRoutine){routine, costs->pointer});
    }
    return (DogProfileTarget){(DogCost *)costs->pointer + dog_frame_instruction(frame),
                              enter_run(profile, run, frame)};
}

static void charge(DogProfile *profile, DogProfileTarget target, DogCost cost) {
    dog_cost_add(target.cost, cost);
    dog_cost_add(&profile->nodes.items[target.node].cost, cost);
}

static void end_interval(DogProfile *profile) {
    uint64_t length = dog_clock_nanoseconds(CLOCK_MONOTONIC) - profile->started;
    if (length < profile->overhead) profile->overhead = length;
    length -= profile->overhead;
    if (profile->interval == DOG_INTERVAL_QUICK) profile->unsampled += length;
    if (profile->interval == DOG_INTERVAL_COSTLY) {
        charge(profile, profile->target,
               (DogCost){length, profile->tally.allocations, profile->tally.bytes});
    }
    profile->interval = DOG_INTERVAL_OUTSIDE;
    profile->tally.allocations = profile->tally.bytes = 0;
}

// Random spacing keeps the samples out of step with any loop.
static void take_sample(DogProfile *profile, const DogVm *vm) {
    charge(profile, find_target(profile, vm->run, vm->run->frame),
           (DogCost){.nanoseconds = profile->unsampled});
    profile->unsampled = 0;
    profile->countdown = (int64_t)(dog_hash_word(0, ++profile->sample_count) % SAMPLE_SPACING);
}

// After a return to C, the time is that of the built-in or extern that called, if one did.
static void follow_exit(DogProfile *profile, const DogRun *run, DogFrame *frame) {
    for (; run != NULL; run = run->resumer, frame = run == NULL ? NULL : run->frame) {
        for (; frame != NULL; frame = frame->caller) {
            if (frame->code->kind != DOG_CODE_SCRIPT) continue;
            profile->target = find_target(profile, run, frame);
            profile->interval = DOG_INTERVAL_COSTLY;
            return;
        }
    }
}

typedef struct Hook {
    DogVm *vm;
    DogProfile *profile;
} Hook;

static void begin_interval(void *context) {
    DogVm *vm = ((Hook *)context)->vm;
    DogProfile *profile = ((Hook *)context)->profile;
    DogFrame *frame = vm->run->frame;
    DogPace pace = dog_instrument_pace(vm->run, frame, frame->step);
    if (pace == DOG_PACE_COSTLY) {
        profile->target = find_target(profile, vm->run, frame);
        profile->interval = DOG_INTERVAL_COSTLY;
    } else if (pace == DOG_PACE_QUICK) {
        if (--profile->countdown < 0) take_sample(profile, vm);
        profile->interval = DOG_INTERVAL_QUICK;
    } else {
        take_sample(profile, vm);
        follow_exit(profile, vm->run, pace == DOG_PACE_RETURNS ? frame->caller : NULL);
    }
}

static bool on_instruction(DogVm *vm, DogObserver *self, const DogSighting *sighting) {
    DogProfile *profile = (DogProfile *)self;
    if (profile->has_failed) return true;
    end_interval(profile);
    profile->countdown -= sighting->passed;
    profile->has_failed = !dog_arena_protect(&profile->arena, begin_interval, &(Hook){vm, profile});
    if (profile->interval == DOG_INTERVAL_QUICK) dog_instrument_pass(vm, profile->countdown);
    profile->started = dog_clock_nanoseconds(CLOCK_MONOTONIC);
    return true;
}

// The script may never come to another hook.
static void on_halt(DogVm *vm, DogObserver *self) {
    end_interval((DogProfile *)self);
    dog_instrument_pass(vm, 0);
}

static void on_throw(DogVm *vm, DogObserver *self, DogError *, bool) { on_halt(vm, self); }

static void add_root(void *context) {
    DogProfile *profile = context;
    DOG_PUSH(&profile->arena, &profile->nodes, (DogProfileNode){.name = ""});
}

DogProfile *dog_profile_start(DogVm *vm) {
    DogProfile *profile = dog_allocator_take(&vm->heap.host, sizeof *profile);
    if (profile == NULL) return NULL;
    *profile = (DogProfile){.observer = {on_instruction, on_throw, on_halt, .is_passive = true},
                            .first_call = vm->instruments.calls + 1,
                            .interval = DOG_INTERVAL_OUTSIDE,
                            .overhead = UINT64_MAX};
    dog_arena_init(&profile->arena, vm->heap.host);
    if (!dog_arena_protect(&profile->arena, add_root, profile)) {
        dog_profile_stop(vm, profile);
        return NULL;
    }
    dog_heap_set_tally(vm, &profile->tally);
    dog_instrument_add(vm, &profile->observer);
    return profile;
}

void dog_profile_stop(DogVm *vm, DogProfile *profile) {
    if (profile == NULL) return;
    dog_instrument_remove(vm, &profile->observer);
    dog_heap_set_tally(vm, NULL);
    dog_arena_free(&profile->arena);
    dog_allocator_free(&vm->heap.host, profile, sizeof *profile);
}
