// api/convert.c: values into the VM and out of it.
//
// The host converts as a script does implicitly, and also gives an int for an int128 or an enum.
#include "api/convert.h"

#include "stdlib/text.h"
#include "vm/string.h"
#include "vm/value.h"

const DogType *dog_convert_own_type(const DogVm *vm, DogValue value) {
    switch (value.kind) {
    case DOG_BOOL: return &dog_type_bool;
    case DOG_INT: return &dog_type_int;
    case DOG_INT128: return &dog_type_int128;
    case DOG_DOUBLE: return &dog_type_double;
    case DOG_STRING: return &dog_type_string;
    default: break;
    }
    const DogHandle *handle = dog_handle_find(vm, &value);
    bool is_value = handle != NULL && handle->type != NULL;
    return is_value && handle->type->kind != DOG_TYPE_VARIABLES ? handle->type : &dog_type_any;
}

// The functions down to dog_convert_in return DOG_MISUSE with no description, and leave that to it.
static DogStatus take(DogVm *vm, const DogType *type, DogValue value, DogSlot *slots);

static DogStatus take_string(DogVm *vm, DogValue value, DogSlot *slot) {
    DogText text;
    if (!dog_handle_text(vm, &value, &text)) return DOG_MISUSE;
    slot->string = dog_string_new(vm, text);
    return dog_host_status(slot->string != NULL && dog_handle_pin(vm, slot->object));
}

static DogStatus take_wide(DogValue value, DogSlot *slots) {
    if (value.kind == DOG_INT) {
        dog_slots_set_int128(slots, value.as.integer);
    } else if (value.kind == DOG_INT128) {
        slots[0].bits = value.as.wide.low;
        slots[1].integer = value.as.wide.high;
    } else {
        return DOG_MISUSE;
    }
    return DOG_OK;
}

static DogStatus take_any(DogVm *vm, DogValue value, DogSlot *any) {
    const DogType *type = dog_convert_own_type(vm, value);
    if (type == &dog_type_any) return DOG_MISUSE;
    DogSlot *slots = dog_handle_scratch(vm, type->value.slot_count);
    DogStatus status = slots == NULL ? DOG_THROWN : take(vm, type, value, slots);
    if (status != DOG_OK) return status;
    if (!dog_value_to_any(vm, type, slots, any)) return DOG_THROWN;
    return dog_host_status(!dog_type_is_boxed(type) || dog_handle_pin(vm, any[1].object));
}

// The temporary copy keeps the value alive even if a callback releases its handle.
static DogStatus take_handle(DogVm *vm, const DogType *type, DogValue value, DogSlot *slots) {
    const DogHandle *handle = dog_handle_find(vm, &value);
    if (handle == NULL || handle->type == NULL || !dog_type_fits(handle->type, type)) {
        return DOG_MISUSE;
    }
    DogSlot *copy = dog_handle_temporary(vm, &handle->layout);
    if (copy == NULL) return DOG_THROWN;
    dog_slots_copy(copy, handle->slots, handle->layout.slot_count);
    dog_slots_copy(slots, handle->slots, handle->layout.slot_count);
    return DOG_OK;
}

static DogStatus take(DogVm *vm, const DogType *type, DogValue value, DogSlot *slots) {
    if (dog_type_can_be_nil(type) && value.kind == DOG_NIL) {
        memset(slots, 0, type->value.slot_count * sizeof *slots);
        return DOG_OK;
    }
    switch (type->kind) {
    case DOG_TYPE_INT:
    case DOG_TYPE_DOUBLE:
    case DOG_TYPE_BOOL: return dog_plain_in(type, &value, slots) ? DOG_OK : DOG_MISUSE;
    case DOG_TYPE_INT128: return take_wide(value, slots);
    case DOG_TYPE_STRING: return take_string(vm, value, slots);
    case DOG_TYPE_ANY: return take_any(vm, value, slots);
    case DOG_TYPE_ENUM:
        if (value.kind != DOG_INT || (uint64_t)value.as.integer >= type->field_count) {
            return DOG_MISUSE;
        }
        slots->integer = value.as.integer;
        return DOG_OK;
    case DOG_TYPE_OPTIONAL:
        if (dog_type_is_reference(type->element)) return take(vm, type->element, value, slots);
        slots->integer = 1;
        return take(vm, type->element, value, slots + 1);
    default: return take_handle(vm, type, value, slots);
    }
}

