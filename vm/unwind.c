// vm/unwind.c: the search for a handler. Nothing here allocates.
#include "vm/unwind.h"

#include "bytecode/instruction.h"
#include "vm/code_map.h"
#include "vm/context.h"
#include "vm/event.h"
#include "vm/object.h"
#include "vm/stack.h"

typedef struct Search {
    DogVm *vm;
    DogClosing *closing; // of the running coroutine, or NULL
    bool is_pending;     // the handlers from here on were entered before the close
    bool is_looking_ahead;
    DogContext *context; // the run's, as it is where the search has got to
} Search;

static Search start_search(DogVm *vm, const DogRun *run, bool is_looking_ahead) {
    DogClosing *closing = vm->closing;
    while (closing != NULL && closing->run != run) closing = closing->outer;
    return (Search){vm, closing, closing != NULL && closing->frame == NULL, is_looking_ahead,
                    run->context};
}

static bool takes_error(const Search *search, const DogRoutine *routine,
                        const DogInstruction *landing) {
    if (landing->op == DOG_OP_FINALLY) return !search->is_looking_ahead;
    const DogType *kind = search->vm->error->kind;
    bool matches = landing->op == DOG_OP_CATCH_ALL ||
                   dog_program_type(routine->program, landing->type) == kind;
    return matches && !search->is_pending &&
           !dog_context_is_bypassed(search->vm, search->context, kind);
}

// The verifier has not checked the way to the handler of an instruction that cannot throw, so an
// error that an observer raises there must not take it.
static uint32_t first_handler(const DogInstruction *instruction) {
    if (instruction->handler == DOG_NONE) return DOG_NONE;
    bool may_throw = dog_instruction_effects(instruction, true) & DOG_EFFECT_THROWS;
    return may_throw ? instruction->handler : DOG_NONE;
}

// Returns the handler in this position's unit that takes the error, or DOG_NONE.
static uint32_t find_handler(Search *search, const DogFramePosition *position) {
    const DogRoutine *routine = position->frame->code->routine;
    const DogInstruction *instructions = routine->function->instructions;
    DogClosing *closing = search->closing;
    for (uint32_t at = first_handler(&instructions[position->instruction]);;
         at = instructions[at].handler) {
        if (closing != NULL && closing->frame == position->frame && closing->handler == at) {
            search->is_pending = true;
        }
        if (at == DOG_NONE) return DOG_NONE;
        bool is_taken = takes_error(search, routine, &instructions[at]);
        // A handler may stand before its instructions, so this can be the back edge of a loop.
        if (!search->is_looking_ahead) dog_vm_charge(search->vm, 1);
        if (search->vm->halt != DOG_OK) return DOG_NONE;
        if (!is_taken) continue;
        if (closing != NULL && search->is_pending) {
            closing->frame = position->frame;
            closing->handler = instructions[at].handler;
        }
        return at;
    }
}

// Returns the frame's handler, or DOG_NONE after undoing its changes to the search's context.
static uint32_t search_frame(Search *search, DogFramePosition *position) {
    do {
        uint32_t handler = search->vm->halt == DOG_OK ? find_handler(search, position) : DOG_NONE;
        if (handler != DOG_NONE) return handler;
        DogContext **saved = dog_frame_position_saved_context(position);
        if (saved != NULL) search->context = *saved;
    } while (dog_frame_position_leave_unit(position));
    const DogSlot *saved = dog_frame_saved_context(position->frame);
    if (saved != NULL) search->context = saved->context;
    return DOG_NONE;
}

// Sets the frame at its handler and returns true, or leaves it.
static bool land_in(Search *search, DogFrame *frame) {
    DogFramePosition position = dog_frame_position(frame);
    uint32_t handler = search_frame(search, &position);
    search->vm->run->context = search->context;
    if (handler == DOG_NONE) return false;
    const DogCode *code = frame->code;
    frame->step = code->steps + code->map->starts[handler] - 1;
    search->vm->error->is_passing =
        code->routine->function->instructions[handler].op == DOG_OP_FINALLY;
    return true;
}

DogFrame *dog_unwind(DogVm *vm) {
    Search search = start_search(vm, vm->run, false);
    for (;;) {
        DogFrame *frame = vm->run->frame;
        if (frame == &dog_coroutine_base) {
            dog_coroutine_end_running(vm);
            search = start_search(vm, vm->run, false);
            continue;
        }
        if (frame->code->kind == DOG_CODE_BASE) return NULL;
        if (frame->code->kind == DOG_CODE_EVENT) {
            dog_event_abandon(vm, frame);
        } else if (frame->code->kind == DOG_CODE_SCRIPT && land_in(&search, frame)) {
            return frame;
        }
        vm->run->frame = frame->caller;
    }
}

static bool is_calling_extern(const DogFrame *frame) {
    const DogRoutine *routine = frame->code->routine;
    const DogInstruction *at = &routine->function->instructions[dog_frame_instruction(frame)];
    return at->op == DOG_OP_CALL_HOST && routine->program->module->imports[at->index].is_extern;
}

bool dog_unwind_is_caught(DogVm *vm) {
    bool is_under_c = false;
    for (const DogRun *run = vm->run; run != NULL; run = run->resumer) {
        Search search = start_search(vm, run, true);
        for (DogFrame *frame = run->frame; frame != NULL; frame = frame->caller) {
            is_under_c |= frame->code->kind == DOG_CODE_BASE;
            if (frame->code->kind != DOG_CODE_SCRIPT) continue;
            if (is_under_c && is_calling_extern(frame)) return false;
            is_under_c = false;
            DogFramePosition position = dog_frame_position(frame);
            if (search_frame(&search, &position) != DOG_NONE) return true;
            // An interrupt from outside throws to whoever sent it, past the suspended frames.
            if (position.unit != 0) break;
        }
    }
    return false;
}
