// vm/watch.c: adding watchers to a property's list, and taking them out, in constant time.
//
// The collector follows `next` and not `previous`, so only `next` and the heads need barriers.
#include "vm/watch.h"

#include "vm/event.h"
#include "vm/table.h"

typedef struct Preparation {
    DogVm *vm;
    DogProperty *property;
    const DogType *heads_type; // [string: Watch], for the run-time properties
} Preparation;

static void prepare(void *context) {
    Preparation *work = context;
    dog_event_prepare(work->vm, work->property);
    if (work->property->is_named) {
        work->heads_type = dog_type_table(&work->vm->types, &dog_type_string, &dog_type_watch);
    }
}

// Makes all that a watcher of the property needs, but for an entry for its name.
static bool make_room(DogVm *vm, DogSet *set, const DogProperty *property) {
    if (!dog_set_make_extras(vm, set)) return false;
    DogSetExtras *extras = set->extras;
    if (property->is_named ? extras->named_watchers != NULL : property->event_code != NULL) {
        return true;
    }
    DogProperty *properties = dog_vm_type(dog_object_type(&set->object))->properties;
    Preparation work = {.vm = vm, .property = &properties[property->index]};
    if (!dog_arena_protect(&vm->arena, prepare, &work)) return dog_vm_halt(vm, DOG_OUT_OF_MEMORY);
    if (!property->is_named) return true;
    extras->named_watchers = dog_table_new(vm, work.heads_type);
    return extras->named_watchers != NULL;
}

// Where the first watcher is kept; NULL for a name that has no entry.
static DogWatch **find_head(const DogVm *vm, const DogSet *set, const DogProperty *property,
                            DogString *name) {
    if (!property->is_named) return &set->extras->watchers[property->index];
    DogSlot *head = dog_table_find_string(vm, set->extras->named_watchers, name);
    return head == NULL ? NULL : &head->watch;
}

static DogWatch **make_head(DogVm *vm, DogSet *set, const DogProperty *property, DogString *name) {
    if (!make_room(vm, set, property)) return NULL;
    if (property->is_named && find_head(vm, set, property, name) == NULL) {
        DogSlot key = {.string = name};
        DogSlot empty = {.watch = NULL};
        if (!dog_table_insert(vm, set->extras->named_watchers, &key, &empty)) return NULL;
    }
    return find_head(vm, set, property, name);
}

static DogWatch *new_watch(DogVm *vm) {
    return dog_heap_new_zeroed(vm, &dog_type_watch, sizeof(DogWatch));
}

static DogWatch *add(DogVm *vm, DogSet *set, const DogProperty *property, DogString *name,
                     DogWatcher watcher) {
    DogWatch **head = make_head(vm, set, property, name);
    DogWatch *watch = head == NULL ? NULL : new_watch(vm);
    if (watch == NULL) return NULL;
    watch->watcher = watcher;
    watch->set = set;
    watch->property = property;
    watch->name = name;
    if (*head == NULL) {
        *head = watch;
    } else {
        watch->previous = (*head)->previous;
        watch->previous->next = watch;
    }
    (*head)->previous = watch;
    set->watched |= property->bit;
    return watch;
}

DogWatch *dog_watch_add(DogVm *vm, DogSet *set, const DogProperty *property, DogWatcher watcher) {
    return add(vm, set, property, NULL, watcher);
}

DogWatch *dog_watch_add_by_name(DogVm *vm, DogSet *set, DogString *name, DogWatcher watcher) {
    const DogProperty *property =
        dog_set_find_property(dog_object_type(&set->object), dog_string_text(name));
    if (property->is_named) return add(vm, set, property, name, watcher);
    if (property->is_table) return new_watch(vm); // its value is never replaced
    DogWatch *watch = dog_watch_add(vm, set, property, watcher);
    if (watch != NULL) watch->takes_any = true;
    return watch;
}

static void unlink_watch(DogWatch **head, const DogWatch *watch) {
    DogWatch *after = watch->next == NULL ? *head : watch->next;
    after->previous = watch->previous;
    if (watch == *head) {
        *head = watch->next;
    } else {
        watch->previous->next = watch->next;
    }
}

// After a property's last watcher has gone, stores to it are quick again.
static void forget_list(DogVm *vm, const DogWatch *last) {
    const DogProperty *property = last->property;
    if (property->is_named) {
        DogSlot key = {.string = last->name};
        dog_table_remove(vm, last->set->extras->named_watchers, &key);
    } else if (property->handler_count == 0 && property->bit != DOG_SHARED_PROPERTY_BIT) {
        last->set->watched &= ~property->bit;
    }
}

void dog_watch_cancel(DogVm *vm, DogWatch *watch) {
    if (watch->set == NULL) return;
    dog_event_skip_watcher(vm, watch);
    dog_barrier(vm, watch);
    if (dog_barrier_is_on(vm)) dog_watch_mark(vm, watch);
    DogWatch **head = find_head(vm, watch->set, watch->property, watch->name);
    unlink_watch(head, watch);
    if (*head == NULL) forget_list(vm, watch);
    *watch = (DogWatch){.object = watch->object};
}

DogWatch *dog_watch_first_by_name(const DogVm *vm, const DogSet *set, DogString *name) {
    if (set->extras == NULL || set->extras->named_watchers == NULL) return NULL;
    const DogSlot *head = dog_table_find_string(vm, set->extras->named_watchers, name);
    return head == NULL ? NULL : head->watch;
}

void dog_watch_mark(DogVm *vm, const DogWatch *watch) {
    dog_heap_mark(vm, watch->next);
    dog_heap_mark(vm, watch->watcher.closure);
    dog_heap_mark(vm, watch->set);
    dog_heap_mark(vm, watch->name);
}
