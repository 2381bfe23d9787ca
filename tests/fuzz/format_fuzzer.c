// tests/fuzz/format_fuzzer.c: whatever parses must format, and formatting again must change
// nothing.
#include "formatter/formatter.h"
#include "parser/parser.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/trial.h"

typedef struct Job {
    DogArena arena;
    DogText text;
} Job;

static bool parses(DogArena *arena, DogText text) {
    DogDiagnostics diagnostics = {.arena = arena};
    DogNames names = {.arena = arena};
    dog_parser_parse(arena, &names, dog_source_new(arena, "trial.dog", text), &diagnostics);
    return diagnostics.error_count == 0;
}

// Returns NULL, or else why the text is refused.
static const char *format(DogArena *arena, DogText text, DogText *formatted) {
    DogDiagnostics diagnostics = {.arena = arena};
    DogSource *source = dog_source_new(arena, "trial.dog", text);
    if (dog_formatter_format(arena, source, &diagnostics, formatted)) return NULL;
    return diagnostics.list.items[0]->remark.message;
}

static void format_twice(void *context) {
    Job *job = context;
    DogText once, twice;
    const char *refusal = format(&job->arena, job->text, &once);
    if (refusal != NULL) {
        if (parses(&job->arena, job->text))
            report_finding("it parses, but does not format", refusal);
        return;
    }
    refusal = format(&job->arena, once, &twice);
    if (refusal != NULL) report_finding("once formatted, it does not format", refusal);
    if (!dog_text_equal(once, twice)) {
        report_finding("formatting again changes it", dog_arena_string(&job->arena, twice));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Job job = {.text = input_text(data, size)};
    dog_arena_init(&job.arena, dog_allocator_default());
    dog_arena_protect(&job.arena, format_twice, &job);
    dog_arena_free(&job.arena);
    return 0;
}
