// stdlib/print.c: the built-ins that turn values into text, and send it to the host's outputs.
#include "stdlib/stdlib.h"
#include "stdlib/string.h"
#include "stdlib/text.h"
#include "stdlib/work.h"

DOG_DEFINE_BUILTIN(str) {
    const DogType *type = self->signature->parameters[0];
    if (type == &dog_type_string) return dog_result_object(outputs, inputs[0].string);
    DogScratch scratch;
    DogBuffer *out = dog_scratch_open(vm, &scratch);
    return dog_scratch_finish(&scratch, dog_text_write(vm, out, type, inputs, false), outputs);
}

static bool are_all_strings(const DogType *const *types, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (types[i] != &dog_type_string) return false;
    }
    return true;
}

static bool join_texts(DogVm *vm, const DogType *const *types, uint32_t count,
                       const DogSlot *values, DogSlot *text) {
    if (are_all_strings(types, count)) {
        return dog_result_object(text, dog_string_join(vm, values, count, dog_text_of("")));
    }
    DogScratch scratch;
    DogBuffer *out = dog_scratch_open(vm, &scratch);
    bool is_written = true;
    for (uint32_t i = 0; is_written && i < count; i++) {
        is_written = dog_text_write(vm, out, types[i], values, false);
        values += types[i]->value.slot_count;
    }
    return dog_scratch_finish(&scratch, is_written, text);
}

// A long string at the start is extended as by `+`, so that `s = "${s}..."` in a loop does not copy
// all of `s` on each pass.
DOG_DEFINE_BUILTIN(interpolate) {
    enum { WORTH_EXTENDING = 4 * DOG_SHORT_STRING };
    const DogType *const *types = self->signature->parameters;
    uint32_t count = self->signature->parameter_count;
    if (count == 0 || types[0] != &dog_type_string || inputs[0].string->length < WORTH_EXTENDING) {
        return join_texts(vm, types, count, inputs, outputs);
    }
    DogSlot rest;
    if (!join_texts(vm, types + 1, count - 1, inputs + 1, &rest)) return false;
    DogRoot root;
    dog_root_push_objects(vm, &root, &rest, 1);
    DogString *whole = dog_string_concat(vm, inputs[0].string, rest.string);
    dog_root_pop(vm, &root);
    return dog_result_object(outputs, whole);
}

DOG_DEFINE_BUILTIN(quote) {
    const DogSignature *signature = self->signature;
    DogScratch scratch;
    DogBuffer *out = dog_scratch_open(vm, &scratch);
    bool is_written = true;
    for (uint32_t i = 0; is_written && i < signature->parameter_count; i++) {
        if (i > 0) dog_buffer_add_string(out, ", ");
        is_written = dog_text_write(vm, out, signature->parameters[i], inputs, true);
        inputs += signature->parameters[i]->value.slot_count;
    }
    return dog_scratch_finish(&scratch, is_written, outputs);
}

// Data that is too deep to write is cut short, so that the assert's own error is still the one
// thrown.
static bool write_side(DogVm *vm, DogBuffer *out, const char *label, const DogType *type,
                       const DogSlot *value) {
    dog_buffer_add_string(out, label);
    if (!dog_text_write(vm, out, type, value, true)) dog_buffer_add_string(out, "...");
    dog_buffer_add_byte(out, '\n');
    return vm->halt == DOG_OK;
}

DOG_DEFINE_BUILTIN(explain) {
    const DogType *left = self->signature->parameters[1], *right = self->signature->parameters[2];
    DogScratch scratch;
    DogBuffer *out = dog_scratch_open(vm, &scratch);
    bool is_written = write_side(vm, out, "   left: ", left, inputs + 1) &&
                      write_side(vm, out, "  right: ", right, inputs + 1 + left->value.slot_count);
    DogSlot text;
    if (!dog_scratch_finish(&scratch, is_written, &text)) return false;
    dog_barrier(vm, inputs[0].error->explanation);
    inputs[0].error->explanation = text.string;
    return true;
}

static bool send(DogVm *vm, const DogOutput *output, DogText text) {
    if (text.length == 0 || output->write == NULL) return true;
    return output->write(output->context, text.bytes, text.length) ||
           dog_vm_throw(vm, DOG_ERROR_IO_FAILURE, "cannot write to the %s",
                        output == &vm->output ? "output" : "error output");
}

// Sends what has been gathered, and empties the buffer.
static bool flush(DogVm *vm, const DogOutput *output, DogBuffer *gathered) {
    if (gathered->failed) return dog_vm_halt(vm, DOG_OUT_OF_MEMORY);
    DogText text = dog_buffer_text(gathered);
    gathered->length = 0;
    return send(vm, output, text);
}

// A call's text reaches the host in one piece, except that a long string is not copied for that.
static bool print_value(DogVm *vm, const DogOutput *output, DogBuffer *gathered,
                        const DogType *type, const DogSlot *value) {
    enum { LONG_STRING = 4096 };
    if (type != &dog_type_string || value->string->length < LONG_STRING) {
        return dog_text_write(vm, gathered, type, value, false);
    }
    return dog_charge_bytes(vm, value->string->length) && flush(vm, output, gathered) &&
           send(vm, output, dog_string_text(value->string));
}

static bool print_values(DogVm *vm, const DogOutput *output, const DogSignature *signature,
                         const DogSlot *values, bool is_line) {
    DogScratch scratch;
    DogBuffer *gathered = dog_scratch_open(vm, &scratch);
    bool is_written = true;
    for (uint32_t i = 0; is_written && i < signature->parameter_count; i++) {
        if (is_line && i > 0) dog_buffer_add_byte(gathered, ' ');
        is_written = print_value(vm, output, gathered, signature->parameters[i], values);
        values += signature->parameters[i]->value.slot_count;
    }
    if (is_line) dog_buffer_add_byte(gathered, '\n');
    is_written = is_written && flush(vm, output, gathered);
    dog_scratch_close(&scratch);
    return is_written;
}

DOG_DEFINE_BUILTIN(print) { return print_values(vm, &vm->output, self->signature, inputs, true); }

DOG_DEFINE_BUILTIN(write) { return print_values(vm, &vm->output, self->signature, inputs, false); }

DOG_DEFINE_BUILTIN(io_eprint) {
    return print_values(vm, &vm->error_output, self->signature, inputs, true);
}
