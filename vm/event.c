// vm/event.c: the state machine of a property event: handlers settle, then watchers hear.
//
// The running events form a chain from `vm->event`, across coroutines too: a handler cannot
// suspend, so events always end innermost first.
//
// The logic is written once. Functions that take `scalar` are inlined with it constant, so that
// the event of an int, bool, enum or double has no loop over slots and needs no barrier.
#include "vm/event.h"

#include <math.h>

#include "vm/runner.h"
#include "vm/table.h"
#include "vm/value.h"

// The slots of an event's frame.
typedef struct DogEvent {
    struct DogEvent *outer;
    DogSet *set;
    const DogProperty *property;
    uint32_t next_handler;
    uint8_t rounds;
    bool is_stored;  // since `now` was read
    bool is_hearing; // this round is the watchers'
    // The watchers that this round has yet to call. Their set keeps them alive.
    DogWatch *next_watch, *last_watch;
    // One for each Moment, and then the key. A key's value starts with a slot that says whether the
    // key is there, and is all zero if it is not.
    DogSlot values[];
} DogEvent;

typedef enum Moment {
    KNOWN, // what the watchers last knew
    OLD,   // at the last round's start
    NOW,   // at this round's
    MOMENTS,
} Moment;

DOG_INLINE DogEvent *event_of(DogFrame *frame) { return (DogEvent *)frame->slots; }

DOG_INLINE size_t value_slots(const DogProperty *property, bool scalar) {
    return scalar ? 1 : property->layout->slot_count + property->is_table;
}

DOG_INLINE DogSlot *value_at(DogEvent *event, Moment moment, bool scalar) {
    return event->values + moment * value_slots(event->property, scalar);
}

DOG_INLINE DogSlot *key_of(DogEvent *event) { return value_at(event, MOMENTS, false); }

DOG_INLINE void copy_value(DogEvent *event, Moment to, Moment from, bool scalar) {
    dog_slots_copy(value_at(event, to, scalar), value_at(event, from, scalar),
                   value_slots(event->property, scalar));
}

static DogTable *table_of(const DogSet *set, const DogProperty *property) {
    return property->is_named ? dog_set_named(set) : set->fields[property->offset].table;
}

DOG_INLINE void read_value(DogVm *vm, DogEvent *event, Moment moment, bool scalar) {
    const DogProperty *property = event->property;
    DogSlot *to = value_at(event, moment, scalar);
    if (scalar || !property->is_table) {
        dog_slots_copy(to, event->set->fields + property->offset, value_slots(property, scalar));
        return;
    }
    const DogSlot *found = dog_table_find(vm, table_of(event->set, property), key_of(event));
    if (found == NULL) {
        memset(to, 0, value_slots(property, false) * sizeof *to);
    } else {
        to[0].integer = 1;
        dog_slots_copy(to + 1, found, property->layout->slot_count);
    }
}

DOG_INLINE bool scalar_changes(const DogProperty *property, DogSlot old, DogSlot now) {
    if (old.bits == now.bits) return false;
    return DOG_LIKELY(!property->is_double) || !isnan(old.real) || !isnan(now.real);
}

DOG_INLINE bool has_changed_since(DogEvent *event, Moment moment, bool scalar) {
    const DogProperty *property = event->property;
    const DogSlot *old = value_at(event, moment, scalar);
    const DogSlot *now = value_at(event, NOW, scalar);
    if (scalar) return scalar_changes(property, *old, *now);
    if (!property->is_table) return dog_value_changes(property->layout, old, now);
    return old->integer != now->integer || dog_value_changes(property->layout, old + 1, now + 1);
}

// Whether the round left the value changed. Comparing is not enough: functions have no equality.
DOG_INLINE bool take_change(DogVm *vm, DogEvent *event, bool scalar) {
    if (DOG_LIKELY(!event->is_stored)) return false;
    event->is_stored = false;
    copy_value(event, OLD, NOW, scalar);
    read_value(vm, event, NOW, scalar);
    return has_changed_since(event, OLD, scalar);
}

