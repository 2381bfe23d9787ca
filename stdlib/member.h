// stdlib/member.h: going through what a value contains, without touching the VM.
//
// This is inline because `str` and `json.encode` come here for every member that they write.
#ifndef DOG_STDLIB_MEMBER_H
#define DOG_STDLIB_MEMBER_H

#include "vm/array.h"
#include "vm/set.h"
#include "vm/table.h"
#include "vm/value.h"

// Whether it is an array, a table or a record.
static inline bool dog_datum_has_members(DogDatum datum) {
    if (datum.type == NULL) return false;
    DogTypeKind kind = datum.type->kind;
    return kind == DOG_TYPE_ARRAY || kind == DOG_TYPE_TABLE || dog_type_is_record(datum.type);
}

// The members of an array, table, struct, object or property set:
//
//     for (DogMember member = {}; dog_member_next(&member, datum);) { ... }
//
// A file's variables that have no value yet are left out.
typedef struct DogMember {
    const DogField *field; // NULL unless it is a declared one
    DogText name;          // of a field or property; else its `bytes` are NULL
    DogDatum key;          // in a table; else its `slots` are NULL
    const DogType *type;
    const DogSlot *slots;
    size_t count;     // of the fields or elements passed; in an array, one more than the index
    int64_t position; // in a table, one more than the key's
} DogMember;

DOG_INLINE bool dog_member_next_element(DogMember *member, DogDatum array) {
    if (member->count >= array.slots->array->length) return false;
    member->type = array.type->element;
    member->slots = dog_array_slots_at(array.slots->array, member->count++);
    return true;
}

DOG_INLINE bool dog_member_next_entry(DogMember *member, const DogTable *table) {
    int64_t position = table == NULL ? -1 : dog_table_next(table, member->position - 1);
    if (position < 0) return false;
    const DogType *type = dog_object_type(&table->object);
    member->position = position + 1;
    member->key = dog_datum_of(type->key, dog_table_key_at(table, position));
    member->type = type->element;
    member->slots = dog_table_value_at(table, position);
    return true;
}

DOG_INLINE bool dog_member_next_field(DogMember *member, const DogType *type,
                                      const DogSlot *fields) {
    if (member->count >= type->field_count) return false;
    const DogField *field = member->field = &type->fields[member->count++];
    member->name = dog_text_of(field->name);
    member->type = field->type;
    member->slots = fields + field->offset;
    return true;
}

DOG_INLINE bool dog_member_next_property(DogMember *member, const DogType *type,
                                         const DogSet *set) {
    while (dog_member_next_field(member, type, set->fields)) {
        const DogProperty *property = &dog_vm_type(type)->properties[member->count - 1];
        if (type->kind == DOG_TYPE_PROPS || dog_set_is_initialised(set, property)) return true;
    }
    if (!dog_member_next_entry(member, dog_set_named(set))) return false;
    member->field = NULL;
    member->name = dog_string_text(member->key.slots->string);
    member->key = (DogDatum){};
    return true;
}

DOG_INLINE bool dog_member_next(DogMember *member, DogDatum container) {
    const DogType *type = container.type;
    if (type == NULL) return false;
    switch (type->kind) {
    case DOG_TYPE_ARRAY: return dog_member_next_element(member, container);
    case DOG_TYPE_TABLE: return dog_member_next_entry(member, container.slots->table);
    case DOG_TYPE_STRUCT: return dog_member_next_field(member, type, container.slots);
    case DOG_TYPE_CLASS:
        return dog_member_next_field(member, type, container.slots->record->fields);
    case DOG_TYPE_PROPS:
    case DOG_TYPE_VARIABLES: return dog_member_next_property(member, type, container.slots->set);
    default: return false;
    }
}

#endif
