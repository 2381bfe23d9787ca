// cli/command.h: what a subcommand is, and the table of them.
//
// To add one, write its file, declare it here, and list it in cli/main.c.
#ifndef DOG_CLI_COMMAND_H
#define DOG_CLI_COMMAND_H

#include "cli/options.h"

typedef enum DogExit {
    DOG_EXIT_OK = 0,
    DOG_EXIT_THROWN = 1,
    DOG_EXIT_TEST_FAILED = 1,
    DOG_EXIT_DIFFERENT = 1, // from a command that compares
    DOG_EXIT_USAGE = 2,     // also a file that cannot be read or written
    DOG_EXIT_COMPILE_ERROR = 3,
    DOG_EXIT_REFUSED = 4,
    DOG_EXIT_LIMIT = 5,
    DOG_EXIT_INTERRUPTED = 130, // as a shell reports an end by Ctrl-C
} DogExit;

// For a command that goes on after a failure. The higher status tells of the graver fault.
static inline int dog_exit_worse(int first, int second) { return first > second ? first : second; }

struct DogCommand {
    const char *name;
    const char *operands;  // as the usage line shows them
    const char *summary;   // one line, for the list of commands
    const char *details;   // a paragraph for its own help
    uint64_t options;      // a DOG_OPTION_BIT for each that it takes
    bool passes_arguments; // what follows the first operand is the script's, options and all
    size_t least_operands, most_operands;
    int (*run)(const DogOptions *options); // returns the exit status
};

extern const DogCommand dog_command_run, dog_command_build, dog_command_check, dog_command_list;
extern const DogCommand dog_command_diff, dog_command_fmt;
extern const DogCommand dog_command_inspect, dog_command_profile, dog_command_lsp;
extern const DogCommand dog_command_debug, dog_command_dap;
extern const DogCommand dog_command_test, dog_command_prompt;

#endif
