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

static bool takes_only_strings(const DogSignature *signature) {
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        if (signature->parameters[i] != &dog_type_string) return false;
    }
    return true;
}

DOG_DEFINE_BUILTIN(interpolate) {
    const DogSignature *signature = self->signature;
    if (takes_only_strings(signature)) {
        DogText nothing = dog_text_of("");
        return dog_result_object(outputs,
                                 dog_string_join(vm, inputs, signature->parameter_count, nothing));
    }
    DogScratch scratch;
    DogBuffer *out = dog_scratch_open(vm, &scratch);
    bool is_written = true;
    for (uint32_t i = 0; is_written && i < signature->parameter_count; i++) {
        is_written = dog_text_write(vm, out, signature->parameters[i], inputs, false);
        inputs += signature->parameters[i]->value.slot_count;
    }
    return dog_scratch_finish(&scratch, is_written, outputs);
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
    (void)outputs;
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
