// tests/fuzz/module_fuzzer.c: reads any bytes as a module, and lists and runs what is verified.
#include <inttypes.h>

#include "api/load.h"
#include "bytecode/format.h"
#include "bytecode/listing.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/mutate_module.h"
#include "tests/fuzz/trial.h"
#include "vm/expansion_listing.h"

static uint64_t tried_count, verified_count;
static DogBuffer last_verified;

__attribute__((destructor)) static void report_share(void) {
    fprintf(stderr, "%" PRIu64 " of %" PRIu64 " modules passed the verifier\n", verified_count,
            tried_count);
}

typedef struct Job {
    DogModule *module;
    DogArena scratch;
    DogBuffer out;
    Dice dice;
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
    if (dog_load_link(trial->vm, trial->module, NULL, &program) == DOG_OK) {
        dog_expansion_list(trial->vm, program, NULL, &job.out);
    }
    close_job(&job);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    DogText bytes = input_text(data, size);
    uint64_t choice = dog_hash_text(0, bytes);
    Trial trial;
    trial_open(&trial, FUZZER_STEPS, choice % (DOG_STRESS_INCREMENTAL + 1));
    trial_read(&trial, bytes);
    tried_count++;
    if (trial.status == DOG_OK) {
        verified_count++;
        dog_buffer_free(&last_verified);
        last_verified = dog_buffer_new(dog_allocator_default());
        dog_buffer_add(&last_verified, bytes);
        // Recording and listing each take longer than all the rest.
        (choice % 8 == 0 ? trial_run_recorded : trial_run)(&trial);
        if (choice % 8 == 1) list(&trial);
    }
    trial_close(&trial);
    return 0;
}

static void rewrite(void *context) {
    Job *job = context;
    do mutate_module(job->module, &job->scratch, &job->dice);
    while (roll(&job->dice, 8) == 0);
    dog_module_write(job->module, &job->scratch, &job->out);
}

// Returns the new size, or 0 if the bytes are no module or the new one does not fit.
static size_t mutate_structure(DogText old, uint8_t *data, size_t room, Dice dice) {
    Job job;
    open_job(&job, NULL);
    job.dice = dice;
    bool is_written = dog_module_read(job.out.allocator, old, &job.module, &job.out) == DOG_OK &&
                      dog_arena_protect(&job.scratch, rewrite, &job);
    size_t size = is_written && job.out.length <= room ? job.out.length : 0;
    if (size != 0) memcpy(data, job.out.bytes, size);
    dog_module_free(job.module);
    close_job(&job);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    Dice dice = {.seed = seed};
    if (roll(&dice, 8) != 0) {
        // Much of a corpus is refused modules, from which few changes lead anywhere new.
        size_t new_size = mutate_structure(input_text(data, size), data, room, dice);
        if (new_size == 0) {
            new_size = mutate_structure(dog_buffer_text(&last_verified), data, room, dice);
        }
        if (new_size != 0) return new_size;
    }
    size = LLVMFuzzerMutate(data, size, room);
    if (size >= DOG_FORMAT_HEADER_SIZE) dog_format_seal((char *)data, size);
    return size;
}
