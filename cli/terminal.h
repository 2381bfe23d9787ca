// cli/terminal.h: the command's standard output and standard error.
//
// Standard output is buffered, and is flushed before anything goes to standard error, so the two
// keep their order when they share a file.
#ifndef DOG_CLI_TERMINAL_H
#define DOG_CLI_TERMINAL_H

#include "dog.h"
#include "support/base.h"

// Makes a closed pipe or an oversized file an error to report, where it would have been a signal.
void dog_terminal_open(void);

// Flushes standard output. If that has ever failed, it says so and gives the status for a file that
// cannot be written, since any other may promise that the output is there.
int dog_terminal_close(int status);

// Whether standard error is a terminal, and NO_COLOR is unset or empty.
bool dog_terminal_has_colour(void);

// These write a line to standard error; the first puts "dog: error: " before it.
void dog_terminal_error(const char *pattern, ...) DOG_PRINTF(1, 2);
void dog_terminal_say(const char *pattern, ...) DOG_PRINTF(1, 2);

// These say what has failed, and give the exit status for it. The first says "cannot `verb` `path`"
// and the reason for an errno value.
int dog_terminal_fail_file(const char *verb, const char *path, int error);
int dog_terminal_fail_memory(void);

// Write to standard output and to standard error. They suit a DogOutput, and ignore its context.
bool dog_terminal_write(void *context, const char *bytes, size_t length);
bool dog_terminal_write_error(void *context, const char *bytes, size_t length);

// Ends a line that has been left open on standard output, and flushes it.
void dog_terminal_end_line(void);

// Lets the streams be used again after Ctrl-C cut a read or a write short, or Ctrl-D ended a read.
void dog_terminal_recover(void);

#endif
