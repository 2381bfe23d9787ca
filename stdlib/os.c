// stdlib/os.c: the os module: arguments, the environment, clocks, and ending the script.
#include <stdlib.h>

#include "stdlib/stdlib.h"
#include "stdlib/work.h"
#include "support/clock.h"
#include "vm/array.h"

DOG_DEFINE_BUILTIN(os_args) {
    DogSlot array = {.array = dog_array_new(vm, self->signature->results[0], vm->argument_count)};
    if (array.array == NULL) return false;
    DogRoot root;
    dog_root_push_objects(vm, &root, &array, 1);
    bool is_made = true;
    for (size_t i = 0; is_made && i < vm->argument_count; i++) {
        DogSlot argument;
        is_made = dog_result_text(vm, &argument, dog_text_of(vm->arguments[i])) &&
                  dog_array_push(vm, array.array, &argument);
    }
    dog_root_pop(vm, &root);
    return is_made && dog_result_object(outputs, array.array);
}

DOG_DEFINE_BUILTIN(os_env) {
    DogText name = dog_string_text(inputs[0].string);
    DogScratch scratch;
    DogBuffer *copy = dog_scratch_open(vm, &scratch);
    dog_buffer_add(copy, name);
    const char *terminated = dog_buffer_string(copy);
    // No name holds a NUL or an equals sign, but getenv could match a part of one that did.
    const char *value = strcspn(terminated, "=") == name.length ? getenv(terminated) : NULL;
    bool is_read = dog_charge_buffer(vm, copy, 0);
    dog_scratch_close(&scratch);
    if (!is_read) return false;
    if (value != NULL) return dog_result_text(vm, outputs, dog_text_of(value));
    outputs[0].string = NULL;
    return true;
}

static double seconds_on(clockid_t clock) { return (double)dog_clock_nanoseconds(clock) / 1e9; }

DOG_DEFINE_BUILTIN(os_clock) {
    outputs[0].real = seconds_on(CLOCK_MONOTONIC);
    return true;
}

DOG_DEFINE_BUILTIN(os_time) {
    outputs[0].real = seconds_on(CLOCK_REALTIME);
    return true;
}

DOG_DEFINE_BUILTIN(os_exit) {
    vm->exit_status = inputs[0].integer;
    return dog_vm_halt(vm, DOG_EXITED);
}
