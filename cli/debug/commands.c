// cli/debug/commands.c: the commands of `dog debug`, in one table that its help is also made from.
#include "cli/debug/console.h"
#include "support/number.h"
#include "support/suggest.h"

enum { LINES_AROUND = 5 };

static const char spaces[] = " \t\r\n";

typedef struct Command {
    const char *name, *short_name, *operands, *help;
    void (*obey)(DogConsole *console, char *rest); // NULL for a move
    DogStride stride;
} Command;

static const Command *find_command(const char *word);

static char *trim(char *text) {
    text += strspn(text, spaces);
    char *end = text + strlen(text);
    while (end > text && strchr(spaces, end[-1]) != NULL) *--end = '\0';
    return text;
}

// Ends the first word of a trimmed text, and returns what follows it.
static char *split_word(char *text) {
    char *rest = text + strcspn(text, spaces);
    if (*rest != '\0') *rest++ = '\0';
    return trim(rest);
}

static bool read_number(const char *text, uint32_t *number) {
    int64_t value = 0;
    if (!dog_number_read_int(dog_text_of(text), &value) || value < 0 || value > INT32_MAX)
        return false;
    *number = (uint32_t)value;
    return true;
}

static bool require_number(const char *text, uint32_t *number) {
    if (read_number(text, number)) return true;
    puts("error: that command takes a number");
    return false;
}

// ---- Breakpoints ----

// Cuts `if CONDITION` off the text, and returns the condition, or NULL.
static const char *split_condition(char *text) {
    for (char *at = strstr(text, "if "); at != NULL; at = strstr(at + 1, "if ")) {
        if (at != text && strchr(spaces, at[-1]) == NULL) continue;
        *at = '\0';
        trim(text);
        return trim(at + strlen("if"));
    }
    return NULL;
}

static void add_breakpoint(DogConsole *console, DogBreakpoint breakpoint) {
    if (console->breakpoint_count == DOG_MOST_BREAKPOINTS) {
        printf("error: a session can have only %d breakpoints\n", DOG_MOST_BREAKPOINTS);
    } else if (dog_console_check(console,
                                 dog_debug_add_breakpoint(console->debugger, &breakpoint))) {
        console->breakpoints[console->breakpoint_count] = breakpoint;
        dog_console_show_breakpoint(console, console->breakpoint_count++);
    }
}

static void obey_break(DogConsole *console, char *rest) {
    DogBreakpoint breakpoint = {DOG_BREAK_AT_LINE, rest, .condition = split_condition(rest)};
    char *colon = strrchr(rest, ':');
    DogCallView call;
    if (!dog_console_find_call(console, console->place, &call)) return;
    breakpoint.line = call.line;
    if (*rest == '\0' || read_number(rest, &breakpoint.line)) {
        breakpoint.name = call.path;
    } else if (colon != NULL && read_number(colon + 1, &breakpoint.line)) {
        *colon = '\0';
    } else {
        breakpoint.kind = DOG_BREAK_IN_FUNCTION;
    }
    add_breakpoint(console, breakpoint);
}

static void obey_watch(DogConsole *console, char *rest) {
    const char *condition = split_condition(rest);
    add_breakpoint(console, (DogBreakpoint){DOG_BREAK_ON_CHANGE, rest, .condition = condition});
}

static void obey_catch(DogConsole *console, char *rest) {
    const char *condition = split_condition(rest);
    add_breakpoint(console, (DogBreakpoint){DOG_BREAK_ON_THROW, *rest == '\0' ? NULL : rest,
                                            .condition = condition});
}

static void obey_delete(DogConsole *console, char *rest) {
    uint32_t number = 0;
    if (!require_number(rest, &number)) return;
    if (number == 0 || number > console->breakpoint_count ||
        console->breakpoints[number - 1].id == 0) {
        printf("error: there is no breakpoint %u\n", number);
        return;
    }
    dog_debug_remove_breakpoint(console->debugger, console->breakpoints[number - 1].id);
    console->breakpoints[number - 1].id = 0;
}

// ---- Moving and selecting ----

static void obey_back(DogConsole *console, char *rest) {
    const Command *move = find_command(*rest == '\0' ? "next" : rest);
    if (move == NULL || move->obey != NULL || move->stride == DOG_STRIDE_END) {
        puts("error: 'back' takes 'next', 'step', 'out', 'instruction' or 'continue'");
        return;
    }
    console->has_move = true;
    console->move = (DogMove){move->stride, true};
}

static void select_call(DogConsole *console, DogCallPlace place) {
    DogCallView call;
    if (dog_console_find_call(console, place, &call)) {
        console->place = place;
        dog_console_show_selected(console);
    } else {
        puts("error: there is no such call; see 'where' and 'coroutines'");
    }
}

static void obey_frame(DogConsole *console, char *rest) {
    DogCallPlace place = console->place;
    if (*rest == '\0' || require_number(rest, &place.depth)) select_call(console, place);
}

static void obey_coroutine(DogConsole *console, char *rest) {
    DogCallPlace place = {0, 0};
    if (require_number(rest, &place.stack)) select_call(console, place);
}

// ---- Looking ----

static void evaluate(const DogConsole *console, const char *text, bool expands) {
    DogValueViews results;
    DogStatus status = dog_debug_evaluate(console->debugger, console->place, text, &results);
    if (!dog_console_check(console, status)) return;
    for (size_t i = 0; i < results.count; i++) {
        if (expands && results.items[i].members != 0) {
            dog_console_show_members(console, results.items[i].members);
        } else {
            puts(results.items[i].text);
        }
    }
}

static void obey_print(DogConsole *console, char *rest) { evaluate(console, rest, false); }
static void obey_expand(DogConsole *console, char *rest) { evaluate(console, rest, true); }

