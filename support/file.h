// support/file.h: reading and writing whole files.
//
// Each function returns 0, or the errno value that says why it failed.
#ifndef DOG_SUPPORT_FILE_H
#define DOG_SUPPORT_FILE_H

#include "support/buffer.h"

// Appends the file's bytes to `out`. Gives EFBIG if there are more than `limit`, and ENOMEM if the
// buffer fails. Pipes and devices are read to their end.
int dog_file_read(const char *path, size_t limit, DogBuffer *out);

// The same for a file that is open already, such as standard input. It stays open.
int dog_file_read_descriptor(int descriptor, size_t limit, DogBuffer *out);

// Makes `text` the file's content, by writing beside it and then renaming, so that a failure leaves
// the old content. The file keeps its mode, and a symbolic link stays one. What cannot be renamed
// over, such as a pipe or /dev/stdout, is simply written to.
int dog_file_replace(const char *path, DogText text);

// Makes the file if need be.
int dog_file_append(const char *path, DogText text);

// Like strerror, but the same in every locale, and safe on any thread.
const char *dog_file_reason(int error);

#endif
