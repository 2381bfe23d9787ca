// bytecode/reader.h: the reader's place in a `.dogc`, and the items that every section is made of.
//
// The reader makes sure only that the module can be walked: enums are in range, types exist and are
// laid out, and arrays have their counts. What it all means is for the verifier.
#ifndef DOG_BYTECODE_READER_H
#define DOG_BYTECODE_READER_H

#include "bytecode/format.h"
#include "bytecode/inspection.h"

// What a first-level opcode stands for.
typedef struct DogDecoding {
    uint32_t opcode;
    DogOp op;
    unsigned uses;
    bool is_list;
    DogMix mix;
} DogDecoding;

enum { DOG_READER_DECODINGS = 251 }; // a prime, since opcodes come in strides of a power of two

typedef struct DogReader {
    DogInspection *inspection;
    DogArena *arena; // the module's
    const uint8_t *start, *at, *end;
    // By their numbers in the file. Number 0 is the empty name, and no type.
    DogText *names;
    const DogType **types;
    uint32_t name_count, type_count;
    DogOperand *spare_operands; // taken from the arena many at a time
    uint32_t spare_operand_count;
    DogDecoding decodings[DOG_READER_DECODINGS]; // the latest opcode with each remainder
} DogReader;

// Refuses the module, naming the byte that was reached.
[[noreturn]] void dog_reader_reject(DogReader *reader, const char *fault);

uint64_t dog_reader_long_number(DogReader *reader);

DOG_INLINE uint64_t dog_reader_number(DogReader *reader) {
    if (DOG_LIKELY(reader->at < reader->end && *reader->at < 0x80)) return *reader->at++;
    return dog_reader_long_number(reader);
}

DOG_INLINE uint32_t dog_reader_below(DogReader *reader, uint64_t limit, const char *fault) {
    uint64_t number = dog_reader_number(reader);
    if (DOG_UNLIKELY(number >= limit)) dog_reader_reject(reader, fault);
    return (uint32_t)number;
}

DOG_INLINE uint32_t dog_reader_index(DogReader *reader) {
    return dog_reader_below(reader, UINT64_C(1) << 32, "a number needs more than 32 bits");
}

// An index or DOG_NONE.
static inline uint32_t dog_reader_optional(DogReader *reader) {
    return dog_reader_index(reader) - 1;
}

static inline bool dog_reader_flag(DogReader *reader) {
    return dog_reader_below(reader, 2, "a flag is neither 0 nor 1") != 0;
}

// The number of items that follow. Each takes a byte at least, so it is safe to allocate for.
static inline uint32_t dog_reader_count(DogReader *reader) {
    uint32_t count = dog_reader_index(reader);
    if (count > (size_t)(reader->end - reader->at)) {
        dog_reader_reject(reader, "a count is larger than the rest of the file");
    }
    return count;
}

// A name is stored once however often it is used, but whatever uses it may hash or compare it.
static inline const char *dog_reader_name(DogReader *reader) {
    DogText name =
        reader->names[dog_reader_below(reader, reader->name_count, "a name does not exist")];
    dog_inspection_spend(reader->inspection, name.length);
    return name.bytes;
}

static inline const DogType *dog_reader_type_or_none(DogReader *reader) {
    return reader->types[dog_reader_below(reader, reader->type_count, "a type does not exist")];
}

// The type of some value, and so one that has a layout, or will have.
static inline const DogType *dog_reader_type(DogReader *reader) {
    const DogType *type = dog_reader_type_or_none(reader);
    if (type == NULL) dog_reader_reject(reader, "a type is missing");
    if (type->kind == DOG_TYPE_ERROR_KIND) {
        dog_reader_reject(reader, "a kind of error stands as the type of a value");
    }
    return type;
}

// Reads `count` types and the members of the declared ones, and lays them all out.
void dog_reader_types(DogReader *reader, uint32_t count);

void dog_reader_function(DogReader *reader, DogFunction *function);

#endif
