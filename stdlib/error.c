// stdlib/error.c: the three fields of an Error.
#include "stdlib/stdlib.h"
#include "stdlib/work.h"

DOG_DEFINE_BUILTIN(error_kind) {
    return dog_result_text(vm, outputs, dog_text_of(inputs[0].error->kind->name));
}

DOG_DEFINE_BUILTIN(error_message) { return dog_result_object(outputs, inputs[0].error->message); }

DOG_DEFINE_BUILTIN(error_trace) {
    DogScratch scratch;
    DogBuffer *out = dog_scratch_open(vm, &scratch);
    dog_error_write_trace(out, inputs[0].error);
    return dog_scratch_finish(&scratch, dog_charge_buffer(vm, out, 0), outputs);
}
