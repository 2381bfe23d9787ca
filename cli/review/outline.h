// cli/review/outline.h: a module reduced to what a comparison looks at.
//
// Everything gets a number that stands for its content, and equal content in either module gets the
// same number. Left out are positions, labels, lines, the names of variables, the order of
// declarations, and the name of the entry file.
#ifndef DOG_CLI_REVIEW_OUTLINE_H
#define DOG_CLI_REVIEW_OUTLINE_H

#include "bytecode/listing.h"
#include "cli/review/align.h"
#include "support/map.h"

// A function, or a declaration.
typedef struct DogSection {
    uint32_t identity; // the same for its counterpart, and for no other section of its own module
    uint32_t heading;  // a function's type, or a declaration's first line
    DogSequence rows;  // instructions without their targets, or a declaration's other lines
    uint32_t file;     // DOG_NONE where it has none, or for the entry file
    const DogFunction *function;  // NULL for a declaration
    const DogFunction *maker;     // of a closure, if known
    DOG_LIST(const char *) lines; // of a declaration, with the heading first
} DogSection;

typedef struct DogOutline {
    const DogModule *module;
    DOG_LIST(DogSection) sections;
    DogMap positions; // from an identity to its section's index
} DogOutline;

// Outlines that are to be compared share `numbers`, which starts empty.
DogOutline dog_outline(DogArena *arena, DogMap *numbers, const DogModule *module);

// Returns NULL if there is none.
const DogSection *dog_outline_find(const DogOutline *outline, uint32_t identity);

#endif
