// recorder/dumper.h: what the parts of a dump's writer share. They all work under its arena's
// protection.
#ifndef DOG_RECORDER_DUMPER_H
#define DOG_RECORDER_DUMPER_H

#include "recorder/dump.h"
#include "recorder/dump_format.h"
#include "recorder/places.h"

typedef struct DogDumper {
    DogVm *vm;
    const DogDumpCause *cause;
    const DogRecording *recording;
    DogBuffer *out;
    DogArena arena;
    DogArena *passing; // is emptied for each call
    DogSourcePlaces places;
    DogMap labels;       // the number of each object that has one, by its address and family
    DogMap label_counts; // by family

    // The texts of the record that is being made, one after another.
    DogBuffer text;
    size_t text_ends[DOG_DUMP_TEXTS];
    uint32_t text_count;

    DogMap reached;           // the objects that are or were in `queue`
    DOG_LIST(DogDatum) queue; // values whose insides may lead to property sets
    DogMap last_values;       // the last recorded change of each variable, by its call and itself
} DogDumper;

// dumper.c. A record's texts are written to `text` in order, and each is then ended.
void dog_dumper_end_text(DogDumper *dumper);
void dog_dumper_add_text(DogDumper *dumper, DogText text);
void dog_dumper_add_string(DogDumper *dumper, const char *string);
void dog_dumper_add_record(DogDumper *dumper, DogRecordKind kind, uint32_t place, uint64_t number);
void dog_dumper_add_gap(DogDumper *dumper, uint64_t count, const char *what); // unless it is 0

// These give a place's number, first adding its record if need be; 0 for a site with no routine.
uint32_t dog_dumper_place(DogDumper *dumper, const DogSourceCall *call);
uint32_t dog_dumper_site(DogDumper *dumper, DogSite site);

// Writes a name that tells an object from the others of its family: "Unit#2". A coroutine's family
// is its function's name, and any other object's is its type's.
void dog_dumper_write_label(DogDumper *dumper, const char *family, const void *object);
void dog_dumper_write_record_label(DogDumper *dumper, const DogType *type, const void *object);

// dump_state.c: the stacks and the sets.
void dog_dumper_add_state(DogDumper *dumper);

// dump_past.c: the ring's events and the recording, in the order in which they happened.
void dog_dumper_add_past(DogDumper *dumper);

#endif