// Calling handlers and watchers.

// The change since a moment, as its hearers take it. Where the optional of a key's value has no
// slot for presence, that slot is left out.
DOG_INLINE DogChange change_since(DogEvent *event, Moment moment, bool scalar) {
    const DogProperty *property = event->property;
    size_t unheard = scalar ? 0 : value_slots(property, false) - property->heard_slots;
    bool has_key = !scalar && property->is_table && !property->is_named;
    return (DogChange){
        .key = has_key ? key_of(event) : NULL,
        .old = value_at(event, moment, scalar) + unheard,
        .now = value_at(event, NOW, scalar) + unheard,
    };
}

DOG_INLINE void write_change(DogSlot *inputs, const DogProperty *property, DogChange change,
                             size_t slot_count) {
    if (change.key != NULL) {
        dog_slots_copy(inputs, change.key, property->key_slots);
        inputs += property->key_slots;
    }
    dog_slots_copy(inputs, change.old, slot_count);
    dog_slots_copy(inputs + slot_count, change.now, slot_count);
}

DOG_INLINE DogFrame *push_call(DogVm *vm, DogFrame *frame, DogRoutine *routine) {
    if (!dog_vm_charge(vm, 1)) return NULL;
    const DogCode *code = dog_routine_code(vm, routine);
    return code == NULL ? NULL : dog_frame_push(vm, frame, code, NULL);
}

DOG_INLINE DogFrame *call_handler(DogVm *vm, DogFrame *frame, bool scalar) {
    DogEvent *event = event_of(frame);
    const DogProperty *property = event->property;
    DogFrame *callee = push_call(vm, frame, property->handlers[event->next_handler++]);
    if (callee == NULL) return NULL;
    callee->slots[0].set = event->set;
    write_change(callee->slots + 1, property, change_since(event, OLD, scalar),
                 scalar ? 1 : property->heard_slots);
    return callee;
}

// Gives the frame of a script's watcher, or the event's own after one written in C has run.
DOG_INLINE DogFrame *tell_watcher(DogVm *vm, DogFrame *frame, const DogWatch *watch,
                                  DogChange change, size_t slot_count) {
    const DogClosure *closure = watch->watcher.closure;
    if (DOG_UNLIKELY(closure == NULL)) {
        DogChange heard = change;
        return dog_vm_charge(vm, 1) && watch->watcher.call(vm, &heard, watch) ? frame : NULL;
    }
    DogFrame *callee = push_call(vm, frame, closure->routine);
    if (callee == NULL) return NULL;
    dog_slots_copy(callee->slots, closure->bound, closure->bound_slots);
    write_change(callee->slots + closure->bound_slots, event_of(frame)->property, change,
                 slot_count);
    return callee;
}

static DogFrame *tell_watcher_as_any(DogVm *vm, DogFrame *frame, const DogWatch *watch) {
    DogEvent *event = event_of(frame);
    DogChange change = change_since(event, KNOWN, false);
    DogSlot boxed[2][2] = {0};
    DogRoot root;
    dog_root_push(vm, &root, &dog_type_any.value, (const DogSlot *)boxed, DOG_COUNT(boxed));
    DogFrame *next = NULL;
    if (dog_value_to_any(vm, event->property->type, change.old, boxed[0]) &&
        dog_value_to_any(vm, event->property->type, change.now, boxed[1])) {
        change = (DogChange){.old = boxed[0], .now = boxed[1]};
        next = tell_watcher(vm, frame, watch, change, DOG_COUNT(boxed[0]));
    }
    dog_root_pop(vm, &root);
    return next;
}

DOG_INLINE void pass_watcher(DogEvent *event) {
    event->next_watch = event->next_watch == event->last_watch ? NULL : event->next_watch->next;
}

DOG_INLINE DogFrame *call_watcher(DogVm *vm, DogFrame *frame, bool scalar) {
    DogEvent *event = event_of(frame);
    const DogWatch *watch = event->next_watch;
    pass_watcher(event);
    if (DOG_UNLIKELY(watch->takes_any)) return tell_watcher_as_any(vm, frame, watch);
    return tell_watcher(vm, frame, watch, change_since(event, KNOWN, scalar),
                        scalar ? 1 : event->property->heard_slots);
}

