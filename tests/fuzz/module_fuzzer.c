// tests/fuzz/module_fuzzer.c: reads any bytes as modules, and gives what is verified to each tool.
//
// An input is one module or several in a row, each of which is linked to those before it.
#include <inttypes.h>

#include "api/load.h"
#include "bytecode/format.h"
#include "bytecode/listing.h"
#include "codegen/c_module.h"
#include "tests/dice.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/mutate_module.h"
#include "tests/fuzz/trial.h"
#include "vm/expansion_listing.h"

static uint64_t tried_count, verified_count;
static DogBuffer last_verified; // an input, all of whose modules passed

__attribute__((destructor)) static void report_share(void) {
    fprintf(stderr, "%" PRIu64 " of %" PRIu64 " inputs passed the verifier\n", verified_count,
            tried_count);
}

typedef struct Job {
    DogModule *module;
    DogArena scratch;
    DogBuffer out;
    Dice *dice;
} Job;

static void open_job(Job *job, DogModule *module) {
    *job = (Job){.module = module, .out = dog_buffer_new(dog_allocator_default())};
    dog_arena_init(&job->scratch, dog_allocator_default());
}

static void close_job(Job *job) {
    dog_arena_free(&job->scratch);
    dog_buffer_free(&job->out);
}

static void write_listing(void *context) {
    Job *job = context;
    dog_listing_write(job->module, &job->scratch, &job->out);
}

// This also expands the functions that a run would not reach.
static void list(Trial *trial) {
    Job job;
    open_job(&job, trial->module);
    dog_arena_protect(&job.scratch, write_listing, &job);
    DogProgram *program = NULL;
    if (dog_load_link(trial->vm, trial->module, trial->links, &program) == DOG_OK) {
        dog_expansion_list(trial->vm, program, NULL, &job.out);
    }
    close_job(&job);
}

// The module's own bytes are only copied into the C, so they are left out.
static void write_c(void *context) {
    Job *job = context;
    dog_c_write_module(job->module, dog_text_of(""), dog_text_of("fuzz"), &job->scratch, &job->out);
}

static void translate(const Trial *trial) {
    Job job;
    open_job(&job, trial->module);
    dog_arena_protect(&job.scratch, write_c, &job);
    close_job(&job);
}

// The compiler reads the source that a module embeds, which need not be true to its code.
static void enter_console(Trial *trial) {
    DogCompileOptions options = {.inside = trial_newest_name(trial)};
    trial_compile(trial, dog_text_of("main();"), options, DOG_ENTRY_PROMPT);
    trial_run(trial);
}

// Each tool takes longer than all the rest, so most inputs meet none.
static void exercise(Trial *trial, Dice *dice) {
    enum { RECORDER, LISTING, TRANSLATION, DEBUGGER, CONSOLE, CHOICES = 12 };
    uint32_t choice = roll(dice, CHOICES);
    switch (choice) {
    case RECORDER: trial_run_recorded(trial); return;
    case DEBUGGER: trial_run_debugged(trial, "str(self)"); return;
    case LISTING: list(trial); break;
    case TRANSLATION: translate(trial); break;
    default: break;
    }
    trial_run(trial);
    if (choice == CONSOLE) enter_console(trial);
}

// Takes as many bytes as the first header claims, or else all of them.
static DogText take_module(DogText *rest) {
    DogText module = *rest;
    if (rest->length >= DOG_FORMAT_HEADER_SIZE) {
        uint64_t length = dog_format_load(rest->bytes + DOG_FORMAT_LENGTH_AT, sizeof length);
        if (length >= DOG_FORMAT_HEADER_SIZE && length < rest->length) module.length = length;
    }
    *rest = (DogText){rest->bytes + module.length, rest->length - module.length};
    return module;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    DogText input = input_text(data, size), rest = input;
    Dice dice = {.seed = dog_hash_text(0, input)};
    Trial trial;
    trial_open(&trial, FUZZER_STEPS, roll(&dice, DOG_STRESS_INCREMENTAL + 1));
    bool is_verified;
    do {
        trial_read(&trial, take_module(&rest));
        is_verified = trial.status == DOG_OK;
        if (is_verified) exercise(&trial, &dice);
    } while (is_verified && rest.length > 0);
    trial_close(&trial);
    tried_count++;
    if (is_verified) {
        verified_count++;
        dog_buffer_free(&last_verified);
        last_verified = dog_buffer_new(dog_allocator_default());
        dog_buffer_add(&last_verified, input);
    }
    return 0;
}

// ---- The mutator ----

static void rewrite(void *context) {
    Job *job = context;
    do mutate_module(job->module, &job->scratch, job->dice);
    while (roll(job->dice, 8) == 0);
    dog_module_write(job->module, &job->scratch, &job->out);
}

// Appends a changed form of the module, or returns false.
typedef bool Mutation(DogText module, Dice *dice, DogBuffer *out);

static bool mutate_structure(DogText module, Dice *dice, DogBuffer *out) {
    Job job;
    open_job(&job, NULL);
    job.dice = dice;
    bool is_written = dog_module_read(job.out.allocator, module, &job.module, &job.out) == DOG_OK &&
                      dog_arena_protect(&job.scratch, rewrite, &job);
    dog_buffer_add(out, dog_buffer_text(&job.out));
    dog_module_free(job.module);
    close_job(&job);
    return is_written;
}

static bool mutate_bytes(DogText module, Dice *dice, DogBuffer *out) {
    enum { MOST_GROWTH = 64 };
    size_t start = out->length, room = module.length + 1 + roll(dice, MOST_GROWTH);
    dog_buffer_add(out, module);
    dog_buffer_repeat(out, 0, room - module.length);
    size_t size = LLVMFuzzerMutate((uint8_t *)out->bytes + start, module.length, room);
    if (size >= DOG_FORMAT_HEADER_SIZE) dog_format_seal(out->bytes + start, size);
    out->length = start + size;
    return true;
}

// Changes one of the input's modules. Returns the new size, or 0 if there is nothing that fits.
static size_t mutate_input(DogText input, Mutation *mutate, Dice *dice, uint8_t *data,
                           size_t room) {
    DogText rest = input, chosen = take_module(&rest);
    while (rest.length > 0 && roll(dice, 3) != 0) chosen = take_module(&rest);
    DogBuffer out = dog_buffer_new(dog_allocator_default());
    dog_buffer_add(&out, input);
    out.length = (size_t)(chosen.bytes - input.bytes); // keeps the modules before it
    bool is_changed = mutate(chosen, dice, &out);
    dog_buffer_add(&out, rest);
    size_t size = is_changed && out.length <= room ? out.length : 0;
    if (size != 0) memcpy(data, out.bytes, size);
    dog_buffer_free(&out);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    Dice dice = {.seed = seed};
    Mutation *mutate = roll(&dice, 8) == 0 ? mutate_bytes : mutate_structure;
    size_t new_size = mutate_input(input_text(data, size), mutate, &dice, data, room);
    // Much of a corpus is refused modules, from which few changes lead anywhere new.
    if (new_size == 0) {
        new_size = mutate_input(dog_buffer_text(&last_verified), mutate, &dice, data, room);
    }
    return new_size == 0 ? size : new_size;
}
