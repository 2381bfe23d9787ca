// cli/paths.c: walks folders. The system's limit on a path's length bounds the recursion.
#include "cli/paths.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cli/command.h"
#include "cli/terminal.h"
#include "support/file.h"

typedef struct Search {
    DogPaths *paths;
    const char *root;
    DIR *open_folder; // closed by the caller if the work is abandoned
    int status;
} Search;

static void refuse(Search *search, const char *path) {
    dog_terminal_error("cannot read %s: %s", path, dog_file_reason(errno));
    search->status = DOG_EXIT_USAGE;
}

static bool is_source(const char *path) {
    const char *suffix = strrchr(path, '.');
    return suffix != NULL && strcmp(suffix, ".dog") == 0;
}

static void search_folder(Search *search, const char *folder) {
    DogArena *arena = &search->paths->arena;
    search->open_folder = opendir(folder);
    if (search->open_folder == NULL) {
        refuse(search, folder);
        return;
    }
    DOG_LIST(const char *) entries = {0};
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
        } else if (S_ISREG(status.st_mode) && is_source(entries.items[i])) {
            DOG_PUSH(arena, &search->paths->list, entries.items[i]);
        }
    }
}

static int compare_paths(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static void run_search(void *context) {
    Search *search = context;
    DogPaths *paths = search->paths;
    struct stat status;
    if (stat(search->root, &status) == 0 && S_ISDIR(status.st_mode)) {
        search_folder(search, search->root);
    } else {
        DOG_PUSH(&paths->arena, &paths->list, search->root);
    }
    if (paths->list.count > 1) {
        qsort(paths->list.items, paths->list.count, sizeof *paths->list.items, compare_paths);
    }
}

int dog_paths_find_sources(DogPaths *paths, const char *path) {
    *paths = (DogPaths){0};
    dog_arena_init(&paths->arena, dog_allocator_default());
    Search search = {.paths = paths, .root = path};
    if (dog_arena_protect(&paths->arena, run_search, &search)) return search.status;
    if (search.open_folder != NULL) closedir(search.open_folder);
    paths->list.count = 0;
    dog_terminal_error("cannot read %s: out of memory", path);
    return DOG_EXIT_LIMIT;
}

void dog_paths_free(DogPaths *paths) { dog_arena_free(&paths->arena); }
