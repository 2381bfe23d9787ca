// cli/line_editor.h: reading lines from a person, with editing, history and completion.
#ifndef DOG_CLI_LINE_EDITOR_H
#define DOG_CLI_LINE_EDITOR_H

#include "support/buffer.h"

typedef struct DogLineEditor DogLineEditor;

// Appends to `words` each word that may stand at the end of `text`, with a NUL after it. `text` is
// the line up to the cursor. The editor picks those that begin with what has been typed.
typedef void DogCompleter(void *context, DogText text, DogBuffer *words);

static inline void dog_completer_add(DogBuffer *words, const char *word) {
    dog_buffer_add(words, (DogText){word, strlen(word) + 1});
}

typedef enum DogLineStatus {
    DOG_LINE_READ,
    DOG_LINE_DROPPED, // by Ctrl-C
    DOG_LINE_END,     // by Ctrl-D, or the end of the input
} DogLineStatus;

// Reads standard input. If that is a terminal, the history is kept in the file `history_name` of
// the user's state folder. `complete` may be NULL. Returns NULL if there is not enough memory.
//
// Until the editor is closed, Ctrl-C does not end the process.
DogLineEditor *dog_line_editor_open(const char *history_name, DogCompleter *complete,
                                    void *context);
void dog_line_editor_close(DogLineEditor *editor);

// `line` has no line end, and lasts until the next read.
DogLineStatus dog_line_editor_read(DogLineEditor *editor, const char *prompt, DogText *line);

#endif
