// tests/unit/library_fixture.c: running statements through the public API.
#include "tests/unit/library_fixture.h"

#include "tests/unit/unit.h"

DogVm *load_main(DogConfig config, const char *statements, DogProgram **program) {
    static const char *const modules[] = {"io", "json", "math", "os", "random", NULL};
    config.standard_modules = modules;
    DogBuffer source = dog_buffer_new(dog_allocator_default());
    for (const char *const *name = modules; *name != NULL; name++) {
        dog_buffer_format(&source, "import %s;\n", *name);
    }
    dog_buffer_format(&source, "fn main() { %s }", statements);
    DogVm *vm = dog_new_vm(&config);
    assert_non_null(vm);
    DogStatus status = dog_load_source(vm, "case.dog", dog_buffer_string(&source), NULL, program);
    dog_buffer_free(&source);
    if (status != DOG_OK) fail_msg("%s", dog_message(vm));
    return vm;
}

DogStatus run_main(DogConfig config, const char *statements) {
    DogProgram *program = NULL;
    DogVm *vm = load_main(config, statements, &program);
    DogStatus status = dog_run_main(vm, program, NULL);
    if (status == DOG_THROWN) print_error("%s\n", dog_message(vm));
    dog_free_vm(vm);
    return status;
}

void assert_main_prints(const char *statements, const char *expected) {
    DogBuffer printed = dog_buffer_new(dog_allocator_default());
    DogConfig config = {.output = dog_buffer_output(&printed), .stress_collector = true};
    assert_int_equal(run_main(config, statements), DOG_OK);
    assert_string_equal(dog_buffer_string(&printed), expected);
    dog_buffer_free(&printed);
}
