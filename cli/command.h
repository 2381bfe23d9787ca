// cli/command.h: what a subcommand is, and the table of them.
//
// To add one, write its file, declare it here, and list it in cli/main.c.
#ifndef DOG_CLI_COMMAND_H
#define DOG_CLI_COMMAND_H

#include "cli/exit.h"
#include "cli/options.h"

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
