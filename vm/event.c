// vm/event.c: the stores that may fire an event, and the general form of vm/event_state.h.
//
// A store that is a change calls open_event, then stores, and then calls begin_event.
#include "vm/event.h"

#include "vm/event_state.h"
#include "vm/faults.h"
#include "vm/runner.h"
#include "vm/table.h"

static DogTable *table_of(const DogSet *set, const DogProperty *property) {
    return property->is_named ? dog_set_named(set) : set->fields[property->offset].table;
}

// `place` is the property's value, or its key's, which is NULL if the key is not there.
static void take_value(const DogProperty *property, const DogSlot *place, DogSlot *value) {
    size_t count = property->layout->slot_count;
    if (property->is_table) (value++)->integer = place != NULL;
    if (place != NULL) {
        dog_slots_copy(value, place, count);
    } else {
        memset(value, 0, count * sizeof *value);
    }
}

void dog_event_read_key(const DogVm *vm, DogEvent *event, DogSlot *value) {
    const DogTable *table = table_of(event->set, event->property);
    take_value(event->property, dog_table_find(vm, table, dog_event_key(event)), value);
}

static DogFrame *tell_host(DogVm *vm, DogFrame *frame, const DogWatch *watch, DogChange change) {
    return dog_vm_charge(vm, 1) && watch->watcher.call(vm, &change, watch) ? frame : NULL;
}

enum { ANY_SLOTS = 2, BOXED_SLOTS = 2 * ANY_SLOTS };

// `boxed` is the old value and then the new one, each an `any`.
static DogFrame *tell_boxed(DogVm *vm, DogFrame *frame, const DogWatch *watch,
                            const DogSlot *boxed) {
    const DogClosure *closure = watch->watcher.closure;
    if (closure == NULL) {
        return tell_host(vm, frame, watch, (DogChange){.old = boxed, .now = boxed + ANY_SLOTS});
    }
    DogFrame *callee = dog_event_push_call(vm, frame, closure->routine, false);
    if (callee == NULL) return NULL;
    dog_slots_copy(callee->slots, closure->bound, closure->bound_slots);
    dog_slots_copy(callee->slots + closure->bound_slots, boxed, BOXED_SLOTS);
    return callee;
}

DogFrame *dog_event_tell_specially(DogVm *vm, DogFrame *frame, const DogWatch *watch) {
    DogEvent *event = dog_event_of(frame);
    DogChange change = dog_event_change(event, DOG_MOMENT_KNOWN, false);
    dog_event_pass_watcher(event);
    if (!watch->takes_any) return tell_host(vm, frame, watch, change);
    DogSlot boxed[BOXED_SLOTS] = {};
    DogRoot root;
    dog_root_push(vm, &root, &dog_type_any.value, boxed, BOXED_SLOTS / ANY_SLOTS);
    bool is_boxed = dog_value_to_any(vm, event->property->type, change.old, boxed) &&
                    dog_value_to_any(vm, event->property->type, change.now, boxed + ANY_SLOTS);
    DogFrame *next = is_boxed ? tell_boxed(vm, frame, watch, boxed) : NULL;
    dog_root_pop(vm, &root);
    return next;
}

void dog_event_skip_watcher(DogVm *vm, const DogWatch *watch) {
    for (DogEvent *event = vm->event; event != NULL; event = event->outer) {
        if (!event->is_hearing) continue;
        if (event->next_watch == watch) {
            dog_event_pass_watcher(event);
        } else if (event->last_watch == watch) {
            event->last_watch = watch->previous;
        }
    }
}

DogFrame *dog_event_overflow(DogVm *vm, const DogProperty *property, const char *problem,
                             int limit) {
    if (property->is_named) {
        dog_vm_throw(vm, DOG_ERROR_STACK_OVERFLOW, "the event of a run-time property %s %d",
                     problem, limit);
    } else {
        dog_vm_throw(vm, DOG_ERROR_STACK_OVERFLOW, "the event of '%s' %s %d", property->name,
                     problem, limit);
    }
    return NULL;
}

DogFrame *dog_event_advance(DogVm *vm, DogFrame *frame) {
    DogFrame *next = frame;
    while (next == frame) next = dog_event_step(vm, frame, false);
    return next;
}

void dog_event_prepare(DogVm *vm, DogProperty *property) {
    if (property->event_code != NULL) return;
    size_t slot_count = sizeof(DogEvent) / sizeof(DogSlot) +
                        DOG_MOMENT_COUNT * dog_event_value_slots(property, false) +
                        property->key_slots;
    property->event_code = dog_runner_event_code(vm, (uint32_t)slot_count, property->is_scalar);
}

// Also makes the event's frame one that the collector can scan, since inserting a key may collect.
static DogFrame *open_event(DogVm *vm, DogFrame *top, DogSet *set, const DogProperty *property,
                            const DogSlot *key, const DogSlot *old) {
    DogFrame *frame = dog_event_open(vm, top, set, property, key, false);
    if (frame == NULL || frame == top) return frame;
    DogEvent *event = dog_event_of(frame);
    take_value(property, old, dog_event_value(event, DOG_MOMENT_KNOWN, false));
    dog_event_recall(event, DOG_MOMENT_OLD, DOG_MOMENT_KNOWN, false);
    dog_event_recall(event, DOG_MOMENT_NOW, DOG_MOMENT_KNOWN, false);
    vm->run->frame = frame;
    return frame;
}

