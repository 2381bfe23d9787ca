// debugger/debugger.c: when a script pauses, and the moves that follow.
//
// One test ends a move, whether the next step is live or recorded and whichever way it goes.
#include "debugger/debugger.h"

enum { DEFAULT_HISTORY = 100000, DEFAULT_STEPS = 10000000, POLL_INTERVAL = 4096 };

static bool ends_stride(DogDebugger *debugger, const DogMoment *moment) {
    DogMoment *origin = &debugger->origin;
    switch (debugger->move.stride) {
    case DOG_STRIDE_INSTRUCTION: return true;
    case DOG_STRIDE_IN: return dog_moment_starts_line(moment);
    case DOG_STRIDE_OVER:
        if (moment->depth < origin->depth) origin->depth = moment->depth;
        return moment->depth == origin->depth && dog_moment_starts_line(moment);
    case DOG_STRIDE_OUT:
        // From an outermost call, the way out leads to the host's next.
        return moment->depth < origin->depth ||
               (moment->depth == 0 && moment->call != origin->call);
    default: return false;
    }
}

static bool ends_move(DogDebugger *debugger, const DogMoment *moment, DogPause *pause) {
    debugger->viewed = moment->number;
    if (dog_debug_traps_step(debugger, moment, pause)) return true;
    bool is_asked = atomic_load_explicit(&debugger->wants_pause, memory_order_relaxed);
    if (!is_asked && !ends_stride(debugger, moment)) return false;
    *pause = (DogPause){is_asked ? DOG_PAUSED_ON_REQUEST : DOG_PAUSED_AFTER_STEP, .text = ""};
    return true;
}

// After a call or a suspension, a frame goes on at its next instruction.
static DogMoment moment_at(const DogDebugger *debugger, uint64_t number) {
    if (number == debugger->present.number) return debugger->present;
    const DogRecordedStep *step = dog_recording_step(debugger->recording, number);
    const DogRecordedStep *before = dog_recording_step(debugger->recording, number - 1);
    uint32_t previous =
        before != NULL && before->call == step->call ? before->instruction : step->instruction - 1;
    return (DogMoment){number, step->routine, step->instruction, previous, step->depth, step->call};
}

// Moves through the recording. Returns false if the script has to go on to end the move. `failure`
// is NULL, or the pause for an error or a limit that the present step has met.
static bool travel(DogDebugger *debugger, const DogPause *failure, DogPause *pause) {
    uint64_t oldest = dog_recording_steps(debugger->recording).first;
    bool is_backward = debugger->move.is_backward;
    while (is_backward ? debugger->viewed > oldest : dog_debug_is_in_past(debugger)) {
        DogMoment next =
            moment_at(debugger, is_backward ? debugger->viewed - 1 : debugger->viewed + 1);
        if (failure != NULL && next.number == debugger->present.number) {
            debugger->viewed = next.number;
            *pause = *failure;
            return true;
        }
        if (ends_move(debugger, &next, pause)) return true;
    }
    *pause = (DogPause){DOG_PAUSED_AT_OLDEST, .text = ""};
    return is_backward;
}

static DogMove ask_host(DogDebugger *debugger, DogPause *pause) {
    atomic_store(&debugger->wants_pause, false);
    pause->steps_back = debugger->present.number - debugger->viewed;
    debugger->is_paused = true;
    DogMove move = debugger->config.paused(debugger, pause, debugger->config.context);
    debugger->is_paused = false;
    dog_debug_forget(debugger);
    return move;
}

// Returns when the script is to go on, or after halting it.
static void converse(DogDebugger *debugger, DogPause pause, bool has_failed) {
    // The failure's text has to outlast the views.
    DogBuffer text = dog_host_buffer(debugger->vm);
    dog_buffer_add_string(&text, pause.text);
    DogPause failure = pause;
    failure.text = dog_buffer_string(&text);
    do {
        debugger->move = ask_host(debugger, &pause);
        debugger->origin = moment_at(debugger, debugger->viewed);
    } while (debugger->move.stride != DOG_STRIDE_END &&
             travel(debugger, has_failed ? &failure : NULL, &pause));
    dog_buffer_free(&text);
    debugger->viewed = debugger->present.number;
    if (debugger->move.stride != DOG_STRIDE_END) return;
    debugger->move = (DogMove){DOG_STRIDE_CONTINUE, false};
    if (debugger->vm->halt == DOG_OK) dog_vm_halt(debugger->vm, DOG_STOPPED);
}

