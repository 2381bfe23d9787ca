// cli/dap/dap.c: dog dap: the life of a session, and the table of requests.
//
// The program is compiled at `launch`, and only then is the client asked for its breakpoints, so
// that each can be answered for good. It starts at `configurationDone`.
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/dap/adapter.h"
#include "cli/terminal.h"
#include "support/file.h"
#include "vm/vm.h"

static void serve_request(DogAdapter *adapter);

// ---- The script's side ----

static bool write_output(void *adapter, const char *bytes, size_t length) {
    dog_adapter_write(adapter, "stdout", (DogText){bytes, length});
    return true;
}

static bool write_error_output(void *adapter, const char *bytes, size_t length) {
    dog_adapter_write(adapter, "stderr", (DogText){bytes, length});
    return true;
}

static const char *reason_of(const DogAdapter *adapter, const DogPause *pause) {
    if (pause->reason == DOG_PAUSED_ON_REQUEST) return adapter->is_at_entry ? "entry" : "pause";
    if (pause->reason != DOG_PAUSED_AT_BREAKPOINT) return "step";
    switch (pause->breakpoint.kind) {
    case DOG_BREAK_AT_LINE: return "breakpoint";
    case DOG_BREAK_IN_FUNCTION: return "function breakpoint";
    case DOG_BREAK_ON_CHANGE: return "data breakpoint";
    default: return "exception";
    }
}

static void tell_of_pause(DogAdapter *adapter, const DogPause *pause) {
    json_t *body = json_pack("{ss si sb}", "reason", reason_of(adapter, pause), "threadId",
                             DOG_MAIN_THREAD, "allThreadsStopped", true);
    const char *text =
        pause->reason == DOG_PAUSED_AT_OLDEST ? "nothing earlier is recorded" : pause->text;
    if (*text != '\0') {
        json_object_set_new(body, "text", dog_json_string(text));
        dog_adapter_write(adapter, "console", dog_text_of(text));
        dog_adapter_write(adapter, "console", dog_text_of("\n"));
    }
    if (pause->steps_back > 0) {
        json_object_set_new(body, "description", json_string("Paused in the past"));
    }
    if (pause->reason == DOG_PAUSED_AT_BREAKPOINT) {
        json_object_set_new(body, "hitBreakpointIds",
                            json_pack("[I]", (json_int_t)pause->breakpoint.id));
    }
    dog_adapter_tell(adapter, "stopped", body);
}

static DogMove on_pause(DogDebugger *, const DogPause *pause, void *context) {
    DogAdapter *adapter = context;
    // Even without debugging it runs under the debugger, which is how a request to end it is heard.
    if (!adapter->is_ending && json_is_true(json_object_get(adapter->launch, "noDebug"))) {
        return (DogMove){DOG_STRIDE_CONTINUE, false};
    }
    if (!adapter->is_ending) tell_of_pause(adapter, pause);
    adapter->is_at_entry = false;
    adapter->pause = pause;
    for (adapter->has_move = false; !adapter->has_move && !adapter->is_ending;) {
        serve_request(adapter);
    }
    adapter->pause = NULL;
    json_object_clear(adapter->watch_names);
    return adapter->is_ending ? (DogMove){DOG_STRIDE_END, false} : adapter->move;
}

static void on_poll(DogDebugger *debugger, void *context) {
    DogAdapter *adapter = context;
    dog_adapter_flush(adapter);
    if (!adapter->is_ending && dog_channel_has_input(&adapter->channel)) serve_request(adapter);
    if (adapter->is_ending) dog_debug_pause(debugger);
}

static void run_script(DogAdapter *adapter) {
    if (json_is_true(json_object_get(adapter->launch, "stopOnEntry"))) {
        adapter->is_at_entry = true;
        dog_debug_pause(adapter->debugger);
    }
    int exit_status = 0;
    DogStatus status = dog_debuggee_run(&adapter->debuggee, &exit_status);
    if (status != DOG_OK && status != DOG_EXITED && status != DOG_STOPPED) {
        dog_adapter_write(adapter, "stderr", dog_text_of(dog_message(adapter->debuggee.script.vm)));
        dog_adapter_write(adapter, "stderr", dog_text_of("\n"));
    }
    dog_adapter_tell(adapter, "exited", json_pack("{si}", "exitCode", exit_status));
}

// ---- Starting and ending ----

static void initialize(DogAdapter *adapter, const json_t *arguments) {
    static const char *const abilities[] = {
        "supportsConfigurationDoneRequest", "supportsFunctionBreakpoints",
        "supportsConditionalBreakpoints",   "supportsDataBreakpoints",
        "supportsEvaluateForHovers",        "supportsStepBack",
        "supportsSteppingGranularity",      "supportsDelayedStackTraceLoading",
        "supportsTerminateRequest",
    };
    adapter->first_line = !json_is_false(json_object_get(arguments, "linesStartAt1"));
    adapter->first_column = !json_is_false(json_object_get(arguments, "columnsStartAt1"));
    json_t *body = json_pack("{so}", "exceptionBreakpointFilters", dog_adapter_exception_filters());
    for (size_t i = 0; i < DOG_COUNT(abilities); i++) {
        json_object_set_new(body, abilities[i], json_true());
    }
    dog_adapter_answer(adapter, body);
}

