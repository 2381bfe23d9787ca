// vm/watch.h: the watchers of a property, in the order in which they were added.
//
// A set keeps its watchers alive. Cancelling one takes it out of its list at once.
#ifndef DOG_VM_WATCH_H
#define DOG_VM_WATCH_H

#include "vm/set.h"

// What a watcher hears. The values have the types that a script's watcher would take.
typedef struct DogChange {
    const DogSlot *key; // of a `table` property; otherwise NULL
    const DogSlot *old, *now;
} DogChange;

// A watcher written in C. It may allocate and run script code, and returns false after a throw or
// a halt.
typedef bool DogWatchCall(DogVm *vm, const DogChange *change, const DogWatch *watch);

typedef struct DogWatcher {
    DogClosure *closure; // NULL for one written in C
    DogWatchCall *call;
    DogPropertyWatcher *host; // these two are for `call`
    void *data;
} DogWatcher;

struct DogWatch {
    DogObject object;
    DogWatch *next;     // NULL in the last
    DogWatch *previous; // the last, in the first
    bool takes_any;     // it hears a declared property's values as two of `any`
    DogWatcher watcher;
    DogSet *set; // NULL once cancelled
    const DogProperty *property;
    DogString *name; // of a run-time property
};

// These give NULL after a halt. The caller keeps the arguments alive, and has checked that a file's
// variable is initialised.
DogWatch *dog_watch_add(DogVm *vm, DogSet *set, const DogProperty *property, DogWatcher watcher);
DogWatch *dog_watch_add_by_name(DogVm *vm, DogSet *set, DogString *name, DogWatcher watcher);

// Does nothing the second time.
void dog_watch_cancel(DogVm *vm, DogWatch *watch);

// The first watcher of a declared property, or NULL.
static inline DogWatch *dog_watch_first(const DogSet *set, const DogProperty *property) {
    return set->extras == NULL ? NULL : set->extras->watchers[property->index];
}

// The first watcher of a run-time property, or NULL.
DogWatch *dog_watch_first_by_name(const DogVm *vm, const DogSet *set, DogString *name);

void dog_watch_mark(DogVm *vm, const DogWatch *watch);

#endif
