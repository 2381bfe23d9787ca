// api/convert.h: between the host's tagged values and the VM's untagged slots.
#ifndef DOG_API_CONVERT_H
#define DOG_API_CONVERT_H

#include "api/handle.h"

// Writes the value as this type, or fails naming `subject`, such as "the key". It works inside
// dog_host_run and may collect. What the slots refer to is kept alive by temporaries.
DogStatus dog_convert_in(DogVm *vm, const char *subject, const DogType *type, DogValue value,
                         DogSlot *slots);

// The same, into scratch slots that it gives.
DogStatus dog_convert_in_scratch(DogVm *vm, const char *subject, const DogType *type,
                                 DogValue value, DogSlot **slots);

// The type that the value has by itself; `any` for nil, and for what is no value.
const DogType *dog_convert_own_type(const DogVm *vm, DogValue value);

// Gives the host a value. Never collects. Returns false if memory runs out.
bool dog_convert_out(DogVm *vm, const DogType *type, const DogSlot *slots, DogValue *value);

// Gives the host one value for each type, from packed slots: all of them, or on failure none.
bool dog_convert_all_out(DogVm *vm, const DogType *const *types, size_t count, const DogSlot *slots,
                         DogValue *values);

// dog_convert_out, as the last step of a function of the API.
DogStatus dog_convert_result(DogVm *vm, const DogType *type, const DogSlot *slots, DogValue *value);
DogStatus dog_convert_object(DogVm *vm, DogObject *object, DogValue *value);

#endif