void dog_event_skip_watcher(DogVm *vm, const DogWatch *watch) {
    for (DogEvent *event = vm->event; event != NULL; event = event->outer) {
        if (!event->is_hearing) continue;
        if (event->next_watch == watch) {
            pass_watcher(event);
        } else if (event->last_watch == watch) {
            event->last_watch = watch->previous;
        }
    }
}

// Rounds.

static DogFrame *overflow(DogVm *vm, const DogProperty *property, const char *problem, int limit) {
    if (property->is_named) {
        dog_vm_throw(vm, DOG_ERROR_STACK_OVERFLOW, "the event of a run-time property %s %d",
                     problem, limit);
    } else {
        dog_vm_throw(vm, DOG_ERROR_STACK_OVERFLOW, "the event of '%s' %s %d", property->name,
                     problem, limit);
    }
    return NULL;
}

DOG_INLINE void begin_settling(DogEvent *event) {
    event->is_hearing = false;
    event->next_handler = 0;
    event->rounds += event->property->handler_count != 0;
}

DOG_INLINE DogWatch *first_watcher(const DogVm *vm, const DogSet *set, const DogProperty *property,
                                   const DogSlot *key, bool scalar) {
    if (!scalar && property->is_named) return dog_watch_first_by_name(vm, set, key->string);
    return dog_watch_first(set, property);
}

// Returns false if there is nobody to tell, or nothing.
DOG_INLINE bool begin_hearing(DogVm *vm, DogEvent *event, bool scalar) {
    DogWatch *first = first_watcher(vm, event->set, event->property, key_of(event), scalar);
    if (first == NULL || !has_changed_since(event, KNOWN, scalar)) return false;
    event->is_hearing = true;
    event->rounds++;
    event->next_watch = first;
    event->last_watch = first->previous;
    return true;
}

DOG_INLINE DogFrame *end_event(DogVm *vm, DogFrame *frame) {
    vm->event = event_of(frame)->outer;
    return frame->caller;
}

DOG_INLINE DogFrame *advance(DogVm *vm, DogFrame *frame, bool scalar) {
    DogEvent *event = event_of(frame);
    while (true) {
        if (!event->is_hearing) {
            if (event->next_handler < event->property->handler_count) {
                return call_handler(vm, frame, scalar);
            }
        } else if (event->next_watch != NULL) {
            DogFrame *next = call_watcher(vm, frame, scalar);
            if (next != frame) return next;
            continue;
        } else {
            copy_value(event, KNOWN, NOW, scalar);
        }

        if (take_change(vm, event, scalar)) {
            if (event->rounds >= DOG_EVENT_ROUND_LIMIT) {
                return overflow(vm, event->property, "has not settled by round",
                                DOG_EVENT_ROUND_LIMIT);
            }
            begin_settling(event);
        } else if (event->is_hearing || !begin_hearing(vm, event, scalar)) {
            return end_event(vm, frame);
        }
    }
}

static DogFrame *advance_scalar(DogVm *vm, DogFrame *frame) { return advance(vm, frame, true); }
static DogFrame *advance_general(DogVm *vm, DogFrame *frame) { return advance(vm, frame, false); }

void dog_event_prepare(DogVm *vm, DogProperty *property) {
    if (property->event_code != NULL) return;
    size_t slot_count = sizeof(DogEvent) / sizeof(DogSlot) +
                        MOMENTS * value_slots(property, false) + property->key_slots;
    property->event_code = dog_runner_event_code(
        vm, (uint32_t)slot_count, property->is_scalar ? advance_scalar : advance_general);
}

// Stores. One that is a change calls open_event, then stores, and then calls begin_event.

static const DogLayout *key_layout(const DogProperty *property) {
    return &property->type->key->value;
}

