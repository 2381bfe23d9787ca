// support/file.c: whole files, through POSIX calls. Nothing here allocates but the caller's buffer.
#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/number.h"

enum {
    READ_SIZE = 16 * 1024,
    LINK_LIMIT = 40,
    NAME_ATTEMPTS = 1000,
    NEW_FILE_MODE = 0666, // less the umask
    PERMISSION_BITS = 0777,
};

int dog_file_read_descriptor(int descriptor, size_t limit, DogBuffer *out) {
    size_t start = out->length;
    struct stat status;
    if (fstat(descriptor, &status) != 0) return errno;
    // The size is only a hint. One more byte leaves room for the read that finds the end.
    if (S_ISREG(status.st_mode) && status.st_size > 0) {
        if ((uint64_t)status.st_size > limit) return EFBIG;
        if (!dog_buffer_reserve(out, (size_t)status.st_size + 1)) return ENOMEM;
    }
    for (;;) {
        if (!dog_buffer_reserve(out, out->length == out->capacity ? READ_SIZE : 1)) return ENOMEM;
        ssize_t count = read(descriptor, out->bytes + out->length, out->capacity - out->length);
        if (count == 0) return 0;
        if (count < 0 && errno != EINTR) return errno;
        if (count > 0) out->length += (size_t)count;
        if (out->length - start > limit) return EFBIG;
    }
}

int dog_file_read(const char *path, size_t limit, DogBuffer *out) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return errno;
    int error = dog_file_read_descriptor(descriptor, limit, out);
    close(descriptor);
    return error;
}

static int write_all(int descriptor, DogText text) {
    for (size_t done = 0; done < text.length;) {
        ssize_t count = write(descriptor, text.bytes + done, text.length - done);
        if (count < 0 && errno != EINTR) return errno;
        if (count > 0) done += (size_t)count;
    }
    return 0;
}

// Some file systems report a full disk only on closing.
static int write_and_close(int descriptor, DogText text) {
    int error = write_all(descriptor, text);
    return close(descriptor) != 0 && error == 0 ? errno : error;
}

static int open_and_write(const char *path, int flags, DogText text) {
    int descriptor = open(path, O_WRONLY | O_CLOEXEC | flags, NEW_FILE_MODE);
    return descriptor < 0 ? errno : write_and_close(descriptor, text);
}

// Returns the open descriptor for which the path is a name, or -1. Opening such a name anew would
// lose the place in a file that the shell has redirected it to.
static int named_descriptor(const char *path) {
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    if (strcmp(path, "/dev/stdout") == 0) return STDOUT_FILENO;
    if (strcmp(path, "/dev/stderr") == 0) return STDERR_FILENO;
    for (size_t i = 0; i < DOG_COUNT(folders); i++) {
        size_t length = strlen(folders[i]);
        int64_t number;
        if (strncmp(path, folders[i], length) == 0 &&
            dog_number_read_int(dog_text_of(path + length), &number) && number >= 0 &&
            number <= INT_MAX) {
            return (int)number;
        }
    }
    return -1;
}

static int write_to_descriptor(int descriptor, DogText text) {
    // What the process has printed so far comes first.
    if (descriptor == STDOUT_FILENO && fflush(stdout) != 0) return errno;
    return write_all(descriptor, text);
}

// The length of the path up to and with its last slash.
static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash == NULL ? 0 : (size_t)(slash + 1 - path);
}

// Unlike realpath, this also finds the target of a link to a file that is not there yet.
static int follow_links(const char *path, char target[PATH_MAX]) {
    if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX) return ENAMETOOLONG;
    for (int i = 0; i < LINK_LIMIT; i++) {
        if (named_descriptor(target) >= 0) return 0;
        char link[PATH_MAX];
        ssize_t length = readlink(target, link, sizeof link);
        if (length <= 0) return 0;
        size_t kept = link[0] == '/' ? 0 : folder_length(target);
        if (kept + (size_t)length >= PATH_MAX) return ENAMETOOLONG;
        memcpy(target + kept, link, (size_t)length);
        target[kept + (size_t)length] = '\0';
    }
    return ELOOP;
}