static DogFrame *drop_event(DogVm *vm, DogFrame *frame) {
    vm->run->frame = dog_event_end(vm, frame);
    return NULL;
}

static DogFrame *begin_event(DogVm *vm, DogFrame *top, DogFrame *frame, const DogSlot *now) {
    if (frame == top) return top;
    DogEvent *event = dog_event_of(frame);
    take_value(event->property, now, dog_event_value(event, DOG_MOMENT_NOW, false));
    DogFrame *next = dog_event_advance(vm, frame);
    if (next == top) vm->run->frame = top;
    return next == NULL ? drop_event(vm, frame) : next;
}

// The ring hears of a change in two halves, between which nothing may fail. NULL stands for a key
// that is not there. A store that nobody hears of is no event.
static void note_old(DogVm *vm, const DogSet *set, const DogProperty *property, const DogSlot *key,
                     const DogSlot *old) {
    if (!(set->watched & property->bit)) return;
    const DogType *type = property->type;
    if (key != NULL) dog_ring_note_value(&vm->ring, type->key, key);
    dog_ring_note_value(&vm->ring, key == NULL ? type : type->element, old);
}

static void note_now(DogVm *vm, const DogFrame *top, const DogSet *set, const DogProperty *property,
                     const DogSlot *now) {
    if (!(set->watched & property->bit)) return;
    const DogType *type = property->type;
    dog_ring_note_value(&vm->ring, property->is_table ? type->element : type, now);
    dog_ring_note_pair(&vm->ring, DOG_RING_CHANGE, top->step, set, property);
}

// `whole` is the property's value, or that of its `key`, and the store is at slot `offset` of it.
static DogFrame *overwrite(DogVm *vm, DogFrame *top, DogSet *set, const DogProperty *property,
                           const DogSlot *key, DogSlot *whole, uint32_t offset,
                           const DogLayout *layout, const DogSlot *value) {
    if (!dog_value_changes(vm, layout, whole + offset, value)) {
        dog_object_store(vm, layout, whole + offset, value);
        return top;
    }
    DogFrame *frame = vm->halt == DOG_OK ? open_event(vm, top, set, property, key, whole) : NULL;
    if (frame == NULL) return NULL;
    note_old(vm, set, property, key, whole);
    dog_object_store(vm, layout, whole + offset, value);
    note_now(vm, top, set, property, whole);
    return begin_event(vm, top, frame, whole);
}

DogFrame *dog_event_store(DogVm *vm, DogFrame *top, DogSet *set, const DogProperty *property,
                          uint32_t offset, const DogType *part, const DogSlot *value) {
    return overwrite(vm, top, set, property, NULL, set->fields + property->offset,
                     offset - property->offset, &part->value, value);
}

static DogFrame *set_key(DogVm *vm, DogFrame *top, DogSet *set, const DogProperty *property,
                         const DogSlot *key, const DogSlot *value) {
    DogTable *table = table_of(set, property);
    DogSlot *place = dog_table_find(vm, table, key);
    if (place != NULL) {
        return overwrite(vm, top, set, property, key, place, 0, property->layout, value);
    }
    DogFrame *frame = open_event(vm, top, set, property, key, NULL);
    if (frame == NULL) return NULL;
    if (!dog_table_insert(vm, table, key, value)) {
        return frame == top ? NULL : drop_event(vm, frame);
    }
    note_old(vm, set, property, key, NULL);
    note_now(vm, top, set, property, value);
    return begin_event(vm, top, frame, value);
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
        dog_throw_missing_key(vm, table, key);
        return NULL;
    }
    return overwrite(vm, top, table->owner, property_of(table), key, place, offset, &part->value,
                     value);
}

DogFrame *dog_event_remove_key(DogVm *vm, DogFrame *top, DogTable *table, const DogSlot *key,
                               DogSlot *removed) {
    const DogSlot *old = dog_table_find(vm, table, key);
    if (old == NULL) {
        removed->integer = 0;
        return top;
    }
    DogFrame *frame = open_event(vm, top, table->owner, property_of(table), key, old);
    if (frame == NULL) return NULL;
    note_old(vm, table->owner, property_of(table), key, old);
    note_now(vm, top, table->owner, property_of(table), NULL);
    removed->integer = dog_table_remove(vm, table, key);
    return begin_event(vm, top, frame, NULL);
}

bool dog_event_finish(DogVm *vm, DogFrame *top, DogFrame *frame) {
    if (frame == NULL) return false;
    if (frame == top) return true;
    return dog_runner_finish(vm, top, frame);
}

static bool remove_each(DogVm *vm, DogTable *table, const DogTable *keys) {
    DogFrame *top = vm->run->frame;
    for (int64_t at = dog_table_next(keys, -1); at >= 0; at = dog_table_next(keys, at)) {
        const DogSlot *key = dog_table_key_at(keys, at);
        if (!dog_vm_charge(vm, dog_table_key_steps(table, key))) return false;
        DogSlot removed;
        DogFrame *frame = dog_event_remove_key(vm, top, table, key, &removed);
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
    for (DogMoment moment = DOG_MOMENT_KNOWN; moment < DOG_MOMENT_COUNT; moment++) {
        dog_heap_mark_values(vm, property->layout, value + property->is_table, 1);
        value += dog_event_value_slots(property, false);
    }
    if (property->is_table) dog_heap_mark_values(vm, &property->type->key->value, value, 1);
}

void dog_event_abandon(DogVm *vm, const DogFrame *frame) {
    vm->event = ((const DogEvent *)frame->slots)->outer;
}
