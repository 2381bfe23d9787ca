// cli/prompt/prompt.c: dog prompt, which gathers lines into inputs and says how each went.
#include <unistd.h>

#include "cli/line_editor.h"
#include "cli/prompt/session.h"
#include "cli/terminal.h"

typedef struct Prompt {
    DogSession session;
    DogBuffer input; // the lines so far of an unfinished one, each with its line end
    bool is_done;
    int status;
} Prompt;

static void complete(void *context, DogText line, DogBuffer *words) {
    Prompt *prompt = context;
    size_t length = prompt->input.length;
    dog_buffer_add(&prompt->input, line);
    dog_session_list_words(&prompt->session, dog_buffer_text(&prompt->input), words);
    prompt->input.length = length;
}

static void conclude(Prompt *prompt, DogStatus status) {
    // The terminal has echoed the ^C.
    if (status == DOG_STOPPED && isatty(STDOUT_FILENO)) dog_terminal_write(NULL, "\n", 1);
    dog_terminal_recover();
    dog_terminal_end_line();
    int exit_status = dog_script_conclude(&prompt->session.script, status);
    prompt->is_done = status == DOG_EXITED;
    if (prompt->is_done) prompt->status = exit_status;
}

static void take_line(Prompt *prompt, DogText line, bool is_last) {
    DogBuffer *input = &prompt->input;
    DogStatus status = DOG_OK;
    dog_buffer_add(input, line);
    if (input->failed) {
        prompt->is_done = true;
        prompt->status = dog_terminal_fail_memory();
    } else if (dog_session_enter(&prompt->session, dog_buffer_text(input), is_last, &status)) {
        input->length = 0;
        conclude(prompt, status);
    } else if (is_last) {
        dog_terminal_error("the last input is unfinished");
    } else {
        dog_buffer_add_byte(input, '\n');
    }
}

static void converse(Prompt *prompt, DogLineEditor *editor) {
    if (isatty(STDIN_FILENO))
        dog_terminal_say("Dog " DOG_VERSION ". Tab completes, and Ctrl-D leaves.");
    while (!prompt->is_done) {
        DogText line;
        const char *invitation = prompt->input.length == 0 ? "dog> " : "...> ";
        switch (dog_line_editor_read(editor, invitation, &line)) {
        case DOG_LINE_READ: take_line(prompt, line, false); break;
        case DOG_LINE_DROPPED: prompt->input.length = 0; break;
        case DOG_LINE_END:
            if (prompt->input.length > 0) take_line(prompt, dog_text_of(""), true);
            prompt->is_done = true;
            break;
        }
    }
}

static int run(const DogOptions *options) {
    Prompt prompt = {.input = dog_buffer_new(dog_allocator_default())};
    prompt.status = dog_session_open(&prompt.session, options);
    if (prompt.status == DOG_EXIT_OK) {
        DogLineEditor *editor = dog_line_editor_open("history", complete, &prompt);
        if (editor == NULL) {
            prompt.status = dog_terminal_fail_memory();
        } else {
            converse(&prompt, editor);
            dog_line_editor_close(editor);
        }
    }
    dog_session_close(&prompt.session);
    dog_buffer_free(&prompt.input);
    return prompt.status;
}

const DogCommand dog_command_prompt = {
    .name = "prompt",
    .operands = "",
    .summary = "run code as you type it",
    .details =
        "Runs each declaration, statement or expression as it is entered, and prints the value of\n"
        "an expression. 'dog' alone on a terminal is short for this. The limits apply to each\n"
        "input, and an error ends only that input.",
    .options = DOG_OPTION_BIT(IMPORT) | DOG_LIMIT_OPTIONS,
    .run = run,
};