// Returns `top` if the store starts no event, NULL if it must not happen, and otherwise the frame
// of an event that holds the old value and is now the top one.
DOG_INLINE DogFrame *open_event(DogVm *vm, DogFrame *top, DogSet *set, const DogProperty *property,
                                const DogSlot *key, bool scalar) {
    if (property->handler_count == 0 && first_watcher(vm, set, property, key, scalar) == NULL) {
        return top;
    }
    uint32_t depth = 0;
    for (DogEvent *running = vm->event; running != NULL; running = running->outer, depth++) {
        if (running->property != property || running->set != set) continue;
        if (key != NULL && !dog_value_equal(key_layout(property), key, key_of(running))) continue;
        running->is_stored = true;
        return top;
    }
    if (DOG_UNLIKELY(depth >= DOG_EVENT_DEPTH_LIMIT)) {
        return overflow(vm, property, "would nest events deeper than", DOG_EVENT_DEPTH_LIMIT);
    }
    DogFrame *frame = dog_frame_push(vm, top, property->event_code, NULL);
    if (frame == NULL) return NULL;
    DogEvent *event = event_of(frame);
    event->outer = vm->event;
    event->set = set;
    event->property = property;
    event->rounds = 0;
    event->is_stored = false;
    begin_settling(event);
    if (key != NULL) dog_slots_copy(key_of(event), key, property->key_slots);
    read_value(vm, event, KNOWN, scalar);
    copy_value(event, OLD, KNOWN, scalar);
    if (!scalar) copy_value(event, NOW, KNOWN, false); // inserting a key may collect
    vm->event = event;
    vm->run->frame = frame;
    return frame;
}

static DogFrame *drop_event(DogVm *vm, DogFrame *frame) {
    vm->run->frame = end_event(vm, frame);
    return NULL;
}

DOG_INLINE DogFrame *begin_event(DogVm *vm, DogFrame *top, DogFrame *frame, bool scalar) {
    if (frame == top) return top;
    DogEvent *event = event_of(frame);
    read_value(vm, event, NOW, scalar);
    DogFrame *next = NULL;
    if (scalar && event->property->handler_count != 0) {
        next = call_handler(vm, frame, true);
    } else {
        next = scalar ? advance_scalar(vm, frame) : advance_general(vm, frame);
        if (next == top) vm->run->frame = top;
    }
    return next == NULL ? drop_event(vm, frame) : next;
}

DogFrame *dog_event_store_scalar(DogVm *vm, DogFrame *top, DogSet *set, const DogProperty *property,
                                 DogSlot value) {
    DogSlot *place = set->fields + property->offset;
    if (!scalar_changes(property, *place, value)) return top;
    DogFrame *frame = open_event(vm, top, set, property, NULL, true);
    if (frame == NULL) return NULL;
    *place = value;
    return begin_event(vm, top, frame, true);
}

// `place` is in the property, or in the value of its `key`.
static DogFrame *overwrite(DogVm *vm, DogFrame *top, DogSet *set, const DogProperty *property,
                           const DogSlot *key, DogSlot *place, const DogLayout *layout,
                           const DogSlot *value) {
    DogFrame *frame = top;
    if (dog_value_changes(layout, place, value)) {
        frame = open_event(vm, top, set, property, key, false);
        if (frame == NULL) return NULL;
    }
    dog_object_store(vm, layout, place, value);
    return begin_event(vm, top, frame, false);
}

DogFrame *dog_event_store(DogVm *vm, DogFrame *top, DogSet *set, const DogProperty *property,
                          uint32_t offset, const DogType *part, const DogSlot *value) {
    if (property->is_scalar) return dog_event_store_scalar(vm, top, set, property, *value);
    return overwrite(vm, top, set, property, NULL, set->fields + offset, &part->value, value);
}

