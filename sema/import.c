// sema/import.c: walks the imports depth first, on a stack of its own.
#include "sema/import.h"

#include "parser/parser.h"
#include "sema/declaration.h"
#include "sema/universe.h"

typedef struct Loader {
    DogChecker *checker;
    DogMap by_name;
    DOG_LIST(DogSourceFile *) stack; // each imports the next
} Loader;

static const char extension[] = ".dog";

static const char *join_path(DogArena *arena, const DogAstNames *parts, char separator,
                             const char *ending) {
    DogBuffer path = dog_buffer_new(dog_arena_allocator(arena));
    for (uint32_t i = 0; i < parts->count; i++) {
        if (i > 0) dog_buffer_add_byte(&path, separator);
        dog_buffer_add(&path, dog_name_text(parts->items[i].name));
    }
    dog_buffer_add_string(&path, ending);
    return dog_buffer_string(&path);
}

static DogSourceFile *add_file(Loader *loader, const char *name, const char *path) {
    DogArena *arena = loader->checker->arena;
    DogSourceFile *file = DOG_NEW(arena, DogSourceFile);
    file->name = name;
    file->path = path;
    dog_map_enter_text(arena, &loader->by_name, dog_text_of(name))->pointer = file;
    return file;
}

static void start_file(Loader *loader, DogSourceFile *file) {
    DogChecker *checker = loader->checker;
    // A linked file may have been a snippet, and every module is one too.
    bool is_snippet =
        file->is_linked || (file->is_entry && checker->options->entry_form != DOG_ENTRY_MODULE);
    file->ast = (is_snippet ? dog_parser_parse_snippet : dog_parser_parse)(
        checker->scratch, &checker->names, file->source, checker->diagnostics);
    file->progress = DOG_IN_PROGRESS;
    DOG_PUSH(checker->arena, &loader->stack, file);
}

static DogSourceFile *find_file(Loader *loader, const char *name, const char *path) {
    DogArena *arena = loader->checker->arena;
    const DogSemaOptions *options = loader->checker->options;
    const DogMapValue *known = dog_map_find_text(&loader->by_name, dog_text_of(name));
    if (known != NULL) return known->pointer;
    DogSourceFile *file = add_file(loader, name, path);
    if (options->find_link != NULL) {
        DogLinkedSource linked =
            options->find_link(options->resolve_context, arena, name, &file->reason);
        file->source = linked.source;
        file->outer_name = linked.outer;
        file->linked_variables = linked.variables;
        file->linked_constants = linked.constants;
        file->is_linked = linked.source != NULL || file->reason != NULL;
    }
    if (!file->is_linked && options->resolve != NULL) {
        file->source = options->resolve(options->resolve_context, arena, path, &file->reason);
    }
    return file;
}

static bool is_forbidden(const DogSemaOptions *options, const char *module) {
    for (const char *const *name = options->forbidden_modules; name != NULL && *name != NULL;
         name++) {
        if (strcmp(*name, module) == 0) return true;
    }
    return false;
}

static void report_missing(DogChecker *checker, const DogSourceFile *file, DogSpan span) {
    if (file->reason != NULL) {
        dog_sema_error(checker, span, "cannot read '%s': %s", file->path, file->reason);
        return;
    }
    dog_sema_error(checker, span, "cannot find the module '%s'", file->name);
    dog_sema_advise(checker, "it is not a standard module, and no import folder holds '%s'",
                    file->path);
}

static void report_cycle(const Loader *loader, const DogSourceFile *file, DogSpan span) {
    enum { MOST_NOTES = 8 };
    DogChecker *checker = loader->checker;
    dog_sema_error(checker, span, "importing '%s' makes a cycle", file->name);
    uint32_t index = loader->stack.count - 1;
    for (uint32_t notes = 0; loader->stack.items[index] != file && notes < MOST_NOTES; notes++) {
        const DogSourceFile *imported = loader->stack.items[index--];
        const DogSourceFile *importer = loader->stack.items[index];
        dog_diagnostics_note(checker->diagnostics, importer->source,
                             importer->ast->imports.items[importer->imports_done].span,
                             "'%s' imports '%s' here", importer->name, imported->name);
    }
    dog_sema_advise(checker, "move what both need into a module of its own");
}

// `members` is NULL if the import has failed.
static void declare_import(DogChecker *checker, const DogAstImport *import, DogNamespace *members,
                           DogSourceFile *module) {
    DogAstName name =
        import->alias.name != NULL ? import->alias : import->path.items[import->path.count - 1];
    DogSymbol *symbol =
        dog_symbol_new(checker, members == NULL ? DOG_SYMBOL_INVALID : DOG_SYMBOL_MODULE, name);
    symbol->members = members;
    symbol->module = module;
    dog_namespace_add(checker, &checker->file->names, symbol);
    checker->file->imports_done++;
}

