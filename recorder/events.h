// recorder/events.h: reading the events in a VM's ring (vm/ring.h), oldest first.
//
//     for (DogPastEvent event = {}; dog_past_event_next(&event, vm);) { ... }
#ifndef DOG_RECORDER_EVENTS_H
#define DOG_RECORDER_EVENTS_H

#include "vm/set.h"
#include "vm/vm.h"

typedef struct DogPastEvent {
    DogRingKind kind;
    uint64_t first, end; // the numbers of its entries: its values, and then itself
    DogSite site;        // with no routine if no script's instruction made it
    DogSlot words[DOG_RING_WORDS];
} DogPastEvent;

bool dog_past_event_next(DogPastEvent *event, const DogVm *vm);

// The instruction that a step of this VM's code came from. It takes time in proportion to the
// number of functions, which is the price of a ring that notes nothing but the step.
DogSite dog_site_of_step(const DogVm *vm, const void *step);

// Appends the callee and its inputs, for the two kinds of call: `hit(3, "claw")`.
void dog_past_event_write_call(DogBuffer *out, const DogVm *vm, const DogPastEvent *event);

// Appends the kind and message, for DOG_RING_THROW.
void dog_past_event_write_error(DogBuffer *out, const DogVm *vm, const DogPastEvent *event);

// For the two kinds of property event. A property that is no table has no key.
typedef enum DogChangePart { DOG_CHANGED_KEY, DOG_CHANGED_OLD, DOG_CHANGED_NOW } DogChangePart;
void dog_past_event_write_part(DogBuffer *out, const DogVm *vm, const DogPastEvent *event,
                               DogChangePart part);

// The property's own name, which for one defined at run time is its key.
void dog_past_event_write_name(DogBuffer *out, const DogVm *vm, const DogPastEvent *event);

static inline const DogProperty *dog_past_event_property(const DogPastEvent *event) {
    return event->words[1].address;
}

#endif
