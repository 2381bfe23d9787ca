// tests/fuzz/link_modules.c: makes a first input for the module fuzzer, of several modules.
//
//     link_modules OUTPUT SOURCE...
//
// Each source is compiled inside the one before it, which the `dog` command cannot do.
#include "support/file.h"
#include "support/source.h"
#include "tests/fuzz/trial.h"

static bool add_module(Trial *trial, const char *path, DogBuffer *modules) {
    DogBuffer source = dog_buffer_new(dog_allocator_default());
    bool is_added = dog_file_read(path, DOG_MAX_SOURCE_BYTES, &source) == 0;
    if (is_added) {
        DogCompileOptions options = {.inside = trial_newest_name(trial)};
        trial_compile(trial, dog_buffer_text(&source), options, DOG_ENTRY_MODULE);
        is_added = trial->status == DOG_OK &&
                   dog_write_module(trial->vm, trial->module, dog_buffer_output(modules)) == DOG_OK;
        trial_run(trial);
    }
    dog_buffer_free(&source);
    return is_added;
}

int main(int argc, char **argv) {
    Trial trial;
    trial_open(&trial, FUZZER_STEPS, DOG_STRESS_OFF);
    DogBuffer modules = dog_buffer_new(dog_allocator_default());
    bool is_made = argc > 2;
    for (int i = 2; is_made && i < argc; i++) is_made = add_module(&trial, argv[i], &modules);
    is_made = is_made && dog_file_replace(argv[1], dog_buffer_text(&modules)) == 0;
    dog_buffer_free(&modules);
    trial_close(&trial);
    return !is_made;
}
