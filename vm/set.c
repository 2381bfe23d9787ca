// vm/set.c: describing and making property sets, and reaching their properties by name.
//
// A run-time property is never nil and never removed, so the type of its value is its type.
#include "vm/set.h"

#include "vm/event.h"
#include "vm/table.h"
#include "vm/value.h"

enum {
    FIELDS_A_STEP = 64, // in making a set, where each may need a table
    NUMBER_SLOTS = 2,   // of the widest number
    USUAL_SLOTS = 16,
    LONGEST_QUOTED_NAME = 100,
};

static void describe_value(DogProperty *property) {
    const DogLayout *layout = &property->type->value;
    property->layout = layout;
    property->heard_slots = layout->slot_count;
    property->is_scalar = layout->slot_count == 1 && !layout->has_references;
    property->is_double = layout->slots[0] == DOG_SLOT_DOUBLE;
}

static void describe_keys(DogVm *vm, DogProperty *property) {
    const DogType *element = property->type->element;
    property->is_table = true;
    property->layout = &element->value;
    property->key_slots = property->type->key->value.slot_count;
    property->heard_slots = dog_type_optional(&vm->types, element)->value.slot_count;
}

static void describe_handlers(DogVm *vm, DogVmType *type, DogProperty *property) {
    const DogField *field = &type->type.fields[property->index];
    property->handler_count = field->handler_count;
    property->handlers = DOG_NEW_ARRAY(&vm->arena, DogRoutine *, field->handler_count);
    for (uint32_t i = 0; i < field->handler_count; i++) {
        property->handlers[i] = type->program->callees[field->handlers[i]];
    }
    type->handled |= property->bit;
    dog_event_prepare(vm, property);
}

static void describe_field(DogVm *vm, DogVmType *type, uint32_t index) {
    const DogField *field = &type->type.fields[index];
    DogProperty *property = &type->properties[index];
    *property = (DogProperty){
        .bit = dog_property_bit(index),
        .index = index,
        .offset = field->offset,
        .type = field->type,
        .name = field->name,
        .owner = &type->type,
    };
    if (field->is_table) {
        describe_keys(vm, property);
    } else {
        describe_value(property);
    }
    if (field->handler_count != 0) describe_handlers(vm, type, property);
    dog_map_enter_text(&vm->arena, &type->property_names, dog_text_of(field->name))->number = index;
}

void dog_set_describe(DogVm *vm, DogVmType *type) {
    uint32_t count = type->type.field_count;
    type->properties = DOG_NEW_ARRAY(&vm->arena, DogProperty, count + 1);
    for (uint32_t i = 0; i < count; i++) describe_field(vm, type, i);
    type->properties[count] = (DogProperty){
        .index = count,
        .is_named = true,
        .owner = &type->type,
        .type = dog_type_table(&vm->types, &dog_type_string, &dog_type_any),
    };
    describe_keys(vm, &type->properties[count]);
}

const DogProperty *dog_set_find_property(const DogType *type, DogText name) {
    const DogMapValue *index = dog_map_find_text(&dog_vm_type(type)->property_names, name);
    if (index == NULL) return dog_set_named_property(type);
    return &dog_vm_type(type)->properties[index->number];
}

static bool make_table(DogVm *vm, DogSet *set, const DogProperty *property) {
    DogSlot kept = {.set = set};
    DogRoot root;
    dog_root_push_objects(vm, &root, &kept, 1);
    DogTable *table = dog_table_new(vm, property->type);
    dog_root_pop(vm, &root);
    if (table == NULL) return false;
    table->owner = set;
    table->property = property->index;
    set->fields[property->offset].table = table;
    return true;
}

