// vm/handlers.c: a handler for each kind of step, and the way into their loop.
#include "vm/code_map.h"
#include "vm/step_work.h"

#define DOG_FAMILY(family)
#define DOG_STEP(family, result, left, right)                                                      \
    DOG_HANDLER(family##_##result##left##right, DOG_DO(family##_##result##left##right))
#include "vm/steps.def"

// A switch, since a table of pointers would have to be relocated at every start-up.
// NOLINTNEXTLINE(readability-function-size)
DogAnyHandler *dog_step_handler(DogStepKind kind) {
    switch (kind) {
#define DOG_FAMILY(family)
#define DOG_STEP(family, result, left, right)                                                      \
    case DOG_STEP_##family##_##result##left##right:                                                \
        return (DogAnyHandler *)family##_##result##left##right;
#include "vm/steps.def"
    default: return NULL;
    }
}

#if DOG_PLAIN_LOOP
static void count_step(const DogParked *parked) {
    const DogCode *code = parked->machine.frame->code;
    uintptr_t index = ((uintptr_t)parked->machine.step - (uintptr_t)code->steps) / sizeof(DogStep);
    if (code->map == NULL || code->map->counts == NULL || index >= code->map->step_count) return;
    if ((DogAnyHandler *)parked->next == code->steps[index].handler) code->map->counts[index]++;
}

static bool run(DogMachine *machine, DogHandler *first) {
    DogVm *vm = machine->vm;
    DogParked parked = {*machine, first};
    DogParked *outer = vm->parked;
    vm->parked = &parked;
    bool finished = true;
    while (parked.next != NULL) {
        count_step(&parked);
        DogHandler *handler = parked.next;
        parked.next = NULL;
        finished = DOG_MACHINE_CALL(parked.machine, handler);
    }
    vm->parked = outer;
    return finished;
}
#else
DOG_INLINE bool run(DogMachine *machine, DogHandler *first) {
    return DOG_MACHINE_CALL(*machine, first);
}
#endif

bool dog_handlers_run_at(DogVm *vm, DogFrame *frame, const DogStep *step) {
    DogMachine machine = {.step = step, .frame = frame, .vm = vm, .fuel = vm->fuel};
    DogHandler *first = dog_machine_count(&machine);
    return run(&machine, first);
}
