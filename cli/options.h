// cli/options.h: reading a subcommand's options, and showing its help.
#ifndef DOG_CLI_OPTIONS_H
#define DOG_CLI_OPTIONS_H

#include "vm/heap.h"

typedef struct DogCommand DogCommand;

typedef enum DogOptionId {
#define DOG_OPTION(id, ...) DOG_OPTION_##id,
#include "cli/options.def"
#undef DOG_OPTION
    DOG_OPTION_COUNT
} DogOptionId;

#define DOG_OPTION_BIT(id) (UINT64_C(1) << DOG_OPTION_##id)
#define DOG_COMPILER_OPTIONS (DOG_OPTION_BIT(IMPORT) | DOG_OPTION_BIT(OPTIMISE))
#define DOG_LIMIT_OPTIONS                                                                          \
    (DOG_OPTION_BIT(MAX_STEPS) | DOG_OPTION_BIT(MAX_MEMORY) | DOG_OPTION_BIT(GC_STRESS))

typedef struct DogOptions {
    // The last value given to each option; "" for one that takes none; NULL if it is absent.
    const char *values[DOG_OPTION_COUNT];

    // The first is left for the entry file's folder. The -I folders follow, and then NULL.
    const char **import_folders;
    size_t import_count;
    bool unoptimised;
    uint64_t max_steps;
    size_t max_memory;
    size_t record_size; // 0 for no full recording
    DogStress stress;

    const char *const *operands; // ending in NULL
    size_t operand_count;
} DogOptions;

// Reads the words that follow `words[0]`. Returns false after saying what is wrong. Either way the
// caller frees the options.
bool dog_options_parse(const DogCommand *command, int count, char **words, DogOptions *options);
void dog_options_free(DogOptions *options);

void dog_options_print_help(const DogCommand *command);

#endif
