// vm/event_state.h: the state machine of a property event: handlers settle, then watchers hear.
//
// The running events form a chain from `vm->event`, across coroutines too: a handler cannot
// suspend, so events always end innermost first.
//
// The logic is written once, and inlined twice with `quick` constant. vm/event.c has the general
// form. The runner has the quick one, which is for a property that `is_scalar`, makes no call and
// counts no step. Where it would need a call it gives up, by returning NULL, in a state from which
// the general form can go on.
#ifndef DOG_VM_EVENT_STATE_H
#define DOG_VM_EVENT_STATE_H

#include "vm/event.h"
#include "vm/value.h"

// The slots of an event's frame.
typedef struct DogEvent {
    struct DogEvent *outer;
    DogSet *set;
    const DogProperty *property;
    uint32_t handlers_left; // in this round
    uint8_t rounds;
    bool is_stored;  // since `now` was read
    bool is_hearing; // this round is the watchers'
    // The watchers that this round has yet to call. Their set keeps them alive.
    DogWatch *next_watch, *last_watch;
    // One for each DogMoment, and then the key. A key's value starts with a slot that says whether
    // the key is there, and is all zero if it is not.
    DogSlot values[];
} DogEvent;

typedef enum DogMoment {
    DOG_MOMENT_KNOWN, // what the watchers last knew
    DOG_MOMENT_OLD,   // at the last round's start
    DOG_MOMENT_NOW,   // at this round's
    DOG_MOMENT_COUNT,
} DogMoment;

// The parts that only the general form has. A frame that they give is NULL after a throw or a halt.
void dog_event_read_key(const DogVm *vm, DogEvent *event, DogSlot *value);
DogFrame *dog_event_tell_specially(DogVm *vm, DogFrame *frame, const DogWatch *watch);
DogFrame *dog_event_overflow(DogVm *vm, const DogProperty *property, const char *problem,
                             int limit);

// Values.

DOG_INLINE DogEvent *dog_event_of(DogFrame *frame) { return (DogEvent *)frame->slots; }

DOG_INLINE size_t dog_event_value_slots(const DogProperty *property, bool quick) {
    return quick ? 1 : property->layout->slot_count + property->is_table;
}

DOG_INLINE DogSlot *dog_event_value(DogEvent *event, DogMoment moment, bool quick) {
    return event->values + moment * dog_event_value_slots(event->property, quick);
}

DOG_INLINE DogSlot *dog_event_key(DogEvent *event) {
    return dog_event_value(event, DOG_MOMENT_COUNT, false);
}

DOG_INLINE void dog_event_copy(DogSlot *to, const DogSlot *from, size_t count, bool quick) {
    if (quick) {
        to->integer = from->integer;
    } else {
        dog_slots_copy(to, from, count);
    }
}

DOG_INLINE void dog_event_recall(DogEvent *event, DogMoment to, DogMoment from, bool quick) {
    dog_event_copy(dog_event_value(event, to, quick), dog_event_value(event, from, quick),
                   dog_event_value_slots(event->property, quick), quick);
}

DOG_INLINE void dog_event_read(const DogVm *vm, DogEvent *event, DogMoment moment, bool quick) {
    const DogProperty *property = event->property;
    DogSlot *value = dog_event_value(event, moment, quick);
    if (!quick && property->is_table) {
        dog_event_read_key(vm, event, value);
    } else {
        dog_event_copy(value, event->set->fields + property->offset, property->heard_slots, quick);
    }
}

DOG_INLINE bool dog_scalar_changes(const DogProperty *property, DogSlot old, DogSlot now) {
    return DOG_UNLIKELY(property->is_double) ? dog_double_changes(old, now) : old.bits != now.bits;
}

DOG_INLINE bool dog_event_has_changed(DogVm *vm, DogEvent *event, DogMoment since, bool quick) {
    const DogProperty *property = event->property;
    const DogSlot *old = dog_event_value(event, since, quick);
    const DogSlot *now = dog_event_value(event, DOG_MOMENT_NOW, quick);
    if (quick) return dog_scalar_changes(property, *old, *now);
    if (!property->is_table) return dog_value_changes(vm, property->layout, old, now);
    return old->integer != now->integer ||
           dog_value_changes(vm, property->layout, old + 1, now + 1);
}

// The change as its hearers take it. Where the optional of a key's value has no slot for presence,
// that slot is left out.
DOG_INLINE DogChange dog_event_change(DogEvent *event, DogMoment since, bool quick) {
    const DogProperty *property = event->property;
    size_t unheard = quick ? 0 : dog_event_value_slots(property, false) - property->heard_slots;
    bool has_key = !quick && property->is_table && !property->is_named;
    return (DogChange){
        .key = has_key ? dog_event_key(event) : NULL,
        .old = dog_event_value(event, since, quick) + unheard,
        .now = dog_event_value(event, DOG_MOMENT_NOW, quick) + unheard,
    };
}

