// scripts/count_steps.c: runs a script and prints how often each of its steps ran, for
// scripts/choose-fusions. It needs a library built with DOG_PLAIN_LOOP.
#include <inttypes.h>
#include <stdio.h>

#include "vm/code_map.h"
#include "vm/step.h"
#include "vm/vm.h"

static void add_counters(void *context) {
    DogVm *vm = context;
    const DogProgram *program = vm->programs;
    for (uint32_t i = 0; i < program->module->function_count; i++) {
        const DogCode *code = dog_routine_code(vm, &program->routines[i]);
        if (code == NULL) dog_arena_abandon(&vm->arena);
        ((DogCodeMap *)code->map)->counts =
            DOG_NEW_ARRAY(&vm->arena, uint64_t, code->map->step_count);
    }
}

// A line for each step, and an empty line after each that ends a sequence.
static void print_counts(const DogCodeMap *map) {
    for (uint32_t i = 0; i < map->step_count; i++) {
        DogStepShape shape = dog_step_shapes[map->kinds[i]];
        printf("%s_%c%c%c %" PRIu64 "\n", dog_family_name((DogFamily)shape.family), shape.result,
               shape.left, shape.right, map->counts[i]);
        if (dog_step_ends_sequence((DogStepKind)map->kinds[i])) printf("\n");
    }
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fprintf(stderr, "usage: count_steps FILE [ARGS...]\n");
        return 2;
    }
    const char *const modules[] = {"math", "random", "json", "os", NULL};
    DogVm *vm = dog_new_vm(
        &(DogConfig){.standard_modules = modules, .arguments = (const char *const *)argv + 2});
    if (vm == NULL) return 1;
    DogProgram *program = NULL;
    bool is_ready = dog_load_file(vm, argv[1], NULL, &program) == DOG_OK &&
                    dog_arena_protect(&vm->arena, add_counters, vm);
    if (is_ready) {
        dog_run_main(vm, program, NULL);
        for (uint32_t i = 0; i < program->module->function_count; i++) {
            print_counts(program->routines[i].code->map);
        }
    }
    dog_free_vm(vm);
    return is_ready ? 0 : 1;
}
