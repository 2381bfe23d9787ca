// cli/fmt.c: dog fmt.
#include <errno.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/sources.h"
#include "cli/terminal.h"
#include "formatter/formatter.h"
#include "support/file.h"
#include "support/render.h"

static const char standard_input[] = "<stdin>";

typedef struct Job {
    const char *path;
    DogText text, formatted;
    bool succeeded;
    DogArena arena;
    DogDiagnostics diagnostics;
} Job;

static void run_job(void *context) {
    Job *job = context;
    DogSource *source = dog_source_new(&job->arena, job->path, job->text);
    job->succeeded = dog_formatter_format(&job->arena, source, &job->diagnostics, &job->formatted);
}

static int report_errors(const Job *job) {
    DogBuffer report = dog_buffer_new(dog_allocator_default());
    dog_render_errors(&report, &job->diagnostics, dog_terminal_has_colour());
    dog_terminal_write_error(NULL, dog_buffer_text(&report).bytes, report.length);
    dog_buffer_free(&report);
    return DOG_EXIT_COMPILE_ERROR;
}

static int deliver(const Job *job, bool only_checks) {
    if (job->path == standard_input && !only_checks) {
        dog_terminal_write(NULL, job->formatted.bytes, job->formatted.length);
        return DOG_EXIT_OK;
    }
    if (dog_text_equal(job->text, job->formatted)) return DOG_EXIT_OK;
    if (only_checks) {
        dog_terminal_write(NULL, job->path, strlen(job->path));
        dog_terminal_write(NULL, "\n", 1);
        return DOG_EXIT_DIFFERENT;
    }
    // Renaming would get round a file's own permissions.
    int error = access(job->path, W_OK) != 0 ? errno : dog_file_replace(job->path, job->formatted);
    return error == 0 ? DOG_EXIT_OK : dog_terminal_fail_file("write", job->path, error);
}

static int format_text(const char *path, DogText text, bool only_checks) {
    Job job = {.path = path, .text = text, .diagnostics.arena = &job.arena};
    dog_arena_init(&job.arena, dog_allocator_default());
    int status = DOG_EXIT_LIMIT;
    if (dog_arena_protect(&job.arena, run_job, &job)) {
        status = job.succeeded ? deliver(&job, only_checks) : report_errors(&job);
    } else {
        dog_terminal_error("cannot format %s: out of memory", path);
    }
    dog_arena_free(&job.arena);
    return status;
}

static int format_file(const char *path, bool only_checks) {
    DogBuffer file = dog_buffer_new(dog_allocator_default());
    int error = path == standard_input
                    ? dog_file_read_descriptor(STDIN_FILENO, DOG_MAX_SOURCE_BYTES, &file)
                    : dog_file_read(path, DOG_MAX_SOURCE_BYTES, &file);
    int status = error != 0 ? dog_terminal_fail_file("read", path, error)
                            : format_text(path, dog_buffer_text(&file), only_checks);
    dog_buffer_free(&file);
    return status;
}

static int format_path(const char *path, bool only_checks) {
    if (strcmp(path, "-") == 0) return format_file(standard_input, only_checks);
    DogSources sources;
    int status = dog_sources_find(&sources, path);
    for (uint32_t i = 0; i < sources.list.count; i++) {
        status = dog_exit_worse(status, format_file(sources.list.items[i], only_checks));
    }
    dog_sources_free(&sources);
    return status;
}

static int format(const DogOptions *options) {
    bool only_checks = options->values[DOG_OPTION_CHECK] != NULL;
    if (options->operand_count == 0 && isatty(STDIN_FILENO)) {
        dog_terminal_error("'dog fmt' needs a PATH, or '-' to read the terminal");
        return DOG_EXIT_USAGE;
    }
    int status = options->operand_count == 0 ? format_path("-", only_checks) : DOG_EXIT_OK;
    for (const char *const *path = options->operands; *path != NULL; path++) {
        status = dog_exit_worse(status, format_path(*path, only_checks));
    }
    return status;
}

const DogCommand dog_command_fmt = {
    .name = "fmt",
    .operands = "[PATH...]",
    .summary = "lay source files out in the standard style",
    .details =
        "Formats each file in place, and every .dog file in or below each folder. With no\n"
        "PATH, or '-', formats standard input to standard output. Only white space changes,\n"
        "and a file with syntax errors is left as it is.",
    .options = DOG_OPTION_BIT(CHECK),
    .most_operands = SIZE_MAX,
    .run = format,
};
