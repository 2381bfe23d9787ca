// bytecode/format.h: what the `.dogc` writer and reader agree on. See docs/module-format.md.
#ifndef DOG_BYTECODE_FORMAT_H
#define DOG_BYTECODE_FORMAT_H

#include "bytecode/module.h"

// No UTF-8 text starts with this byte, and a transfer that changes line ends spoils the rest.
#define DOG_FORMAT_MAGIC "\211DOG\r\n\032\n"

enum {
    DOG_FORMAT_VERSION = 1,
    DOG_FORMAT_VERSION_AT = 8, // offsets in the header
    DOG_FORMAT_LENGTH_AT = 12,
    DOG_FORMAT_CHECKSUM_AT = 20,
    DOG_FORMAT_HEADER_SIZE = 28,
};

enum { DOG_TYPE_FLAG_PUB = 1, DOG_TYPE_FLAG_BUILT_IN = 2 };
enum { DOG_FIELD_FLAG_TABLE = 1, DOG_FIELD_FLAG_LET = 2, DOG_FIELD_FLAG_PUB = 4 };
enum { DOG_VARIABLE_FLAG_OUTPUT = 1, DOG_VARIABLE_FLAG_SHARED = 2, DOG_VARIABLE_FLAG_BITS = 2 };
enum { DOG_PLACE_BITS = 3 };

// A first-level opcode is 1 + mix * DOG_OPCODE_ROWS + the operation's row, so appending a row or a
// mix moves none, and each operation's commonest mix has the smallest number.
enum { DOG_OPCODE_SECOND_LEVEL = 0, DOG_OPCODE_ROWS = 512 };

// The places of a first-level instruction's operands.
enum { DOG_MIX_OPERANDS = 4, DOG_MOST_MIXES = 16 };
typedef struct DogMix {
    uint32_t result_count, operand_count;
    DogPlace places[DOG_MIX_OPERANDS];
} DogMix;

// Gives the operation's mix of this number, or returns false if it has none. An operation with the
// LIST forms has no mixes: its one opcode is that of mix 0.
bool dog_format_mix(DogOp op, uint32_t number, DogMix *mix);

uint32_t dog_format_opcode(const DogInstruction *instruction);

// Covers all that follows the header. A change within any one 8-byte word always shows.
uint64_t dog_format_checksum(DogText module);

// Fills in the header of a module whose contents are complete.
void dog_format_seal(char *module, size_t length);

// The same for another kind of file that has this header.
void dog_format_seal_as(char *file, size_t length, const char *magic, uint32_t version);

static inline uint64_t dog_format_load(const char *bytes, size_t size) {
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? value : __builtin_bswap64(value);
}

static inline void dog_format_store(char *bytes, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++) bytes[i] = (char)(value >> 8 * i);
}

// Small numbers of either sign become small unsigned ones: 0, -1, 1, -2 and so on.
static inline uint64_t dog_format_fold(int64_t value) {
    return (uint64_t)value << 1 ^ (uint64_t)(value >> 63);
}

static inline int64_t dog_format_unfold(uint64_t value) {
    return (int64_t)(value >> 1 ^ -(value & 1));
}

// The members of DogInstruction that are stored as runs, after the code, in the file's order.
enum { DOG_FORMAT_COLUMNS = 3 };
static inline uint32_t *dog_format_column(DogInstruction *instruction, unsigned column) {
    return column == 0   ? &instruction->handler
           : column == 1 ? &instruction->line
                         : &instruction->inlined;
}

static inline bool dog_format_has_base(DogPlace place) {
    return place == DOG_PLACE_THROUGH || place == DOG_PLACE_FILE;
}

#endif