DogSet *dog_set_new(DogVm *vm, const DogType *type) {
    size_t field_bytes = type->body.slot_count * sizeof(DogSlot);
    if (type->kind == DOG_TYPE_VARIABLES) field_bytes += type->field_count * sizeof(bool);
    if (type->kind == DOG_TYPE_PROPS && !dog_vm_charge(vm, type->field_count / FIELDS_A_STEP)) {
        return NULL;
    }
    DogSet *set = dog_object_new(vm, type, sizeof(DogSet) + field_bytes);
    if (set == NULL) return NULL;
    set->watched = dog_vm_type(type)->handled;
    set->extras = NULL;
    memset(set->fields, 0, field_bytes);
    for (uint32_t i = 0; i < type->field_count; i++) {
        const DogProperty *property = &dog_vm_type(type)->properties[i];
        if (property->is_table && !make_table(vm, set, property)) return NULL;
    }
    return set;
}

bool dog_set_check_initialised(DogVm *vm, const DogSet *variables, const DogProperty *property) {
    if (dog_set_is_initialised(variables, property)) return true;
    return dog_vm_throw(vm, DOG_ERROR_BAD_STATE, "'%s' is used before its initialiser has finished",
                        property->name);
}

bool dog_set_initialise(DogVm *vm, DogSet *variables, const DogProperty *property,
                        const DogSlot *value) {
    if (dog_set_is_initialised(variables, property)) {
        return dog_vm_throw(vm, DOG_ERROR_BAD_STATE, "'%s' is already initialised", property->name);
    }
    dog_slots_copy(variables->fields + property->offset, value, property->type->value.slot_count);
    uint32_t slot_count = dog_object_type(&variables->object)->body.slot_count;
    ((bool *)(variables->fields + slot_count))[property->index] = true;
    return true;
}

static size_t extras_size(const DogSet *set) {
    return sizeof(DogSetExtras) + dog_object_type(&set->object)->field_count * sizeof(DogWatch *);
}

bool dog_set_make_extras(DogVm *vm, DogSet *set) {
    if (set->extras != NULL) return true;
    DogSetExtras *extras = dog_heap_resize(vm, NULL, 0, extras_size(set));
    if (extras == NULL) return false;
    memset(extras, 0, extras_size(set));
    set->extras = extras;
    dog_object_make_owner(&set->object);
    return true;
}

static const DogProperty *find_property(const DogSet *set, const DogString *name) {
    return dog_set_find_property(dog_object_type(&set->object), dog_string_text(name));
}

static bool check_usable(DogVm *vm, const DogSet *set, const DogProperty *property) {
    return dog_object_type(&set->object)->kind != DOG_TYPE_VARIABLES ||
           dog_set_check_initialised(vm, set, property);
}

static const DogSlot *find_named(const DogVm *vm, const DogSet *set, DogString *name) {
    const DogTable *named = dog_set_named(set);
    return named == NULL ? NULL : dog_table_find_string(vm, named, name);
}

bool dog_set_get(DogVm *vm, const DogSet *set, DogString *name, DogSlot *any) {
    const DogProperty *property = find_property(set, name);
    if (!property->is_named) {
        return check_usable(vm, set, property) &&
               dog_value_to_any(vm, property->type, set->fields + property->offset, any);
    }
    static const DogSlot nil[2];
    const DogSlot *value = find_named(vm, set, name);
    dog_slots_copy(any, value == NULL ? nil : value, DOG_COUNT(nil));
    return true;
}

static bool refuse(DogVm *vm, const DogString *name, const char *reason) {
    int length = name->length < LONGEST_QUOTED_NAME ? (int)name->length : LONGEST_QUOTED_NAME;
    return dog_vm_throw(vm, DOG_ERROR_TYPE_MISMATCH, "property '%.*s' %s", length, name->bytes,
                        reason);
}

void dog_set_write_mismatch(DogBuffer *out, const DogType *type, const DogSlot *any) {
    dog_buffer_add_string(out, "has type ");
    dog_type_write(out, type);
    if (any[0].type == NULL) {
        dog_buffer_add_string(out, " and cannot take nil");
        return;
    }
    dog_buffer_add_string(out, " and cannot take this ");
    dog_type_write(out, any[0].type);
}

static bool refuse_value(DogVm *vm, const DogString *name, const DogType *type,
                         const DogSlot *any) {
    DogBuffer reason = dog_buffer_new(vm->allocator);
    dog_set_write_mismatch(&reason, type, any);
    refuse(vm, name, dog_buffer_string(&reason));
    dog_buffer_free(&reason);
    return false;
}