static bool on_instruction(DogVm *vm, DogObserver *self, const DogSighting *sighting) {
    DogDebugger *debugger = (DogDebugger *)self;
    debugger->present = (DogMoment){
        .number = sighting->number,
        .routine = sighting->frame->code->routine,
        .instruction = sighting->instruction,
        .previous = sighting->previous,
        .depth = sighting->notes->depth,
        .call = sighting->notes->call,
    };
    if (sighting->number % POLL_INTERVAL == 0 && debugger->config.poll != NULL) {
        debugger->config.poll(debugger, debugger->config.context);
    }
    debugger->older_roots = vm->heap.roots;
    DogPause pause;
    if (ends_move(debugger, &debugger->present, &pause)) converse(debugger, pause, false);
    return vm->halt == DOG_OK;
}

static void on_throw(DogVm *vm, DogObserver *self, DogError *error, bool is_caught) {
    DogDebugger *debugger = (DogDebugger *)self;
    debugger->older_roots = vm->heap.roots;
    DogPause pause;
    if (dog_debug_traps_throw(debugger, error, is_caught, &pause)) converse(debugger, pause, true);
}

static void on_halt(DogVm *vm, DogObserver *self) {
    DogDebugger *debugger = (DogDebugger *)self;
    debugger->older_roots = vm->heap.roots;
    DogPause pause;
    if (dog_debug_traps_limit(debugger, &pause)) converse(debugger, pause, true);
}

DogStatus dog_debug_start(DogVm *vm, const DogDebugConfig *config, DogDebugger **debugger) {
    if (debugger == NULL) return dog_host_fail_null(vm, "debugger");
    *debugger = NULL;
    if (config == NULL || config->paused == NULL) return dog_host_fail_null(vm, "config.paused");
    DogAllocator allocator = dog_host(vm)->config.allocator;
    DogDebugger *made = dog_allocator_take(&allocator, sizeof *made);
    if (made == NULL) return dog_host_fail_memory(vm);
    *made = (DogDebugger){
        .observer = {.on_instruction = on_instruction, .on_throw = on_throw, .on_halt = on_halt},
        .vm = vm,
        .config = *config,
        .text = dog_buffer_new(allocator),
    };
    DogStatus status = dog_record(vm, config->history == 0 ? DEFAULT_HISTORY : config->history);
    if (status != DOG_OK) {
        dog_allocator_free(&allocator, made, sizeof *made);
        return status;
    }
    made->recording = dog_host(vm)->recorder.recording;
    dog_host(vm)->recorder.is_debugged = true;
    if (config->max_steps == 0) made->config.max_steps = DEFAULT_STEPS;
    dog_arena_init(&made->arena, allocator);
    dog_arena_init(&made->view_arena, allocator);
    dog_instrument_add(vm, &made->observer);
    *debugger = made;
    return DOG_OK;
}

DogStatus dog_debug_end(DogDebugger *debugger) {
    if (debugger == NULL) return DOG_OK;
    DogVm *vm = debugger->vm;
    if (vm->instruments.is_observing) {
        return dog_host_fail(vm, DOG_MISUSE, "a debugger cannot be ended inside its callback");
    }
    dog_instrument_remove(vm, &debugger->observer);
    dog_host(vm)->recorder.is_debugged = false;
    dog_record(vm, 0);
    dog_arena_free(&debugger->arena);
    dog_arena_free(&debugger->view_arena);
    dog_buffer_free(&debugger->text);
    dog_allocator_free(&dog_host(vm)->config.allocator, debugger, sizeof *debugger);
    return DOG_OK;
}

void dog_debug_pause(DogDebugger *debugger) { atomic_store(&debugger->wants_pause, true); }
