// support/buffer.h: bytes that grow, for building text and files.
//
// A failed allocation sets `failed` and drops that addition and all later ones, so a writer tests
// once, at its end. Whoever made the buffer frees it, outside any protected work.
#ifndef DOG_SUPPORT_BUFFER_H
#define DOG_SUPPORT_BUFFER_H

#include <stdarg.h>

#include "support/allocator.h"
#include "support/base.h"

typedef struct DogBuffer {
    DogAllocator allocator;
    char *bytes;
    size_t length, capacity;
    bool failed;
} DogBuffer;

static inline DogBuffer dog_buffer_new(DogAllocator allocator) {
    return (DogBuffer){.allocator = allocator};
}

void dog_buffer_free(DogBuffer *buffer);

// Makes room for `extra` more bytes, or fails the buffer.
bool dog_buffer_grow(DogBuffer *buffer, size_t extra);

static inline bool dog_buffer_reserve(DogBuffer *buffer, size_t extra) {
    return (extra <= buffer->capacity - buffer->length && !buffer->failed) ||
           dog_buffer_grow(buffer, extra);
}

static inline void dog_buffer_add(DogBuffer *buffer, DogText text) {
    if (text.length == 0 || !dog_buffer_reserve(buffer, text.length)) return;
    memcpy(buffer->bytes + buffer->length, text.bytes, text.length);
    buffer->length += text.length;
}

static inline void dog_buffer_add_byte(DogBuffer *buffer, char byte) {
    if (dog_buffer_reserve(buffer, 1)) buffer->bytes[buffer->length++] = byte;
}

static inline void dog_buffer_add_string(DogBuffer *buffer, const char *string) {
    dog_buffer_add(buffer, dog_text_of(string));
}

void dog_buffer_repeat(DogBuffer *buffer, char byte, size_t count);

// Not for doubles, whose printf text depends on the locale.
void dog_buffer_format(DogBuffer *buffer, const char *pattern, ...) DOG_PRINTF(2, 3);
void dog_buffer_vformat(DogBuffer *buffer, const char *pattern, va_list arguments) DOG_PRINTF(2, 0);

static inline DogText dog_buffer_text(const DogBuffer *buffer) {
    return (DogText){buffer->bytes == NULL ? "" : buffer->bytes, buffer->length};
}

// Returns the bytes with a NUL after them, or "" if the buffer has failed.
const char *dog_buffer_string(DogBuffer *buffer);

// An output that appends to the buffer, and fails when the buffer does.
DogOutput dog_buffer_output(DogBuffer *buffer);

#endif
