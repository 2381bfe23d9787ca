// cli/prompt/memory.h: the inputs that a prompt keeps, and which of them a new one needs.
//
// The compiler reads the declarations of all that an input is linked to, and its module lists them.
// Linking each to every earlier one would make a long session slow and large, so it gets only those
// that declare the names it uses, and what their declarations use in turn.
//
// These functions run as protected work in the memory's arena.
#ifndef DOG_CLI_PROMPT_MEMORY_H
#define DOG_CLI_PROMPT_MEMORY_H

#include "dog.h"
#include "parser/ast.h"

typedef DOG_LIST(uint32_t) DogInputNumbers;

typedef struct DogKeptInput {
    DogProgram *program;
    DogInputNumbers needs; // earlier ones, without which its declarations cannot be read
} DogKeptInput;

// Set `arena` and leave the rest zero.
typedef struct DogPromptMemory {
    DogArena *arena;
    DOG_LIST(DogKeptInput) inputs;
    DogMap by_name;            // the newest input that declares each name
    DogMap by_file;            // the input whose program holds each file
    DogInputNumbers importers; // those that brought in a module, which later imports must share
} DogPromptMemory;

// Remembers an input that has run to its end.
void dog_prompt_memory_keep(DogPromptMemory *memory, const DogAstModule *ast, DogProgram *program);

// These list programs, oldest first and ending in NULL: those that an input needs, and all.
DogProgram **dog_prompt_memory_links(const DogPromptMemory *memory, const DogAstModule *ast,
                                     DogArena *scratch);
DogProgram **dog_prompt_memory_all_links(const DogPromptMemory *memory, DogArena *scratch);

#endif
