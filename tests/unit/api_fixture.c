// tests/unit/api_fixture.c: see the header.
#include "tests/unit/api_fixture.h"

#include <stdlib.h>

void host_log(Host *host, const char *pattern, ...) {
    size_t length = strlen(host->output);
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(host->output + length, sizeof host->output - length, pattern, arguments);
    va_end(arguments);
}

static bool capture(void *context, const char *bytes, size_t length) {
    host_log(context, "%.*s", (int)length, bytes);
    return true;
}

static void close_vm(Host *host) {
    assert_int_equal(dog_free_vm(host->vm), DOG_OK);
    assert_int_equal(host->ledger.bytes, 0);
}

void host_restart(Host *host, DogConfig config) {
    close_vm(host);
    config.allocator = ledger_allocator(&host->ledger);
    config.output = (DogOutput){capture, host};
    host->vm = dog_new_vm(&config);
}

int host_set_up(void **state) {
    Host *host = *state = calloc(1, sizeof(Host));
    if (host == NULL) return -1;
    host_restart(host, (DogConfig){.stress_collector = true});
    return host->vm == NULL ? -1 : 0;
}

int host_tear_down(void **state) {
    close_vm(*state);
    free(*state);
    return 0;
}

void host_expect(const Host *host, DogStatus actual, DogStatus expected, const char *words,
                 const char *file, int line) {
    if (actual == expected && strstr(dog_message(host->vm), words) != NULL) return;
    print_error("expected status %d and '%s', but got %d and: %s\n", expected, words, actual,
                dog_message(host->vm));
    _fail(file, line);
}

void host_load(Host *host, const char *source) {
    assert_ok(host, dog_load_source(host->vm, "test.dog", source, NULL, &host->program));
}

DogValue host_function(Host *host, const char *name) {
    DogValue function = dog_nil();
    assert_ok(host, dog_find_function(host->vm, host->program, name, &function));
    return function;
}

DogValue host_result(Host *host, const char *name) {
    DogValue result = dog_nil();
    assert_ok(host, dog_call(host->vm, host_function(host, name), NULL, 0, &result, 1));
    return result;
}

const char *host_text(Host *host, DogValue value) {
    DogValue text = dog_nil();
    assert_ok(host, dog_str(host->vm, value, &text));
    return text.as.string.bytes;
}

DogStatus do_nothing(DogVm *, const DogValue *, DogValue *, void *) { return DOG_OK; }

DogStatus host_run(Host *host, const char *name) {
    return dog_call(host->vm, host_function(host, name), NULL, 0, NULL, 0);
}
