// api/compile_source.c: dog.h's ways into the compiler, and finding the files that imports name.
#include "api/compile_source.h"

#include <errno.h>

#include "api/compile_meter.h"
#include "api/load.h"
#include "sema/index.h"
#include "support/file.h"
#include "support/render.h"
#include "vm/link.h"

typedef struct Compilation {
    DogVm *vm;
    const DogCompileOptions *options;
    DogCompileMeter meter;
    DogArena arena;
    DogBuffer file;       // the import that is being read
    DogMap full_paths;    // of each import, by its path from its root
    DogMap linked;        // the DogFileOrigin of each file of the linked programs, by name
    const char *repeated; // a name that two of those have
    bool is_at_prompt;
    DogMap
        outers; // at a prompt: for the entry file of each link, the name of the one before, or NULL
} Compilation;

// Turns "ai/path.dog" back into "ai.path".
static const char *import_name(DogArena *arena, const char *path) {
    char *name = dog_arena_string(arena, (DogText){path, strlen(path) - strlen(".dog")});
    for (char *slash = strchr(name, '/'); slash != NULL; slash = strchr(slash, '/')) *slash = '.';
    return name;
}

static DogSource *add_source(Compilation *compilation, DogArena *arena, const char *path,
                             DogText text) {
    compilation->meter.source_bytes += text.length;
    return dog_source_new(arena, path, text);
}

static DogSource *read_from_folder(Compilation *compilation, DogArena *arena, const char *folder,
                                   const char *path, const char **reason) {
    size_t length = strlen(folder);
    const char *slash = length == 0 || folder[length - 1] == '/' ? "" : "/";
    const char *full_path = dog_arena_format(arena, "%s%s%s", folder, slash, path);
    compilation->file.length = 0;
    int error = dog_file_read(full_path, DOG_MAX_SOURCE_BYTES, &compilation->file);
    if (error == ENOMEM) dog_arena_abandon(arena);
    if (error != 0) {
        if (error != ENOENT && error != ENOTDIR) {
            *reason = dog_arena_format(arena, "%s: %s", full_path, dog_file_reason(error));
        }
        return NULL;
    }
    dog_map_enter_text(&compilation->arena, &compilation->full_paths, dog_text_of(path))->pointer =
        dog_arena_string(&compilation->arena, dog_text_of(full_path));
    return add_source(compilation, arena, full_path, dog_buffer_text(&compilation->file));
}

static DogSource *resolve_import(void *context, DogArena *arena, const char *path,
                                 const char **reason) {
    Compilation *compilation = context;
    const DogCompileOptions *options = compilation->options;
    if (options->resolve != NULL) {
        DogText text = {0};
        text.bytes = options->resolve(options->context, import_name(arena, path), &text.length);
        if (text.bytes != NULL) return add_source(compilation, arena, path, text);
    }
    *reason = NULL;
    for (const char *const *folder = options->import_folders; folder && *folder; folder++) {
        DogSource *source = read_from_folder(compilation, arena, *folder, path, reason);
        if (source != NULL || *reason != NULL) return source;
    }
    return NULL;
}

// This tells a stripped file from one that is simply empty.
static bool declares_something(const DogModule *module, uint32_t file) {
    for (uint32_t i = 0; i < module->function_count; i++) {
        if (module->functions[i].file == file) return true;
    }
    for (uint32_t i = 0; i < module->type_count; i++) {
        const DogType *type = module->types[i];
        if (type->kind < DOG_TYPE_ENUM || type->kind == DOG_TYPE_VARIABLES) continue;
        if (strcmp(type->file, module->files[file].name) == 0) return true;
    }
    return false;
}

static DogLinkedSource find_link(void *context, DogArena *arena, const char *name,
                                 const char **reason) {
    Compilation *compilation = context;
    const DogMapValue *found = dog_map_find_text(&compilation->linked, dog_text_of(name));
    if (found == NULL) return (DogLinkedSource){0};
    const DogFileOrigin *origin = found->constant;
    const DogModule *module = origin->program->module;
    const DogFile *file = &module->files[origin->file];
    if (file->source.length == 0 && declares_something(module, origin->file)) {
        *reason = "the linked program was built without its source";
        return (DogLinkedSource){0};
    }
    const char *outer = file->outer == DOG_NONE ? NULL : module->files[file->outer].name;
    const DogMapValue *chosen = dog_map_find_text(&compilation->outers, dog_text_of(name));
    return (DogLinkedSource){add_source(compilation, arena, file->local_path, file->source),
                             chosen == NULL ? outer : chosen->constant, file->variables};
}

