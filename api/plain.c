// api/plain.c: telling whether a signature is plain.
#include "api/plain.h"

bool dog_plain_shape(const DogSignature *signature, DogPlainShape *shape) {
    if (signature->parameter_count > DOG_LOCAL_VALUES || signature->result_count > 1 ||
        signature->yields) {
        return false;
    }
    DogPlainShape found = {.input_count = (uint8_t)signature->parameter_count};
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        found.input_kinds[i] = dog_plain_kind(signature->parameters[i]);
        if (found.input_kinds[i] == DOG_NIL) return false;
    }
    if (signature->result_count == 1) {
        found.output_kind = dog_plain_kind(signature->results[0]);
        if (found.output_kind == DOG_NIL) return false;
    }
    *shape = found;
    return true;
}
