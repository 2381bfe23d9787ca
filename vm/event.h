// vm/event.h: stores that may fire an event, and the event that then settles and is heard.
//
// An event is a frame on the register stack. Each time a handler or a watcher returns to it, it
// pushes the next one's frame, so events nest like calls and use no C stack.
//
// Every store here takes `top`, which is `vm->run->frame` and has its `step` up to date. It does
// the store, with the barrier, and returns the frame that the runner goes on with:
//   - `top`, if no event starts or it has already ended;
//   - a frame above `top`, for the runner to go on with, or for C code to give to dog_event_finish;
//   - NULL after a throw or a halt, with `top` the top frame again.
// A store may collect. The caller keeps the set or table, the key and the value alive through the
// call, and none of them afterwards.
#ifndef DOG_VM_EVENT_H
#define DOG_VM_EVENT_H

#include "vm/watch.h"

enum {
    DOG_EVENT_DEPTH_LIMIT = 100, // of events inside each other
    DOG_EVENT_ROUND_LIMIT = 100,
};

// Stores a value of type `part` at slot `offset` of the set's fields, which is all of `property`
// or a part of it.
DogFrame *dog_event_store(DogVm *vm, DogFrame *top, DogSet *set, const DogProperty *property,
                          uint32_t offset, const DogType *part, const DogSlot *value);

// For a table that belongs to a set: table[key] = value.
DogFrame *dog_event_set_key(DogVm *vm, DogFrame *top, DogTable *table, const DogSlot *key,
                            const DogSlot *value);

// Stores a value of type `part` at slot `offset` of the key's value, or throws MissingKey.
DogFrame *dog_event_update_key(DogVm *vm, DogFrame *top, DogTable *table, const DogSlot *key,
                               uint32_t offset, const DogType *part, const DogSlot *value);

// `*removed` is set at once, to 0 or 1. Note that the event has not run yet, and may throw.
DogFrame *dog_event_remove_key(DogVm *vm, DogFrame *top, DogTable *table, const DogSlot *key,
                               DogSlot *removed);

// Defines or overwrites a run-time property, in a set that has its table of them.
DogFrame *dog_event_store_named(DogVm *vm, DogFrame *top, DogSet *set, DogString *name,
                                const DogSlot *any);

// table.clear(), for any table, running each event to its end. Returns false after a throw or halt.
bool dog_event_clear(DogVm *vm, DogTable *table);

// Runs what a store on `top` returned to its end. Returns false after a throw or a halt.
bool dog_event_finish(DogVm *vm, DogFrame *top, DogFrame *frame);

// Goes on with an event whose frame is the top one. Returns the frame of the next handler or
// watcher, the event's caller once it has ended, or NULL after a throw or a halt.
DogFrame *dog_event_advance(DogVm *vm, DogFrame *frame);

// Gives the property its event code, if it has none. Needs the arena's protection.
void dog_event_prepare(DogVm *vm, DogProperty *property);

// Tells the running events that this watcher is about to leave its list.
void dog_event_skip_watcher(DogVm *vm, const DogWatch *watch);

// For frames whose code is DOG_CODE_EVENT: one that the collector scans, and one that the unwinder
// drops, innermost first.
void dog_event_mark(DogVm *vm, const DogFrame *frame);
void dog_event_abandon(DogVm *vm, const DogFrame *frame);

#endif
