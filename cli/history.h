// cli/history.h: the file that keeps typed lines from one run to the next.
//
// People type secrets, so only the user can read it. Each line is appended as it is entered, so a
// crash loses none and several terminals can share the file. History is a convenience: where it
// cannot be kept, these do nothing.
#ifndef DOG_CLI_HISTORY_H
#define DOG_CLI_HISTORY_H

#include "support/buffer.h"

enum { DOG_HISTORY_LINES = 1000 };

// Opens the file `name` of the user's state folder, and appends its newest lines to `lines`, each
// with its line end. Returns a descriptor for the caller to close, or -1.
int dog_history_open(const char *name, DogBuffer *lines);

// `line` has its line end.
void dog_history_add(int descriptor, DogText line);

#endif
