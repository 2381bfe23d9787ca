// stdlib/format.c: `format`, which pairs each directive of a pattern with a value.
#include "stdlib/directive.h"
#include "stdlib/stdlib.h"
#include "stdlib/text.h"
#include "stdlib/walk.h"
#include "stdlib/work.h"

enum { LONGEST_QUOTED_DIRECTIVE = 40 };

typedef struct Formatter {
    DogVm *vm;
    DogBuffer *out;
    const DogType *const *types; // of the values
    uint32_t count, used;
    const DogSlot *next; // the first value that is not yet used
} Formatter;

static int quoted_length(const DogDirective *directive) {
    size_t length = directive->text.length;
    return length < LONGEST_QUOTED_DIRECTIVE ? (int)length : LONGEST_QUOTED_DIRECTIVE;
}

static bool throw_mismatch(const Formatter *formatter, const DogDirective *directive,
                           const char *wanted, const DogType *given) {
    DogScratch scratch;
    DogBuffer *name = dog_scratch_open(formatter->vm, &scratch);
    if (given != NULL) dog_type_write(name, given);
    dog_vm_throw(formatter->vm, DOG_ERROR_BAD_VALUE,
                 "format: \"%.*s\" takes %s, but value %u is %s%s", quoted_length(directive),
                 directive->text.bytes, wanted, formatter->used, given == NULL ? "nil" : "of type ",
                 dog_buffer_string(name));
    dog_scratch_close(&scratch);
    return false;
}

static bool write_number(const Formatter *formatter, const DogDirective *directive,
                         DogDatum number) {
    DogBuffer *out = formatter->out;
    switch (directive->conversion) {
    case 'd':
        if (number.type == &dog_type_int) {
            dog_directive_write_decimal(out, directive, number.slots->integer);
        } else if (number.type == &dog_type_int128) {
            dog_directive_write_decimal(out, directive, dog_slots_int128(number.slots));
        } else {
            return throw_mismatch(formatter, directive, "an int or int128", number.type);
        }
        return true;
    case 'x':
    case 'X':
    case 'o':
        if (number.type != &dog_type_int) {
            return throw_mismatch(formatter, directive, "an int", number.type);
        }
        dog_directive_write_bits(out, directive, number.slots->bits);
        return true;
    default:
        if (number.type != &dog_type_double) {
            return throw_mismatch(formatter, directive, "a double", number.type);
        }
        dog_directive_write_double(out, directive, number.slots->real);
        return true;
    }
}

static bool write_directive(Formatter *formatter, const DogDirective *directive) {
    DogVm *vm = formatter->vm;
    if (directive->conversion == '%') {
        dog_buffer_add_byte(formatter->out, '%');
        return true;
    }
    if (formatter->used == formatter->count) {
        return dog_vm_throw(
            vm, DOG_ERROR_BAD_VALUE, "format: \"%.*s\" needs value %u, but the call gives %u",
            quoted_length(directive), directive->text.bytes, formatter->used + 1, formatter->count);
    }
    const DogType *type = formatter->types[formatter->used++];
    const DogSlot *value = formatter->next;
    formatter->next += type->value.slot_count;

    // Padding is paid for first, since a few bytes of pattern can ask for gigabytes of it.
    bool is_text = directive->conversion == 's';
    if (!dog_charge_bytes(vm, directive->width + (is_text ? 0 : directive->precision)))
        return false;
    if (!is_text) return write_number(formatter, directive, dog_datum_of(type, value));
    size_t start = formatter->out->length;
    if (!dog_text_write(vm, formatter->out, type, value, false)) return false;
    dog_directive_fit_text(formatter->out, directive, start);
    return true;
}

static bool write_pattern(Formatter *formatter, DogText pattern) {
    DogVm *vm = formatter->vm;
    if (!dog_charge_bytes(vm, pattern.length)) return false;
    const char *at = pattern.bytes, *end = at + pattern.length;
    while (at < end) {
        const char *percent = *at == '%' ? at : memchr(at, '%', (size_t)(end - at));
        dog_buffer_add(formatter->out, (DogText){at, (size_t)((percent ? percent : end) - at)});
        if (percent == NULL) break;
        DogDirective directive;
        const char *problem =
            dog_directive_read((DogText){percent, (size_t)(end - percent)}, &directive);
        if (problem != NULL) {
            return dog_vm_throw(vm, DOG_ERROR_BAD_VALUE, "format: \"%.*s\" %s",
                                quoted_length(&directive), percent, problem);
        }
        if (!write_directive(formatter, &directive)) return false;
        at = percent + directive.text.length;
    }
    return formatter->used == formatter->count ||
           dog_vm_throw(vm, DOG_ERROR_BAD_VALUE,
                        "format: the pattern takes %u of the %u values given", formatter->used,
                        formatter->count);
}

DOG_DEFINE_BUILTIN(format) {
    DogScratch scratch;
    Formatter formatter = {.vm = vm,
                           .out = dog_scratch_open(vm, &scratch),
                           .types = self->signature->parameters + 1,
                           .count = self->signature->parameter_count - 1,
                           .next = inputs + 1};
    bool is_written = write_pattern(&formatter, dog_string_text(inputs[0].string));
    return dog_scratch_finish(&scratch, is_written, outputs);
}
