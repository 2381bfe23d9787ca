// cli/prompt/session.c: each input is a module, linked inside the earlier ones.
//
// So it sees their names and may hide them, and nothing is run twice.
#include "cli/prompt/session.h"

#include "api/compile_source.h"
#include "api/host.h"
#include "cli/line_editor.h"
#include "cli/terminal.h"
#include "lexer/lexer.h"
#include "parser/parser.h"
#include "vm/program.h"

// The work on one input.
typedef struct Job {
    DogSession *session;
    DogText input;
    const DogAstModule *ast;
    DogProgram **links;
    DogProgram *program;
} Job;

int dog_session_open(DogSession *session, const DogOptions *options) {
    *session =
        (DogSession){.import_folders = options->import_folders, .memory.arena = &session->arena};
    dog_arena_init(&session->arena, dog_allocator_default());
    dog_arena_init(&session->scratch, dog_allocator_default());
    session->import_folders[0] = "";
    return dog_script_begin(&session->script, session->path, options);
}

void dog_session_close(DogSession *session) {
    dog_script_close(&session->script);
    dog_arena_free(&session->arena);
    dog_arena_free(&session->scratch);
}

// The optimiser would assume that no later input assigns or watches this one's variables.
static DogCompileOptions compile_options(const DogSession *session, DogProgram *const *links) {
    DogCompileOptions options = {.import_folders = session->import_folders,
                                 .links = links,
                                 .unoptimised = true,
                                 .colour = dog_terminal_has_colour()};
    for (; *links != NULL; links++) options.inside = dog_module_entry_file((*links)->module)->name;
    return options;
}

static void read_input(void *context) {
    Job *job = context;
    DogArena *arena = &job->session->scratch;
    job->ast = dog_parser_parse_snippet(arena, &(DogNames){.arena = arena},
                                        dog_source_new(arena, "", job->input),
                                        &(DogDiagnostics){.arena = arena});
    job->links = dog_prompt_memory_links(&job->session->memory, job->ast, arena);
}

static void link_to_all(void *context) {
    Job *job = context;
    job->links = dog_prompt_memory_all_links(&job->session->memory, &job->session->scratch);
}

static bool begin(Job *job, DogSession *session, DogText input) {
    *job = (Job){.session = session, .input = input};
    dog_arena_reset(&session->scratch);
    return dog_arena_protect(&session->scratch, read_input, job);
}

static DogStatus compile(const Job *job, DogModule **module) {
    const DogSession *session = job->session;
    DogCompileOptions options = compile_options(session, job->links);
    return dog_compile_snippet(session->script.vm, session->path, job->input, &options,
                               DOG_ENTRY_PROMPT, module);
}

static void keep(void *context) {
    const Job *job = context;
    dog_prompt_memory_keep(&job->session->memory, job->ast, job->program);
}

static DogStatus run(Job *job) {
    DogSession *session = job->session;
    DogVm *vm = session->script.vm;
    snprintf(session->path, sizeof session->path, "<input %zu>", ++session->input_count);
    DogModule *module = NULL;
    DogStatus status = compile(job, &module);
    // The advice on a misspelt name needs all of those that there are.
    if (status == DOG_COMPILE_ERROR && dog_arena_protect(&session->scratch, link_to_all, job)) {
        status = compile(job, &module);
    }
    if (status != DOG_OK) return status;
    dog_script_catch_interrupt(vm);
    status = dog_script_release_interrupt(dog_load_linked(vm, module, job->links, &job->program));
    dog_release_module(module);
    if (status != DOG_OK) return status;
    return dog_arena_protect(&session->arena, keep, job) ? DOG_OK : dog_host_fail_memory(vm);
}

static bool is_empty(const DogAstModule *ast) {
    return !ast->has_errors &&
           ast->imports.count + ast->declarations.count + ast->statements.count == 0;
}