static DogFrame *set_key(DogVm *vm, DogFrame *top, DogSet *set, const DogProperty *property,
                         const DogSlot *key, const DogSlot *value) {
    DogTable *table = table_of(set, property);
    DogSlot *place = dog_table_find(vm, table, key);
    if (place != NULL)
        return overwrite(vm, top, set, property, key, place, property->layout, value);
    DogFrame *frame = open_event(vm, top, set, property, key, false);
    if (frame == NULL) return NULL;
    if (!dog_table_insert(vm, table, key, value))
        return frame == top ? NULL : drop_event(vm, frame);
    return begin_event(vm, top, frame, false);
}

static const DogProperty *property_of(const DogTable *table) {
    return &dog_vm_type(dog_object_type(&table->owner->object))->properties[table->property];
}

DogFrame *dog_event_set_key(DogVm *vm, DogFrame *top, DogTable *table, const DogSlot *key,
                            const DogSlot *value) {
    return set_key(vm, top, table->owner, property_of(table), key, value);
}

DogFrame *dog_event_store_named(DogVm *vm, DogFrame *top, DogSet *set, DogString *name,
                                const DogSlot *any) {
    DogSlot key = {.string = name};
    return set_key(vm, top, set, dog_set_named_property(dog_object_type(&set->object)), &key, any);
}

DogFrame *dog_event_update_key(DogVm *vm, DogFrame *top, DogTable *table, const DogSlot *key,
                               uint32_t offset, const DogType *part, const DogSlot *value) {
    DogSlot *place = dog_table_find(vm, table, key);
    if (place == NULL) {
        dog_vm_throw(vm, DOG_ERROR_MISSING_KEY, "the table has no such key");
        return NULL;
    }
    return overwrite(vm, top, table->owner, property_of(table), key, place + offset, &part->value,
                     value);
}

DogFrame *dog_event_remove_key(DogVm *vm, DogFrame *top, DogTable *table, const DogSlot *key,
                               DogSlot *removed) {
    if (dog_table_find(vm, table, key) == NULL) {
        removed->integer = 0;
        return top;
    }
    DogFrame *frame = open_event(vm, top, table->owner, property_of(table), key, false);
    if (frame == NULL) return NULL;
    removed->integer = dog_table_remove(vm, table, key);
    return begin_event(vm, top, frame, false);
}

bool dog_event_finish(DogVm *vm, DogFrame *top, DogFrame *frame) {
    if (frame == NULL) return false;
    if (frame == top) return true;
    return dog_runner_finish(vm, top, frame);
}

static bool remove_each(DogVm *vm, DogTable *table, const DogTable *keys) {
    DogFrame *top = vm->run->frame;
    for (int64_t at = dog_table_next(keys, -1); at >= 0; at = dog_table_next(keys, at)) {
        DogSlot removed;
        DogFrame *frame =
            dog_event_remove_key(vm, top, table, dog_table_key_at(keys, at), &removed);
        if (!dog_event_finish(vm, top, frame)) return false;
    }
    return true;
}

bool dog_event_clear(DogVm *vm, DogTable *table) {
    if (table->owner == NULL || (table->owner->watched & property_of(table)->bit) == 0) {
        dog_table_clear(vm, table);
        return true;
    }
    DogSlot keys = {.table = dog_table_copy(vm, table)};
    if (keys.table == NULL) return false;
    DogRoot root;
    dog_root_push_objects(vm, &root, &keys, 1);
    bool ok = remove_each(vm, table, keys.table);
    dog_root_pop(vm, &root);
    return ok;
}

void dog_event_mark(DogVm *vm, const DogFrame *frame) {
    const DogEvent *event = (const DogEvent *)frame->slots;
    const DogProperty *property = event->property;
    dog_heap_mark(vm, event->set);
    const DogSlot *value = event->values;
    for (Moment moment = KNOWN; moment < MOMENTS; moment++) {
        dog_heap_mark_values(vm, property->layout, value + property->is_table, 1);
        value += value_slots(property, false);
    }
    if (property->is_table) dog_heap_mark_values(vm, key_layout(property), value, 1);
}

void dog_event_abandon(DogVm *vm, const DogFrame *frame) {
    vm->event = ((const DogEvent *)frame->slots)->outer;
}
