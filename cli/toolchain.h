// cli/toolchain.h: running the user's C compiler on generated code.
//
// A function that returns false or NULL has said why.
#ifndef DOG_CLI_TOOLCHAIN_H
#define DOG_CLI_TOOLCHAIN_H

#include "cli/path.h"
#include "support/buffer.h"

// A private folder, for one C file and what the compiler makes of it.
typedef struct DogWorkshop {
    DogPath folder, source, product;
} DogWorkshop;

#define DOG_WORKSHOP_PREFIX "dog-work-"

// Makes it in `parent`, or if that is NULL among the temporary files.
bool dog_workshop_open(DogWorkshop *workshop, const char *parent);

// Removes a workshop's folder, with what is in it.
void dog_workshop_remove(const char *folder);

typedef enum DogProduct { DOG_PRODUCT_SHARED_OBJECT, DOG_PRODUCT_PROGRAM } DogProduct;

bool dog_toolchain_compile(const DogWorkshop *workshop, DogText source, DogProduct product);

// Appends bytes that differ if the compiler, its flags or this build of Dog do.
void dog_toolchain_identify(DogBuffer *out);

#endif
