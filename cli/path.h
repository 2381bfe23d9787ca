// cli/path.h: making paths, and asking what they name.
#ifndef DOG_CLI_PATH_H
#define DOG_CLI_PATH_H

#include <limits.h>

#include "support/base.h"

typedef struct DogPath {
    char text[PATH_MAX];
} DogPath;

// Returns false, and says nothing, if the path is too long.
bool dog_path_format(DogPath *path, const char *pattern, ...) DOG_PRINTF(2, 3);

// Gives a base folder of the XDG Base Directory Specification: the environment's `variable`, or
// else `usual` in the home folder. Returns false if there is neither.
bool dog_path_of_user_folder(DogPath *folder, const char *variable, const char *usual);

// These two go by the suffix alone.
bool dog_path_is_source(const char *path);
bool dog_path_is_module(const char *path);

// Whether both lead to one regular file.
bool dog_path_is_same_file(const char *first, const char *second);

#endif
