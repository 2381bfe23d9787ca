// recorder/dump.h: taking a dump of a VM's state, and telling its story afterwards.
#ifndef DOG_RECORDER_DUMP_H
#define DOG_RECORDER_DUMP_H

#include "recorder/recording.h"

// Why a dump is taken.
typedef struct DogDumpCause {
    DogStatus status; // DOG_OK if the host just asked
    DogText kind, message;
} DogDumpCause;

// Fills an empty buffer, which fails if memory runs out. This only reads the VM, and draws on the
// buffer's allocator, so it works at the memory cap too. `recording` may be NULL.
void dog_dump_take(DogVm *vm, const DogDumpCause *cause, const DogRecording *recording,
                   DogBuffer *out);

// Sends the story to `output` in pieces. On DOG_REFUSED and DOG_NOT_FOUND, `reason` says why, and
// nothing has been sent. Works with the allocator of `reason`.
DogStatus dog_dump_inspect(DogText bytes, const DogInspectOptions *options, DogOutput output,
                           DogBuffer *reason);

#endif
