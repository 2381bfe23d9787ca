// bytecode/reader_code.c: reads one function: its instructions, and the tables that go with them.
#include "bytecode/instruction.h"
#include "bytecode/reader.h"

DOG_INLINE DogOperand read_operand(DogReader *reader, DogPlace place, uint64_t number,
                                   uint32_t at) {
    if (place == DOG_PLACE_LABEL) number = at + (uint64_t)dog_format_unfold(number);
    if (number > UINT32_MAX) dog_reader_reject(reader, "an operand is out of range");
    uint32_t base = dog_format_has_base(place) ? dog_reader_index(reader) : 0;
    return (DogOperand){place, base, (uint32_t)number};
}

DOG_INLINE DogOperand *take_operands(DogReader *reader, uint32_t count) {
    enum { BATCH = 128 };
    if (count >= reader->spare_operand_count) {
        reader->spare_operand_count = count + BATCH;
        reader->spare_operands =
            DOG_NEW_ARRAY(reader->arena, DogOperand, reader->spare_operand_count);
    }
    reader->spare_operand_count -= count;
    reader->spare_operands += count;
    return reader->spare_operands - count;
}

static void read_placed_operands(DogReader *reader, DogInstruction *instruction, uint32_t at) {
    instruction->result_count = dog_reader_index(reader);
    instruction->operand_count = dog_reader_count(reader);
    instruction->operands = take_operands(reader, instruction->operand_count);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        uint64_t number = dog_reader_number(reader);
        DogPlace place = number & ((1 << DOG_PLACE_BITS) - 1);
        if (place > DOG_PLACE_LABEL) dog_reader_reject(reader, "an operand's place is unknown");
        instruction->operands[i] = read_operand(reader, place, number >> DOG_PLACE_BITS, at);
    }
}

static const DogDecoding *decode(DogReader *reader, uint32_t opcode) {
    DogDecoding *decoding = &reader->decodings[opcode % DOG_READER_DECODINGS];
    if (decoding->opcode == opcode) return decoding;
    uint32_t row = (opcode - 1) % DOG_OPCODE_ROWS;
    uint32_t number = (opcode - 1) / DOG_OPCODE_ROWS;
    if (row >= DOG_OP_COUNT) dog_reader_reject(reader, "an opcode is unknown");
    *decoding =
        (DogDecoding){.opcode = opcode,
                      .op = row,
                      .uses = dog_op_uses(row),
                      .is_list = dog_operations[row].forms == DOG_FORMS_LIST && number == 0};
    if (!decoding->is_list && !dog_format_mix(row, number, &decoding->mix)) {
        dog_reader_reject(reader, "an opcode is unknown");
    }
    return decoding;
}

static void read_mix(DogReader *reader, DogInstruction *instruction, const DogMix *mix,
                     uint32_t at) {
    instruction->result_count = mix->result_count;
    instruction->operand_count = mix->operand_count;
    instruction->operands = take_operands(reader, mix->operand_count);
    for (uint32_t i = 0; i < mix->operand_count; i++) {
        instruction->operands[i] =
            read_operand(reader, mix->places[i], dog_reader_number(reader), at);
    }
}

// Reads the opcode and the operands, and returns what else the operation uses.
static unsigned read_operation(DogReader *reader, DogInstruction *instruction, uint32_t at) {
    uint32_t opcode = dog_reader_index(reader);
    if (opcode == DOG_OPCODE_SECOND_LEVEL) {
        instruction->op = dog_reader_below(reader, DOG_OP_COUNT, "an operation is unknown");
        read_placed_operands(reader, instruction, at);
        return dog_op_uses(instruction->op);
    }
    const DogDecoding *decoding = decode(reader, opcode);
    instruction->op = decoding->op;
    if (decoding->is_list) {
        read_placed_operands(reader, instruction, at);
    } else {
        read_mix(reader, instruction, &decoding->mix, at);
    }
    return decoding->uses;
}

static void read_instruction(DogReader *reader, DogInstruction *instruction, uint32_t at) {
    const uint8_t *start = reader->at;
    unsigned uses = read_operation(reader, instruction, at);
    if (uses & DOG_USES_TYPE) instruction->type = dog_reader_type_or_none(reader);
    if (uses & DOG_USES_PART) instruction->part = dog_reader_type_or_none(reader);
    if (uses & DOG_USES_INDEX) instruction->index = dog_reader_index(reader);
    instruction->size = (uint32_t)(reader->at - start);
}

