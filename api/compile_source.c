// api/compile_source.c: dog.h's ways into the compiler, and how its findings reach the host.
#include "api/compile_source.h"

#include <errno.h>

#include "api/compile_imports.h"
#include "api/host.h"
#include "sema/index.h"
#include "support/file.h"
#include "support/render.h"

// What only the tools can ask for.
typedef struct Task {
    DogTestMode tests;
    DogEntryForm form;
    DogIndex *index;
    DogBuffer *names; // gets those that the index offers at its cursor
    const DogProbe *probe;
} Task;

typedef struct Compilation {
    DogVm *vm;
    const char *path;
    DogText text;
    const DogCompileOptions *options;
    Task task;
    DogModule **module; // NULL to look for errors only

    DogCompileMeter meter;
    DogArena arena;
    DogImports imports;
    DogDiagnostics diagnostics;
    DogDeclaredConstants constants; // at a prompt
    DogBuffer bytes;                // of the module
} Compilation;

// ---- Problems ----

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
static DogStatus refuse_program(const Compilation *compilation, const char *message) {
    const DogCompileOptions *options = compilation->options;
    const char *path = compilation->path;
    DogProblem problem = {"error", message, path, .line = 1, .column = 1};
    if (options->report != NULL) options->report(options->context, &problem);
    return dog_host_fail(compilation->vm, DOG_COMPILE_ERROR, "%s:1:1: error: %s", path, message);
}

