// bytecode/listing.h: a verified module as text that a person can review.
//
// Everything here works in `scratch`, and so runs under dog_arena_protect.
#ifndef DOG_BYTECODE_LISTING_H
#define DOG_BYTECODE_LISTING_H

#include "bytecode/occupancy.h"
#include "support/source.h"

// What the listings of one module's functions share.
typedef struct DogListing {
    const DogModule *module;
    DogArena *scratch;
    DogSource **sources; // for each file, made when first needed
    DogArena *pieces;    // emptied after each function
} DogListing;

DogListing dog_listing_new(const DogModule *module, DogArena *scratch);

// Appends the whole listing: types, files' variables, imports, and then each function.
void dog_listing_write(const DogModule *module, DogArena *scratch, DogBuffer *out);

// The parts of that.
void dog_listing_write_declarations(DogListing *listing, DogBuffer *out);
void dog_listing_write_function(DogListing *listing, const DogFunction *function, DogBuffer *out);
void dog_listing_write_signature(const DogFunction *function, DogBuffer *out);
void dog_listing_write_slot_map(DogListing *listing, const DogFunction *function, DogBuffer *out);
void dog_listing_write_import(const DogImport *import, DogBuffer *out);

// A declared type is listed as a heading, which has no line end, and a line for each member.
bool dog_listing_is_declared(const DogType *type);
void dog_listing_write_type_heading(const DogType *type, DogBuffer *out);
void dog_listing_write_members(const DogModule *module, const DogType *type, DogBuffer *out);

// A file's text, which is empty if the source was stripped.
DogSource *dog_listing_source(DogListing *listing, uint32_t file);

// A line of a file without its indentation; empty if the source was stripped.
DogText dog_listing_source_line(DogListing *listing, uint32_t file, uint32_t line);

// One instruction in pieces, for other forms of listing.
typedef struct DogListedInstruction {
    const DogInstruction *instruction;
    const char *label;    // such as "L2" or "retry"; NULL if nothing leads here by name
    const char *name;     // "add.double.orr"
    const char *type;     // the middle of the name, or ""
    const char *places;   // the end of the name, or ""
    const char *operands; // "O0, R0, R1"
    const char *meaning;  // the same by their names in the source: "sum = a + b"; or ""
    const char *handler;  // the label that an error here goes to, or NULL
    uint32_t file;        // that holds the instruction's line, which inlining may change
    bool is_second_level;
    uint32_t size; // bytes in a `.dogc`, without the debug tables
} DogListedInstruction;

// Returns one for each of the function's instructions, in `arena`.
DogListedInstruction *dog_listing_describe(const DogModule *module, const DogFunction *function,
                                           DogArena *arena);

// Appends the instruction's line of a listing.
void dog_listing_write_instruction(uint32_t at, const DogListedInstruction *listed, DogBuffer *out);

// Whether the instruction comes from another place in the source than the one before it.
bool dog_listing_starts_line(const DogFunction *function, uint32_t at);

// Appends that place, as in "line 3: x += 1;", with no line end.
void dog_listing_write_origin(DogListing *listing, const DogFunction *function,
                              const DogListedInstruction *listed, DogBuffer *out);

#endif
