// recorder/dump_format.h: the bytes of a dump, for its writer and its reader. See docs/recorder.md.
//
// A dump has a module's header, under another magic number, and then records. Each is a few numbers
// and short texts, so a reader needs neither the program nor this release's types.
#ifndef DOG_RECORDER_DUMP_FORMAT_H
#define DOG_RECORDER_DUMP_FORMAT_H

#include "support/buffer.h"
#include "support/list.h"

#define DOG_DUMP_MAGIC "\211DMP\r\n\032\n"

enum {
    DOG_DUMP_VERSION = 1,
    DOG_DUMP_TEXTS = 6,
    DOG_DUMP_LONGEST_TEXT = 4096,
};

// Dumps store these numbers. Each comment gives the record's `number`, and then its texts.
typedef enum DogRecordKind {
    DOG_RECORD_PLACE = 1, // line; function, path, source. Places count from 1 in their order.
    DOG_RECORD_FAILURE,   // DogStatus; the error's kind, message
    DOG_RECORD_STACK,     // DogStackState; the coroutine's label. Its calls follow.
    DOG_RECORD_CALL,      // its variables follow
    DOG_RECORD_SET,       // ; label. Its properties follow, as variables.
    DOG_RECORD_VARIABLE,  // DogValueState; name, type, value
    DOG_RECORD_GAP,       // how many were left out; of what
    DOG_RECORD_EVENT,     // ; what happened
    DOG_RECORD_PROPERTY,  // 1 if a change tells the same; texts as in DogChangeText
    DOG_RECORD_CHANGE,    // ; texts as in DogChangeText
    DOG_RECORD_STEP,      // the instruction's number; its name, its meaning
    DOG_RECORD_KIND_END,
} DogRecordKind;

typedef enum DogStackState {
    DOG_STACK_OF_HOST,
    DOG_STACK_RUNNING,
    DOG_STACK_SUSPENDED,
    DOG_STACK_NEW,
    DOG_STACK_STATE_COUNT,
} DogStackState;

typedef enum DogValueState {
    DOG_VALUE_KNOWN,
    DOG_VALUE_OPTIMISED_OUT,
    DOG_VALUE_RECORDED, // the frame no longer has it, and this is the last that the recording saw
    DOG_VALUE_STATE_COUNT,
} DogValueState;

typedef enum DogChangeText {
    DOG_CHANGE_TARGET,        // as it is shown: `goblin.health`
    DOG_CHANGE_OLD,           // empty if there was no value, or it is not known
    DOG_CHANGE_NOW,           // empty if there is none
    DOG_CHANGE_NAME,          // of the variable or field: `health`
    DOG_CHANGE_OWNER,         // the variable's function, or the object's label: `Unit#2`
    DOG_CHANGE_VARIABLE_NAME, // through which the object was reached: `goblin`
} DogChangeText;

typedef struct DogDumpRecord {
    DogRecordKind kind;
    uint32_t place; // 0 for none
    uint32_t number;
    DogText texts[DOG_DUMP_TEXTS];
} DogDumpRecord;

// Writing: begin, add each record, and seal. A text past the longest is cut.
void dog_dump_begin(DogBuffer *out);
void dog_dump_add(DogBuffer *out, const DogDumpRecord *record);
void dog_dump_seal(char *dump, size_t length);

// A dump that has been checked. It borrows the bytes.
typedef struct DogDump {
    DogText bytes;
    DOG_LIST(size_t) places; // where each starts
} DogDump;

// Returns false, having written the reason, unless every record is sound. Needs the arena's
// protection.
bool dog_dump_open(DogDump *dump, DogText bytes, DogArena *arena, DogBuffer *reason);

// Reads the records in order. `*offset` starts as 0.
bool dog_dump_next(const DogDump *dump, size_t *offset, DogDumpRecord *record);

// `place` is a record's, and not 0.
DogDumpRecord dog_dump_place(const DogDump *dump, uint32_t place);

#endif
