// api/compile_meter.h: keeps the compiler's memory in proportion to the source.
//
// A few bytes can declare a record of thousands of fields, and a few more make one, so the code for
// a small source can be vast. One meter under the compiler's arenas stops every such product.
#ifndef DOG_API_COMPILE_METER_H
#define DOG_API_COMPILE_METER_H

#include "support/allocator.h"

typedef struct DogCompileMeter {
    DogAllocator host;
    size_t used;
    size_t source_bytes; // the owner adds each source that it hands to the compiler
    bool has_refused;    // for the meter's own reason, and not the host's
} DogCompileMeter;

DogAllocator dog_compile_meter_allocator(DogCompileMeter *meter);

#endif
