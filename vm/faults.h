// vm/faults.h: the errors that instructions throw, each worded once. All return false.
#ifndef DOG_VM_FAULTS_H
#define DOG_VM_FAULTS_H

#include "bytecode/arithmetic.h"
#include "vm/slot.h"

// Checks that fail with no more to tell than one number.
typedef enum DogCheck {
    DOG_CHECK_NIL,
    DOG_CHECK_STEP,
    DOG_CHECK_COUNT,
    DOG_CHECK_ENUM,
    DOG_CHECK_POP,
    DOG_CHECK_ARRAY_LOOP,
    DOG_CHECK_TABLE_LOOP,
    DOG_CHECK_YIELDED,
} DogCheck;

bool dog_throw_fault(DogVm *vm, DogFault fault);
bool dog_throw_check(DogVm *vm, DogCheck check, int64_t value);
bool dog_throw_index(DogVm *vm, int64_t index, size_t length);
bool dog_throw_missing_key(DogVm *vm, const DogTable *table, const DogSlot *key);
bool dog_throw_nesting(DogVm *vm);

#endif
