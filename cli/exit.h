// cli/exit.h: the exit statuses of the command.
#ifndef DOG_CLI_EXIT_H
#define DOG_CLI_EXIT_H

typedef enum DogExit {
    DOG_EXIT_OK = 0,
    DOG_EXIT_THROWN = 1,
    DOG_EXIT_TEST_FAILED = 1,
    DOG_EXIT_DIFFERENT = 1, // from a command that compares
    DOG_EXIT_NOTHING_FOUND = 1,
    DOG_EXIT_USAGE = 2, // also a file that cannot be read or written
    DOG_EXIT_COMPILE_ERROR = 3,
    DOG_EXIT_REFUSED = 4,
    DOG_EXIT_LIMIT = 5,
    DOG_EXIT_INTERRUPTED = 130, // as a shell reports an end by Ctrl-C
} DogExit;

// For a command that goes on after a failure. The higher status tells of the graver fault.
static inline int dog_exit_worse(int first, int second) { return first > second ? first : second; }

#endif
