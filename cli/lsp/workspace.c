// cli/lsp/workspace.c: walks the workspace. Links to folders are not followed, so the walk ends.
#include "cli/lsp/workspace.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cli/lsp/document.h"
#include "cli/lsp/uri.h"
#include "cli/path.h"

static void set_folder(DogLspRequest *request, const json_t *uri, bool is_present) {
    const char *path = dog_lsp_path_of(request->arena, uri);
    if (path == NULL || !dog_lsp_is_file(path)) return;
    if (path[strlen(path) - 1] == '/') path = dog_lsp_folder_of(request->arena, path);
    if (is_present) {
        json_object_set_new_nocheck(request->server->folders, path, json_true());
    } else {
        json_object_del(request->server->folders, path);
    }
}

static void set_folders(DogLspRequest *request, const json_t *folders, bool are_present) {
    for (size_t i = 0; i < json_array_size(folders); i++) {
        set_folder(request, json_object_get(json_array_get(folders, i), "uri"), are_present);
    }
}

void dog_lsp_start_workspace(DogLspRequest *request) {
    const json_t *folders = json_object_get(request->params, "workspaceFolders");
    set_folders(request, folders, true);
    if (json_array_size(folders) == 0) {
        set_folder(request, json_object_get(request->params, "rootUri"), true);
    }
}

json_t *dog_lsp_change_folders(DogLspRequest *request) {
    set_folders(request, dog_lsp_get(request->params, "event", "removed", NULL), false);
    set_folders(request, dog_lsp_get(request->params, "event", "added", NULL), true);
    return dog_lsp_recheck(request);
}

DogLspPaths dog_lsp_outer_folders(DogLspRequest *request, const char *path) {
    DogLspPaths folders = {};
    uint32_t inside = 0;
    for (const char *folder = dog_lsp_folder_of(request->arena, path); *folder != '\0';) {
        folder = dog_lsp_folder_of(request->arena, folder);
        DOG_PUSH(request->arena, &folders, folder);
        if (json_object_get(request->server->folders, folder) != NULL) inside = folders.count;
    }
    folders.count = inside;
    return folders;
}

typedef struct Walk {
    DogArena *arena;
    DogMap seen; // the real paths of `sources`
    DogLspPaths sources, folders;
    DIR *listing; // of the last of `folders`, while it is being read
} Walk;

static void add_source(Walk *walk, const char *path) {
    const char *real_path = dog_lsp_real_path(walk->arena, path);
    if (dog_map_enter_text(walk->arena, &walk->seen, dog_text_of(real_path))->number++ > 0) return;
    DOG_PUSH(walk->arena, &walk->sources, path);
}

static void read_listing(void *context) {
    Walk *walk = context;
    const char *folder = walk->folders.items[--walk->folders.count];
    for (const struct dirent *entry = NULL; (entry = readdir(walk->listing)) != NULL;) {
        const char *name = entry->d_name;
        if (name[0] == '.' || strcmp(name, "node_modules") == 0) continue;
        const char *path = dog_arena_format(walk->arena, "%s/%s", folder, name);
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
            DOG_PUSH(walk->arena, &walk->folders, path);
        } else if (dog_path_is_source(name)) {
            add_source(walk, path);
        }
    }
}

// Replaces the last of the walk's folders with those inside it.
static void visit_folder(Walk *walk) {
    walk->listing =
        opendir(dog_arena_format(walk->arena, "%s/", walk->folders.items[walk->folders.count - 1]));
    if (walk->listing == NULL) {
        walk->folders.count--;
        return;
    }
    bool has_finished = dog_arena_protect(walk->arena, read_listing, walk);
    closedir(walk->listing);
    if (!has_finished) dog_arena_abandon(walk->arena);
}

DogLspPaths dog_lsp_list_sources(DogLspRequest *request, const char *first) {
    Walk walk = {.arena = request->arena};
    add_source(&walk, first);
    for (const DogLspDocument *each = request->server->documents; each != NULL; each = each->next) {
        add_source(&walk, each->path);
    }
    if (dog_lsp_is_file(request->path)) {
        DOG_PUSH(walk.arena, &walk.folders, dog_lsp_folder_of(walk.arena, request->path));
        visit_folder(&walk);
        // A file that is opened alone may lie in a folder as large as a home.
        walk.folders.count = 0;
    }
    const char *folder = NULL;
    json_t *mark = NULL;
    json_object_foreach(request->server->folders, folder, mark) {
        DOG_PUSH(walk.arena, &walk.folders, folder);
    }
    while (walk.folders.count > 0) visit_folder(&walk);
    return walk.sources;
}
