// cli/debug/display.c: what `dog debug` prints. All of it goes to standard output.
#include "cli/debug/console.h"
#include "support/source.h"

enum { MOST_ROWS = 100 };

bool dog_console_check(const DogConsole *console, DogStatus status) {
    if (status == DOG_OK) return true;
    DogFailure failure = dog_failure(console->debuggee.script.vm);
    printf("%s: %s\n", status == DOG_THROWN ? failure.kind : "error", failure.message);
    return false;
}

bool dog_console_find_call(const DogConsole *console, DogCallPlace place, DogCallView *call) {
    DogCallViews calls;
    dog_debug_calls(console->debugger, place, 1, &calls);
    if (calls.count == 1) *call = calls.items[0];
    return calls.count == 1;
}

typedef struct Quoting {
    DogArena arena;
    const DogCallView *call;
    uint32_t lines_around;
} Quoting;

static void quote(void *context) {
    Quoting *quoting = context;
    const DogCallView *call = quoting->call;
    DogSource *source =
        dog_source_new(&quoting->arena, call->path, (DogText){call->source, call->source_length});
    uint32_t around = quoting->lines_around;
    uint32_t count = dog_source_line_count(source);
    for (uint32_t line = call->line > around ? call->line - around : 1;
         line <= count && line <= call->line + around; line++) {
        DogSpan span = dog_source_line_span(source, line);
        if (span.start == call->source_length) break;
        DogText text = dog_source_slice(source, span);
        printf("%c%4u |%s%.*s\n", around > 0 && line == call->line ? '>' : ' ', line,
               text.length == 0 ? "" : " ", (int)text.length, text.bytes);
    }
}

void dog_console_show_source(const DogCallView *call, uint32_t lines_around) {
    Quoting quoting = {.call = call, .lines_around = lines_around};
    dog_arena_init(&quoting.arena, dog_allocator_default());
    dog_arena_protect(&quoting.arena, quote, &quoting);
    dog_arena_free(&quoting.arena);
}

static void write_call(const DogCallView *call) {
    printf("%s (%s:%u)", call->function, call->path, call->line);
}

static void show_row(bool is_selected, uint32_t number, const DogCallView *call) {
    printf("%c %u  ", is_selected ? '>' : ' ', number);
    write_call(call);
    putchar('\n');
}

void dog_console_show_selected(const DogConsole *console) {
    DogCallView call;
    if (!dog_console_find_call(console, console->place, &call)) return;
    fputs("in ", stdout);
    write_call(&call);
    putchar('\n');
    dog_console_show_source(&call, 0);
}

static void write_reason(const DogConsole *console, const DogPause *pause) {
    if (pause->reason == DOG_PAUSED_AT_OLDEST) puts("nothing earlier is recorded");
    if (pause->reason != DOG_PAUSED_AT_BREAKPOINT) return;
    if (pause->breakpoint.kind == DOG_BREAK_ON_FAILURE) fputs("failure", stdout);
    for (uint32_t i = 0; i < console->breakpoint_count; i++) {
        if (console->breakpoints[i].id == pause->breakpoint.id) printf("breakpoint %u", i + 1);
    }
    printf("%s%s\n", *pause->text == '\0' ? "" : ": ", pause->text);
}

void dog_console_show_pause(const DogConsole *console, const DogPause *pause) {
    write_reason(console, pause);
    if (pause->steps_back > 0) fputs("earlier, ", stdout);
    dog_console_show_selected(console);
    DogCallView call;
    const char *instruction = NULL;
    if (console->move.stride == DOG_STRIDE_INSTRUCTION &&
        dog_console_find_call(console, console->place, &call) &&
        dog_debug_instruction(console->debugger, console->place, &instruction) == DOG_OK) {
        printf("%5s | %u: %s\n", "", call.instruction, instruction);
    }
}

// A deep stack is shown around the selected call.
void dog_console_show_stack(const DogConsole *console) {
    DogCallPlace first = console->place;
    first.depth = first.depth < MOST_ROWS ? 0 : first.depth - MOST_ROWS / 2;
    DogCallViews calls;
    if (!dog_console_check(console,
                           dog_debug_calls(console->debugger, first, MOST_ROWS + 1, &calls)))
        return;
    for (uint32_t i = 0; i < calls.count && i < MOST_ROWS; i++) {
        show_row(first.depth + i == console->place.depth, first.depth + i, &calls.items[i]);
    }
    if (calls.count > MOST_ROWS) puts("  ... and more; select a deeper one with 'frame'");
}

void dog_console_show_stacks(const DogConsole *console) {
    uint32_t count = 0;
    dog_console_check(console, dog_debug_count_stacks(console->debugger, &count));
    for (uint32_t i = 0; i < count && i < MOST_ROWS; i++) {
        DogCallView call;
        if (dog_console_find_call(console, (DogCallPlace){i, 0}, &call))
            show_row(i == console->place.stack, i, &call);
    }
    if (count > MOST_ROWS) printf("  ... and %u more\n", count - MOST_ROWS);
}

void dog_console_show_members(const DogConsole *console, uint32_t members) {
    DogValueViews values;
    if (!dog_console_check(
            console, dog_debug_members(console->debugger, members, 0, MOST_ROWS + 1, &values)))
        return;
    for (size_t i = 0; i < values.count && i < MOST_ROWS; i++) {
        const DogValueView *value = &values.items[i];
        printf("%s: %s = %s\n", value->name, value->type, value->text);
    }
    if (values.count == 0) puts("there are none");
    if (values.count > MOST_ROWS) puts("... and more");
}

void dog_console_show_breakpoint(const DogConsole *console, uint32_t index) {
    const DogBreakpoint *breakpoint = &console->breakpoints[index];
    const char *name = breakpoint->name == NULL ? "any error" : breakpoint->name;
    printf("breakpoint %u ", index + 1);
    switch (breakpoint->kind) {
    case DOG_BREAK_AT_LINE: printf("at %s:%u", name, breakpoint->line); break;
    case DOG_BREAK_IN_FUNCTION: printf("in %s", name); break;
    case DOG_BREAK_ON_CHANGE: printf("on a change of %s", name); break;
    default: printf("on a throw of %s", name); break;
    }
    if (breakpoint->condition != NULL) printf(" if %s", breakpoint->condition);
    putchar('\n');
}
