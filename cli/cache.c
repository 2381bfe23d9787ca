// cli/cache.c: finding, checking and bounding the cache.
//
// Loading a damaged shared object may crash, so each entry ends in a hash of the rest and its key.
#include "cli/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "support/file.h"
#include "support/hash.h"

enum { MOST_BYTES = 128 * 1024 * 1024, MOST_ENTRIES = 1000, ABANDONED_SECONDS = 24 * 60 * 60 };

#define ENTRY_SUFFIX ".so"
#define ENTRY_EXAMPLE "0123456789abcdef0123456789abcdef" ENTRY_SUFFIX

static bool is_private(const struct stat *file) {
    return file->st_uid == geteuid() && (file->st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

// Whoever may rename the folder could put another in its place.
static bool keeps_children(const struct stat *parent) {
    bool is_trusted = parent->st_uid == geteuid() || parent->st_uid == 0;
    return is_trusted && (!(parent->st_mode & S_IWOTH) || (parent->st_mode & S_ISVTX));
}

static bool make_folder(const char *path, struct stat *folder) {
    if (stat(path, folder) == 0) return S_ISDIR(folder->st_mode);
    mkdir(path, S_IRWXU);
    return stat(path, folder) == 0 && S_ISDIR(folder->st_mode);
}

bool dog_cache_open(DogCache *cache, DogText identity) {
    DogPath parent;
    struct stat folder;
    cache->key[0] = dog_hash_text(UINT64_C(0x243F6A8885A308D3), identity);
    cache->key[1] = dog_hash_text(UINT64_C(0x13198A2E03707344), identity);
    return dog_path_of_user_folder(&parent, "XDG_CACHE_HOME", ".cache") &&
           make_folder(parent.text, &folder) && keeps_children(&folder) &&
           dog_path_format(&cache->folder, "%s/dog", parent.text) &&
           make_folder(cache->folder.text, &folder) && is_private(&folder) &&
           access(cache->folder.text, W_OK) == 0 &&
           dog_path_format(&cache->entry, "%s/%016" PRIx64 "%016" PRIx64 ENTRY_SUFFIX,
                           cache->folder.text, cache->key[0], cache->key[1]);
}

static uint64_t seal_of(const DogCache *cache, DogText content) {
    return dog_hash_text(cache->key[0], content);
}

bool dog_cache_has_entry(const DogCache *cache) {
    DogBuffer file = dog_buffer_new(dog_allocator_default());
    uint64_t seal = 0;
    bool is_whole =
        dog_file_read(cache->entry.text, MOST_BYTES, &file) == 0 && file.length > sizeof seal;
    if (is_whole) {
        DogText content = {file.bytes, file.length - sizeof seal};
        memcpy(&seal, content.bytes + content.length, sizeof seal);
        is_whole = seal == seal_of(cache, content);
    }
    dog_buffer_free(&file);
    if (is_whole) utimensat(AT_FDCWD, cache->entry.text, NULL, 0);
    return is_whole;
}

typedef struct Entry {
    char name[sizeof ENTRY_EXAMPLE];
    time_t used;
    off_t size;
} Entry;

static int compare_newest_first(const void *a, const void *b) {
    const Entry *first = a, *second = b;
    return (first->used < second->used) - (first->used > second->used);
}

static bool is_entry_name(const char *name) {
    size_t digits = strspn(name, "0123456789abcdef");
    return strlen(name) == strlen(ENTRY_EXAMPLE) && strcmp(name + digits, ENTRY_SUFFIX) == 0;
}

// Also removes the workshops of runs that were killed.
static void list_entries(const DogCache *cache, DIR *folder, DogBuffer *entries) {
    for (const struct dirent *item; (item = readdir(folder)) != NULL;) {
        struct stat file;
        DogPath path;
        if (!dog_path_format(&path, "%s/%s", cache->folder.text, item->d_name)) continue;
        if (lstat(path.text, &file) != 0) continue;
        if (is_entry_name(item->d_name)) {
            Entry entry = {.used = file.st_mtime, .size = file.st_size};
            memcpy(entry.name, item->d_name, sizeof entry.name);
            dog_buffer_add(entries, (DogText){(const char *)&entry, sizeof entry});
        } else if (strncmp(item->d_name, DOG_WORKSHOP_PREFIX, strlen(DOG_WORKSHOP_PREFIX)) == 0 &&
                   S_ISDIR(file.st_mode) && time(NULL) - file.st_mtime > ABANDONED_SECONDS) {
            dog_workshop_remove(path.text);
        }
    }
}

// Leaves room for one more entry of this size.
static void drop_oldest(const DogCache *cache, size_t size) {
    DIR *folder = opendir(cache->folder.text);
    if (folder == NULL) return;
    DogBuffer list = dog_buffer_new(dog_allocator_default());
    list_entries(cache, folder, &list);
    Entry *entries = (Entry *)list.bytes;
    size_t count = list.length / sizeof(Entry);
    if (count != 0) qsort(entries, count, sizeof(Entry), compare_newest_first);
    for (size_t i = 0; i < count; i++) {
        size += (size_t)entries[i].size;
        if (size <= MOST_BYTES && i + 1 < MOST_ENTRIES) continue;
        DogPath path;
        if (dog_path_format(&path, "%s/%s", cache->folder.text, entries[i].name)) unlink(path.text);
    }
    dog_buffer_free(&list);
    closedir(folder);
}

void dog_cache_add_entry(const DogCache *cache, const char *path) {
    DogBuffer file = dog_buffer_new(dog_allocator_default());
    if (dog_file_read(path, MOST_BYTES, &file) == 0) {
        uint64_t seal = seal_of(cache, dog_buffer_text(&file));
        drop_oldest(cache, file.length);
        if (dog_file_append(path, (DogText){(const char *)&seal, sizeof seal}) == 0 &&
            chmod(path, S_IRWXU) == 0) {
            rename(path, cache->entry.text);
        }
    }
    dog_buffer_free(&file);
}
