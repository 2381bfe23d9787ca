// cli/prompt/session.h: what a prompt remembers from one input to the next.
#ifndef DOG_CLI_PROMPT_SESSION_H
#define DOG_CLI_PROMPT_SESSION_H

#include "cli/execute.h"
#include "cli/prompt/memory.h"

// What is known of an input that has needed another line.
typedef struct DogUnfinishedInput {
    size_t parsed,
        scanned; // its length when it was last parsed, and where `open_brackets` is up to
    int64_t open_brackets;
} DogUnfinishedInput;

typedef struct DogSession {
    DogScript script; // for its VM
    const char **import_folders;
    DogArena arena, scratch; // for the memory, and for the input in hand
    DogPromptMemory memory;
    DogUnfinishedInput unfinished;
    size_t input_count;
    char path[sizeof "<input 18446744073709551615>"]; // of the input in hand
} DogSession;

// Returns an exit status. The caller closes the session even if this fails.
int dog_session_open(DogSession *session, const DogOptions *options);
void dog_session_close(DogSession *session);

// Compiles and runs an input, unless it needs another line first: then it returns false. What an
// input declares is kept only if its status is DOG_OK. `is_last` says that no more lines will come.
bool dog_session_enter(DogSession *session, DogText input, bool is_last, DogStatus *status);

// Appends each word that could stand at the end of an input, with a NUL after it.
void dog_session_list_words(DogSession *session, DogText input, DogBuffer *words);

#endif
