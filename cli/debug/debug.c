// cli/debug/debug.c: dog debug: reads commands while the script is paused.
#include <signal.h>
#include <unistd.h>

#include "cli/debug/console.h"
#include "cli/terminal.h"

static const char prompt[] = "(dog) ";

static DogDebugger *running_debugger; // for the signal handler

static void on_interrupt(int) { dog_debug_pause(running_debugger); }

// Ctrl-C is the debugger's while the script runs, and the line editor's during a pause.
static void catch_interrupt(DogConsole *console) {
    running_debugger = console->debugger;
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, &console->editor_interrupt);
}

static void release_interrupt(const DogConsole *console) {
    sigaction(SIGINT, &console->editor_interrupt, NULL);
}

static void add_names(const DogConsole *console, uint32_t members, DogBuffer *words) {
    DogValueViews values;
    dog_debug_members(console->debugger, members, 0, SIZE_MAX, &values);
    for (size_t i = 0; i < values.count; i++) dog_completer_add(words, values.items[i].name);
}

// The first word is a command, and a later one may be a variable.
static void complete(void *context, DogText text, DogBuffer *words) {
    const DogConsole *console = context;
    DogCallView call;
    if (memchr(text.bytes, ' ', text.length) == NULL) {
        for (size_t i = 0; dog_console_command_name(i) != NULL; i++)
            dog_completer_add(words, dog_console_command_name(i));
    } else if (dog_console_find_call(console, console->place, &call)) {
        add_names(console, call.locals, words);
        add_names(console, call.globals, words);
    }
}

// Commands from a file or a pipe are echoed, so that the output reads as a session does.
static void obey_line(DogConsole *console, DogText text, bool is_typed) {
    DogBuffer line = dog_buffer_new(dog_allocator_default());
    dog_buffer_add(&line, text);
    dog_buffer_add_byte(&line, '\0');
    if (!is_typed) printf("%s%.*s\n", prompt, (int)text.length, text.bytes);
    if (!line.failed) dog_console_obey(console, line.bytes);
    dog_buffer_free(&line);
}

static void obey_next_line(DogConsole *console) {
    bool is_typed = isatty(STDIN_FILENO);
    DogText line;
    fflush(stdout);
    DogLineStatus status = dog_line_editor_read(console->editor, is_typed ? prompt : "", &line);
    if (status == DOG_LINE_DROPPED) return;
    if (status == DOG_LINE_END) {
        console->move = (DogMove){DOG_STRIDE_END, false};
        console->has_move = true;
    } else if (is_typed && line.length == 0) {
        console->has_move = console->move.stride != DOG_STRIDE_CONTINUE; // the last step again
    } else {
        obey_line(console, line, is_typed);
    }
}

static DogMove on_pause(DogDebugger *, const DogPause *pause, void *context) {
    DogConsole *console = context;
    release_interrupt(console);
    console->place = (DogCallPlace){0, 0};
    dog_console_show_pause(console, pause);
    for (console->has_move = false; !console->has_move;) obey_next_line(console);
    catch_interrupt(console);
    return console->move;
}

static int debug(DogConsole *console) {
    console->debugger = console->debuggee.debugger;
    DogBreakpoint failure = {.kind = DOG_BREAK_ON_FAILURE};
    DogStatus added = dog_debug_add_breakpoint(console->debugger, &failure);
    console->editor =
        added == DOG_OK ? dog_line_editor_open("debug-history", complete, console) : NULL;
    if (console->editor == NULL) return dog_terminal_fail_memory();
    int status = DOG_EXIT_OK;
    dog_debug_pause(console->debugger);
    catch_interrupt(console);
    dog_debuggee_run(&console->debuggee, &status);
    release_interrupt(console);
    dog_line_editor_close(console->editor);
    return status;
}

static int run(const DogOptions *options) {
    DogConsole console = {};
    int status = dog_debuggee_open(&console.debuggee, options,
                                   (DogDebugConfig){.paused = on_pause, .context = &console});
    if (status == DOG_EXIT_OK) status = debug(&console);
    dog_debuggee_close(&console.debuggee);
    return status;
}

const DogCommand dog_command_debug = {
    .name = "debug",
    .operands = "FILE [ARGS...]",
    .summary = "run a program under the debugger",
    .details =
        "Compiles FILE without the optimiser and pauses at its first line; type 'help' there.\n"
        "It also pauses at an uncaught error, at a limit, and on Ctrl-C, and it can step\n"
        "backward. Commands may come from a pipe.",
    .options = DOG_OPTION_BIT(IMPORT) | DOG_LIMIT_OPTIONS | DOG_OPTION_BIT(RECORD_SIZE),
    .passes_arguments = true,
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