// `value` is room for one of the property's type. What it refers to, the `any` keeps alive.
static bool put_through(DogVm *vm, DogSet *set, const DogProperty *property, const DogString *name,
                        const DogSlot *any, DogSlot *value) {
    if (!dog_value_take(property->type, any, value)) {
        return refuse_value(vm, name, property->type, any);
    }
    DogFrame *top = vm->run->frame;
    return dog_event_finish(
        vm, top, dog_event_store(vm, top, set, property, property->offset, property->type, value));
}

static bool put_declared(DogVm *vm, DogSet *set, const DogProperty *property, const DogString *name,
                         const DogSlot *any) {
    if (property->is_table) return refuse(vm, name, "is a table, which is never replaced");
    if (dog_object_type(&set->object)->fields[property->index].is_let) {
        return refuse(vm, name, "is a 'let', which cannot be assigned");
    }
    if (!check_usable(vm, set, property)) return false;
    DogSlot usual[USUAL_SLOTS];
    size_t size = property->layout->slot_count * sizeof(DogSlot);
    if (size <= sizeof usual) return put_through(vm, set, property, name, any, usual);
    DogSlot *wide = dog_heap_resize(vm, NULL, 0, size);
    if (wide == NULL) return false;
    bool ok = put_through(vm, set, property, name, any, wide);
    dog_allocator_free(&vm->allocator, wide, size);
    return ok;
}

static bool store_named(DogVm *vm, DogSet *set, DogString *name, const DogSlot *any) {
    DogFrame *top = vm->run->frame;
    return dog_event_finish(vm, top, dog_event_store_named(vm, top, set, name, any));
}

static bool define_named(DogVm *vm, DogSet *set, const DogProperty *property, DogString *name,
                         const DogSlot *any) {
    if (any[0].type == NULL) return refuse(vm, name, "is new, and cannot take its type from nil");
    if (!dog_set_make_extras(vm, set)) return false;
    DogSetExtras *extras = set->extras;
    if (extras->named == NULL) extras->named = dog_table_new(vm, property->type);
    return extras->named != NULL && store_named(vm, set, name, any);
}

// Between two concrete types, nothing wider than a number converts.
static bool convert_named(DogVm *vm, DogSet *set, DogString *name, const DogType *type,
                          const DogSlot *any) {
    DogSlot value[NUMBER_SLOTS];
    if (type->value.slot_count > NUMBER_SLOTS || !dog_value_take(type, any, value)) {
        return refuse_value(vm, name, type, any);
    }
    if (!dog_value_to_any(vm, type, value, value)) return false;
    DogRoot root;
    dog_root_push(vm, &root, &dog_type_any.value, value, 1);
    bool ok = store_named(vm, set, name, value);
    dog_root_pop(vm, &root);
    return ok;
}

bool dog_set_put(DogVm *vm, DogSet *set, DogString *name, const DogSlot *any) {
    const DogProperty *property = find_property(set, name);
    if (!property->is_named) return put_declared(vm, set, property, name, any);
    const DogSlot *old = find_named(vm, set, name);
    if (old == NULL) return define_named(vm, set, property, name, any);
    if (old[0].type != any[0].type) return convert_named(vm, set, name, old[0].type, any);
    return store_named(vm, set, name, any);
}

void dog_set_mark(DogVm *vm, const DogSet *set) {
    const DogType *type = dog_object_type(&set->object);
    dog_heap_mark_values(vm, &type->body, set->fields, 1);
    const DogSetExtras *extras = set->extras;
    if (extras == NULL) return;
    dog_heap_mark(vm, extras->named);
    dog_heap_mark(vm, extras->named_watchers);
    for (uint32_t i = 0; i < type->field_count; i++) dog_heap_mark(vm, extras->watchers[i]);
}

void dog_set_release(DogVm *vm, DogSet *set) {
    dog_allocator_free(&vm->allocator, set->extras, extras_size(set));
}