// Declares the import, or starts on its file and leaves the import to be met again after that.
static void follow_import(Loader *loader, const DogAstImport *import) {
    DogChecker *checker = loader->checker;
    const DogAstNames *path = &import->path;
    DogSpan span = dog_span_join(path->items[0].span, path->items[path->count - 1].span);
    const char *first = dog_sema_name_text(path->items[0]);
    if (path->count == 1 && dog_builtin_is_module(dog_text_of(first))) {
        if (is_forbidden(checker->options, first)) {
            dog_sema_error(checker, span, "this host does not let scripts import '%s'", first);
        }
        declare_import(checker, import, dog_universe_members(checker, first), NULL);
        return;
    }
    DogSourceFile *file = find_file(loader, join_path(checker->arena, path, '.', ""),
                                    join_path(checker->arena, path, '/', extension));
    if (file->source != NULL && file->progress == DOG_NOT_STARTED) {
        start_file(loader, file);
        return;
    }
    if (file->source == NULL) report_missing(checker, file, span);
    if (file->progress == DOG_IN_PROGRESS) report_cycle(loader, file, span);
    declare_import(checker, import, file->progress == DOG_FINISHED ? &file->names : NULL, file);
}

// Finds the file that the one in hand is inside, or starts on it and leaves this to be met again.
static void follow_outer(Loader *loader) {
    DogChecker *checker = loader->checker;
    const char *name = checker->file->outer_name;
    DogSourceFile *outer =
        find_file(loader, name, dog_arena_format(checker->arena, "%s%s", name, extension));
    if (outer->source != NULL && outer->progress == DOG_NOT_STARTED) {
        start_file(loader, outer);
        return;
    }
    checker->file->outer_name = NULL;
    if (outer->progress == DOG_FINISHED) {
        checker->file->outer = outer;
    } else {
        report_missing(checker, outer, (DogSpan){0, 0});
    }
}

static void finish_file(DogChecker *checker, DogSourceFile *file) {
    file->index = checker->files.count;
    DOG_PUSH(checker->arena, &checker->files, file);
    DOG_PUSH(checker->arena, &checker->program->files,
             (DogCheckedFile){.name = file->name,
                              .path = file->path,
                              .source = file->source,
                              .is_linked = file->is_linked,
                              .outer = file->outer == NULL ? DOG_NONE : file->outer->index});
    dog_check_declarations(checker);
    file->progress = DOG_FINISHED;
}

// The entry file's folder is an import root, so the file is named by its last part alone.
static DogSourceFile *add_entry(Loader *loader, DogSource *source) {
    const char *slash = strrchr(source->path, '/');
    const char *path = slash == NULL ? source->path : slash + 1;
    DogText name = dog_text_of(path);
    size_t ending = sizeof extension - 1;
    if (name.length > ending && strcmp(path + name.length - ending, extension) == 0) {
        name.length -= ending;
    }
    DogSourceFile *file = add_file(loader, dog_arena_string(loader->checker->arena, name), path);
    file->source = source;
    file->is_entry = true;
    file->outer_name = loader->checker->options->inside;
    return file;
}

// A module tells its linked files from its own by name.
static bool has_linked_name(DogChecker *checker, const DogSourceFile *entry) {
    const DogSemaOptions *options = checker->options;
    const char *reason = NULL;
    if (options->find_link == NULL) return false;
    DogLinkedSource linked =
        options->find_link(options->resolve_context, checker->arena, entry->name, &reason);
    return linked.source != NULL || reason != NULL;
}

void dog_check_files(DogChecker *checker, DogSource *entry) {
    Loader loader = {.checker = checker};
    checker->file = add_entry(&loader, entry);
    if (has_linked_name(checker, checker->file)) {
        dog_sema_error(checker, (DogSpan){0, 0}, "a linked program already has a module '%s'",
                       checker->file->name);
        dog_sema_advise(checker, "give this file another name");
        return;
    }
    start_file(&loader, checker->file);
    while (loader.stack.count > 0) {
        DogSourceFile *file = loader.stack.items[loader.stack.count - 1];
        checker->file = file;
        if (file->outer_name != NULL) {
            follow_outer(&loader);
        } else if (file->imports_done < file->ast->imports.count) {
            follow_import(&loader, &file->ast->imports.items[file->imports_done]);
        } else {
            finish_file(checker, file);
            loader.stack.count--;
        }
    }
}
