// vm/faults.c: the messages of the errors that instructions throw.
#include "vm/faults.h"

#include <inttypes.h>

#include "bytecode/evaluate.h"
#include "vm/table.h"

enum { LONGEST_SHOWN_KEY = 80 };

bool dog_throw_fault(DogVm *vm, DogFault fault) {
    return dog_vm_throw(vm, dog_fault_kind(fault), "%s", dog_fault_message(fault));
}

bool dog_throw_check(DogVm *vm, DogCheck check, int64_t value) {
    switch (check) {
    case DOG_CHECK_NIL: return dog_vm_throw(vm, DOG_ERROR_NIL_VALUE, "the value is nil");
    case DOG_CHECK_STEP: return dog_vm_throw(vm, DOG_ERROR_BAD_VALUE, "a range's step is zero");
    case DOG_CHECK_COUNT:
        return dog_vm_throw(vm, DOG_ERROR_BAD_VALUE, "an array cannot have %" PRId64 " elements",
                            value);
    case DOG_CHECK_ENUM:
        return dog_vm_throw(vm, DOG_ERROR_BAD_VALUE, "the enum has no name with number %" PRId64,
                            value);
    case DOG_CHECK_POP: return dog_vm_throw(vm, DOG_ERROR_OUT_OF_RANGE, "pop of an empty array");
    case DOG_CHECK_ARRAY_LOOP:
        return dog_vm_throw(vm, DOG_ERROR_BAD_STATE, "the array's length changed during the loop");
    case DOG_CHECK_TABLE_LOOP:
        return dog_vm_throw(vm, DOG_ERROR_BAD_STATE, "the table gained a key during the loop");
    case DOG_CHECK_YIELDED: break;
    }
    return dog_vm_throw(vm, DOG_ERROR_BAD_STATE, "the coroutine's last resume yielded no value");
}

bool dog_throw_index(DogVm *vm, int64_t index, size_t length) {
    return dog_vm_throw(vm, DOG_ERROR_OUT_OF_RANGE,
                        "index %" PRId64 " is out of range for length %zu", index, length);
}

bool dog_throw_missing_key(DogVm *vm, const DogTable *table, const DogSlot *key) {
    const DogType *type = dog_object_type(&table->object)->key;
    DogErrorKind kind = DOG_ERROR_MISSING_KEY;
    if (type->kind == DOG_TYPE_INT) {
        return dog_vm_throw(vm, kind, "the table has no key %" PRId64, key->integer);
    }
    if (type->kind == DOG_TYPE_ENUM) {
        return dog_vm_throw(vm, kind, "the table has no key %s", type->fields[key->integer].name);
    }
    if (type->kind == DOG_TYPE_STRING && key->string->length <= LONGEST_SHOWN_KEY) {
        return dog_vm_throw(vm, kind, "the table has no key \"%.*s\"", (int)key->string->length,
                            key->string->bytes);
    }
    return dog_vm_throw(vm, kind, "the table has no such key");
}

bool dog_throw_nesting(DogVm *vm) {
    return dog_vm_throw(vm, DOG_ERROR_STACK_OVERFLOW,
                        "coroutines, built-ins and host functions are nested more than %d deep",
                        DOG_NESTING_LIMIT);
}
