// api/compile_meter.c: an allocator that refuses to pass the allowance.
#include "api/compile_meter.h"

// Ordinary code takes some tens of bytes for each of its own, and the densest a few hundred.
enum { FOR_ANY_SOURCE = 256 * 1024 * 1024, FOR_EACH_BYTE = 1024 };

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    DogCompileMeter *meter = context;
    size_t allowance = FOR_ANY_SOURCE + meter->source_bytes * FOR_EACH_BYTE;
    if (new_size > old_size && new_size - old_size > allowance - meter->used) {
        meter->has_refused = true;
        return NULL;
    }
    void *resized = dog_allocator_resize(&meter->host, block, old_size, new_size);
    if (resized != NULL || new_size == 0) meter->used += new_size - old_size;
    return resized;
}

DogAllocator dog_compile_meter_allocator(DogCompileMeter *meter) {
    return (DogAllocator){resize, meter};
}
