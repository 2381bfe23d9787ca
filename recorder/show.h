// recorder/show.h: looking at values without touching the VM.
//
// Nothing here collects, throws, counts steps or runs script code, and the work is bounded however
// large or tangled the data is. The buffers must not draw on the VM's own allocator.
#ifndef DOG_RECORDER_SHOW_H
#define DOG_RECORDER_SHOW_H

#include "stdlib/member.h"

// Appends a value as `str` gives it, with strings quoted. Past `limit` bytes, or a few levels of
// depth, "..." stands for the rest.
void dog_show_value(DogBuffer *out, const DogType *type, const DogSlot *slots, size_t limit);

enum { DOG_GLIMPSE_BYTES = 48 };

// A copy of a value that refers to nothing in the heap: its bits if it is small and plain, and
// otherwise the start of its text. A zeroed one stands for no value.
typedef struct DogGlimpse {
    const DogType *type; // the VM's
    uint32_t length;     // of `text`; 0 if the value is in `slots`
    union {
        DogSlot slots[DOG_GLIMPSE_BYTES / sizeof(DogSlot)];
        char text[DOG_GLIMPSE_BYTES];
    };
} DogGlimpse;

void dog_glimpse_take(DogGlimpse *glimpse, const DogType *type, const DogSlot *slots);
bool dog_glimpse_equal(const DogGlimpse *a, const DogGlimpse *b);

// Appends nothing for no value.
void dog_glimpse_write(DogBuffer *out, const DogGlimpse *glimpse);

#endif
