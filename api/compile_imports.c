// api/compile_imports.c: a linked program comes first, then the resolver, then each folder.
#include "api/compile_imports.h"

#include <errno.h>

#include "api/load.h"
#include "support/file.h"
#include "vm/link.h"

// Turns "ai/path.dog" back into "ai.path".
static const char *import_name(DogArena *arena, const char *path) {
    char *name = dog_arena_string(arena, (DogText){path, strlen(path) - strlen(".dog")});
    for (char *slash = strchr(name, '/'); slash != NULL; slash = strchr(slash, '/')) *slash = '.';
    return name;
}

static DogSource *add_source(DogImports *imports, DogArena *arena, const char *path, DogText text) {
    imports->meter->source_bytes += text.length;
    return dog_source_new(arena, path, text);
}

static DogSource *read_from_folder(DogImports *imports, DogArena *arena, const char *folder,
                                   const char *path, const char **reason) {
    size_t length = strlen(folder);
    const char *slash = length == 0 || folder[length - 1] == '/' ? "" : "/";
    const char *full_path = dog_arena_format(arena, "%s%s%s", folder, slash, path);
    imports->file.length = 0;
    int error = dog_file_read(full_path, DOG_MAX_SOURCE_BYTES, &imports->file);
    if (error == ENOMEM) dog_arena_abandon(arena);
    if (error != 0) {
        if (error != ENOENT && error != ENOTDIR) {
            *reason = dog_arena_format(arena, "%s: %s", full_path, dog_file_reason(error));
        }
        return NULL;
    }
    dog_map_enter_text(imports->arena, &imports->full_paths, dog_text_of(path))->pointer =
        dog_arena_string(imports->arena, dog_text_of(full_path));
    return add_source(imports, arena, full_path, dog_buffer_text(&imports->file));
}

DogSource *dog_imports_resolve(void *context, DogArena *arena, const char *path,
                               const char **reason) {
    DogImports *imports = context;
    const DogCompileOptions *options = imports->options;
    if (options->resolve != NULL) {
        DogText text = {};
        text.bytes = options->resolve(options->context, import_name(arena, path), &text.length);
        if (text.bytes != NULL) return add_source(imports, arena, path, text);
    }
    *reason = NULL;
    for (const char *const *folder = options->import_folders; folder && *folder; folder++) {
        DogSource *source = read_from_folder(imports, arena, *folder, path, reason);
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
        if (!dog_type_is_declared(type) || type->kind == DOG_TYPE_VARIABLES) continue;
        if (strcmp(type->file, module->files[file].name) == 0) return true;
    }
    return false;
}

DogLinkedSource dog_imports_find_link(void *context, DogArena *arena, const char *name,
                                      const char **reason) {
    DogImports *imports = context;
    const DogMapValue *found = dog_map_find_text(&imports->linked, dog_text_of(name));
    if (found == NULL) return (DogLinkedSource){};
    const DogFileOrigin *origin = found->constant;
    const DogModule *module = origin->program->module;
    const DogFile *file = &module->files[origin->file];
    if (file->source.length == 0 && declares_something(module, origin->file)) {
        *reason = "the linked program was built without its source";
        return (DogLinkedSource){};
    }
    const char *outer = file->outer == DOG_NONE ? NULL : module->files[file->outer].name;
    const DogMapValue *chosen = dog_map_find_text(&imports->outers, dog_text_of(name));
    return (DogLinkedSource){add_source(imports, arena, file->local_path, file->source),
                             chosen == NULL ? outer : chosen->constant, file->variables,
                             file->constants};
}

static void gather_links(void *context) {
    DogImports *imports = context;
    DogProgram *const *links = imports->options->links;
    imports->repeated = dog_link_gather(imports->arena, links, &imports->linked);
    if (!imports->is_at_prompt) return;
    for (const char *outer = NULL; *links != NULL; links++) {
        const char *name = dog_module_entry_file((*links)->module)->name;
        dog_map_enter_text(imports->arena, &imports->outers, dog_text_of(name))->constant = outer;
        outer = name;
    }
}

DogStatus dog_imports_check_links(DogVm *vm, DogImports *imports) {
    const char *inside = imports->options->inside;
    if (!dog_load_check_links(vm, imports->options->links)) return DOG_MISUSE;
    if (!dog_arena_protect(imports->arena, gather_links, imports)) return dog_host_fail_memory(vm);
    if (imports->repeated != NULL) {
        return dog_host_fail(vm, DOG_MISUSE, "two of the linked programs have their own '%s'",
                             imports->repeated);
    }
    if (inside != NULL && dog_map_find_text(&imports->linked, dog_text_of(inside)) == NULL) {
        return dog_host_fail(vm, DOG_MISUSE, "no linked program has the module '%s'", inside);
    }
    return DOG_OK;
}

const char *dog_imports_opened_path(const DogImports *imports, const char *path) {
    const DogMapValue *found = dog_map_find_text(&imports->full_paths, dog_text_of(path));
    return found == NULL ? path : found->constant;
}
