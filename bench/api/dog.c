// The cost of crossing Dog's C API. lua.c is its twin.
#include <dog.h>

#include "timing.h"

static const char script[] = "extern fn host_add(a: int, b: int) -> int;\n"
                             "pub props Unit { hp: int; }\n"
                             "pub fn add(a: int, b: int) -> int { return a + b; }\n"
                             "pub fn call_host(count: int) -> int {\n"
                             "    var sum = 0;\n"
                             "    for _ in 0..count { sum = host_add(sum, 1); }\n"
                             "    return sum;\n"
                             "}\n";

typedef struct State {
    DogVm *vm;
    DogValue add, call_host, unit, hp;
} State;

static DogStatus host_add(DogVm *vm, const DogValue *inputs, DogValue *outputs, void *context) {
    outputs[0] = dog_int(inputs[0].as.integer + inputs[1].as.integer);
    return DOG_OK;
}

static long long host_to_script(void *context, int count) {
    State *state = context;
    DogValue sum = dog_int(0);
    for (int i = 0; i < count; i++) {
        DogValue inputs[] = {dog_int(sum.as.integer), dog_int(1)};
        if (dog_call(state->vm, state->add, inputs, 2, &sum, 1) != DOG_OK) return -1;
    }
    return sum.as.integer;
}

static long long script_to_host(void *context, int count) {
    State *state = context;
    DogValue input = dog_int(count), sum;
    return dog_call(state->vm, state->call_host, &input, 1, &sum, 1) ? -1 : sum.as.integer;
}

static long long update_field(void *context, int count) {
    State *state = context;
    DogValue hp = dog_int(0);
    for (int i = 0; i < count; i++) {
        if (dog_get(state->vm, state->unit, state->hp, &hp) != DOG_OK) return -1;
        if (dog_set(state->vm, state->unit, state->hp, dog_int(hp.as.integer + 1))) return -1;
    }
    return hp.as.integer + 1;
}

static long long make_and_free(void *context, int count) {
    long long made = 0;
    for (int i = 0; i < count; i++) {
        DogVm *vm = dog_new_vm(NULL);
        made += vm != NULL;
        dog_free_vm(vm);
    }
    return made;
}

int main(void) {
    State state = {.vm = dog_new_vm(NULL)};
    DogVm *vm = state.vm;
    DogProgram *program;
    if (dog_define_function(vm, "fn host_add(int, int) -> int", host_add, NULL) ||
        dog_load_source(vm, "api.dog", script, NULL, &program) ||
        dog_find_function(vm, program, "add", &state.add) ||
        dog_find_function(vm, program, "call_host", &state.call_host) ||
        dog_find_field(vm, program, "Unit.hp", &state.hp) ||
        dog_make(vm, program, "Unit", NULL, 0, &state.unit)) {
        fprintf(stderr, "%s\n", dog_message(vm));
        return EXIT_FAILURE;
    }
    measure("host to script", host_to_script, &state, CALLS);
    measure("script to host", script_to_host, &state, CALLS);
    measure("get and set", update_field, &state, CALLS);
    measure("make and free", make_and_free, NULL, STATES);
    dog_free_vm(vm);
    return EXIT_SUCCESS;
}
