// stdlib/io.c: the io module: files, folders and standard input. Its eprint is in print.c.
//
// Work on the system returns 0 or an errno value. ENOMEM is a halt, and any other an IoFailure.
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "stdlib/sort.h"
#include "stdlib/stdlib.h"
#include "stdlib/string.h"
#include "stdlib/work.h"
#include "support/file.h"
#include "vm/array.h"

enum { INPUT_CHUNK = 256, LONGEST_LINE_PART = 8192 };

// Copies a script's path for the system, which would take a NUL for its end.
static bool take_path(DogVm *vm, const DogString *string, char path[PATH_MAX]) {
    if (string->length >= PATH_MAX) {
        return dog_vm_throw(vm, DOG_ERROR_IO_FAILURE,
                            "a path of %zu bytes is too long; the most is %d", string->length,
                            PATH_MAX - 1);
    }
    *dog_text_place(path, dog_string_text(string)) = '\0';
    return strlen(path) == string->length ||
           dog_vm_throw(vm, DOG_ERROR_IO_FAILURE,
                        "a path cannot hold a NUL, but this one has one at byte %zu", strlen(path));
}

static bool check(DogVm *vm, int error, const char *verb, const char *path) {
    if (error == 0) return true;
    if (error == ENOMEM) return dog_vm_halt(vm, DOG_OUT_OF_MEMORY);
    return dog_vm_throw(vm, DOG_ERROR_IO_FAILURE, "cannot %s \"%s\": %s", verb, path,
                        dog_file_reason(error));
}

DOG_DEFINE_BUILTIN(io_read_file) {
    char path[PATH_MAX];
    if (!take_path(vm, inputs[0].string, path)) return false;
    DogScratch scratch;
    DogBuffer *content = dog_scratch_open(vm, &scratch);
    bool is_read = check(vm, dog_file_read(path, SIZE_MAX, content), "read", path) &&
                   dog_charge_buffer(vm, content, 0);
    return dog_scratch_finish(&scratch, is_read, outputs);
}

static bool store(DogVm *vm, const DogSlot *inputs, int (*write)(const char *path, DogText text),
                  const char *verb) {
    char path[PATH_MAX];
    DogText text = dog_string_text(inputs[1].string);
    return take_path(vm, inputs[0].string, path) && dog_charge_bytes(vm, text.length) &&
           check(vm, write(path, text), verb, path);
}

DOG_DEFINE_BUILTIN(io_write_file) { return store(vm, inputs, dog_file_replace, "write"); }

DOG_DEFINE_BUILTIN(io_append_file) { return store(vm, inputs, dog_file_append, "append to"); }

DOG_DEFINE_BUILTIN(io_exists) {
    char path[PATH_MAX];
    if (!take_path(vm, inputs[0].string, path)) return false;
    struct stat status;
    int error = stat(path, &status) == 0 ? 0 : errno;
    bool is_absent = error == ENOENT || error == ENOTDIR || error == ENAMETOOLONG || error == ELOOP;
    if (!is_absent && !check(vm, error, "look for", path)) return false;
    outputs[0].integer = !is_absent;
    return true;
}

static bool read_names(DogVm *vm, DIR *folder, const char *path, DogArray *names) {
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (entry == NULL) return check(vm, errno, "list", path);
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        // The room comes first, so that nothing can collect the new string.
        DogSlot name;
        if (!dog_vm_charge(vm, 1) || !dog_array_reserve(vm, names, 1) ||
            !dog_result_text(vm, &name, dog_text_of(entry->d_name))) {
            return false;
        }
        names->slots[names->length++] = name;
    }
}

DOG_DEFINE_BUILTIN(io_list_dir) {
    char path[PATH_MAX];
    if (!take_path(vm, inputs[0].string, path)) return false;
    DogSlot names = {.array = dog_array_new(vm, self->signature->results[0], 0)};
    if (names.array == NULL) return false;
    DIR *folder = opendir(path);
    if (folder == NULL) return check(vm, errno, "list", path);
    DogRoot root;
    dog_root_push_objects(vm, &root, &names, 1);
    bool is_listed = read_names(vm, folder, path, names.array) && dog_sort_upward(vm, names.array);
    dog_root_pop(vm, &root);
    closedir(folder);
    return is_listed && dog_result_object(outputs, names.array);
}

// Reads up to `size` - 1 bytes, and stops after an LF. fgets cannot say how much it read, since a
// line may hold a NUL and a signal may cut it short, so the room is first filled with LFs. The
// first LF is then the line's own if fgets's NUL follows it, or else the first byte not written.
static size_t read_line_part(char *room, size_t size, FILE *input) {
    memset(room, '\n', size);
    bool is_terminated = fgets(room, (int)size, input) != NULL;
    const char *feed = memchr(room, '\n', size);
    if (feed == NULL) return size - 1;
    size_t count = (size_t)(feed - room);
    bool is_lines_own = count + 1 < size && feed[1] == '\0';
    return is_lines_own ? count + 1 : count - is_terminated;
}

// Reads to the end of standard input, or of its next line.
static bool read_input(DogVm *vm, DogBuffer *out, bool stops_at_line_end) {
    // A read may wait for ever, so a stop that has been asked for comes first.
    if (!dog_vm_refuel(vm)) return false;
    for (;;) {
        if (!dog_buffer_reserve(out, INPUT_CHUNK)) return dog_vm_halt(vm, DOG_OUT_OF_MEMORY);
        char *room = out->bytes + out->length;
        size_t size = out->capacity - out->length - 1;
        if (stops_at_line_end && size > LONGEST_LINE_PART) size = LONGEST_LINE_PART;
        size_t count =
            stops_at_line_end ? read_line_part(room, size + 1, stdin) : fread(room, 1, size, stdin);
        int error = errno;
        out->length += count;
        if (!dog_charge_bytes(vm, count)) return false;
        if (stops_at_line_end && count > 0 && room[count - 1] == '\n') return true;
        if (count == size) continue;
        if (!ferror(stdin)) return true;
        clearerr(stdin);
        if (error != EINTR) {
            return dog_vm_throw(vm, DOG_ERROR_IO_FAILURE, "cannot read standard input: %s",
                                dog_file_reason(error));
        }
        // The signal may have come to ask for a stop.
        if (!dog_vm_refuel(vm)) return false;
    }
}

DOG_DEFINE_BUILTIN(io_read_line) {
    DogScratch scratch;
    DogBuffer *line = dog_scratch_open(vm, &scratch);
    bool is_read = read_input(vm, line, true);
    if (is_read && line->length == 0) {
        dog_scratch_close(&scratch);
        outputs[0].string = NULL;
        return true;
    }
    line->length = dog_text_without_line_end(dog_buffer_text(line)).length;
    return dog_scratch_finish(&scratch, is_read, outputs);
}

DOG_DEFINE_BUILTIN(io_read_all) {
    DogScratch scratch;
    DogBuffer *content = dog_scratch_open(vm, &scratch);
    return dog_scratch_finish(&scratch, read_input(vm, content, false), outputs);
}
