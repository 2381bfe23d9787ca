// cli/review/list.c: dog list.
#include "api/host.h"
#include "bytecode/listing_text.h"
#include "cli/review/review.h"
#include "cli/script.h"
#include "cli/terminal.h"
#include "stdlib/stdlib.h"
#include "support/suggest.h"
#include "vm/expansion_listing.h"

typedef struct Job {
    const DogScript *script;
    const DogOptions *options;
    DogProgram *program; // loaded only for the forms that show expanded code
    DogArena scratch;
    DogBuffer out;
    bool is_refused;
} Job;

static bool has(const DogOptions *options, DogOptionId id) { return options->values[id] != NULL; }

// ---- Choosing functions ----

// Whether `wanted` is the end of the function's full name, such as "ai.path.Node.cost".
static bool ends_full_name(Job *job, const DogFunction *function, const char *wanted) {
    const char *file = job->script->module->files[function->file].name;
    const char *full = dog_arena_format(&job->scratch, ".%s.%s", file, function->name);
    if (strlen(wanted) >= strlen(full)) return false;
    const char *end = full + strlen(full) - strlen(wanted);
    return end[-1] == '.' && strcmp(end, wanted) == 0;
}

static bool choose_functions(Job *job, bool *is_chosen, bool is_exact) {
    const DogModule *module = job->script->module;
    const char *wanted = job->options->values[DOG_OPTION_FUNCTION];
    bool found = wanted == NULL;
    for (uint32_t i = 0; i < module->function_count; i++) {
        const DogFunction *function = &module->functions[i];
        if (dog_function_is_linked(function)) continue;
        is_chosen[i] = wanted == NULL || (is_exact ? strcmp(function->name, wanted) == 0
                                                   : ends_full_name(job, function, wanted));
        found |= is_chosen[i];
    }
    return found;
}

static void refuse_function(Job *job) {
    const DogModule *module = job->script->module;
    const char *wanted = job->options->values[DOG_OPTION_FUNCTION];
    DogSuggestion suggestion = dog_suggestion_for(dog_text_of(wanted));
    for (uint32_t i = 0; i < module->function_count; i++) {
        dog_suggestion_consider(&suggestion, dog_text_of(module->functions[i].name));
    }
    DogBuffer advice = dog_buffer_new(dog_arena_allocator(&job->scratch));
    if (suggestion.best.bytes != NULL) {
        dog_buffer_add_string(&advice, "; did you mean '");
        dog_listing_add_text(&advice, suggestion.best);
        dog_buffer_add_string(&advice, "'?");
    }
    dog_terminal_error("%s has no function '%s'%s", job->script->path, wanted,
                       dog_buffer_string(&advice));
    job->is_refused = true;
}

// ---- The forms ----

static void write_chosen(DogReview *review) {
    const DogModule *module = review->listing.module;
    for (uint32_t i = 0; i < module->function_count; i++) {
        if (!review->is_chosen[i]) continue;
        if (review->out->length > 0) dog_buffer_add_byte(review->out, '\n');
        dog_listing_write_function(&review->listing, &module->functions[i], review->out);
    }
}

static void write_form(Job *job, DogReview *review) {
    const DogOptions *options = job->options;
    DogVm *vm = job->script->vm;
    if (has(options, DOG_OPTION_STATS)) {
        DogStatistics statistics = dog_review_count(review, vm, job->program);
        if (has(options, DOG_OPTION_JSON)) {
            dog_review_write_statistics_json(review, &statistics);
        } else {
            dog_review_write_statistics(review, &statistics);
        }
    } else if (has(options, DOG_OPTION_EXPANDED)) {
        job->out.failed |=
            dog_expansion_list(vm, job->program, review->is_chosen, &job->out) != DOG_OK;
    } else if (has(options, DOG_OPTION_JSON)) {
        dog_review_write_json(review);
    } else if (has(options, DOG_OPTION_HTML)) {
        dog_review_write_html(review);
    } else if (has(options, DOG_OPTION_FUNCTION)) {
        write_chosen(review);
    } else {
        dog_listing_write(job->script->module, &job->scratch, &job->out);
    }
}

static void run_job(void *context) {
    Job *job = context;
    const DogModule *module = job->script->module;
    bool *is_chosen = DOG_NEW_ARRAY(&job->scratch, bool, module->function_count);
    if (choose_functions(job, is_chosen, true) || choose_functions(job, is_chosen, false)) {
        write_form(job, &(DogReview){dog_listing_new(module, &job->scratch), is_chosen, &job->out});
    } else {
        refuse_function(job);
    }
}

// Nothing will run, so an extern needs no function behind it.
static bool accept_import(DogVm *, const DogImport *import, DogHostRoutine *routine, DogBuffer *) {
    if (!import->is_extern) routine->call = dog_stdlib_function(routine->builtin);
    return true;
}

static DogStatus load(const DogScript *script, DogProgram **program) {
    DogBuffer reason = dog_host_buffer(script->vm);
    DogStatus status =
        dog_program_load(script->vm, script->module, NULL, accept_import, program, &reason);
    if (status != DOG_OK) return dog_host_fail_with(script->vm, status, &reason);
    dog_buffer_free(&reason);
    return DOG_OK;
}

static int show(const DogScript *script, const DogOptions *options) {
    Job job = {
        .script = script, .options = options, .out = dog_buffer_new(dog_allocator_default())};
    dog_arena_init(&job.scratch, dog_allocator_default());
    bool expands = has(options, DOG_OPTION_EXPANDED) || has(options, DOG_OPTION_STATS);
    DogStatus status = expands ? load(script, &job.program) : DOG_OK;
    if (status == DOG_OK && (!dog_arena_protect(&job.scratch, run_job, &job) || job.out.failed)) {
        status = dog_host_fail_memory(script->vm);
    }
    if (status == DOG_OK) dog_terminal_write(NULL, dog_buffer_text(&job.out).bytes, job.out.length);
    dog_buffer_free(&job.out);
    dog_arena_free(&job.scratch);
    return job.is_refused ? DOG_EXIT_USAGE : dog_script_conclude(script, status);
}

static int list(const DogOptions *options) {
    bool is_data = has(options, DOG_OPTION_STATS) || has(options, DOG_OPTION_JSON);
    if (is_data + has(options, DOG_OPTION_HTML) + has(options, DOG_OPTION_EXPANDED) > 1) {
        dog_terminal_error("of --expanded, --html, --json and --stats, only the last two combine");
        return DOG_EXIT_USAGE;
    }
    DogScript script;
    int status = dog_script_open(&script, options->operands[0], options, DOG_SCRIPT_LIBRARY);
    if (status == DOG_EXIT_OK) status = show(&script, options);
    dog_script_close(&script);
    return status;
}

const DogCommand dog_command_list = {
    .name = "list",
    .operands = "FILE",
    .summary = "show the instructions of a source file or a compiled module",
    .details = "Shows each function of FILE: its signature, its slots, and its instructions with\n"
               "the source lines between them. FILE is a source or a module, and needs no 'main'.",
    .options = DOG_COMPILER_OPTIONS | DOG_OPTION_BIT(FUNCTION) | DOG_OPTION_BIT(EXPANDED) |
               DOG_OPTION_BIT(STATS) | DOG_OPTION_BIT(JSON) | DOG_OPTION_BIT(HTML),
    .least_operands = 1,
    .most_operands = 1,
    .run = list,
};
