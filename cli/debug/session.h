// cli/debug/session.h: one run of `dog debug`, and the commands that a person types in it.
#ifndef DOG_CLI_DEBUG_SESSION_H
#define DOG_CLI_DEBUG_SESSION_H

#include <signal.h>

#include "cli/debuggee.h"
#include "cli/line_editor.h"

enum { DOG_MOST_BREAKPOINTS = 1000 };

typedef struct DogSession {
    DogDebuggee debuggee;
    DogDebugger *debugger;
    DogLineEditor *editor;
    struct sigaction editor_interrupt;
    DogCallPlace place; // of the selected call

    // By the number that the person sees, less one. A deleted one has the id 0.
    DogBreakpoint breakpoints[DOG_MOST_BREAKPOINTS];
    uint32_t breakpoint_count;

    bool has_move; // the last command was one that ends the pause
    DogMove move;
} DogSession;

// ---- commands.c ----

// Carries out a line, which it may change.
void dog_session_obey(DogSession *session, char *line);

// The name of a command, or NULL past the last.
const char *dog_session_command_name(size_t index);

// ---- display.c ----

// Says why the library has failed, unless the status is DOG_OK. Returns whether it is.
bool dog_session_check(const DogSession *session, DogStatus status);

// Returns false if there is no such call.
bool dog_session_find_call(const DogSession *session, DogCallPlace place, DogCallView *call);

void dog_session_show_pause(const DogSession *session, const DogPause *pause);
void dog_session_show_selected(const DogSession *session);
void dog_session_show_source(const DogCallView *call, uint32_t lines_around);
void dog_session_show_stack(const DogSession *session);
void dog_session_show_stacks(const DogSession *session);
void dog_session_show_members(const DogSession *session, uint32_t members);
void dog_session_show_breakpoint(const DogSession *session, uint32_t index);

#endif