DogStatus dog_convert_in(DogVm *vm, const char *subject, const DogType *type, DogValue value,
                         DogSlot *slots) {
    DogStatus status = take(vm, type, value, slots);
    if (status != DOG_MISUSE) return status;
    if (type->kind == DOG_TYPE_ENUM && value.kind == DOG_INT) {
        return dog_host_fail(vm, DOG_MISUSE, "%s must be from 0 to %u for %s, not %lld", subject,
                             type->field_count - 1, type->name, (long long)value.as.integer);
    }
    DogTypeSpelling spelling;
    const char *wanted =
        type == &dog_type_any ? "one that a script can hold" : dog_type_spell(&spelling, type);
    return dog_host_fail_value(vm, subject, wanted, value);
}

DogStatus dog_convert_in_scratch(DogVm *vm, const char *subject, const DogType *type,
                                 DogValue value, DogSlot **slots) {
    *slots = dog_handle_scratch(vm, type->value.slot_count);
    return *slots == NULL ? DOG_THROWN : dog_convert_in(vm, subject, type, value, *slots);
}

bool dog_convert_out(DogVm *vm, const DogType *type, const DogSlot *slots, DogValue *value) {
    if (dog_plain_out(type, *slots, value)) return true;
    *value = dog_nil();
    switch (type->kind) {
    case DOG_TYPE_ENUM: *value = dog_int(slots->integer); return true;
    case DOG_TYPE_INT128: *value = dog_int128(slots[1].integer, slots[0].bits); return true;
    case DOG_TYPE_STRING: return dog_handle_give_string(vm, dog_string_text(slots->string), value);
    case DOG_TYPE_STRUCT: return dog_handle_give(vm, type, slots, value);
    case DOG_TYPE_ANY:
        return slots->type == NULL || dog_convert_out(vm, slots->type, dog_any_value(slots), value);
    case DOG_TYPE_OPTIONAL:
        if (slots->bits == 0) return true;
        if (!dog_type_is_reference(type->element)) slots++;
        return dog_convert_out(vm, type->element, slots, value);
    default: return dog_handle_give(vm, dog_object_type(slots->object), slots, value);
    }
}

bool dog_convert_all_out(DogVm *vm, const DogType *const *types, size_t count, const DogSlot *slots,
                         DogValue *values) {
    for (size_t i = 0; i < count; i++) {
        if (!dog_convert_out(vm, types[i], slots, &values[i])) {
            while (i-- > 0) {
                dog_release(vm, values[i]);
                values[i] = dog_nil();
            }
            return false;
        }
        slots += types[i]->value.slot_count;
    }
    return true;
}

DogStatus dog_convert_result(DogVm *vm, const DogType *type, const DogSlot *slots,
                             DogValue *value) {
    return dog_convert_out(vm, type, slots, value) ? DOG_OK : dog_host_fail_memory(vm);
}

DogStatus dog_convert_object(DogVm *vm, DogObject *object, DogValue *value) {
    return dog_convert_result(vm, dog_object_type(object), &(DogSlot){.object = object}, value);
}

// Frees the text.
static DogStatus give_text(DogVm *vm, DogBuffer *text, DogValue *string) {
    bool given = !text->failed && dog_handle_give_string(vm, dog_buffer_text(text), string);
    dog_buffer_free(text);
    return given ? DOG_OK : dog_host_fail_memory(vm);
}

DogStatus dog_format(DogVm *vm, DogValue *string, const char *pattern, ...) {
    if (string == NULL) return dog_host_fail_null(vm, "string");
    if (pattern == NULL) return dog_host_fail_null(vm, "pattern");
    DogBuffer text = dog_host_buffer(vm);
    va_list arguments;
    va_start(arguments, pattern);
    dog_buffer_vformat(&text, pattern, arguments);
    va_end(arguments);
    return give_text(vm, &text, string);
}

typedef struct Writing {
    DogValue value;
    DogValue *string;
} Writing;

static DogStatus write_value(DogVm *vm, void *context) {
    const Writing *job = context;
    // A module's variables are no value that a script could be given, but they do have a text.
    const DogHandle *variables = dog_handle_find_kind(vm, &job->value, DOG_TYPE_VARIABLES);
    const DogType *type =
        variables != NULL ? variables->type : dog_convert_own_type(vm, job->value);
    DogSlot *slots = NULL;
    DogStatus status = dog_convert_in_scratch(vm, "the value", type, job->value, &slots);
    if (status != DOG_OK) return status;
    // A small value can have an enormous text, so this buffer counts toward the memory cap.
    DogBuffer text = dog_buffer_new(vm->allocator);
    if (dog_text_write(vm, &text, type, slots, false)) return give_text(vm, &text, job->string);
    dog_buffer_free(&text);
    return DOG_THROWN;
}

DogStatus dog_str(DogVm *vm, DogValue value, DogValue *string) {
    if (string == NULL) return dog_host_fail_null(vm, "string");
    return dog_host_run(vm, write_value, &(Writing){value, string});
}
