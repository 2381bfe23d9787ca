// cli/debug/console.h: one run of `dog debug`, and the commands that a person types in it.
#ifndef DOG_CLI_DEBUG_CONSOLE_H
#define DOG_CLI_DEBUG_CONSOLE_H

#include <signal.h>

#include "cli/debuggee.h"
#include "cli/line_editor.h"

enum { DOG_MOST_BREAKPOINTS = 1000 };

typedef struct DogConsole {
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
} DogConsole;

// ---- commands.c ----

// Carries out a line, which it may change.
void dog_console_obey(DogConsole *console, char *line);

// The name of a command, or NULL past the last.
const char *dog_console_command_name(size_t index);

// ---- display.c ----

// Says why the library has failed, unless the status is DOG_OK. Returns whether it is.
bool dog_console_check(const DogConsole *console, DogStatus status);

// Returns false if there is no such call.
bool dog_console_find_call(const DogConsole *console, DogCallPlace place, DogCallView *call);

void dog_console_show_pause(const DogConsole *console, const DogPause *pause);
void dog_console_show_selected(const DogConsole *console);
void dog_console_show_source(const DogCallView *call, uint32_t lines_around);
void dog_console_show_stack(const DogConsole *console);
void dog_console_show_stacks(const DogConsole *console);
void dog_console_show_members(const DogConsole *console, uint32_t members);
void dog_console_show_breakpoint(const DogConsole *console, uint32_t index);

#endif
