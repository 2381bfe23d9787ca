// support/buffer.c: the parts of a buffer that are too long to inline.
#include "support/buffer.h"

#include <stdio.h>

void dog_buffer_free(DogBuffer *buffer) {
    dog_allocator_free(&buffer->allocator, buffer->bytes, buffer->capacity);
    *buffer = dog_buffer_new(buffer->allocator);
}

bool dog_buffer_grow(DogBuffer *buffer, size_t extra) {
    if (extra > SIZE_MAX / 4 - buffer->length) buffer->failed = true;
    if (buffer->failed) return false;
    size_t capacity = buffer->capacity == 0 ? 64 : buffer->capacity * 2;
    if (capacity < buffer->length + extra) capacity = buffer->length + extra;
    char *bytes =
        dog_allocator_resize(&buffer->allocator, buffer->bytes, buffer->capacity, capacity);
    if (bytes == NULL) {
        buffer->failed = true;
        return false;
    }
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

void dog_buffer_repeat(DogBuffer *buffer, char byte, size_t count) {
    if (count == 0 || !dog_buffer_reserve(buffer, count)) return;
    memset(buffer->bytes + buffer->length, byte, count);
    buffer->length += count;
}

void dog_buffer_vformat(DogBuffer *buffer, const char *pattern, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, pattern, measured);
    va_end(measured);
    if (length < 0) buffer->failed = true;
    if (!dog_buffer_reserve(buffer, (size_t)length + 1)) return;
    vsnprintf(buffer->bytes + buffer->length, (size_t)length + 1, pattern, arguments);
    buffer->length += (size_t)length;
}

void dog_buffer_format(DogBuffer *buffer, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    dog_buffer_vformat(buffer, pattern, arguments);
    va_end(arguments);
}

const char *dog_buffer_string(DogBuffer *buffer) {
    if (!dog_buffer_reserve(buffer, 1)) return "";
    buffer->bytes[buffer->length] = '\0';
    return buffer->bytes;
}

static bool collect(void *context, const char *bytes, size_t length) {
    DogBuffer *buffer = context;
    dog_buffer_add(buffer, (DogText){bytes, length});
    return !buffer->failed;
}

DogOutput dog_buffer_output(DogBuffer *buffer) { return (DogOutput){collect, buffer}; }
