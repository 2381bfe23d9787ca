// vm/unwind.c: the search for a handler. Nothing here allocates.
#include "vm/unwind.h"

#include "vm/code_map.h"
#include "vm/context.h"
#include "vm/event.h"
#include "vm/object.h"
#include "vm/stack.h"

typedef struct Search {
    DogVm *vm;
    DogClosing *closing; // of the running coroutine, or NULL
    bool is_pending;     // the handlers from here on were entered before the close
} Search;

static Search start_search(DogVm *vm) {
    DogClosing *closing = vm->closing != NULL && vm->closing->run == vm->run ? vm->closing : NULL;
    return (Search){vm, closing, closing != NULL && closing->frame == NULL};
}

static bool takes_error(const Search *search, const DogRoutine *routine,
                        const DogInstruction *landing) {
    if (landing->op == DOG_OP_FINALLY) return true;
    const DogType *kind = search->vm->error->kind;
    if (search->is_pending || dog_context_is_bypassed(search->vm->run->context, kind)) return false;
    return landing->op == DOG_OP_CATCH_ALL ||
           dog_program_type(routine->program, landing->type) == kind;
}

// Returns the handler in this position's unit that takes the error, or DOG_NONE.
static uint32_t find_handler(Search *search, const DogFramePosition *position) {
    const DogRoutine *routine = position->frame->code->routine;
    const DogInstruction *instructions = routine->function->instructions;
    DogClosing *closing = search->closing;
    for (uint32_t at = instructions[position->instruction].handler;;
         at = instructions[at].handler) {
        if (closing != NULL && closing->frame == position->frame && closing->handler == at) {
            search->is_pending = true;
        }
        if (at == DOG_NONE) return DOG_NONE;
        if (!takes_error(search, routine, &instructions[at])) continue;
        if (closing != NULL && search->is_pending) {
            closing->frame = position->frame;
            closing->handler = instructions[at].handler;
        }
        return at;
    }
}

// Sets the frame at its handler and returns true, or leaves it, undoing its changes to the context.
static bool land_in(Search *search, DogFrame *frame) {
    DogVm *vm = search->vm;
    DogFramePosition position = dog_frame_position(frame);
    do {
        uint32_t handler = vm->halt == DOG_OK ? find_handler(search, &position) : DOG_NONE;
        if (handler != DOG_NONE) {
            frame->step = frame->code->steps + frame->code->map->starts[handler] - 1;
            return true;
        }
        DogContext **saved = dog_frame_position_saved_context(&position);
        if (saved != NULL) vm->run->context = *saved;
    } while (dog_frame_position_leave_unit(&position));
    const DogSlot *saved = dog_frame_saved_context(frame);
    if (saved != NULL) vm->run->context = saved->context;
    return false;
}

DogFrame *dog_unwind(DogVm *vm) {
    Search search = start_search(vm);
    for (;;) {
        DogFrame *frame = vm->run->frame;
        if (frame == &dog_coroutine_base) {
            dog_coroutine_end_running(vm);
            search = start_search(vm);
            continue;
        }
        if (frame->code->kind == DOG_CODE_BASE) return NULL;
        if (frame->code->kind == DOG_CODE_EVENT) {
            dog_event_abandon(vm, frame);
        } else if (land_in(&search, frame)) {
            return frame;
        }
        vm->run->frame = frame->caller;
    }
}
