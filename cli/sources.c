// cli/sources.c: walks folders. The system's limit on a path's length bounds the recursion.
#include "cli/sources.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cli/exit.h"
#include "cli/path.h"
#include "cli/terminal.h"

typedef struct Search {
    DogSources *sources;
    const char *root;
    DIR *open_folder; // closed by the caller if the work is abandoned
    int status;
} Search;

static void refuse(Search *search, const char *path) {
    search->status = dog_terminal_fail_file("read", path, errno);
}

static void search_folder(Search *search, const char *folder) {
    DogArena *arena = &search->sources->arena;
    search->open_folder = opendir(folder);
    if (search->open_folder == NULL) {
        refuse(search, folder);
        return;
    }
    DOG_LIST(const char *) entries = {};
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (const struct dirent *entry; (entry = readdir(search->open_folder)) != NULL;) {
        if (entry->d_name[0] == '.') continue;
        DOG_PUSH(arena, &entries, dog_arena_format(arena, "%s%s%s", folder, slash, entry->d_name));
    }
    closedir(search->open_folder);
    search->open_folder = NULL;

    for (uint32_t i = 0; i < entries.count; i++) {
        struct stat status;
        if (lstat(entries.items[i], &status) != 0) {
            refuse(search, entries.items[i]);
        } else if (S_ISDIR(status.st_mode)) {
            search_folder(search, entries.items[i]);
        } else if (S_ISREG(status.st_mode) && dog_path_is_source(entries.items[i])) {
            DOG_PUSH(arena, &search->sources->list, entries.items[i]);
        }
    }
}

static int compare_paths(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static void run_search(void *context) {
    Search *search = context;
    DogSources *sources = search->sources;
    struct stat status;
    if (stat(search->root, &status) == 0 && S_ISDIR(status.st_mode)) {
        search_folder(search, search->root);
    } else {
        DOG_PUSH(&sources->arena, &sources->list, search->root);
    }
    if (sources->list.count > 1) {
        qsort(sources->list.items, sources->list.count, sizeof *sources->list.items, compare_paths);
    }
}

int dog_sources_find(DogSources *sources, const char *path) {
    *sources = (DogSources){};
    dog_arena_init(&sources->arena, dog_allocator_default());
    Search search = {.sources = sources, .root = path};
    if (dog_arena_protect(&sources->arena, run_search, &search)) return search.status;
    if (search.open_folder != NULL) closedir(search.open_folder);
    sources->list.count = 0;
    dog_terminal_error("cannot read %s: out of memory", path);
    return DOG_EXIT_LIMIT;
}

void dog_sources_free(DogSources *sources) { dog_arena_free(&sources->arena); }