static void read_column(DogReader *reader, DogFunction *function, unsigned column) {
    uint32_t value = DOG_NONE;
    for (uint32_t at = 0; at < function->instruction_count;) {
        uint32_t left = function->instruction_count - at;
        uint32_t end = at + dog_reader_below(reader, left + 1, "a run passes the last instruction");
        value += (uint32_t)dog_format_unfold(dog_reader_index(reader));
        for (; at < end; at++) *dog_format_column(&function->instructions[at], column) = value;
    }
}

static void read_variable(DogReader *reader, DogVariable *variable) {
    variable->name = dog_reader_name(reader);
    variable->type = dog_reader_type(reader);
    uint32_t home = dog_reader_index(reader);
    variable->place = home & DOG_VARIABLE_FLAG_OUTPUT ? DOG_PLACE_OUTPUT : DOG_PLACE_REGISTER;
    variable->is_shared = home & DOG_VARIABLE_FLAG_SHARED;
    variable->slot = home >> DOG_VARIABLE_FLAG_BITS;
    variable->inlined = dog_reader_optional(reader);
    variable->range_count = dog_reader_count(reader);
    variable->ranges = DOG_NEW_ARRAY(reader->arena, DogRange, variable->range_count);
    uint32_t before = 0;
    for (uint32_t i = 0; i < variable->range_count; i++) {
        DogRange *range = &variable->ranges[i];
        range->start = before + dog_reader_index(reader);
        range->end = before = range->start + dog_reader_index(reader);
    }
}

static void read_units(DogReader *reader, DogFunction *function) {
    function->unit_count = dog_reader_count(reader);
    function->units = DOG_NEW_ARRAY(reader->arena, DogUnit, function->unit_count);
    for (uint32_t i = 0; i < function->unit_count; i++) {
        DogUnit *unit = &function->units[i];
        unit->kind = dog_reader_below(reader, DOG_UNIT_INTERRUPT + 1, "a kind of unit is unknown");
        unit->first_slot = dog_reader_index(reader);
        unit->slot_count = dog_reader_index(reader);
    }
    function->stretch_count = dog_reader_count(reader);
    function->stretches = DOG_NEW_ARRAY(reader->arena, DogStretch, function->stretch_count);
    for (uint32_t i = 0; i < function->stretch_count; i++) {
        function->stretches[i].start = dog_reader_index(reader);
        function->stretches[i].unit = dog_reader_index(reader);
    }
}

static void read_labels_and_inlined_calls(DogReader *reader, DogFunction *function) {
    function->label_count = dog_reader_count(reader);
    function->labels = DOG_NEW_ARRAY(reader->arena, DogLabel, function->label_count);
    for (uint32_t i = 0; i < function->label_count; i++) {
        function->labels[i].name = dog_reader_name(reader);
        function->labels[i].instruction = dog_reader_index(reader);
        function->labels[i].is_interrupt = dog_reader_flag(reader);
    }
    function->inlined_count = dog_reader_count(reader);
    function->inlined = DOG_NEW_ARRAY(reader->arena, DogInlinedCall, function->inlined_count);
    for (uint32_t i = 0; i < function->inlined_count; i++) {
        function->inlined[i].function = dog_reader_index(reader);
        function->inlined[i].line = dog_reader_index(reader);
        function->inlined[i].parent = dog_reader_optional(reader);
    }
}

static const char **read_names(DogReader *reader, uint32_t count) {
    const char **names = DOG_NEW_ARRAY(reader->arena, const char *, count);
    for (uint32_t i = 0; i < count; i++) names[i] = dog_reader_name(reader);
    return names;
}

void dog_reader_function(DogReader *reader, DogFunction *function) {
    function->name = dog_reader_name(reader);
    function->kind =
        dog_reader_below(reader, DOG_FUNCTION_TEST + 1, "a kind of function is unknown");
    function->is_pub = dog_reader_flag(reader);
    function->file = dog_reader_index(reader);
    function->line = dog_reader_index(reader);
    function->type = dog_reader_type(reader);
    function->parameter_names = read_names(reader, function->type->signature.parameter_count);
    function->result_names = read_names(reader, function->type->signature.result_count);
    function->frame_size = dog_reader_index(reader);

    function->instruction_count = dog_reader_count(reader);
    function->instructions =
        DOG_NEW_ARRAY(reader->arena, DogInstruction, function->instruction_count);
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        read_instruction(reader, &function->instructions[i], i);
    }
    for (unsigned column = 0; column < DOG_FORMAT_COLUMNS; column++) {
        read_column(reader, function, column);
    }
    function->variable_count = dog_reader_count(reader);
    function->variables = DOG_NEW_ARRAY(reader->arena, DogVariable, function->variable_count);
    for (uint32_t i = 0; i < function->variable_count; i++) {
        read_variable(reader, &function->variables[i]);
    }
    read_units(reader, function);
    read_labels_and_inlined_calls(reader, function);
}