// Calls.

DOG_INLINE void dog_event_write_change(DogSlot *inputs, DogEvent *event, DogMoment since,
                                       bool quick) {
    const DogProperty *property = event->property;
    DogChange change = dog_event_change(event, since, quick);
    if (change.key != NULL) {
        dog_slots_copy(inputs, change.key, property->key_slots);
        inputs += property->key_slots;
    }
    size_t count = quick ? 1 : property->heard_slots;
    dog_event_copy(inputs, change.old, count, quick);
    dog_event_copy(inputs + count, change.now, count, quick);
}

DOG_INLINE DogFrame *dog_event_push_call(DogVm *vm, DogFrame *frame, DogRoutine *routine,
                                         bool quick) {
    if (quick) {
        size_t used = sizeof(DogFrame) + sizeof(DogEvent) + DOG_MOMENT_COUNT * sizeof(DogSlot);
        return dog_frame_try_push(frame, used, routine->code);
    }
    const DogCode *code = dog_vm_charge(vm, 1) ? dog_routine_code(vm, routine) : NULL;
    return code == NULL ? NULL : dog_frame_push(vm, frame, code, NULL);
}

DOG_INLINE DogFrame *dog_event_call_handler(DogVm *vm, DogFrame *frame, bool quick) {
    DogEvent *event = dog_event_of(frame);
    const DogProperty *property = event->property;
    DogRoutine *handler = property->handlers[property->handler_count - event->handlers_left];
    DogFrame *callee = dog_event_push_call(vm, frame, handler, quick);
    if (DOG_UNLIKELY(callee == NULL)) return NULL;
    event->handlers_left--;
    callee->slots[0].set = event->set;
    dog_event_write_change(callee->slots + 1, event, DOG_MOMENT_OLD, quick);
    return callee;
}

DOG_INLINE void dog_event_pass_watcher(DogEvent *event) {
    event->next_watch = event->next_watch == event->last_watch ? NULL : event->next_watch->next;
}

// Gives the frame of a script's watcher, or the event's own after one written in C has run.
DOG_INLINE DogFrame *dog_event_call_watcher(DogVm *vm, DogFrame *frame, bool quick) {
    DogEvent *event = dog_event_of(frame);
    const DogWatch *watch = event->next_watch;
    const DogClosure *closure = watch->watcher.closure;
    if (DOG_UNLIKELY(closure == NULL || watch->takes_any)) {
        return quick ? NULL : dog_event_tell_specially(vm, frame, watch);
    }
    DogFrame *callee = dog_event_push_call(vm, frame, closure->routine, quick);
    if (DOG_UNLIKELY(callee == NULL)) return NULL;
    dog_event_pass_watcher(event);
    dog_event_write_change(callee->slots + closure->bound_slots, event, DOG_MOMENT_KNOWN, quick);
    dog_slots_copy(callee->slots, closure->bound, closure->bound_slots);
    return callee;
}

// Rounds.

DOG_INLINE DogWatch *dog_event_first_watcher(const DogVm *vm, const DogSet *set,
                                             const DogProperty *property, const DogSlot *key,
                                             bool quick) {
    if (!quick && key != NULL && property->is_named) {
        return dog_watch_first_by_name(vm, set, key->string);
    }
    return dog_watch_first(set, property);
}

DOG_INLINE void dog_event_begin_settling(DogEvent *event) {
    event->is_hearing = false;
    event->handlers_left = event->property->handler_count;
    event->rounds += event->handlers_left != 0;
}

// Returns false if there is nobody to tell, or nothing.
DOG_INLINE bool dog_event_begin_hearing(DogVm *vm, DogEvent *event, bool quick) {
    DogWatch *first =
        dog_event_first_watcher(vm, event->set, event->property, dog_event_key(event), quick);
    if (first == NULL || !dog_event_has_changed(vm, event, DOG_MOMENT_KNOWN, quick)) return false;
    event->is_hearing = true;
    event->rounds++;
    event->next_watch = first;
    event->last_watch = first->previous;
    return true;
}

// After a round with a store in it, says whether it left the value changed. Comparing alone would
// not do: a function differs even from itself.
DOG_INLINE bool dog_event_take_store(DogVm *vm, DogEvent *event, bool quick) {
    if (event->is_hearing) dog_event_recall(event, DOG_MOMENT_KNOWN, DOG_MOMENT_NOW, quick);
    event->is_stored = false;
    dog_event_recall(event, DOG_MOMENT_OLD, DOG_MOMENT_NOW, quick);
    dog_event_read(vm, event, DOG_MOMENT_NOW, quick);
    return dog_event_has_changed(vm, event, DOG_MOMENT_OLD, quick);
}