// Stops before a comment or a raw string that a later line may close. Any other fault ends the
// input.
static void count_brackets(void *context) {
    const Job *job = context;
    DogUnfinishedInput *known = &job->session->unfinished;
    DogText rest = {job->input.bytes + known->scanned, job->input.length - known->scanned};
    DogLexer lexer = dog_lexer_new(dog_source_new(&job->session->scratch, "", rest), 0);
    DogToken token = dog_lexer_next(&lexer);
    for (; token.kind != DOG_TOKEN_END && token.flaw == DOG_FLAW_NONE;
         token = dog_lexer_next(&lexer)) {
        switch (token.kind) {
        case DOG_TOKEN_LEFT_PAREN:
        case DOG_TOKEN_LEFT_BRACKET:
        case DOG_TOKEN_LEFT_BRACE: known->open_brackets++; break;
        case DOG_TOKEN_RIGHT_PAREN:
        case DOG_TOKEN_RIGHT_BRACKET:
        case DOG_TOKEN_RIGHT_BRACE: known->open_brackets--; break;
        default: break;
        }
    }
    known->scanned += token.span.start;
    bool may_go_on =
        token.kind == DOG_TOKEN_END || strchr("/`", rest.bytes[token.span.start]) != NULL;
    if (!may_go_on) known->open_brackets = 0;
}

// Parsing a long input anew at each line would take quadratic time. So while a bracket is open it
// is parsed only each time that it doubles, which is still enough to find a syntax error.
static bool is_worth_parsing(DogSession *session, DogText input) {
    enum { LONG_INPUT = 4096 };
    DogUnfinishedInput *known = &session->unfinished;
    if (memchr(input.bytes, '\n', input.length) == NULL) *known = (DogUnfinishedInput){};
    if (input.length > LONG_INPUT && input.length < 2 * known->parsed) {
        dog_arena_reset(&session->scratch);
        bool is_counted =
            dog_arena_protect(&session->scratch, count_brackets, &(Job){session, .input = input});
        if (is_counted && known->open_brackets > 0) return false;
    }
    known->parsed = input.length;
    return true;
}

bool dog_session_enter(DogSession *session, DogText input, bool is_last, DogStatus *status) {
    if (!is_last && !is_worth_parsing(session, input)) return false;
    Job job;
    if (!begin(&job, session, input)) {
        *status = dog_host_fail_memory(session->script.vm);
        return true;
    }
    if (job.ast->is_unfinished) return false;
    *status = is_empty(job.ast) ? DOG_OK : run(&job);
    return true;
}

// ---- Completion ----

static DogTokenKind kind_before_last_word(const DogSource *source) {
    DogLexer lexer = dog_lexer_new(source, 0);
    DogTokenKind previous = DOG_TOKEN_END;
    for (DogToken token; (token = dog_lexer_next(&lexer)).kind != DOG_TOKEN_END;) {
        if (token.span.end < source->text.length || !dog_token_is_word(token.kind))
            previous = token.kind;
    }
    return previous;
}

void dog_session_list_words(DogSession *session, DogText input, DogBuffer *words) {
    Job job;
    if (!begin(&job, session, input) || !dog_arena_protect(&session->scratch, link_to_all, &job)) {
        return;
    }
    DogTokenKind before = kind_before_last_word(job.ast->source);
    if (before == DOG_TOKEN_IMPORT) {
        for (const char *const *name = dog_builtin_modules; *name != NULL; name++)
            dog_completer_add(words, *name);
        return;
    }
    DogCompileOptions options = compile_options(session, job.links);
    dog_compile_list_names(session->script.vm, input, &options, words);
    if (before == DOG_TOKEN_DOT || before == DOG_TOKEN_QUESTION_DOT) return;
    for (DogTokenKind kind = DOG_TOKEN_ARCHIVED; dog_token_is_word(kind); kind++) {
        dog_completer_add(words, dog_token_text(kind));
    }
}
