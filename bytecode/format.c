// bytecode/format.c: opcodes, and the header that guards a module.
#include "bytecode/format.h"

static_assert(DOG_OPCODE_ROWS - DOG_OP_COUNT >= 0, "opcodes have room for every row");

// The mixes that are first-level, a letter for each operand but a label; `f` is the T of a file's
// variable. Modules store these positions: add at the end of a row.
static const char mixes[DOG_FORMS_LIST + 1][DOG_MOST_MIXES][DOG_MIX_OPERANDS] = {
    [DOG_FORMS_MOVE] = {"rr", "rk", "or", "ok", "ro", "ra", "ar", "ak", "aa", "rt", "tr", "tk",
                        "rf", "fr"},
    [DOG_FORMS_ARITHMETIC] = {"rrr", "orr", "aaa", "rrk", "aar", "ork", "aak", "rkr"},
    [DOG_FORMS_UNARY] = {"rr", "or", "aa"},
    [DOG_FORMS_COMPARISON] = {"rrr", "orr", "rrk", "rkr", "rak"},
    [DOG_FORMS_LOOP] = {"rrk", "rkk", "rrr"},
};

// Operations with the REGISTERS forms differ in length, so their mixes are told by rule.
enum { ALL_REGISTERS, LAST_IS_CONSTANT, RESULT_IS_OUTPUT, REGISTER_MIXES };

static DogPlace place_of(char letter) {
    switch (letter) {
    case 'o': return DOG_PLACE_OUTPUT;
    case 'a': return DOG_PLACE_BOUND;
    case 't': return DOG_PLACE_THROUGH;
    case 'f': return DOG_PLACE_FILE;
    case 'k': return DOG_PLACE_CONSTANT;
    default: return DOG_PLACE_REGISTER;
    }
}

static bool vary_registers(uint32_t number, DogMix *mix) {
    if (number == LAST_IS_CONSTANT) {
        if (mix->operand_count == mix->result_count) return false;
        DogPlace *last = &mix->places[mix->operand_count - 1];
        if (*last == DOG_PLACE_LABEL) return false;
        *last = DOG_PLACE_CONSTANT;
    } else if (number == RESULT_IS_OUTPUT) {
        if (mix->result_count == 0) return false;
        mix->places[0] = DOG_PLACE_OUTPUT;
    }
    return number < REGISTER_MIXES;
}

bool dog_format_mix(DogOp op, uint32_t number, DogMix *mix) {
    const DogOperation *row = &dog_operations[op];
    if (number >= DOG_MOST_MIXES) return false;
    const char *places = mixes[row->forms][number];
    if (places[0] == '\0' && row->forms != DOG_FORMS_REGISTERS) return false;
    uint32_t count = 0;
    mix->result_count = 0;
    for (const char *letter = row->operands; *letter != '\0'; letter++) {
        if (*letter == '=') {
            mix->result_count = count;
        } else {
            mix->places[count] = *letter == 'L' ? DOG_PLACE_LABEL : place_of(places[count]);
            count++;
        }
    }
    mix->operand_count = count;
    return row->forms != DOG_FORMS_REGISTERS || vary_registers(number, mix);
}

static bool has_mix(const DogInstruction *instruction, const DogMix *mix) {
    if (instruction->result_count != mix->result_count) return false;
    if (instruction->operand_count != mix->operand_count) return false;
    for (uint32_t i = 0; i < mix->operand_count; i++) {
        if (instruction->operands[i].place != mix->places[i]) return false;
    }
    return true;
}

// A quick test that rules most mixes out. Where a row has a label, that comes after its letters.
static bool may_have_mix(const DogInstruction *instruction, uint32_t number) {
    const char *places = mixes[dog_operations[instruction->op].forms][number];
    for (uint32_t i = 0; i < instruction->operand_count && places[i] != '\0'; i++) {
        if (instruction->operands[i].place != place_of(places[i])) return false;
    }
    return true;
}

uint32_t dog_format_opcode(const DogInstruction *instruction) {
    DogOp op = instruction->op;
    if (dog_operations[op].forms == DOG_FORMS_LIST) return 1 + op;
    for (uint32_t number = 0; number < DOG_MOST_MIXES; number++) {
        if (!may_have_mix(instruction, number)) continue;
        DogMix mix;
        if (dog_format_mix(op, number, &mix) && has_mix(instruction, &mix)) {
            return 1 + number * DOG_OPCODE_ROWS + op;
        }
    }
    return DOG_OPCODE_SECOND_LEVEL;
}

// Each step can be undone, whichever of its two arguments is the unknown.
static uint64_t absorb(uint64_t sum, uint64_t word) {
    sum = (sum ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return sum ^ sum >> 32;
}

uint64_t dog_format_checksum(DogText module) {
    uint64_t sum = module.length;
    size_t at = DOG_FORMAT_HEADER_SIZE;
    for (; module.length - at >= 8; at += 8) {
        sum = absorb(sum, dog_format_load(module.bytes + at, 8));
    }
    return absorb(sum, dog_format_load(module.bytes + at, module.length - at));
}

void dog_format_seal_as(char *file, size_t length, const char *magic, uint32_t version) {
    memcpy(file, magic, DOG_FORMAT_VERSION_AT);
    dog_format_store(file + DOG_FORMAT_VERSION_AT, version, 4);
    dog_format_store(file + DOG_FORMAT_LENGTH_AT, length, 8);
    uint64_t checksum = dog_format_checksum((DogText){file, length});
    dog_format_store(file + DOG_FORMAT_CHECKSUM_AT, checksum, 8);
}

void dog_format_seal(char *module, size_t length) {
    dog_format_seal_as(module, length, DOG_FORMAT_MAGIC, DOG_FORMAT_VERSION);
}

bool dog_module_has_magic(DogText bytes) {
    enum { TELLING_BYTES = 4 };
    size_t length = bytes.length < TELLING_BYTES ? bytes.length : TELLING_BYTES;
    return length > 0 && memcmp(bytes.bytes, DOG_FORMAT_MAGIC, length) == 0;
}
