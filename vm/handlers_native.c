// vm/handlers_native.c: the step through which the runner's loop goes on with native code.
#include "vm/native.h"
#include "vm/step_calls.h"

DOG_INLINE DogHandler *go_native(DogMachine *m) {
    const DogCode *code = m->frame->code;
    m->frame->step = m->step - 1;
    m->vm->fuel = m->fuel;
    DogFrame *next = code->native(m->vm, code->links, m->frame);
    if (next != m->frame) return dog_machine_go_on(m, next);
    m->fuel = m->vm->fuel;
    dog_machine_forget(m);
    return dog_suspend(m, dog_run_coroutine(m->vm->run));
}

static bool native_step(DOG_MACHINE_PARAMETERS) {
    DOG_MACHINE_ENTER(m);
    DOG_MACHINE_JUMP(m, go_native(&m));
}

DogAnyHandler *dog_native_handler(void) { return (DogAnyHandler *)native_step; }
