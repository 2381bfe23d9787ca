// bytecode/native.h: what the C back end and the runtime must agree on.
#ifndef DOG_BYTECODE_NATIVE_H
#define DOG_BYTECODE_NATIVE_H

#include "bytecode/module.h"

// A hash of dog_native.h, which the build makes. Generated C works with that header alone.
extern const uint64_t dog_native_stamp;

// Generated code is shared by every VM, so it finds what belongs to one of them in a table of
// links. This is where each section of that table starts.
typedef struct DogLinkSections {
    uint32_t types;      // a DogType for each id
    uint32_t strings;    // a DogString for each constant that is one
    uint32_t variables;  // a DogSet for each file
    uint32_t imports;    // a DogHostRoutine for each import
    uint32_t routines;   // a DogRoutine for each function
    uint32_t frames;     // a DogCode for each function that takes a frame
    uint32_t operations; // a DogOperationCall for each instruction that asks for one
} DogLinkSections;

static inline DogLinkSections dog_link_sections(const DogModule *module) {
    DogLinkSections at = {.strings = module->type_table.next_id};
    at.variables = at.strings + module->constant_count;
    at.imports = at.variables + module->file_count;
    at.routines = at.imports + module->import_count;
    at.frames = at.routines + module->function_count;
    at.operations = at.frames + module->function_count;
    return at;
}

#endif
