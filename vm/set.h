// vm/set.h: property sets, and the variables of a file, which are one.
//
// Declared properties have fixed offsets. Watchers and properties defined at run time live out of
// line, so a set never moves. A store to a property is
//
//     if (set->watched & property->bit) go on with what dog_event_store gives (vm/event.h);
//     else store as into any object, with the barrier.
//
// Functions that allocate return false or NULL after a throw or a halt, and their callers keep the
// arguments alive.
#ifndef DOG_VM_SET_H
#define DOG_VM_SET_H

#include "vm/frame.h"

// The 64th property of a type and all after it have this bit.
#define DOG_SHARED_PROPERTY_BIT (UINT64_C(1) << 63)

static inline uint64_t dog_property_bit(uint32_t index) {
    return index < 63 ? UINT64_C(1) << index : DOG_SHARED_PROPERTY_BIT;
}

// What a VM knows of one property of one type. After a type's declared properties comes one more,
// which stands for all those defined at run time: a table of type [string: any].
typedef struct DogProperty {
    uint64_t bit; // in `watched`
    uint32_t index, offset;
    uint32_t handler_count;
    bool is_scalar; // one slot that is no reference, so its events are quicker
    bool is_double;
    bool is_table; // its events are for keys
    bool is_named; // it stands for the run-time properties
    uint32_t key_slots;
    uint32_t heard_slots;    // of `old` or `now`, as handlers and watchers take them
    const DogLayout *layout; // of its value, or of a key's value
    DogRoutine **handlers;
    const DogCode *event_code; // NULL until it has a handler or a watcher
    const DogType *type;
    const char *name;
    const DogType *owner;
} DogProperty;

// The parts that most sets do without.
typedef struct DogSetExtras {
    DogTable *named;          // the run-time properties, a [string: any]; or NULL
    DogTable *named_watchers; // the first watcher of each, a [string: Watch]; or NULL
    DogWatch *watchers[];     // the first of each declared property
} DogSetExtras;

struct DogSet {
    DogObject object;
    uint64_t watched; // the bits of the properties that may have a handler or a watcher
    DogSetExtras *extras;
    DogSlot fields[]; // a file's variables are followed by a bool for each: is it initialised?
};

// Gives a type of the VM its properties. The loader calls this, under the arena's protection.
void dog_set_describe(DogVm *vm, DogVmType *type);

static inline const DogProperty *dog_set_property(const DogSet *set, uint32_t index) {
    return &dog_vm_type(dog_object_type(&set->object))->properties[index];
}

// The property that holds this slot of a set's fields.
static inline const DogProperty *dog_set_property_at(const DogType *type, uint32_t offset) {
    return &dog_vm_type(type)->properties[dog_type_field_at(type, offset) - type->fields];
}

static inline const DogProperty *dog_set_named_property(const DogType *type) {
    return &dog_vm_type(type)->properties[type->field_count];
}

// The declared property of this name, or else the one that stands for the run-time properties.
const DogProperty *dog_set_find_property(const DogType *type, DogText name);

// Makes a set and its `table` properties. The other fields are zero; the caller writes them,
// without a barrier or an event, before anything else allocates.
DogSet *dog_set_new(DogVm *vm, const DogType *type);

// For a file's variables. Once true, this stays true.
static inline bool dog_set_is_initialised(const DogSet *variables, const DogProperty *property) {
    uint32_t slot_count = dog_object_type(&variables->object)->body.slot_count;
    return ((const bool *)(variables->fields + slot_count))[property->index];
}

// Throws BadState unless the variable is initialised.
bool dog_set_check_initialised(DogVm *vm, const DogSet *variables, const DogProperty *property);

// Gives a variable its first value, which fires nothing. Throws BadState if it has one.
bool dog_set_initialise(DogVm *vm, DogSet *variables, const DogProperty *property,
                        const DogSlot *value);

// The run-time properties in the order of their definition, as a [string: any]; or NULL.
static inline DogTable *dog_set_named(const DogSet *set) {
    return set->extras == NULL ? NULL : set->extras->named;
}

// Makes the extras if the set has none.
bool dog_set_make_extras(DogVm *vm, DogSet *set);

// set[name], into the two slots of an `any`.
bool dog_set_get(DogVm *vm, const DogSet *set, DogString *name, DogSlot *any);

// set[name] = any, running its event to the end. Works inside a host's call.
bool dog_set_put(DogVm *vm, DogSet *set, DogString *name, const DogSlot *any);

// Says why a property of this type does not take the `any`: "has type int and cannot take nil".
void dog_set_write_mismatch(DogBuffer *out, const DogType *type, const DogSlot *any);

// For the collector: marks a set's fields and extras, and frees the extras when it is swept.
void dog_set_mark(DogVm *vm, const DogSet *set);
void dog_set_release(DogVm *vm, DogSet *set);

#endif
