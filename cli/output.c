// cli/output.c: checking a file's place early, and writing the file whole.
#include "cli/output.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/path.h"
#include "cli/terminal.h"
#include "support/file.h"

static bool report(const char *path, int error) {
    if (error != 0) dog_terminal_fail_file("write", path, error);
    return error == 0;
}

static int find_obstacle(const char *path) {
    struct stat facts;
    bool exists = stat(path, &facts) == 0;
    if (exists && S_ISDIR(facts.st_mode)) return EISDIR;
    if (exists) return access(path, W_OK) == 0 ? 0 : errno;
    if (errno != ENOENT || *path == '\0') return errno;
    char *copy = strdup(path);
    if (copy == NULL) return ENOMEM;
    int error = access(dirname(copy), W_OK | X_OK) == 0 ? 0 : errno;
    free(copy);
    return error;
}

bool dog_output_check(const char *path) {
    if (path == NULL) return true;
    // With the option's own value forgotten, the script's name takes its place.
    if (dog_path_is_source(path) || dog_path_is_module(path)) {
        dog_terminal_error("will not write to %s, which has the name of a script", path);
        return false;
    }
    return report(path, find_obstacle(path));
}

bool dog_output_save(DogVm *vm, DogStatus status, const DogBuffer *bytes, const char *path) {
    if (status == DOG_OK) return report(path, dog_file_replace(path, dog_buffer_text(bytes)));
    dog_terminal_error("cannot write %s: %s", path, dog_message(vm));
    return false;
}
