// vm/step_work.h: the work of every kind of step, and the way to make handlers from it.
#ifndef DOG_VM_STEP_WORK_H
#define DOG_VM_STEP_WORK_H

#include "vm/step_calls.h"
#include "vm/step_collections.h"
#include "vm/step_memory.h"
#include "vm/step_numbers.h"

#define DOG_FAMILY(family)
#define DOG_STEP(family, result, left, right)                                                      \
    DOG_INLINE DogHandler *dog_do_##family##_##result##left##right(DogMachine *machine) {          \
        return dog_work_##family(                                                                  \
            machine, (DogModes){DOG_MODE_##result, DOG_MODE_##left, DOG_MODE_##right});            \
    }
#include "vm/steps.def"

// Does one step's work inside a DOG_HANDLER, and moves on to the next step.
#define DOG_DO(kind)                                                                               \
    {                                                                                              \
        DogHandler *elsewhere = dog_do_##kind(&machine);                                           \
        if (elsewhere != NULL) DOG_MACHINE_JUMP(machine, elsewhere);                               \
        machine.step++;                                                                            \
    }

// Defines a handler whose `body` is a DOG_DO for each of its steps.
#define DOG_HANDLER(name, body)                                                                    \
    static bool name(DOG_MACHINE_PARAMETERS) {                                                     \
        DOG_MACHINE_ENTER(machine);                                                                \
        body DOG_MACHINE_JUMP(machine, dog_machine_dispatch(&machine));                            \
    }

#endif