static void gather_links(void *context) {
    Compilation *compilation = context;
    compilation->repeated =
        dog_link_gather(&compilation->arena, compilation->options->links, &compilation->linked);
    const char *outer = NULL;
    for (DogProgram *const *link = compilation->options->links;
         compilation->is_at_prompt && *link != NULL; link++) {
        const char *name = (*link)->module->files[(*link)->module->file_count - 1].name;
        dog_map_enter_text(&compilation->arena, &compilation->outers, dog_text_of(name))->constant =
            outer;
        outer = name;
    }
}

static DogStatus check_links(Compilation *compilation) {
    DogVm *vm = compilation->vm;
    const char *inside = compilation->options->inside;
    if (!dog_load_check_links(vm, compilation->options->links)) return DOG_MISUSE;
    if (!dog_arena_protect(&compilation->arena, gather_links, compilation))
        return dog_host_fail_memory(vm);
    if (compilation->repeated != NULL) {
        return dog_host_fail(vm, DOG_MISUSE, "two of the linked programs have their own '%s'",
                             compilation->repeated);
    }
    if (inside == NULL || dog_map_find_text(&compilation->linked, dog_text_of(inside)) != NULL)
        return DOG_OK;
    return dog_host_fail(vm, DOG_MISUSE, "no linked program has the module '%s'", inside);
}

static void report_remark(const DogCompileOptions *options, const char *severity,
                          const DogRemark *remark) {
    DogProblem problem = {
        .severity = severity,
        .message = remark->message,
        .path = remark->source == NULL ? "" : remark->source->path,
        .line = remark->position.line,
        .column = remark->position.column,
        .start = remark->span.start,
        .end = remark->span.end,
    };
    options->report(options->context, &problem);
}

static void report_all(const DogCompileOptions *options, const DogDiagnostics *diagnostics) {
    for (uint32_t i = 0; options->report != NULL && i < diagnostics->list.count; i++) {
        const DogDiagnostic *diagnostic = diagnostics->list.items[i];
        bool is_error = diagnostic->severity == DOG_SEVERITY_ERROR;
        report_remark(options, is_error ? "error" : "warning", &diagnostic->remark);
        for (uint32_t note = 0; note < diagnostic->notes.count; note++) {
            report_remark(options, "note", &diagnostic->notes.items[note]);
        }
    }
}

// For an error that lies in no one place of the source.
static DogStatus refuse_program(const Compilation *compilation, const char *path,
                                const char *message) {
    const DogCompileOptions *options = compilation->options;
    DogProblem problem = {"error", message, path, .line = 1, .column = 1};
    if (options->report != NULL) options->report(options->context, &problem);
    return dog_host_fail(compilation->vm, DOG_COMPILE_ERROR, "%s:1:1: error: %s", path, message);
}

static DogStatus write_warnings(DogVm *vm, const DogCompileOptions *options,
                                const DogDiagnostics *diagnostics) {
    DogBuffer text = dog_host_buffer(vm);
    dog_render_warnings(&text, diagnostics, options->colour);
    DogStatus status = text.failed ? DOG_OUT_OF_MEMORY : DOG_OK;
    if (status == DOG_OK)
        options->warnings.write(options->warnings.context, text.bytes, text.length);
    dog_buffer_free(&text);
    return status;
}

// Writes the standard modules that the VM does not allow, and then NULL.
static void list_forbidden(const DogVm *vm, const char **names) {
    for (const char *const *name = dog_builtin_modules; *name != NULL; name++) {
        if (!dog_host_allows(vm, dog_text_of(*name))) *names++ = *name;
    }
    *names = NULL;
}

typedef struct Locating {
    const Compilation *compilation;
    DogModule *module;
    const char *entry_path;
} Locating;

// A module stores paths from their import roots. Traces are more use with those that were opened.
static void note_local_paths(void *context) {
    const Locating *job = context;
    DogModule *module = job->module;
    for (uint32_t i = 0; i < module->file_count; i++) {
        DogFile *file = &module->files[i];
        const DogMapValue *found =
            dog_map_find_text(&job->compilation->full_paths, dog_text_of(file->path));
        const char *path = found == NULL ? file->path : found->constant;
        if (i + 1 == module->file_count) path = job->entry_path;
        file->local_path = dog_arena_string(&module->arena, dog_text_of(path));
    }
}

