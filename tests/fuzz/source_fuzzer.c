// tests/fuzz/source_fuzzer.c: compiles any text, and runs what compiles, optimised and not.
//
// A line that starts with `#` heads a new part of the input, and says what the part is:
//
//     #import NAME         the source of a module that the other parts may import
//     #mod                 a program that is linked to the earlier ones, program0 and so on
//     #console             the same, but inside the one before it
//     #prompt              the same, as a snippet
//     #debug EXPRESSION    a mod that runs under a debugger, which evaluates this at each pause
//
// A part with no heading, or with another, is a mod.
#include "sema/index.h"
#include "tests/dice.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/trial.h"

typedef enum Role { MOD, IMPORT, CONSOLE, PROMPT, DEBUGGED, ROLE_COUNT } Role;

typedef struct Part {
    Role role;
    DogText argument; // the rest of the heading
    DogText source;
} Part;

typedef struct Input {
    Part parts[TRIAL_MOST_LINKS];
    uint32_t count;
    Dice dice;
} Input;

static DogText text_after(DogText text, size_t skipped) {
    return (DogText){text.bytes + skipped, text.length - skipped};
}

// The offset of the first `wanted`, or else the length.
static size_t find(DogText text, const char *wanted) {
    size_t at = 0;
    while (at < text.length && !dog_text_starts_with(text_after(text, at), wanted)) at++;
    return at;
}

static bool contains(DogText text, const char *wanted) { return find(text, wanted) < text.length; }

static Part read_part(DogText text) {
    static const char *const headings[] = {"#mod", "#import ", "#console", "#prompt", "#debug "};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (!dog_text_starts_with(text, headings[role])) continue;
        text = text_after(text, strlen(headings[role]));
        size_t length = find(text, "\n");
        return (Part){role, {text.bytes, length}, text_after(text, length)};
    }
    return (Part){MOD, .source = text};
}

static Input read_input(DogText text) {
    Input input = {.dice.seed = dog_hash_text(0, text)};
    while (text.length > 0 && input.count < DOG_COUNT(input.parts)) {
        size_t length = find(text, "\n#");
        input.parts[input.count++] = read_part((DogText){text.bytes, length});
        text = text_after(text, length + (length < text.length));
    }
    return input;
}

static const char *resolve(void *context, const char *name, size_t *length) {
    const Input *input = context;
    for (const Part *part = input->parts; part != input->parts + input->count; part++) {
        if (part->role != IMPORT || !dog_text_equal(part->argument, dog_text_of(name))) continue;
        *length = part->source.length;
        return part->source.bytes;
    }
    return NULL;
}

static DogCompileOptions options_for(const Trial *trial, Input *input, const Part *part) {
    bool is_inside = part->role == CONSOLE || part->role == PROMPT;
    return (DogCompileOptions){.resolve = resolve,
                               .context = input,
                               .links = trial->links,
                               .inside = is_inside ? trial_newest_name(trial) : NULL};
}

// An editor has the checker go on through errors, keep an index, and look up the name at a cursor.
static void analyse(Input *input, DogText source) {
    DogArena arena;
    dog_arena_init(&arena, dog_allocator_default());
    DogIndex index = {.cursor = roll(&input->dice, source.length + 1)};
    DogCompileSettings settings = {
        .sema = {.tests = DOG_TESTS_CHECK, .warnings = DOG_WARN_IN_ENTRY, .index = &index}};
    dog_compile_text("edited.dog", source, &settings, &(DogDiagnostics){.arena = &arena}, NULL);
    for (uint32_t i = 0; i < index.candidates.count; i++) {
        dog_index_offers(&index, index.candidates.items[i]);
    }
    dog_arena_free(&arena);
}

// As when Tab is pressed part of the way through a snippet.
static void complete(Trial *trial, Input *input, const Part *part) {
    DogCompileOptions options = options_for(trial, input, part);
    DogText typed = {part->source.bytes, roll(&input->dice, part->source.length + 1)};
    DogBuffer names = dog_buffer_new(dog_allocator_default());
    dog_compile_list_names(trial->vm, typed, &options, &names);
    dog_buffer_free(&names);
}

static void compile(Trial *trial, Input *input, const Part *part, bool is_optimised) {
    DogCompileOptions options = options_for(trial, input, part);
    options.unoptimised = !is_optimised;
    trial_compile(trial, part->source, options,
                  part->role == PROMPT ? DOG_ENTRY_PROMPT : DOG_ENTRY_MODULE);
}

static void run_with_tools(Trial *trial, Input *input, const Part *part) {
    if (part->role == DEBUGGED) {
        DogBuffer expression = dog_buffer_new(dog_allocator_default());
        dog_buffer_add(&expression, part->argument);
        trial_run_debugged(trial, dog_buffer_string(&expression));
        dog_buffer_free(&expression);
    } else if (roll(&input->dice, 5) == 0) {
        trial_run_recorded(trial);
    } else {
        trial_run(trial);
    }
}

// The language lets a trace, and the depth at which the stack overflows, depend on the engine. A
// debugger changes a run, and a console may watch what the optimiser takes to be private.
static bool may_differ(DogText text, const Part *part, const Trial *trial) {
    return part->role == DEBUGGED || contains(text, "trace") ||
           (part->role != MOD && contains(text, "watch")) ||
           contains(dog_buffer_text(&trial->record), "StackOverflow");
}

// Returns whether the part compiles.
static bool try_plainly(Trial *trial, Input *input, const Part *part, DogText text) {
    if (roll(&input->dice, 3) == 0) {
        if (part->role == PROMPT) {
            complete(trial, input, part);
        } else {
            analyse(input, part->source);
        }
    }
    compile(trial, input, part, false);
    if (trial->status != DOG_OK) return false;
    run_with_tools(trial, input, part);
    if (trial->status == DOG_REFUSED && !contains(text, "extern")) {
        report_finding("what the compiler wrote cannot be linked", dog_message(trial->vm));
    }
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    DogText text = input_text(data, size);
    Input input = read_input(text);
    Trial plain, optimised;
    trial_open(&plain, FUZZER_STEPS, DOG_STRESS_OFF);
    trial_open(&optimised, FUZZER_STEPS, size % 2 ? DOG_STRESS_FULL : DOG_STRESS_INCREMENTAL);
    bool must_agree = true;
    for (const Part *part = input.parts; part != input.parts + input.count; part++) {
        if (part->role == IMPORT || !try_plainly(&plain, &input, part, text)) continue;
        compile(&optimised, &input, part, true);
        trial_run(&optimised);
        must_agree &= !may_differ(text, part, &plain);
        if (must_agree && !trials_agree(&plain, &optimised)) {
            report_finding("the optimised run differs", dog_buffer_string(&optimised.record));
        }
        must_agree &= !trial_met_limit(&plain) && !trial_met_limit(&optimised);
    }
    trial_close(&optimised);
    trial_close(&plain);
    return 0;
}
