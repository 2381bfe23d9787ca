// bytecode/inspection.c: words a refusal, and gives up on the module.
#include "bytecode/inspection.h"

enum { FREE_WORK = 1 << 28, WORK_PER_BYTE = 256 };

DogInspection dog_inspection_new(DogModule *module, size_t size, DogBuffer *reason) {
    return (DogInspection){
        .module = module,
        .reason = reason,
        .work_left = FREE_WORK + (uint64_t)size * WORK_PER_BYTE,
        .instruction = DOG_NONE,
    };
}

const char *dog_inspection_spell(DogInspection *inspection, const DogType *type) {
    return type == NULL ? "nothing" : dog_type_text(inspection->scratch, type);
}

static void write_subject(const DogInspection *inspection) {
    DogBuffer *reason = inspection->reason;
    const DogFunction *function = inspection->function;
    if (inspection->type != NULL) {
        dog_buffer_add_string(reason, "type '");
        dog_type_write(reason, inspection->type);
        dog_buffer_add_string(reason, "': ");
    }
    if (function == NULL) return;
    dog_buffer_format(reason, "function '%.200s'", function->name);
    if (inspection->instruction != DOG_NONE) {
        const DogInstruction *instruction = &function->instructions[inspection->instruction];
        dog_buffer_format(reason, ", instruction %u (%s, line %u)", inspection->instruction,
                          dog_operations[instruction->op].name, instruction->line);
    }
    dog_buffer_add_string(reason, ": ");
}

void dog_refuse(DogInspection *inspection, const char *pattern, ...) {
    DogBuffer *reason = inspection->reason;
    size_t start = reason->length;
    write_subject(inspection);
    va_list arguments;
    va_start(arguments, pattern);
    dog_buffer_vformat(reason, pattern, arguments);
    va_end(arguments);
    // The names come from the module, and must not steer the terminal that shows them.
    for (size_t i = start; i < reason->length; i++) {
        if ((unsigned char)reason->bytes[i] < ' ') reason->bytes[i] = '?';
    }
    inspection->is_refused = true;
    dog_arena_abandon(&inspection->module->arena);
}
