// vm/handlers_native.c: the step through which the runner's loop goes on with native code.
#include "vm/native.h"
#include "vm/step_calls.h"

DOG_INLINE DogHandler *go_native(DogMachine *machine) {
    const DogCode *code = machine->frame->code;
    machine->frame->step = machine->step - 1;
    machine->vm->fuel = machine->fuel;
    DogFrame *next = code->native(machine->vm, code->links, machine->frame);
    if (next != machine->frame) return dog_machine_go_on(machine, next);
    machine->fuel = machine->vm->fuel;
    dog_machine_forget(machine);
    return dog_suspend(machine, dog_run_coroutine(machine->vm->run));
}

static bool native_step(DOG_MACHINE_PARAMETERS) {
    DOG_MACHINE_ENTER(machine);
    DOG_MACHINE_JUMP(machine, go_native(&machine));
}

DogAnyHandler *dog_native_handler(void) { return (DogAnyHandler *)native_step; }
