// cli/review/diff.c: dog diff.
#include "cli/review/compare.h"
#include "cli/script.h"
#include "cli/terminal.h"

typedef struct Job {
    DogScript old, new;
    DogArena arena;
    DogBuffer out;
} Job;

static void run_job(void *context) {
    Job *job = context;
    dog_compare_modules(&job->arena, job->old.module, job->new.module, &job->out);
}

static int compare(Job *job) {
    dog_arena_init(&job->arena, dog_allocator_default());
    job->out = dog_buffer_new(dog_allocator_default());
    int status = DOG_EXIT_OK;
    if (!dog_arena_protect(&job->arena, run_job, job) || job->out.failed) {
        status = dog_terminal_fail_memory();
    } else if (job->out.length > 0) {
        dog_terminal_write(NULL, job->out.bytes, job->out.length);
        status = DOG_EXIT_DIFFERENT;
    }
    dog_buffer_free(&job->out);
    dog_arena_free(&job->arena);
    return status;
}

static int diff(const DogOptions *options) {
    Job job;
    int status = dog_script_open(&job.old, options->operands[0], options, DOG_SCRIPT_LIBRARY);
    if (status == DOG_EXIT_OK) {
        status = dog_script_open(&job.new, options->operands[1], options, DOG_SCRIPT_LIBRARY);
        if (status == DOG_EXIT_OK) status = compare(&job);
        dog_script_close(&job.new);
    }
    dog_script_close(&job.old);
    return status;
}

const DogCommand dog_command_diff = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "compare the instructions of two source files or compiled modules",
    .details =
        "Shows the declarations and instructions that differ, function by function. Offsets,\n"
        "labels, line numbers and the names of local variables do not count. The exit status\n"
        "is 0 if OLD and NEW are the same, and 1 if they are not.",
    .options = DOG_COMPILER_OPTIONS,
    .least_operands = 2,
    .most_operands = 2,
    .run = diff,
};
