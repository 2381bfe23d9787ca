// cli/dap/adapter.h: `dog dap`, which serves one editor through the Debug Adapter Protocol.
//
// There is one thread. Requests are read before the script starts, inside each pause, now and then
// while the script runs, and after it ends. The protocol's threads are the debugger's stacks.
#ifndef DOG_CLI_DAP_ADAPTER_H
#define DOG_CLI_DAP_ADAPTER_H

#include "cli/channel.h"
#include "cli/debuggee.h"

enum { DOG_MAIN_THREAD = 1 };

typedef struct DogAdapter {
    DogChannel channel;
    json_int_t last_sent;
    int first_line, first_column; // 0 or 1, as the client counts
    const json_t *request;        // that is being answered
    bool is_answered;

    const DogOptions *options;
    json_t *launch;     // its arguments, which hold the text that `words` points to
    const char **words; // the program and its arguments, then the import folders
    DogDebuggee debuggee;
    DogDebugger *debugger; // NULL before the launch
    bool is_configured, is_at_entry, is_ending, is_disconnected;

    DogBuffer output; // of the script, not yet sent
    const char *output_category;

    json_t *breakpoints;   // an array of ids for each set that a request replaces as a whole
    const DogPause *pause; // NULL while the script runs
    json_t *watch_names;   // in this pause: by "MEMBERS NAME"
    bool has_move;
    DogMove move;
} DogAdapter;

// Each answers the request, which has these arguments. If it does not, a plain success is sent.
typedef void DogRequestHandler(DogAdapter *adapter, const json_t *arguments);

// ---- messages.c ----

// These take over `body`, which may be NULL.
void dog_adapter_answer(DogAdapter *adapter, json_t *body);
void dog_adapter_tell(DogAdapter *adapter, const char *event, json_t *body);

void dog_adapter_refuse(DogAdapter *adapter, const char *message);

// Refuses with the library's reason, unless the status is DOG_OK. Returns whether it is.
bool dog_adapter_check(DogAdapter *adapter, DogStatus status);

// Output is gathered, and sent before any other message or when there is much of it.
void dog_adapter_write(DogAdapter *adapter, const char *category, DogText text);
void dog_adapter_flush(DogAdapter *adapter);

// These give NULL and 0 for a member that is absent or is something else.
const char *dog_adapter_text(const json_t *object, const char *key);
uint32_t dog_adapter_count(const json_t *object, const char *key);

// ---- breakpoints.c ----

DogRequestHandler dog_adapter_set_line_breakpoints, dog_adapter_set_function_breakpoints,
    dog_adapter_set_exception_breakpoints, dog_adapter_set_data_breakpoints,
    dog_adapter_data_breakpoint_info;

json_t *dog_adapter_exception_filters(void);

// ---- state.c ----

DogRequestHandler dog_adapter_threads, dog_adapter_stack_trace, dog_adapter_scopes,
    dog_adapter_variables, dog_adapter_evaluate;

// The key of a variable in `watch_names`.
json_t *dog_adapter_watch_key(uint32_t members, const char *name);

#endif
