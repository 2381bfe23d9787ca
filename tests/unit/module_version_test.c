// tests/unit/module_version_test.c: a module in the format's first version must always run.
//
// tests/modules/version_1.dogc is never built again. A change that it fails needs a new version of
// the format, with a reader for the old one.
#include "bytecode/module.h"
#include "tests/unit/api_fixture.h"
#include "tests/unit/unit.h"

enum { OPERATIONS_IN_VERSION_1 = DOG_OP_UNBYPASS + 1 };

#define KEPT_FILE(name) DOG_SOURCE_DIR "/tests/modules/" name

static DogModule *read_module(Host *host) {
    DogBuffer file = read_file(KEPT_FILE("version_1.dogc"));
    DogModule *module = NULL;
    assert_ok(host, dog_read_module(host->vm, file.bytes, file.length, &module));
    dog_buffer_free(&file);
    return module;
}

static void the_module_has_every_operation(void **state) {
    DogModule *module = read_module(*state);
    bool is_used[DOG_OP_COUNT] = {false};
    for (uint32_t i = 0; i < module->function_count; i++) {
        const DogFunction *function = &module->functions[i];
        for (uint32_t at = 0; at < function->instruction_count; at++) {
            is_used[function->instructions[at].op] = true;
        }
    }
    dog_release_module(module);
    for (size_t op = 0; op < OPERATIONS_IN_VERSION_1; op++) {
        if (!is_used[op]) fail_msg("no %s.%s", dog_operations[op].name, dog_operations[op].type);
    }
}

static void the_module_does_what_it_always_did(void **state) {
    Host *host = *state;
    DogModule *module = read_module(host);
    assert_ok(host, dog_load(host->vm, module, &host->program));
    dog_release_module(module);
    assert_status(host, dog_run_main(host->vm, host->program, NULL), DOG_THROWN,
                  "Lost: on the way home\n  at main (version_1.dog:");
    DogBuffer expected = read_file(KEPT_FILE("version_1.out"));
    assert_string_equal(host->output, dog_buffer_string(&expected));
    dog_buffer_free(&expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(the_module_has_every_operation),
        HOST_TEST(the_module_does_what_it_always_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
