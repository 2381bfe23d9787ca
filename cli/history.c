// cli/history.c: keeps the file private, and trims it once most of it is old.
#include "cli/history.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/path.h"
#include "support/file.h"

enum { LARGEST_FILE = 64 * 1024 * 1024 };

static void make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

// Refuses a link, a device or another user's file, any of which could carry the lines elsewhere.
static int open_private(const char *path) {
    mode_t mode = S_IRUSR | S_IWUSR;
    int descriptor = open(path, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, mode);
    if (descriptor < 0) return -1;
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid() &&
        fchmod(descriptor, mode) == 0) {
        return descriptor;
    }
    close(descriptor);
    return -1;
}

static DogText last_lines(DogText text, size_t count) {
    size_t start = text.length;
    while (start > 0 && (text.bytes[start - 1] != '\n' || count-- > 0)) start--;
    return (DogText){text.bytes + start, text.length - start};
}

static int load(const char *path, DogBuffer *lines) {
    int descriptor = open_private(path);
    DogBuffer file = dog_buffer_new(dog_allocator_default());
    if (descriptor >= 0 && dog_file_read_descriptor(descriptor, LARGEST_FILE, &file) == 0) {
        DogText newest = last_lines(dog_buffer_text(&file), DOG_HISTORY_LINES);
        dog_buffer_add(lines, newest);
        if (newest.length < file.length / 2 && dog_file_replace(path, newest) == 0) {
            close(descriptor);
            descriptor = open_private(path);
        }
    }
    dog_buffer_free(&file);
    return descriptor;
}

int dog_history_open(const char *name, DogBuffer *lines) {
    DogPath state, path;
    if (!dog_path_of_user_folder(&state, "XDG_STATE_HOME", ".local/state") ||
        !dog_path_format(&path, "%s/dog/%s", state.text, name)) {
        return -1;
    }
    make_folders(path.text);
    return load(path.text, lines);
}

void dog_history_add(int descriptor, DogText line) {
    if (descriptor < 0) return;
    [[maybe_unused]] ssize_t written = write(descriptor, line.bytes, line.length);
}
