// cli/path.c: nothing here reports a failure, or changes a file.
#include "cli/path.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

bool dog_path_format(DogPath *path, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    int length = vsnprintf(path->text, sizeof path->text, pattern, arguments);
    va_end(arguments);
    return length >= 0 && (size_t)length < sizeof path->text;
}

// The specification has a relative path count as none.
bool dog_path_of_user_folder(DogPath *folder, const char *variable, const char *usual) {
    const char *chosen = getenv(variable), *home = getenv("HOME");
    if (chosen != NULL && *chosen == '/') return dog_path_format(folder, "%s", chosen);
    return home != NULL && *home == '/' && dog_path_format(folder, "%s/%s", home, usual);
}

static bool has_suffix(const char *path, const char *wanted) {
    const char *suffix = strrchr(path, '.');
    return suffix != NULL && strcmp(suffix, wanted) == 0;
}

bool dog_path_is_source(const char *path) { return has_suffix(path, ".dog"); }

bool dog_path_is_module(const char *path) { return has_suffix(path, ".dogc"); }

bool dog_path_is_same_file(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino && S_ISREG(a.st_mode);
}
