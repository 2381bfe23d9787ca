// recorder/recording.h: the full recording: each instruction, and the data that it changed.
//
// Steps and changes are kept in two rings of one size, which hold glimpses and no references. They
// draw on the host's allocator outside the memory cap, so recording does not change what a script
// does. A step's number is that of its sighting (vm/instrument.h).
#ifndef DOG_RECORDER_RECORDING_H
#define DOG_RECORDER_RECORDING_H

#include "recorder/show.h"
#include "vm/instrument.h"

typedef struct DogRecording DogRecording;

// An instruction that began.
typedef struct DogRecordedStep {
    const DogRoutine *routine;
    uint32_t instruction;
    uint32_t depth;
    uint64_t call;   // as in its frame's notes
    uint64_t caller; // the step that the frame under it was at, across a resume too; or 0
    const void *run; // only to compare: its coroutine's DogRun, or NULL for the host's stack
} DogRecordedStep;

typedef enum DogChangeKind {
    DOG_CHANGE_VARIABLE, // it was assigned; a parameter is, just before its function's first step
    DOG_CHANGE_CONTENTS, // the object, array or table in a variable was changed through it
    DOG_CHANGE_FIELD,    // of an object or a set, or a file's variable
    DOG_CHANGE_ELEMENT,  // of an array or a table
} DogChangeKind;

typedef struct DogRecordedChange {
    DogChangeKind kind;
    uint32_t instruction; // that made it, with `routine` and `call`
    const DogRoutine *routine;
    uint64_t call;
    uint64_t ring_count; // the entries that the ring of events had had before it
    uint64_t seen_by;    // the first step that began after it

    const DogVariable *variable; // that changed, or that the object was reached through; or NULL
    uintptr_t object;            // only to compare: the address of the field's or element's object
    const DogType *record;       // of a field or a `table` property: its object's type
    const DogField *field;
    uintptr_t owner;      // the address of the field's object
    DogGlimpse key;       // of an element
    const DogField *part; // NULL, or the field of the element that was stored to
    DogGlimpse old, now;  // no value for an element that is not there, or a variable not alive
} DogRecordedChange;

// Starts recording, to keep the last `size` steps and changes. Returns NULL if there is no memory.
// A VM has one recording at most.
DogRecording *dog_recording_start(DogVm *vm, size_t size);
void dog_recording_stop(DogVm *vm, DogRecording *recording);

// The steps from `first` up to, but not including, `end` are kept, with all their changes. In an
// observer's on_instruction, the last of them is the one that is about to run.
typedef struct DogRecordedSpan {
    uint64_t first, end;
} DogRecordedSpan;

DogRecordedSpan dog_recording_steps(const DogRecording *recording);
DogRecordedSpan dog_recording_changes(const DogRecording *recording);

// These give NULL outside their spans. What they give lasts until the script goes on.
const DogRecordedStep *dog_recording_step(const DogRecording *recording, uint64_t number);
const DogRecordedChange *dog_recording_change(const DogRecording *recording, uint64_t number);

// The number of the first change that this step had not seen, or the span's end.
uint64_t dog_recording_first_unseen(const DogRecording *recording, uint64_t step);

// What a variable of this call, or a field of this object, held as a step began. NULL if the
// recording has no change to go by, so that what it holds now is the answer; a glimpse of no value
// if it is not known. The variable must be alive at that step. The time grows with the ring's size.
const DogGlimpse *dog_recording_recall_variable(const DogRecording *recording, uint64_t step,
                                                uint64_t call, const DogVariable *variable);
const DogGlimpse *dog_recording_recall_field(const DogRecording *recording, uint64_t step,
                                             const DogObject *object, const DogField *field);

// Appends what changed, as the source might name it: `total`, `goblin.health`, `scores["ann"]`.
void dog_change_write_target(DogBuffer *out, const DogRecordedChange *change);

#endif