// Takes over `reason`, which is the verifier's.
static DogStatus refuse_costly_code(const Compilation *compilation, DogBuffer *reason) {
    dog_buffer_add_string(reason, ", as when structs nest thousands deep, or very large values are "
                                  "used in very many places");
    const char *message = dog_buffer_string(reason);
    DogStatus status = reason->failed ? dog_host_fail_memory(compilation->vm)
                                      : refuse_program(compilation, message);
    dog_buffer_free(reason);
    return status;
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

static DogStatus explain_failure(const Compilation *compilation, DogStatus status) {
    DogVm *vm = compilation->vm;
    if (status == DOG_OUT_OF_MEMORY && compilation->meter.has_refused) {
        return refuse_program(compilation,
                              "the code would be out of all proportion to the source, as when "
                              "a large record is made in very many places");
    }
    DogBuffer reason = dog_host_buffer(vm);
    if (status == DOG_COMPILE_ERROR) {
        dog_render_errors(&reason, &compilation->diagnostics, compilation->options->colour);
    }
    return dog_host_fail_with(vm, status, &reason);
}

// ---- The module ----

// A module stores paths from their import roots. Traces are more use with those that were opened.
static void note_local_paths(const Compilation *compilation, DogModule *module) {
    for (uint32_t i = 0; i < module->file_count; i++) {
        DogFile *file = &module->files[i];
        const char *path = file == dog_module_entry_file(module)
                               ? compilation->path
                               : dog_imports_opened_path(&compilation->imports, file->path);
        file->local_path = dog_arena_string(&module->arena, dog_text_of(path));
    }
}

// The compiler's own enum dies with it. Its file and name are enough to find it again.
static const DogType *stand_in_for(DogArena *arena, const DogType *enumeration) {
    DogType *type = DOG_NEW(arena, DogType);
    type->kind = DOG_TYPE_ENUM;
    type->file = dog_arena_string(arena, dog_text_of(enumeration->file));
    type->name = dog_arena_string(arena, dog_text_of(enumeration->name));
    return type;
}

// With these, a later input can use a constant without the inputs that it was made from.
static void note_constants(const DogDeclaredConstants *constants, DogModule *module) {
    DogArena *arena = &module->arena;
    DogConstant *copies = DOG_NEW_ARRAY(arena, DogConstant, constants->count);
    for (uint32_t i = 0; i < constants->count; i++) {
        DogConstant *copy = &copies[i];
        *copy = constants->items[i];
        if (copy->type == &dog_type_string)
            copy->string.bytes = dog_arena_string(arena, copy->string);
        if (copy->type->kind == DOG_TYPE_ENUM) copy->type = stand_in_for(arena, copy->type);
    }
    module->files[module->file_count - 1].constants = copies;
}

static void add_what_is_not_stored(void *context) {
    const Compilation *compilation = context;
    note_local_paths(compilation, *compilation->module);
    if (compilation->constants.count > 0)
        note_constants(&compilation->constants, *compilation->module);
}

// A mere check does this too, so that it passes nothing that cannot load.
static DogStatus read_back(Compilation *compilation) {
    DogVm *vm = compilation->vm;
    DogModule *module = NULL;
    DogBuffer reason = dog_host_buffer(vm);
    DogStatus status = dog_module_read_back(reason.allocator, dog_buffer_text(&compilation->bytes),
                                            &module, &reason);
    if (status == DOG_COMPILE_ERROR) return refuse_costly_code(compilation, &reason);
    if (status != DOG_OK) return dog_host_fail_with(vm, status, &reason);
    dog_buffer_free(&reason);
    if (compilation->module == NULL) {
        dog_release_module(module);
        return DOG_OK;
    }
    *compilation->module = module;
    if (dog_arena_protect(&module->arena, add_what_is_not_stored, compilation)) return DOG_OK;
    dog_release_module(module);
    *compilation->module = NULL;
    return dog_host_fail_memory(vm);
}

// ---- Compiling ----

// Writes the standard modules that the VM does not allow, and then NULL.
static void list_forbidden(const DogVm *vm, const char **names) {
    for (const char *const *name = dog_builtin_modules; *name != NULL; name++) {
        if (!dog_host_allows(vm, dog_text_of(*name))) *names++ = *name;
    }
    *names = NULL;
}

static DogStatus run_stages(Compilation *compilation) {
    const DogCompileOptions *options = compilation->options;
    const Task *task = &compilation->task;
    const char *forbidden[DOG_BUILTIN_MODULE_COUNT + 1];
    list_forbidden(compilation->vm, forbidden);
    DogCompileSettings settings = {
        .sema = {.resolve = dog_imports_resolve,
                 .find_link = dog_imports_find_link,
                 .resolve_context = &compilation->imports,
                 .inside = options->inside,
                 .probe = task->probe,
                 .needs_main = options->needs_main,
                 .entry_form = task->form,
                 .tests = task->tests,
                 .index = task->index,
                 .constants = task->form == DOG_ENTRY_PROMPT ? &compilation->constants : NULL,
                 .warnings =
                     options->warnings.write == NULL ? DOG_WARN_NOWHERE : DOG_WARN_EVERYWHERE,
                 .forbidden_modules = forbidden},
        .skips_optimiser = options->unoptimised || compilation->module == NULL,
        .strips = options->strip,
    };
    return dog_compile_text(compilation->path, compilation->text, &settings,
                            &compilation->diagnostics, &compilation->bytes);
}

static void list_offers(const DogIndex *index, DogBuffer *names) {
    for (uint32_t i = 0; i < index->candidates.count; i++) {
        const DogSymbol *symbol = index->candidates.items[i];
        if (!dog_index_offers(index, symbol)) continue;
        dog_buffer_format(names, "%s%c", symbol->name->bytes, '\0');
    }
    if (index->lookup == DOG_LOOKUP_ENUMERATOR) dog_buffer_format(names, "values%c", '\0');
}

// Tells the host what the stages have found, and gives it their module.
static DogStatus deliver(Compilation *compilation, DogStatus status) {
    const DogCompileOptions *options = compilation->options;
    const DogDiagnostics *diagnostics = &compilation->diagnostics;
    const Task *task = &compilation->task;
    if (status != DOG_OUT_OF_MEMORY) report_all(options, diagnostics);
    if (status == DOG_COMPILE_ERROR && task->index != NULL) list_offers(task->index, task->names);
    if (status == DOG_OK && options->warnings.write != NULL && diagnostics->warning_count > 0) {
        status = write_warnings(compilation->vm, options, diagnostics);
    }
    return status == DOG_OK ? read_back(compilation) : explain_failure(compilation, status);
}

static DogStatus compile(DogVm *vm, const char *path, DogText text,
                         const DogCompileOptions *options, Task task, DogModule **module) {
    static const DogCompileOptions defaults;
    if (options == NULL) options = &defaults;
    Compilation compilation = {
        .vm = vm,
        .path = path,
        .text = text,
        .options = options,
        .task = task,
        .module = module,
        .meter = {dog_host(vm)->config.allocator, .source_bytes = text.length},
        .imports = {options, &compilation.meter, &compilation.arena, dog_host_buffer(vm),
                    .is_at_prompt = task.form == DOG_ENTRY_PROMPT},
        .diagnostics = {.arena = &compilation.arena},
        .bytes = dog_host_buffer(vm),
    };
    if (dog_module_has_magic(text)) {
        return refuse_program(
            &compilation,
            "this is a compiled module, not source text; dog_read_module reads those");
    }
    dog_arena_init(&compilation.arena, dog_compile_meter_allocator(&compilation.meter));
    DogStatus status = dog_imports_check_links(vm, &compilation.imports);
    if (status == DOG_OK) status = deliver(&compilation, run_stages(&compilation));
    dog_buffer_free(&compilation.bytes);
    dog_buffer_free(&compilation.imports.file);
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
