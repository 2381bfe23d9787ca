// vm/instrument.c: switching a VM between plain and instrumented code, and calling its observers.
#include "vm/instrument.h"

#include "vm/code_map.h"
#include "vm/object.h"
#include "vm/step.h"
#include "vm/unwind.h"

// A call's step remembers its callee's code. This makes each one look again.
static void unlink_calls(const DogCode *code) {
    if (code == NULL || code == &dog_code_unexpanded) return;
    for (uint32_t i = 0; i < code->map->step_count; i++) {
        if (dog_step_shapes[code->map->kinds[i]].family != DOG_FAMILY_call) continue;
        ((DogStep *)&code->steps[i])->k.address = &dog_code_unexpanded;
    }
}

// Both kinds of code are kept, so switching back and forth takes no more memory.
static void switch_code(DogRoutine *routine) {
    const DogCode *code = routine->code;
    if (code->native != NULL ||
        (routine->other_code != NULL && routine->other_code->links != NULL)) {
        return;
    }
    routine->code = routine->other_code == NULL ? &dog_code_unexpanded : routine->other_code;
    routine->other_code = code;
    unlink_calls(routine->code);
    unlink_calls(routine->other_code);
}

static size_t count_watching(const DogVm *vm) {
    size_t count = 0;
    for (const DogObserver *at = vm->instruments.observers; at != NULL; at = at->next) {
        count += at->on_instruction != NULL;
    }
    return count;
}

void dog_instrument_pass(DogVm *vm, int64_t count) {
    vm->instruments.passes = vm->instruments.passes_left = count_watching(vm) == 1 ? count : 0;
}

static void choose_code(DogVm *vm) {
    bool is_wanted = count_watching(vm) != 0;
    dog_instrument_pass(vm, 0);
    if (is_wanted == vm->instruments.is_on) return;
    vm->instruments.is_on = is_wanted;
    for (DogProgram *program = vm->programs; program != NULL; program = program->older) {
        for (uint32_t i = 0; i < program->module->function_count; i++) {
            switch_code(&program->routines[i]);
        }
    }
}

void dog_instrument_add(DogVm *vm, DogObserver *observer) {
    DogObserver **link = &vm->instruments.observers;
    while (*link != NULL && ((*link)->is_passive || !observer->is_passive)) link = &(*link)->next;
    observer->next = *link;
    *link = observer;
    choose_code(vm);
}

void dog_instrument_remove(DogVm *vm, DogObserver *observer) {
    DogInstruments *instruments = &vm->instruments;
    DogObserver **link = &instruments->observers;
    while (*link != NULL && *link != observer) link = &(*link)->next;
    if (*link == NULL) return;
    *link = observer->next;
    if (instruments->next_to_call == observer) instruments->next_to_call = observer->next;
    choose_code(vm);
}

static DogFrameNotes *notes_of(DogFrame *frame) {
    return (DogFrameNotes *)(frame->slots + frame->code->map->notes_slot);
}

DogFrameNotes *dog_frame_notes(DogFrame *frame) {
    const DogCode *code = frame->code;
    if (code->kind != DOG_CODE_SCRIPT || code->map->writes == NULL) return NULL;
    return frame->step < code->steps + code->map->starts[0] ? NULL : notes_of(frame);
}

// The recording's part is left as it is, since this is most of what a profile adds to a call.
static void begin_notes(DogFrame *frame, uint64_t call) {
    DogFrameNotes *notes = notes_of(frame);
    memset(notes, 0, offsetof(DogFrameNotes, recording));
    notes->call = call;
    notes->instruction = DOG_NONE;
}

void dog_instrument_enter(DogVm *vm, DogFrame *frame) {
    begin_notes(frame, ++vm->instruments.calls);
}

void dog_instrument_stand_in(DogFrame *stand_in, DogFrame *original) {
    const DogFrameNotes *notes = dog_frame_notes(original);
    if (notes != NULL) begin_notes(stand_in, notes->call);
}

static DogFrameNotes *caller_notes(const DogRun *run) {
    DogFrame *frame = run->frame->caller;
    while (frame == NULL || frame->code->kind != DOG_CODE_SCRIPT) {
        if (frame != NULL) {
            frame = frame->caller;
        } else if (run->resumer != NULL) {
            run = run->resumer;
            frame = run->frame;
        } else {
            return NULL;
        }
    }
    return dog_frame_notes(frame);
}

static DogSighting note_sighting(DogVm *vm, DogFrame *frame) {
    DogFrameNotes *notes = notes_of(frame);
    DogSighting sighting = {
        .frame = frame,
        .notes = notes,
        .caller = caller_notes(vm->run),
        .instruction = dog_frame_instruction(frame),
        .previous = notes->instruction,
        .previous_number = notes->number,
        .number = ++vm->instruments.sightings,
        .passed = vm->instruments.passes - vm->instruments.passes_left,
    };
    vm->instruments.passes = vm->instruments.passes_left = 0;
    notes->number = sighting.number;
    notes->instruction = sighting.instruction;
    notes->depth = sighting.caller == NULL ? 0 : sighting.caller->depth + 1;
    return sighting;
}

// One round of calls. The error in flight is set aside, as an observer's own calls may throw.
typedef struct Round {
    DogSlot error;
    DogRoot root;
} Round;

static bool begin_round(DogVm *vm, Round *round) {
    DogInstruments *instruments = &vm->instruments;
    if (instruments->is_observing || instruments->observers == NULL) return false;
    instruments->is_observing = true;
    instruments->next_to_call = instruments->observers;
    round->error.error = vm->error;
    dog_root_push_objects(vm, &round->root, &round->error, 1);
    return true;
}

static DogObserver *next_observer(DogVm *vm) {
    DogObserver *observer = vm->instruments.next_to_call;
    if (observer != NULL) vm->instruments.next_to_call = observer->next;
    return observer;
}

static void end_round(DogVm *vm, const Round *round) {
    dog_root_pop(vm, &round->root);
    vm->error = round->error.error;
    vm->instruments.is_observing = false;
}

bool dog_instrument_observe(DogVm *vm, DogFrame *frame) {
    Round round;
    if (!vm->instruments.is_on || !begin_round(vm, &round)) return true;
    DogSighting sighting = note_sighting(vm, frame);
    bool goes_on = true;
    for (DogObserver *at = next_observer(vm); at != NULL && goes_on; at = next_observer(vm)) {
        if (at->on_instruction != NULL) goes_on = at->on_instruction(vm, at, &sighting);
    }
    if (!goes_on) round.error.error = vm->error;
    end_round(vm, &round);
    if (vm->halt != DOG_OK) dog_instrument_halt(vm);
    return goes_on && vm->halt == DOG_OK;
}

void dog_instrument_throw(DogVm *vm) {
    Round round;
    if (!begin_round(vm, &round)) return;
    bool is_caught = dog_unwind_is_caught(vm);
    for (DogObserver *at = next_observer(vm); at != NULL; at = next_observer(vm)) {
        if (at->on_throw != NULL) at->on_throw(vm, at, round.error.error, is_caught);
    }
    end_round(vm, &round);
    if (vm->halt != DOG_OK) dog_instrument_halt(vm);
}

void dog_instrument_halt(DogVm *vm) {
    Round round;
    if (!begin_round(vm, &round)) return;
    for (DogObserver *at = next_observer(vm); at != NULL; at = next_observer(vm)) {
        if (at->on_halt != NULL) at->on_halt(vm, at);
    }
    end_round(vm, &round);
}