// Appends the strings of an array, and a NULL. Returns what follows that.
static const char **add_words(const char **words, const json_t *array) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (json_is_string(json_array_get(array, i)))
            *words++ = json_string_value(json_array_get(array, i));
    }
    *words++ = NULL;
    return words;
}

static void refuse_file(DogAdapter *adapter, const char *verb, const char *path) {
    DogBuffer message = dog_buffer_new(dog_allocator_default());
    dog_buffer_format(&message, "cannot %s %s: %s", verb, path, dog_file_reason(errno));
    dog_adapter_refuse(adapter, dog_buffer_string(&message));
    dog_buffer_free(&message);
}

// `words` has room for the program, the entry file's folder and both lists.
static bool open_program(DogAdapter *adapter, const char *program, const char **words) {
    DogOptions options = *adapter->options;
    words[0] = program;
    options.operands = words;
    options.operand_count = 1;
    options.import_folders = add_words(words + 1, json_object_get(adapter->launch, "args"));
    add_words(options.import_folders + 1, json_object_get(adapter->launch, "importPaths"));
    DogDebugConfig config = {.paused = on_pause, .poll = on_poll, .context = adapter};
    if (dog_debuggee_open(&adapter->debuggee, &options, config) == DOG_EXIT_OK) return true;
    DogVm *vm = adapter->debuggee.script.vm;
    const char *message = vm == NULL ? "" : dog_message(vm);
    dog_adapter_refuse(adapter, *message == '\0' ? "the program cannot be read" : message);
    return false;
}

static void launch(DogAdapter *adapter, const json_t *arguments) {
    const char *program = dog_adapter_text(arguments, "program");
    const char *folder = dog_adapter_text(arguments, "cwd");
    if (adapter->launch != NULL || program == NULL) {
        dog_adapter_refuse(adapter, program == NULL ? "the launch needs a 'program'"
                                                    : "a session can launch only once");
        return;
    }
    adapter->launch = json_deep_copy(arguments);
    if (folder != NULL && *folder != '\0' && chdir(folder) != 0) {
        refuse_file(adapter, "enter", folder);
        return;
    }
    if (access(program, R_OK) != 0) {
        refuse_file(adapter, "read", program);
        return;
    }
    size_t count = json_array_size(json_object_get(arguments, "args")) +
                   json_array_size(json_object_get(arguments, "importPaths"));
    adapter->words = calloc(count + 4, sizeof *adapter->words);
    if (adapter->words == NULL || adapter->launch == NULL) {
        dog_adapter_refuse(adapter, "out of memory");
        return;
    }
    if (!open_program(adapter, dog_adapter_text(adapter->launch, "program"), adapter->words))
        return;
    adapter->debugger = adapter->debuggee.debugger;
    adapter->debuggee.script.vm->output = (DogOutput){write_output, adapter};
    adapter->debuggee.script.vm->error_output = (DogOutput){write_error_output, adapter};
    dog_adapter_answer(adapter, NULL);
    dog_adapter_tell(adapter, "initialized", NULL);
}

static void finish_configuration(DogAdapter *adapter, const json_t *) {
    adapter->is_configured = true;
}

static void terminate(DogAdapter *adapter, const json_t *) { adapter->is_ending = true; }

static void disconnect(DogAdapter *adapter, const json_t *) {
    adapter->is_ending = adapter->is_disconnected = true;
}

// ---- Requests ----

static void pause_script(DogAdapter *adapter, const json_t *) {
    if (adapter->pause == NULL) dog_debug_pause(adapter->debugger);
}

typedef enum Need { NOTHING, PROGRAM, PAUSE } Need;

typedef struct Request {
    const char *command;
    Need need;
    DogRequestHandler *handle; // NULL for a move
    DogMove move;
} Request;

static const Request requests[] = {
    {"initialize", NOTHING, .handle = initialize},
    {"launch", NOTHING, .handle = launch},
    {"configurationDone", NOTHING, .handle = finish_configuration},
    {"terminate", NOTHING, .handle = terminate},
    {"disconnect", NOTHING, .handle = disconnect},
    {"threads", NOTHING, .handle = dog_adapter_threads},
    {"setBreakpoints", PROGRAM, .handle = dog_adapter_set_line_breakpoints},
    {"setFunctionBreakpoints", PROGRAM, .handle = dog_adapter_set_function_breakpoints},
    {"setExceptionBreakpoints", PROGRAM, .handle = dog_adapter_set_exception_breakpoints},
    {"setDataBreakpoints", PROGRAM, .handle = dog_adapter_set_data_breakpoints},
    {"dataBreakpointInfo", PROGRAM, .handle = dog_adapter_data_breakpoint_info},
    {"pause", PROGRAM, .handle = pause_script},
    {"stackTrace", PAUSE, .handle = dog_adapter_stack_trace},
    {"scopes", PAUSE, .handle = dog_adapter_scopes},
    {"variables", PAUSE, .handle = dog_adapter_variables},
    {"evaluate", PAUSE, .handle = dog_adapter_evaluate},
    {"continue", PAUSE, .move = {DOG_STRIDE_CONTINUE, false}},
    {"next", PAUSE, .move = {DOG_STRIDE_OVER, false}},
    {"stepIn", PAUSE, .move = {DOG_STRIDE_IN, false}},
    {"stepOut", PAUSE, .move = {DOG_STRIDE_OUT, false}},
    {"stepBack", PAUSE, .move = {DOG_STRIDE_OVER, true}},
    {"reverseContinue", PAUSE, .move = {DOG_STRIDE_CONTINUE, true}},
};