// Takes over `reason`, which is the verifier's.
static DogStatus refuse_costly_code(const Compilation *compilation, const char *path,
                                    DogBuffer *reason) {
    dog_buffer_add_string(reason, ", as when structs nest thousands deep, or very large values are "
                                  "used in very many places");
    const char *message = dog_buffer_string(reason);
    DogStatus status = reason->failed ? dog_host_fail_memory(compilation->vm)
                                      : refuse_program(compilation, path, message);
    dog_buffer_free(reason);
    return status;
}

// A mere check, which has no `module`, does this too, so that it passes nothing that cannot load.
static DogStatus read_back(const Compilation *compilation, const char *path, DogText bytes,
                           DogModule **module) {
    DogVm *vm = compilation->vm;
    DogBuffer reason = dog_host_buffer(vm);
    Locating job = {compilation, .entry_path = path};
    DogStatus status = dog_module_read_back(reason.allocator, bytes, &job.module, &reason);
    if (status == DOG_COMPILE_ERROR) return refuse_costly_code(compilation, path, &reason);
    if (status != DOG_OK) return dog_host_fail_with(vm, status, &reason);
    dog_buffer_free(&reason);
    if (module != NULL && dog_arena_protect(&job.module->arena, note_local_paths, &job)) {
        *module = job.module;
        return DOG_OK;
    }
    dog_release_module(job.module);
    return module == NULL ? DOG_OK : dog_host_fail_memory(vm);
}

// What only the tools can ask for.
typedef struct Task {
    DogTestMode tests;
    DogEntryForm form;
    DogIndex *index;
    DogBuffer *names; // gets those that the index offers at its cursor
    const DogProbe *probe;
} Task;

static void list_offers(const DogIndex *index, DogBuffer *names) {
    for (uint32_t i = 0; i < index->candidates.count; i++) {
        const DogSymbol *symbol = index->candidates.items[i];
        if (dog_index_offers(index, symbol))
            dog_buffer_format(names, "%s%c", symbol->name->bytes, '\0');
    }
    if (index->lookup == DOG_LOOKUP_ENUMERATOR) dog_buffer_format(names, "values%c", '\0');
}

static DogStatus compile(DogVm *vm, const char *path, DogText text,
                         const DogCompileOptions *options, Task task, DogModule **module) {
    static const DogCompileOptions defaults;
    if (options == NULL) options = &defaults;
    Compilation compilation = {
        .vm = vm,
        .options = options,
        .meter = {dog_host(vm)->config.allocator, .source_bytes = text.length},
        .file = dog_host_buffer(vm),
        .is_at_prompt = task.form == DOG_ENTRY_PROMPT};
    dog_arena_init(&compilation.arena, dog_compile_meter_allocator(&compilation.meter));
    DogStatus status = check_links(&compilation);
    if (status != DOG_OK) {
        dog_arena_free(&compilation.arena);
        return status;
    }
    const char *forbidden[DOG_BUILTIN_MODULE_COUNT + 1];
    list_forbidden(vm, forbidden);
    DogCompileSettings settings = {
        .sema = {.resolve = resolve_import,
                 .find_link = find_link,
                 .resolve_context = &compilation,
                 .inside = options->inside,
                 .probe = task.probe,
                 .needs_main = options->needs_main,
                 .entry_form = task.form,
                 .tests = task.tests,
                 .index = task.index,
                 .warnings =
                     options->warnings.write == NULL ? DOG_WARN_NOWHERE : DOG_WARN_EVERYWHERE,
                 .forbidden_modules = forbidden},
        .skips_optimiser = options->unoptimised || module == NULL,
        .strips = options->strip,
    };
    DogDiagnostics diagnostics = {.arena = &compilation.arena};
    DogBuffer bytes = dog_host_buffer(vm);
    status = dog_compile_text(path, text, &settings, &diagnostics, &bytes);
    if (status != DOG_OUT_OF_MEMORY) report_all(options, &diagnostics);
    if (status == DOG_COMPILE_ERROR && task.index != NULL) list_offers(task.index, task.names);
    if (status == DOG_OK && options->warnings.write != NULL && diagnostics.warning_count > 0) {
        status = write_warnings(vm, options, &diagnostics);
    }

    if (status == DOG_OUT_OF_MEMORY && compilation.meter.has_refused) {
        status = refuse_program(&compilation, path,
                                "the code would be out of all proportion to the source, as when "
                                "a large record is made in very many places");
    } else if (status != DOG_OK) {
        DogBuffer reason = dog_host_buffer(vm);
        if (status == DOG_COMPILE_ERROR) {
            dog_render_diagnostics(&reason, &diagnostics, options->colour);
        }
        status = dog_host_fail_with(vm, status, &reason);
    } else {
        status = read_back(&compilation, path, dog_buffer_text(&bytes), module);
    }
    dog_buffer_free(&bytes);
    dog_buffer_free(&compilation.file);
    dog_arena_free(&compilation.arena);
    return status;
}