// Creates a file of a new name in the target's folder. Returns its descriptor, or -1 with errno
// set.
static int create_beside(const char *target, mode_t mode, char name[PATH_MAX]) {
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        if (snprintf(name, PATH_MAX, "%.*s.dog-%ld-%d.tmp", (int)folder_length(target), target,
                     (long)getpid(), attempt) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST) return descriptor;
    }
    return -1;
}

// Only a privileged process may give a file away, and some file systems have no modes. The new file
// was created with no more than the old one's permissions, so neither failure matters.
static void copy_owner_and_mode(int descriptor, const struct stat *old) {
    struct stat made;
    if (fstat(descriptor, &made) == 0 && made.st_uid == old->st_uid && made.st_gid == old->st_gid &&
        made.st_mode == old->st_mode) {
        return; // which saves the file system two writes
    }
    bool has_same_owner = fchown(descriptor, old->st_uid, old->st_gid) == 0;
    fchmod(descriptor, old->st_mode & (has_same_owner ? ~(mode_t)S_IFMT : PERMISSION_BITS));
}

// `old` is NULL if there is no file yet.
static int write_and_rename(const char *target, const struct stat *old, DogText text) {
    char name[PATH_MAX];
    mode_t mode = old == NULL ? NEW_FILE_MODE : old->st_mode & PERMISSION_BITS;
    int descriptor = create_beside(target, mode, name);
    if (descriptor < 0) return errno;
    if (old != NULL) copy_owner_and_mode(descriptor, old);
    int error = write_and_close(descriptor, text);
    if (error == 0 && rename(name, target) != 0) error = errno;
    if (error != 0) unlink(name);
    return error;
}

int dog_file_replace(const char *path, DogText text) {
    char target[PATH_MAX];
    int error = follow_links(path, target);
    if (error != 0) return error;
    int descriptor = named_descriptor(target);
    if (descriptor >= 0) return write_to_descriptor(descriptor, text);

    struct stat old;
    if (stat(path, &old) != 0) {
        return errno == ENOENT ? write_and_rename(target, NULL, text) : errno;
    }
    if (!S_ISREG(old.st_mode)) return open_and_write(path, 0, text);
    // A rename asks only the folder's permission, and would replace a read-only file.
    if (access(target, W_OK) != 0) return errno;
    return write_and_rename(target, &old, text);
}

int dog_file_append(const char *path, DogText text) {
    int descriptor = named_descriptor(path);
    if (descriptor >= 0) return write_to_descriptor(descriptor, text);
    return open_and_write(path, O_CREAT | O_APPEND, text);
}

const char *dog_file_reason(int error) {
    switch (error) {
    case EACCES: return "Permission denied";
    case EAGAIN: return "Resource temporarily unavailable";
    case EBADF: return "Bad file descriptor";
    case EBUSY: return "Device or resource busy";
    case EDQUOT: return "Disk quota exceeded";
    case EEXIST: return "File exists";
    case EFBIG: return "File too large";
    case EINVAL: return "Invalid argument";
    case EISDIR: return "Is a directory";
    case ELOOP: return "Too many levels of symbolic links";
    case EMFILE:
    case ENFILE: return "Too many open files";
    case ENAMETOOLONG: return "File name too long";
    case ENODEV:
    case ENXIO: return "No such device";
    case ENOENT: return "No such file or directory";
    case ENOMEM: return "Out of memory";
    case ENOSPC: return "No space left on device";
    case ENOTDIR: return "Not a directory";
    case EPERM: return "Operation not permitted";
    case EPIPE: return "Broken pipe";
    case EROFS: return "Read-only file system";
    case ETXTBSY: return "Text file busy";
    default: return "Input/output error";
    }
}