static void make_move(DogAdapter *adapter, const json_t *arguments, DogMove move) {
    const char *granularity = dog_adapter_text(arguments, "granularity");
    if (granularity != NULL && strcmp(granularity, "instruction") == 0 &&
        (move.stride == DOG_STRIDE_IN || move.stride == DOG_STRIDE_OVER)) {
        move.stride = DOG_STRIDE_INSTRUCTION;
    }
    adapter->move = move;
    adapter->has_move = true;
    dog_adapter_answer(adapter, json_pack("{sb}", "allThreadsContinued", true));
}

static const Request *find_request(const char *command) {
    for (size_t i = 0; command != NULL && i < DOG_COUNT(requests); i++) {
        if (strcmp(requests[i].command, command) == 0) return &requests[i];
    }
    return NULL;
}

static void dispatch(DogAdapter *adapter, const json_t *message) {
    const Request *request = find_request(dog_adapter_text(message, "command"));
    const json_t *arguments = json_object_get(message, "arguments");
    adapter->request = message;
    adapter->is_answered = false;
    if (request == NULL) {
        dog_adapter_refuse(adapter, "dog dap does not support this request");
    } else if (request->need != NOTHING && adapter->debugger == NULL) {
        dog_adapter_refuse(adapter, "no program is launched");
    } else if (request->need == PAUSE && adapter->pause == NULL) {
        dog_adapter_refuse(adapter, "the program is not paused");
    } else if (request->handle == NULL) {
        make_move(adapter, arguments, request->move);
    } else {
        request->handle(adapter, arguments);
    }
    if (!adapter->is_answered) dog_adapter_answer(adapter, NULL);
}

static void serve_request(DogAdapter *adapter) {
    json_t *message = NULL;
    DogReceipt receipt = dog_channel_receive(&adapter->channel, &message);
    const char *type = dog_adapter_text(message, "type");
    if (type != NULL && strcmp(type, "request") == 0) dispatch(adapter, message);
    json_decref(message);
    if (receipt == DOG_RECEIVED_GARBAGE) {
        dog_terminal_error("a message was skipped: %s", adapter->channel.problem);
    }
    if (receipt == DOG_RECEIVED_END || adapter->channel.is_broken) disconnect(adapter, NULL);
}

static void serve(DogAdapter *adapter) {
    while (!adapter->is_ending && !(adapter->is_configured && adapter->debugger != NULL)) {
        serve_request(adapter);
    }
    if (!adapter->is_ending) run_script(adapter);
    dog_adapter_tell(adapter, "terminated", NULL);
    while (!adapter->is_disconnected) serve_request(adapter);
}

// The protocol moves to descriptors of its own, where a script's input and output cannot spoil it.
static bool take_standard_streams(DogChannel *channel) {
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    *channel = dog_channel_new(dup(STDIN_FILENO), dup(STDOUT_FILENO));
    bool is_done = nothing >= 0 && channel->input >= 0 && channel->output >= 0 &&
                   dup2(nothing, STDIN_FILENO) >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0;
    if (!is_done) dog_terminal_error("cannot use the standard streams: %s", dog_file_reason(errno));
    if (nothing >= 0) close(nothing);
    return is_done;
}

static int run(const DogOptions *options) {
    DogAdapter adapter = {.first_line = 1, .first_column = 1, .options = options};
    if (!take_standard_streams(&adapter.channel)) return DOG_EXIT_USAGE;
    adapter.output = dog_buffer_new(dog_allocator_default());
    adapter.breakpoints = json_object();
    adapter.watch_names = json_object();
    serve(&adapter);
    dog_debuggee_close(&adapter.debuggee);
    free(adapter.words);
    json_decref(adapter.launch);
    json_decref(adapter.breakpoints);
    json_decref(adapter.watch_names);
    dog_buffer_free(&adapter.output);
    dog_channel_free(&adapter.channel);
    return DOG_EXIT_OK;
}

const DogCommand dog_command_dap = {
    .name = "dap",
    .operands = "",
    .summary = "serve an editor's debugger",
    .details = "Speaks the Debug Adapter Protocol on standard input and output, for one session.\n"
               "An editor starts it, and names the program in its launch request.",
    .options = DOG_LIMIT_OPTIONS | DOG_OPTION_BIT(RECORD_SIZE),
    .run = run,
};
