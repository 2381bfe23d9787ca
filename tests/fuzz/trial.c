// tests/fuzz/trial.c: the stages of a trial, and the comparison of two.
#include "tests/fuzz/trial.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "vm/program.h"

enum { MEMORY_CAP = 16 << 20, RECORDED_INSTRUCTIONS = 200 };

void report_finding(const char *fault, const char *detail) {
    fprintf(stderr, "finding: %s\n%s\n", fault, detail);
    abort();
}

void trial_open(Trial *trial, uint64_t steps, DogStress stress) {
    *trial = (Trial){.record = dog_buffer_new(dog_allocator_default())};
    trial->vm = dog_new_vm(&(DogConfig){
        .output = dog_buffer_output(&trial->record), .max_steps = steps, .max_memory = MEMORY_CAP});
    if (trial->vm == NULL) report_finding("a VM could not be made", "");
    dog_heap_set_stress(trial->vm, stress);
}

void trial_close(Trial *trial) {
    dog_release_module(trial->module);
    dog_free_vm(trial->vm);
    dog_buffer_free(&trial->record);
}

static void drop_module(Trial *trial) {
    dog_release_module(trial->module);
    trial->module = NULL;
}

const char *trial_newest_name(const Trial *trial) {
    if (trial->link_count == 0) return NULL;
    return dog_module_entry_file(trial->links[trial->link_count - 1]->module)->name;
}

void trial_compile(Trial *trial, DogText source, DogCompileOptions options, DogEntryForm form) {
    char path[32];
    snprintf(path, sizeof path, "program%" PRIu32 ".dog", trial->link_count);
    options.links = trial->links;
    drop_module(trial);
    trial->status = dog_compile_snippet(trial->vm, path, source, &options, form, &trial->module);
    if (trial->status == DOG_REFUSED) {
        report_finding("the verifier refuses what the compiler wrote", dog_message(trial->vm));
    }
}

void trial_read(Trial *trial, DogText bytes) {
    drop_module(trial);
    trial->status = dog_read_module(trial->vm, bytes.bytes, bytes.length, &trial->module);
}

void trial_run(Trial *trial) {
    DogProgram *program = NULL;
    int64_t result = 0;
    if (trial->status == DOG_OK) {
        trial->status = dog_load_linked(trial->vm, trial->module, trial->links, &program);
    }
    if (program != NULL && trial->link_count < TRIAL_MOST_LINKS) {
        trial->links[trial->link_count++] = program;
    }
    if (trial->status == DOG_OK) trial->status = dog_run_main(trial->vm, program, &result);
    if (trial->status == DOG_OK) {
        dog_buffer_format(&trial->record, "\nresult %" PRId64 "\n", result);
    } else if (!trial_met_limit(trial)) {
        DogFailure failure = dog_failure(trial->vm);
        dog_buffer_format(&trial->record, "\n%s: %s\n", failure.kind, failure.message);
    }
    dog_collect(trial->vm); // walks whatever the run left behind, however it ended
}

void trial_run_recorded(Trial *trial) {
    dog_record(trial->vm, RECORDED_INSTRUCTIONS);
    dog_keep_dumps(trial->vm, true);
    trial_run(trial);
    DogBuffer dump = dog_buffer_new(dog_allocator_default());
    if (dog_write_failure_dump(trial->vm, dog_buffer_output(&dump)) != DOG_OK) {
        dog_write_dump(trial->vm, dog_buffer_output(&dump));
    }
    if (trial_inspect(trial, dog_buffer_text(&dump)) == DOG_REFUSED) {
        report_finding("a VM's own dump is refused", dog_message(trial->vm));
    }
    dog_buffer_free(&dump);
}

static bool check_printable(void *, const char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] != '\n' && iscntrl((unsigned char)bytes[i])) {
            report_finding("a dump's story holds a control character", "");
        }
    }
    return true;
}

DogStatus trial_inspect(const Trial *trial, DogText dump) {
    static const DogInspectOptions forms[] = {
        {.history = "n"}, {.history = "Fighter.hp"}, {.shows_all = true}, {.shows_all = false}};
    DogStatus status = DOG_OK;
    for (size_t i = 0; i < DOG_COUNT(forms) && status != DOG_REFUSED; i++) {
        status = dog_inspect_dump(trial->vm, dump.bytes, dump.length, &forms[i],
                                  (DogOutput){.write = check_printable});
    }
    return status;
}

bool trial_met_limit(const Trial *trial) {
    return trial->status == DOG_OUT_OF_STEPS || trial->status == DOG_OUT_OF_MEMORY;
}

bool trials_agree(const Trial *a, const Trial *b) {
    DogText first = dog_buffer_text(&a->record);
    DogText second = dog_buffer_text(&b->record);
    if (trial_met_limit(a) && first.length < second.length) second.length = first.length;
    if (trial_met_limit(b) && second.length < first.length) first.length = second.length;
    return dog_text_equal(first, second);
}