DogStatus dog_compile_source(DogVm *vm, const char *path, DogText text,
                             const DogCompileOptions *options, DogTestMode tests,
                             DogModule **module) {
    return compile(vm, path, text, options, (Task){.tests = tests}, module);
}

DogStatus dog_compile_snippet(DogVm *vm, const char *path, DogText text,
                              const DogCompileOptions *options, DogEntryForm form,
                              DogModule **module) {
    return compile(vm, path, text, options, (Task){.form = form}, module);
}

void dog_compile_list_names(DogVm *vm, DogText snippet, const DogCompileOptions *options,
                            DogBuffer *names) {
    DogBuffer draft = dog_host_buffer(vm);
    dog_buffer_add(&draft, snippet);
    dog_buffer_add_string(&draft, DOG_INDEX_PLACEHOLDER);
    DogIndex index = {.cursor = (uint32_t)snippet.length};
    Task task = {
        .tests = DOG_TESTS_CHECK, .form = DOG_ENTRY_PROMPT, .index = &index, .names = names};
    compile(vm, "<draft>", dog_buffer_text(&draft), options, task, NULL);
    dog_buffer_free(&draft);
}

DogStatus dog_compile_probe(DogVm *vm, DogText text, const DogCompileOptions *options,
                            const DogProbe *probe, DogModule **module) {
    return compile(vm, DOG_PROBE_NAME, text, options, (Task){.probe = probe}, module);
}

DogStatus dog_compile(DogVm *vm, const char *path, const char *source, size_t length,
                      const DogCompileOptions *options, DogModule **module) {
    if (module == NULL) return dog_host_fail_null(vm, "module");
    *module = NULL;
    if (path == NULL) return dog_host_fail_null(vm, "path");
    if (source == NULL) return dog_host_fail_null(vm, "source");
    return dog_compile_source(vm, path, (DogText){source, length}, options, DOG_TESTS_SKIP, module);
}

DogStatus dog_compile_file(DogVm *vm, const char *path, const DogCompileOptions *options,
                           DogModule **module) {
    if (module == NULL) return dog_host_fail_null(vm, "module");
    *module = NULL;
    if (path == NULL) return dog_host_fail_null(vm, "path");
    DogBuffer file = dog_host_buffer(vm);
    int error = dog_file_read(path, DOG_MAX_SOURCE_BYTES, &file);
    DogText text = dog_buffer_text(&file);
    DogStatus status = error == 0
                           ? dog_compile(vm, path, text.bytes, text.length, options, module)
                           : dog_host_fail(vm, error == ENOMEM ? DOG_OUT_OF_MEMORY : DOG_FILE_ERROR,
                                           "cannot read %s: %s", path, dog_file_reason(error));
    dog_buffer_free(&file);
    return status;
}

static DogStatus load_compiled(DogVm *vm, DogStatus compiled, DogModule *module,
                               const DogCompileOptions *options, DogProgram **program) {
    if (program != NULL) *program = NULL;
    DogProgram *const *links = options == NULL ? NULL : options->links;
    DogStatus status = compiled == DOG_OK ? dog_load_linked(vm, module, links, program) : compiled;
    dog_release_module(module);
    return status;
}

DogStatus dog_load_source(DogVm *vm, const char *path, const char *source,
                          const DogCompileOptions *options, DogProgram **program) {
    DogModule *module = NULL;
    size_t length = source == NULL ? 0 : strlen(source);
    DogStatus status = dog_compile(vm, path, source, length, options, &module);
    return load_compiled(vm, status, module, options, program);
}

DogStatus dog_load_file(DogVm *vm, const char *path, const DogCompileOptions *options,
                        DogProgram **program) {
    DogModule *module = NULL;
    DogStatus status = dog_compile_file(vm, path, options, &module);
    return load_compiled(vm, status, module, options, program);
}