// The commands that take nothing all have to have the table's signature.
// NOLINTBEGIN(readability-non-const-parameter)

static void obey_breakpoints(DogConsole *console, char *) {
    for (uint32_t i = 0; i < console->breakpoint_count; i++) {
        if (console->breakpoints[i].id != 0) dog_console_show_breakpoint(console, i);
    }
}

static void obey_up(DogConsole *console, char *) {
    select_call(console, (DogCallPlace){console->place.stack, console->place.depth + 1});
}

static void obey_down(DogConsole *console, char *) {
    select_call(console, (DogCallPlace){console->place.stack, console->place.depth - 1});
}

static void obey_where(DogConsole *console, char *) { dog_console_show_stack(console); }

static void obey_coroutines(DogConsole *console, char *) { dog_console_show_stacks(console); }

static void obey_locals(DogConsole *console, char *) {
    DogCallView call;
    if (dog_console_find_call(console, console->place, &call))
        dog_console_show_members(console, call.locals);
}

static void obey_globals(DogConsole *console, char *) {
    DogCallView call;
    if (dog_console_find_call(console, console->place, &call))
        dog_console_show_members(console, call.globals);
}

static void obey_list(DogConsole *console, char *) {
    DogCallView call;
    if (dog_console_find_call(console, console->place, &call))
        dog_console_show_source(&call, LINES_AROUND);
}

static void obey_help(DogConsole *console, char *rest);

// clang-format off
static const Command commands[] = {
    {"continue",    "c",  "", "run to the next breakpoint",    .stride = DOG_STRIDE_CONTINUE},
    {"step",        "s",  "", "run to the next line, into calls", .stride = DOG_STRIDE_IN},
    {"next",        "n",  "", "run to the next line, over calls", .stride = DOG_STRIDE_OVER},
    {"out",         "o",  "", "run until this call ends",      .stride = DOG_STRIDE_OUT},
    {"instruction", "i",  "", "run one instruction",           .stride = DOG_STRIDE_INSTRUCTION},
    {"back",        "r",  "[MOVE]", "make one of those moves backward; 'next' by default", .obey = obey_back},
    {"break",       "b",  "[PLACE] [if TEST]", "pause at a LINE, a FILE:LINE or a function", .obey = obey_break},
    {"watch",       "w",  "NAME [if TEST]", "pause when a file's variable or a Type.field changes", .obey = obey_watch},
    {"catch",       "",   "[KIND] [if TEST]", "pause when an error is thrown", .obey = obey_catch},
    {"delete",      "d",  "N", "remove a breakpoint",          .obey = obey_delete},
    {"breakpoints", "",   "", "list the breakpoints",          .obey = obey_breakpoints},
    {"print",       "p",  "CODE", "show an expression's value, or run statements", .obey = obey_print},
    {"expand",      "x",  "CODE", "show a value's fields or elements", .obey = obey_expand},
    {"locals",      "v",  "", "show the call's variables",     .obey = obey_locals},
    {"globals",     "g",  "", "show the file's variables",     .obey = obey_globals},
    {"list",        "l",  "", "show the source around here",   .obey = obey_list},
    {"where",       "bt", "", "list the calls",                .obey = obey_where},
    {"frame",       "f",  "[N]", "select a call",              .obey = obey_frame},
    {"up",          "",   "", "select the caller",             .obey = obey_up},
    {"down",        "",   "", "select the callee",             .obey = obey_down},
    {"coroutines",  "",   "", "list the running stack and the suspended coroutines", .obey = obey_coroutines},
    {"coroutine",   "",   "N", "select one of those",          .obey = obey_coroutine},
    {"help",        "h",  "", "show this",                     .obey = obey_help},
    {"quit",        "q",  "", "end the script",                .stride = DOG_STRIDE_END},
};
// clang-format on

static void obey_help(DogConsole *, char *) {
    for (const Command *at = commands; at < commands + DOG_COUNT(commands); at++) {
        printf("%-3s%-12s%-19s%s\n", at->short_name, at->name, at->operands, at->help);
    }
}

// NOLINTEND(readability-non-const-parameter)

static const Command *find_command(const char *word) {
    for (const Command *at = commands; at < commands + DOG_COUNT(commands); at++) {
        if (strcmp(at->name, word) == 0 || strcmp(at->short_name, word) == 0) return at;
    }
    return NULL;
}

const char *dog_console_command_name(size_t index) {
    return index < DOG_COUNT(commands) ? commands[index].name : NULL;
}

static void refuse_unknown(const char *word) {
    DogSuggestion suggestion = dog_suggestion_for(dog_text_of(word));
    for (size_t i = 0; i < DOG_COUNT(commands); i++) {
        dog_suggestion_consider(&suggestion, dog_text_of(commands[i].name));
    }
    if (suggestion.best.bytes != NULL) {
        printf("error: '%s' is not a command; did you mean '%s'?\n", word, suggestion.best.bytes);
    } else {
        printf("error: '%s' is not a command; see 'help'\n", word);
    }
}

void dog_console_obey(DogConsole *console, char *line) {
    char *word = trim(line);
    if (*word == '\0') return;
    char *rest = split_word(word);
    const Command *command = find_command(word);
    if (command == NULL) {
        refuse_unknown(word);
    } else if (*command->operands == '\0' && *rest != '\0') {
        printf("error: '%s' takes nothing\n", command->name);
    } else if (*command->operands != '[' && *command->operands != '\0' && *rest == '\0') {
        printf("error: '%s' takes %s\n", command->name, command->operands);
    } else if (command->obey != NULL) {
        command->obey(console, rest);
    } else {
        console->has_move = true;
        console->move = (DogMove){command->stride, false};
    }
}
