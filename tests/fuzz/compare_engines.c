// tests/fuzz/compare_engines.c: runs each file on every engine, for tests/fuzz/compare.
//
// It prints a line for each file: "ended", "threw" for an uncaught error, "limited" if it met a
// limit, or else what is wrong. Then comes a line for each operation, which says whether any of the
// files ran it.
#include "support/file.h"
#include "support/source.h"
#include "tests/fuzz/trial.h"
#include "vm/instrument.h"

enum { STEP_BUDGET = 200000 };

typedef struct Engine {
    const char *name;
    bool is_optimised;
    bool is_observed; // and so expanded plainly, with no accumulators, dropped stores or fusion
    DogStress stress;
} Engine;

// The first does the least that could go wrong, and the others are compared with it. All run the
// module as it was written to bytes and read back.
static const Engine engines[] = {
    {"-O0, observed", false, true, DOG_STRESS_OFF},
    {"-O0", false, false, DOG_STRESS_OFF},
    {"optimised, observed", true, true, DOG_STRESS_OFF},
    {"optimised", true, false, DOG_STRESS_OFF},
    {"optimised, full stress", true, false, DOG_STRESS_FULL},
    {"optimised, incremental stress", true, false, DOG_STRESS_INCREMENTAL},
    {"-O0, incremental stress", false, false, DOG_STRESS_INCREMENTAL},
};

typedef struct Census {
    DogObserver observer;
    bool has_run[DOG_OP_COUNT];
} Census;

static bool note_operation(DogVm *, DogObserver *self, const DogSighting *sighting) {
    const DogFunction *function = sighting->frame->code->routine->function;
    ((Census *)self)->has_run[function->instructions[sighting->instruction].op] = true;
    return true;
}

static bool build(DogText source, bool is_optimised, DogBuffer *bytes) {
    Trial trial;
    trial_open(&trial, STEP_BUDGET, DOG_STRESS_OFF);
    trial_compile(&trial, source, (DogCompileOptions){.unoptimised = !is_optimised},
                  DOG_ENTRY_MODULE);
    bool is_built = trial.status == DOG_OK &&
                    dog_write_module(trial.vm, trial.module, dog_buffer_output(bytes)) == DOG_OK;
    if (!is_built) fputs(dog_message(trial.vm), stderr);
    trial_close(&trial);
    return is_built;
}

static void run(Trial *trial, const Engine *engine, const DogBuffer *modules, Census *census) {
    trial_open(trial, STEP_BUDGET, engine->stress);
    trial_read(trial, dog_buffer_text(&modules[engine->is_optimised]));
    if (engine->is_observed) dog_instrument_add(trial->vm, &census->observer);
    trial_run(trial);
    dog_instrument_remove(trial->vm, &census->observer);
}

// Engines that all refuse a program agree, but that shows nothing.
static const char *ending_of(const Trial *trial) {
    if (trial->status == DOG_OK) return "ended";
    return trial->status == DOG_THROWN ? "threw" : "does not run";
}

static void compare(const DogBuffer *modules, Census *census) {
    Trial first;
    run(&first, &engines[0], modules, census);
    const Engine *differing = NULL;
    bool met_limit = trial_met_limit(&first);
    for (size_t i = 1; i < DOG_COUNT(engines) && differing == NULL; i++) {
        Trial other;
        run(&other, &engines[i], modules, census);
        met_limit |= trial_met_limit(&other);
        if (!trials_agree(&first, &other)) differing = &engines[i];
        trial_close(&other);
    }
    if (differing != NULL) {
        printf("differs when run as: %s\n", differing->name);
    } else {
        puts(met_limit ? "limited" : ending_of(&first));
    }
    trial_close(&first);
}

static void judge(const char *path, Census *census) {
    DogBuffer source = dog_buffer_new(dog_allocator_default());
    DogBuffer modules[] = {source, source}; // unoptimised and optimised
    int error = dog_file_read(path, DOG_MAX_SOURCE_BYTES, &source);
    if (error != 0) {
        printf("cannot be read: %s\n", dog_file_reason(error));
    } else if (build(dog_buffer_text(&source), false, &modules[0]) &&
               build(dog_buffer_text(&source), true, &modules[1])) {
        compare(modules, census);
    } else {
        puts("does not compile");
    }
    fflush(stdout); // so that a crash is laid to the right file
    dog_buffer_free(&source);
    dog_buffer_free(&modules[0]);
    dog_buffer_free(&modules[1]);
}

int main(int argc, char **argv) {
    Census census = {.observer = {.on_instruction = note_operation, .is_passive = true}};
    for (int i = 1; i < argc; i++) judge(argv[i], &census);
    for (size_t op = 0; op < DOG_OP_COUNT; op++) {
        printf("%s.%s %s\n", dog_operations[op].name, dog_operations[op].type,
               census.has_run[op] ? "ran" : "idle");
    }
    return 0;
}
