// stdlib/builder.c: making strings from pieces, code points and bytes: the Builder, and `chr`.
#include "vm/builder.h"

#include <inttypes.h>

#include "stdlib/stdlib.h"
#include "stdlib/work.h"
#include "support/utf8.h"

static bool check_code_point(DogVm *vm, int64_t value) {
    if (DOG_LIKELY(dog_utf8_can_encode(value))) return true;
    return dog_vm_throw(vm, DOG_ERROR_BAD_VALUE,
                        "%" PRId64 " is not a code point: those run from 0 to 0x10FFFF, "
                        "without the surrogates 0xD800 to 0xDFFF",
                        value);
}

static DogText encode(int64_t code_point, char room[DOG_UTF8_MAX_BYTES]) {
    return (DogText){room, dog_utf8_encode((uint32_t)code_point, room)};
}

DOG_DEFINE_BUILTIN(chr) {
    char room[DOG_UTF8_MAX_BYTES];
    return check_code_point(vm, inputs[0].integer) &&
           dog_result_text(vm, outputs, encode(inputs[0].integer, room));
}

DOG_DEFINE_BUILTIN(builder_new) { return dog_result_object(outputs, dog_builder_new(vm)); }

DOG_DEFINE_BUILTIN(builder_add) {
    return dog_builder_add_string(vm, dog_builder_of(inputs[0]), inputs[1].string);
}

static bool add_byte(DogVm *vm, DogBuilder *builder, char byte) {
    return dog_builder_try_add_byte(builder, byte) ||
           dog_builder_add(vm, builder, (DogText){(char[]){byte}, 1});
}

DOG_DEFINE_BUILTIN(builder_add_char) {
    DogBuilder *builder = dog_builder_of(inputs[0]);
    if (inputs[1].bits <= INT8_MAX) return add_byte(vm, builder, (char)inputs[1].bits);
    char room[DOG_UTF8_MAX_BYTES];
    return check_code_point(vm, inputs[1].integer) &&
           dog_builder_add(vm, builder, encode(inputs[1].integer, room));
}

DOG_DEFINE_BUILTIN(builder_add_byte) {
    if (inputs[1].bits > UINT8_MAX) {
        return dog_vm_throw(vm, DOG_ERROR_BAD_VALUE,
                            "%" PRId64 " is not a byte: those run from 0 to 255",
                            inputs[1].integer);
    }
    return add_byte(vm, dog_builder_of(inputs[0]), (char)inputs[1].bits);
}

DOG_DEFINE_BUILTIN(builder_len) {
    outputs[0].integer = (int64_t)dog_builder_of(inputs[0])->length;
    return true;
}

DOG_DEFINE_BUILTIN(builder_clear) {
    dog_builder_of(inputs[0])->length = 0;
    return true;
}

DOG_DEFINE_BUILTIN(builder_text) {
    return dog_result_object(outputs, dog_builder_text(vm, dog_builder_of(inputs[0])));
}
