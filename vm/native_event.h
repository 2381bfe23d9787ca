// vm/native_event.h: the usual course of a property event, for generated code.
//
// Most events call each handler once and then each watcher once. For a property of one slot that is
// no reference, or a `table` of such values, generated code makes those calls itself, with the
// event on the C stack. That is the start of what vm/event_state.h would do, so at any other turn
// it hands the event over as it stands. The storer's frame keeps the set and the key alive.
#ifndef DOG_VM_NATIVE_EVENT_H
#define DOG_VM_NATIVE_EVENT_H

#include "vm/event_state.h"
#include "vm/native.h"
#include "vm/table.h"

// Of an event's values, only the key is ever set here: other stores to the table look at it.
enum { DOG_NATIVE_KEY_SLOT = DOG_MOMENT_COUNT * 2 };

typedef union DogEventRoom {
    DogEvent event;
    DogSlot slots[sizeof(DogEvent) / sizeof(DogSlot) + DOG_NATIVE_KEY_SLOT + 1];
} DogEventRoom;

// Returns false, having done nothing, if the store must go the general way.
DOG_INLINE bool dog_native_begin_event(DogVm *vm, DogEvent *event, DogSet *set, uint32_t index) {
    const DogProperty *property = dog_set_property(set, index);
    uint32_t depth = 0;
    for (const DogEvent *running = vm->event; running != NULL; running = running->outer) {
        if (DOG_UNLIKELY(running->property == property && running->set == set)) return false;
        if (DOG_UNLIKELY(++depth == DOG_EVENT_DEPTH_LIMIT)) return false;
    }
    if (DOG_UNLIKELY(--vm->fuel < 0 || dog_stack_pointer() < vm->native.stack_limit)) return false;
    event->outer = vm->event;
    event->set = set;
    event->property = property;
    event->is_stored = event->is_hearing = false;
    vm->event = event;
    return true;
}

// Does the store of a table's event. `found` is the key's value, and `now` its new one; either may
// be NULL. Returns false after a halt.
DOG_INLINE bool dog_native_change_key(DogVm *vm, DogFrame *top, DogTable *table, DogSlot key,
                                      DogSlot *found, const DogSlot *now) {
    vm->event->values[DOG_NATIVE_KEY_SLOT] = key;
    if (found == NULL && !dog_native_insert(vm, top, table, &key, now)) return false;
    const DogProperty *property = vm->event->property;
    dog_ring_note_value(&vm->ring, property->type->key, &key);
    dog_ring_note_word(&vm->ring, property->type->element, found);
    dog_ring_note_word(&vm->ring, property->type->element, now);
    dog_ring_note_pair(&vm->ring, DOG_RING_CHANGE, top->step, table->owner, property);
    if (now == NULL) {
        dog_table_remove(vm, table, &key);
    } else if (found != NULL) {
        *found = *now;
    }
    return true;
}

// Comes after the handlers.
DOG_INLINE void dog_native_begin_hearing(DogEvent *event, const DogSet *set, uint32_t index) {
    DogWatch *first = set->extras == NULL ? NULL : set->extras->watchers[index];
    event->next_watch = DOG_UNLIKELY(event->is_stored) ? NULL : first;
    if (event->next_watch == NULL) return;
    event->is_hearing = true;
    event->last_watch = first->previous;
}

// NULL if no watcher is left, or if the next is written in C.
DOG_INLINE DogClosure *dog_native_next_watcher(const DogEvent *event) {
    return event->next_watch == NULL ? NULL : event->next_watch->watcher.closure;
}

DOG_INLINE bool dog_native_event_is_over(const DogEvent *event) {
    return DOG_LIKELY(!event->is_stored && event->next_watch == NULL);
}

// Gives `finished`.
DOG_INLINE bool dog_native_end_event(DogVm *vm, const DogEvent *event, bool finished) {
    vm->event = event->outer;
    return finished;
}

// Runs the rest of the innermost event in a frame of its own. `change` is the old value and then
// the new one, as in a DogEvent, and then any key.
DOG_API bool dog_native_hand_over(DogVm *vm, DogFrame *top, const DogSlot *change);

#endif