// For the quick form: true if nothing is left to do but to end it. False says nothing.
DOG_INLINE bool dog_event_is_over(const DogEvent *event) {
    if (event->handlers_left != 0 || event->is_stored) return false;
    if (event->is_hearing) return event->next_watch == NULL;
    return dog_watch_first(event->set, event->property) == NULL;
}

DOG_INLINE DogFrame *dog_event_end(DogVm *vm, DogFrame *frame) {
    vm->event = dog_event_of(frame)->outer;
    return frame->caller;
}

// Gives the frame of the next handler or watcher; the event's own if it has only moved on to
// another round; or its caller once it has ended.
DOG_INLINE DogFrame *dog_event_step(DogVm *vm, DogFrame *frame, bool quick) {
    DogEvent *event = dog_event_of(frame);
    if (event->handlers_left != 0) return dog_event_call_handler(vm, frame, quick);
    if (event->is_hearing && event->next_watch != NULL) {
        return dog_event_call_watcher(vm, frame, quick);
    }
    if (DOG_UNLIKELY(event->is_stored)) {
        bool is_last_round = event->rounds >= DOG_EVENT_ROUND_LIMIT;
        if (quick && is_last_round) return NULL;
        if (dog_event_take_store(vm, event, quick)) {
            if (is_last_round) {
                return dog_event_overflow(vm, event->property, "has not settled by round",
                                          DOG_EVENT_ROUND_LIMIT);
            }
            if (!quick && vm->halt != DOG_OK) return NULL;
            dog_event_begin_settling(event);
            return frame;
        }
    }
    if (event->is_hearing || !dog_event_begin_hearing(vm, event, quick)) {
        return dog_event_end(vm, frame);
    }
    return dog_event_call_watcher(vm, frame, quick);
}

// Comes just before a store that is a change; `key` is NULL unless the property is a table. Returns
// `top` if the store starts no event, and NULL if it must not happen. Otherwise it gives the frame
// of an event, in which the caller sets the values.
DOG_INLINE DogFrame *dog_event_open(DogVm *vm, DogFrame *top, DogSet *set,
                                    const DogProperty *property, const DogSlot *key, bool quick) {
    if (property->handler_count == 0 &&
        dog_event_first_watcher(vm, set, property, key, quick) == NULL) {
        return top;
    }
    uint32_t depth = 0;
    for (DogEvent *running = vm->event; running != NULL; running = running->outer) {
        if (DOG_UNLIKELY(running->property == property && running->set == set) &&
            (key == NULL ||
             dog_value_equal(&property->type->key->value, key, dog_event_key(running)))) {
            running->is_stored = true;
            return top;
        }
        if (DOG_UNLIKELY(++depth == DOG_EVENT_DEPTH_LIMIT)) {
            return quick ? NULL
                         : dog_event_overflow(vm, property, "would nest events deeper than",
                                              DOG_EVENT_DEPTH_LIMIT);
        }
    }
    DogFrame *frame = quick ? dog_frame_try_push(top, top->code->need, property->event_code)
                            : dog_frame_push(vm, top, property->event_code, NULL);
    if (DOG_UNLIKELY(frame == NULL)) return NULL;
    DogEvent *event = dog_event_of(frame);
    event->outer = vm->event;
    event->set = set;
    event->property = property;
    event->rounds = 0;
    event->is_stored = false;
    dog_event_begin_settling(event);
    if (key != NULL) dog_slots_copy(dog_event_key(event), key, property->key_slots);
    vm->event = event;
    return frame;
}

DOG_INLINE void dog_event_note_word(DogVm *vm, const DogStep *site, const DogSet *set,
                                    const DogProperty *property, DogSlot old, DogSlot now) {
    size_t index = dog_ring_note_pair(&vm->ring, DOG_RING_SCALAR, site, set, property);
    vm->ring.words[2][index].integer = old.integer;
    vm->ring.words[3][index].integer = now.integer;
}

// Does the store that dog_event_open allowed, for a property that `is_scalar`.
DOG_INLINE void dog_event_store_word(DogVm *vm, const DogStep *site, DogSet *set,
                                     const DogProperty *property, DogSlot value) {
    DogSlot *place = set->fields + property->offset;
    dog_event_note_word(vm, site, set, property, *place, value);
    place->integer = value.integer;
}

#endif
