// stdlib/coroutine.c: the coroutine methods that are not instructions.
#include "vm/coroutine.h"

#include "stdlib/stdlib.h"
#include "vm/string.h"

DOG_DEFINE_BUILTIN(coroutine_done) {
    outputs[0].integer = inputs[0].coroutine->state == DOG_COROUTINE_DONE;
    return true;
}

DOG_DEFINE_BUILTIN(coroutine_running) {
    outputs[0].integer = inputs[0].coroutine->state == DOG_COROUTINE_RUNNING;
    return true;
}

DOG_DEFINE_BUILTIN(coroutine_close) { return dog_coroutine_close(vm, inputs[0].coroutine); }

DOG_DEFINE_BUILTIN(coroutine_interrupt) {
    DogText name = dog_string_text(inputs[1].string);
    bool is_found = false;
    if (!dog_coroutine_interrupt(vm, inputs[0].coroutine, name, &is_found)) return false;
    outputs[0].integer = is_found;
    return true;
}
