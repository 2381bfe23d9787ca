// dog.h: everything that a host needs to embed Dog.
//
//     DogVm *vm = dog_new_vm(&(DogConfig){.output = dog_stream_output(stdout)});
//     DogProgram *game;
//     DogValue update, seconds = dog_double(0.016);
//     if (dog_load_file(vm, "game.dog", NULL, &game) != DOG_OK ||
//         dog_find_function(vm, game, "update", &update) != DOG_OK ||
//         dog_call(vm, update, &seconds, 1, NULL, 0) != DOG_OK) {
//         fprintf(stderr, "%s\n", dog_message(vm));
//     }
//     dog_free_vm(vm);
//
// The library keeps no global state. One thread at a time may use a VM, and VMs on different
// threads are independent. Nothing here prints, exits or jumps over the host's frames: a failure is
// a returned status, dog_message says why, and the VM is still usable afterwards.
#ifndef DOG_H
#define DOG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DOG_VERSION "0.1.0"

#ifdef __GNUC__
#define DOG_API __attribute__((visibility("default")))
#define DOG_API_PRINTF(pattern, first) __attribute__((format(printf, pattern, first)))
#else
#define DOG_API
#define DOG_API_PRINTF(pattern, first)
#endif

// The version of the library in use, which for a shared one may differ from DOG_VERSION.
DOG_API const char *dog_version(void);

// How a call into the library ended.
typedef enum DogStatus {
    DOG_OK,
    DOG_THROWN,        // a script threw an error that nothing caught
    DOG_COMPILE_ERROR, // the source has errors
    DOG_REFUSED,       // a module is damaged, unsafe, or needs something that the host lacks
    DOG_OUT_OF_MEMORY, // the allocator failed, or the memory cap is reached
    DOG_OUT_OF_STEPS,  // the step budget is spent
    DOG_STOPPED,       // the host asked the script to stop
    DOG_EXITED,        // the script called os.exit
    DOG_MISUSE,        // the host passed something that the function does not take
    DOG_NOT_FOUND,     // the program has no such function, type or field
    DOG_FILE_ERROR,    // a file could not be read, or an output could not be written
} DogStatus;

typedef struct DogVm DogVm;           // one heap, and the programs loaded into it
typedef struct DogModule DogModule;   // compiled code: immutable, so VMs may share it
typedef struct DogNative DogNative;   // a module compiled to C and linked into the host
typedef struct DogProgram DogProgram; // a module as one VM has loaded it; lives as long as the VM

// ---- Virtual machines

// The source of all memory. `resize` allocates when `block` is NULL, frees when `new_size` is 0,
// and otherwise acts as realloc does. It returns NULL on failure, leaving `block` as it was.
// Blocks must be aligned as malloc's are.
typedef struct DogAllocator {
    void *(*resize)(void *context, void *block, size_t old_size, size_t new_size);
    void *context;
} DogAllocator;

// Somewhere to send bytes. `write` returns false if it fails, and must not use the VM.
typedef struct DogOutput {
    bool (*write)(void *context, const char *bytes, size_t length);
    void *context;
} DogOutput;

// A NULL stream gives a zeroed output.
DOG_API DogOutput dog_stream_output(FILE *stream);

// Zero is the default for every field. What the pointers refer to must outlive the VM.
typedef struct DogConfig {
    DogAllocator allocator; // malloc by default
    DogOutput output;       // of print and write; by default the text is dropped
    DogOutput error_output; // of io.eprint; by default the text is dropped

    // The standard modules that scripts may import, ending in NULL. By default these are "math",
    // "random" and "json". Adding "io" or "os" lets scripts reach files and the environment.
    const char *const *standard_modules;
    const char *const *arguments; // for os.args(), ending in NULL

    size_t max_memory;       // in bytes; no cap by default
    uint64_t max_steps;      // for each call from the host; no budget by default
    uint32_t max_call_depth; // 200,000 by default
    size_t max_native_stack; // bytes of C stack for the calls of native code; 256 KiB by default

    // Asked when the step budget is spent. Returns how many more steps to allow, or 0 to end the
    // call. It must not use the VM.
    uint64_t (*more_steps)(void *context);
    void *more_steps_context;

    bool stress_collector; // collect at every allocation: very slow, for finding faults
} DogConfig;

// `config` may be NULL. Returns NULL if there is not enough memory.
DOG_API DogVm *dog_new_vm(const DogConfig *config);

// Runs the finalisers of the extern objects that are left, and frees all that the VM holds. Returns
// DOG_MISUSE, and frees nothing, inside a callback of this VM or while it has a debugger. `vm` may
// be NULL.
DOG_API DogStatus dog_free_vm(DogVm *vm);

// ---- Failures
//
// These speak of the last call that did not return DOG_OK. The text lasts until the next one.

// The whole story, for a log: compile errors with their source lines, or an error with its trace.
DOG_API const char *dog_message(const DogVm *vm);

typedef struct DogFailure {
    DogStatus status;
    const char *kind;    // after DOG_THROWN, such as "OutOfRange"; otherwise ""
    const char *message; // the error's own message, or the reason for another status
    const char *trace;   // where the script was, a line for each call; "" if none was running
    int64_t exit_status; // after DOG_EXITED
} DogFailure;

DOG_API DogFailure dog_failure(const DogVm *vm);

// ---- Limits and the collector

// Changes the budget of later calls from the host; 0 removes it.
DOG_API void dog_set_max_steps(DogVm *vm, uint64_t steps);

// Ends the running call, or else the next one, with DOG_STOPPED. This alone may be called from a
// signal handler or from another thread.
DOG_API void dog_stop(DogVm *vm);

DOG_API size_t dog_memory_used(const DogVm *vm);

// The collector runs by itself as scripts allocate. To give it a frame's idle time instead, call
// dog_collect_step: it works for about `microseconds`, and returns true if nothing is left to do.
DOG_API bool dog_collect_step(DogVm *vm, uint32_t microseconds);
DOG_API void dog_collect(DogVm *vm);

// ---- Compiling
//
// The runtime-only library lacks dog_compile, dog_compile_file, dog_load_source and dog_load_file.

// An error in source text, or a note on the one before. It lasts until the callback returns.
typedef struct DogProblem {
    const char *severity; // "error", "warning" or "note"
    const char *message;
    const char *path;      // "" for a note that points nowhere
    uint32_t line, column; // from 1; columns count code points
    uint32_t start, end;   // byte offsets in the file
} DogProblem;

// Zero is the default for every field. With neither `resolve` nor `import_folders`, a script can
// import standard modules only.
typedef struct DogCompileOptions {
    // Gives the source of the module `name`, such as "ai.path", or returns NULL if there is none.
    // Dog copies the text before it asks again. It must not use the VM.
    const char *(*resolve)(void *context, const char *name, size_t *length);
    // Where to look for ai/path.dog when `resolve` has no answer, in order, ending in NULL.
    const char *const *import_folders;

    // Loaded programs, ending in NULL. An import of a module that one of them has shares its types,
    // functions and variables, where it would otherwise be compiled anew. They must not be
    // stripped.
    DogProgram *const *links;
    // The name of one of their modules. The source sees all of its names bare, private ones and
    // imports too, and may declare them anew. This is for consoles.
    const char *inside;

    // Hears of each problem. It must not use the VM.
    void (*report)(void *context, const DogProblem *problem);
    void *context; // for `resolve` and `report`
    // If set, Dog also looks for likely slips, such as an unused variable. `report` hears of them
    // too, and if the source compiles they are written here as text.
    DogOutput warnings;

    bool unoptimised; // as -O0
    bool strip;       // leave the source text out of the module
    bool needs_main;  // it is an error to lack `fn main`
    bool colour;      // dog_message may use a terminal's colours
} DogCompileOptions;

// Compile a source and its imports into one module, which any VM may load. `path` names the source
// in messages. `options` may be NULL.
DOG_API DogStatus dog_compile(DogVm *vm, const char *path, const char *source, size_t length,
                              const DogCompileOptions *options, DogModule **module);
DOG_API DogStatus dog_compile_file(DogVm *vm, const char *path, const DogCompileOptions *options,
                                   DogModule **module);

// These compile and load in one step. `source` ends in a NUL.
DOG_API DogStatus dog_load_source(DogVm *vm, const char *path, const char *source,
                                  const DogCompileOptions *options, DogProgram **program);
DOG_API DogStatus dog_load_file(DogVm *vm, const char *path, const DogCompileOptions *options,
                                DogProgram **program);

// ---- Modules

// Write and read the bytes of a .dogc file. Reading verifies the module, so any bytes are safe.
DOG_API DogStatus dog_write_module(DogVm *vm, const DogModule *module, DogOutput output);
DOG_API DogStatus dog_read_module(DogVm *vm, const void *bytes, size_t length, DogModule **module);

// Gives the module of a file that `dog build --emit-c` wrote. For game.c, the host declares
// `extern const DogNative dog_compiled_game;` and passes its address.
DOG_API DogStatus dog_read_native(DogVm *vm, const DogNative *native, DogModule **module);

// The module is freed once every VM that loaded it is gone too. `module` may be NULL.
DOG_API void dog_release_module(DogModule *module);

// Checks the module's externs against those defined so far, then runs its initialisers. Each load
// has variables of its own.
DOG_API DogStatus dog_load(DogVm *vm, DogModule *module, DogProgram **program);

// Loads a module that was compiled with `links`. These need not be the same programs, but the load
// is refused unless they declare what those did.
DOG_API DogStatus dog_load_linked(DogVm *vm, DogModule *module, DogProgram *const *links,
                                  DogProgram **program);

// Calls `fn main`. `exit_status` gets its result, or 0 if it has none, and may be NULL.
DOG_API DogStatus dog_run_main(DogVm *vm, DogProgram *program, int64_t *exit_status);

// ---- Values
//
// Numbers are plain data. A string or an object that Dog gives to the host is a handle: it keeps
// its value alive until dog_release, or until the VM is freed. Inside a callback, every handle that
// Dog gives is released when the callback returns; dog_keep makes one that stays.

typedef enum DogKind {
    DOG_NIL,
    DOG_BOOL,
    DOG_INT, // also an enum, by the index of its name
    DOG_INT128,
    DOG_DOUBLE,
    DOG_STRING,
    DOG_OBJECT, // an array, table, record, function, coroutine, error or extern object
    DOG_FIELD,  // a key from dog_find_field
} DogKind;

typedef struct DogValue {
    DogKind kind;
    uint32_t private_index;
    uint64_t private_stamp;
    union {
        bool boolean;
        int64_t integer;
        double real;
        struct {
            uint64_t low;
            int64_t high;
        } wide;
        struct {
            const char *bytes; // a NUL follows those that Dog gives
            size_t length;
        } string;
        void *pointer; // the host's own, of an extern object; NULL for other objects
    } as;
} DogValue;

// The makers below write each word once. Clearing a value and then filling it in would have the
// compiler copy it through memory, which costs more than the rest of a call.
static inline DogValue dog_int128(int64_t high, uint64_t low) {
    DogValue value;
    value.kind = DOG_INT128;
    value.private_index = 0;
    value.private_stamp = 0;
    value.as.wide.low = low;
    value.as.wide.high = high;
    return value;
}

// A zeroed value is nil too.
static inline DogValue dog_nil(void) {
    DogValue value = dog_int128(0, 0);
    value.kind = DOG_NIL;
    return value;
}

static inline DogValue dog_bool(bool boolean) {
    DogValue value = dog_nil();
    value.kind = DOG_BOOL;
    value.as.boolean = boolean;
    return value;
}

static inline DogValue dog_int(int64_t integer) {
    DogValue value = dog_nil();
    value.kind = DOG_INT;
    value.as.integer = integer;
    return value;
}

static inline DogValue dog_double(double real) {
    DogValue value = dog_nil();
    value.kind = DOG_DOUBLE;
    value.as.real = real;
    return value;
}

// These two borrow the host's bytes, which Dog copies when it is given the value.
static inline DogValue dog_bytes(const char *bytes, size_t length) {
    DogValue value = dog_nil();
    value.kind = DOG_STRING;
    value.as.string.bytes = bytes;
    value.as.string.length = length;
    return value;
}

static inline DogValue dog_string(const char *string) {
    return string == NULL ? dog_nil() : dog_bytes(string, strlen(string));
}

// Gives another handle to the same value, or to a copy of a borrowed string.
DOG_API DogStatus dog_keep(DogVm *vm, DogValue value, DogValue *kept);

// Does nothing for a value that is not a handle.
DOG_API DogStatus dog_release(DogVm *vm, DogValue value);

// Whether both are handles to one object.
DOG_API bool dog_same(const DogVm *vm, DogValue a, DogValue b);

// Make strings: as printf would, and as the script's str(value) would.
DOG_API DogStatus dog_format(DogVm *vm, DogValue *string, const char *pattern, ...)
    DOG_API_PRINTF(3, 4);
DOG_API DogStatus dog_str(DogVm *vm, DogValue value, DogValue *string);

// ---- Calling scripts

// Finds a `pub` function, "update", or a method of a `pub` type, "Unit.hit", which takes its object
// first. A name from an imported module starts with the module's: "ai.path.find".
DOG_API DogStatus dog_find_function(DogVm *vm, DogProgram *program, const char *name,
                                    DogValue *function);

// Calls a function or a closure. The counts must be the function's, except that an `output_count`
// of 0 drops the results. A call with numbers allocates nothing. Callbacks may call this too.
DOG_API DogStatus dog_call(DogVm *vm, DogValue function, const DogValue *inputs, size_t input_count,
                           DogValue *outputs, size_t output_count);

// Puts a value where `inject` finds it, in all later calls from the host. With a NULL name it is
// the unnamed entry of its type.
DOG_API DogStatus dog_provide(DogVm *vm, const char *name, DogValue value);

// ---- Letting scripts call the host

// The inputs have the declared types. Each output starts as a zero, an empty string or nil, of its
// declared kind. The function returns DOG_OK, or the status of dog_throw or of any call that
// failed, to pass that failure on to the script. A borrowed string in an output is read after the
// function returns, so give text from a local buffer with dog_format.
typedef DogStatus DogExtern(DogVm *vm, const DogValue *inputs, DogValue *outputs, void *context);

// Supplies an `extern fn` to programs loaded later. The declaration is written as the script's is,
// and parameter names are optional: "fn play(sound: string, volume: double) -> bool".
DOG_API DogStatus dog_define_function(DogVm *vm, const char *declaration, DogExtern *function,
                                      void *context);

// Runs once for each extern object, when no script or handle can reach it. It must not use the VM.
typedef void DogFinaliser(void *pointer, void *context);

// Supplies an `extern class` to programs loaded later. `finalise` may be NULL.
DOG_API DogStatus dog_define_class(DogVm *vm, const char *name, DogFinaliser *finalise,
                                   void *context);

// Makes an object of an extern class that `program` declares; inside an extern function, NULL means
// the program that called. If this fails, the pointer is still the host's to free.
DOG_API DogStatus dog_wrap(DogVm *vm, DogProgram *program, const char *class_name, void *pointer,
                           DogValue *object);

// Makes an error of a built-in kind, such as "BadValue", or of a `pub` kind of a loaded program.
// A callback throws it by returning the result.
DOG_API DogStatus dog_throw(DogVm *vm, const char *kind, const char *pattern, ...)
    DOG_API_PRINTF(3, 4);

// ---- Arrays, tables, records and property sets

// Makes a value of a type that the program uses: "[int]", "[string: double]", "Unit". Inside an
// extern function, NULL means the program that called. The inputs are an array's elements, a
// table's keys and values by turns, or a record's first fields; the other fields take their
// initialisers or defaults.
DOG_API DogStatus dog_make(DogVm *vm, DogProgram *program, const char *type, const DogValue *inputs,
                           size_t input_count, DogValue *object);

// Gives the property set that holds the entry file's variables. The host sees the `pub` ones.
DOG_API DogStatus dog_variables(DogVm *vm, DogProgram *program, DogValue *set);

// The same for a module that the program imports, directly or not, such as "ai.path".
DOG_API DogStatus dog_imported_variables(DogVm *vm, DogProgram *program, const char *name,
                                         DogValue *set);

// Looks a field or property up once, as "Unit.hp", or a `pub` variable as "turn" or
// "ai.path.cost". The result is a faster key than its name, and is not a handle.
DOG_API DogStatus dog_find_field(DogVm *vm, DogProgram *program, const char *name, DogValue *field);

// The key is an array's index, a table's key, or a record's field or its name. These act as a
// script's a[i], t[k] and set[name] do: they throw OutOfRange and MissingKey, a store fires events,
// and a new name on a property set defines a property. A struct is the host's own copy.
DOG_API DogStatus dog_get(DogVm *vm, DogValue object, DogValue key, DogValue *value);
DOG_API DogStatus dog_set(DogVm *vm, DogValue object, DogValue key, DogValue value);

// For arrays and tables.
DOG_API DogStatus dog_length(DogVm *vm, DogValue object, size_t *length);
DOG_API DogStatus dog_push(DogVm *vm, DogValue array, DogValue value);
DOG_API DogStatus dog_has(DogVm *vm, DogValue table, DogValue key, bool *found);
DOG_API DogStatus dog_remove(DogVm *vm, DogValue object, DogValue key);

// Gives a new array of a table's keys, or of the names of a record's fields and properties.
DOG_API DogStatus dog_keys(DogVm *vm, DogValue object, DogValue *array);

typedef struct DogPropertyChange {
    DogValue set;
    DogValue key;      // in a `table` property; otherwise nil
    DogValue old, now; // nil for a key or run-time property that is absent
} DogPropertyChange;

// Hears of a change after the script's `on` handlers have settled it. Returns as a DogExtern does.
typedef DogStatus DogPropertyWatcher(DogVm *vm, const DogPropertyChange *change, void *context);

// Watches a property, given by its field or its name, for as long as the set lives. `watch` gets a
// handle for dog_cancel, and may be NULL.
DOG_API DogStatus dog_watch(DogVm *vm, DogValue set, DogValue key, DogPropertyWatcher *watcher,
                            void *context, DogValue *watch);
DOG_API DogStatus dog_cancel(DogVm *vm, DogValue watch);

// ---- Coroutines

// Starts nothing yet. The function is one that `yields`.
DOG_API DogStatus dog_spawn(DogVm *vm, DogValue function, const DogValue *inputs,
                            size_t input_count, DogValue *coroutine);

// Runs to the next `yield`, or to the end. `value` gets what was yielded, or nil. Either of the
// last two may be NULL.
DOG_API DogStatus dog_resume(DogVm *vm, DogValue coroutine, bool *yielded, DogValue *value);

// Runs the `interrupt` of that name, if the coroutine's function has one. `found` may be NULL.
DOG_API DogStatus dog_interrupt(DogVm *vm, DogValue coroutine, const char *name, bool *found);

// Ends the coroutine, running its pending `finally` blocks.
DOG_API DogStatus dog_close(DogVm *vm, DogValue coroutine);

// ---- Recordings, dumps and profiles
//
// Every VM keeps its latest events: calls to and from the host, coroutine switches, errors and
// property events. What these functions add to that is outside the memory cap. A recording or a
// profile takes in the calls and coroutines that begin after it does.

// Records each instruction too, with the data that it changes, and keeps this many of the latest.
// Scripts then run many times slower. 0 stops it.
DOG_API DogStatus dog_record(DogVm *vm, size_t instructions);

// While this is on, each uncaught error, limit or stop takes a dump before the stack unwinds. The
// VM holds the last one in memory, for dog_write_failure_dump, which gives DOG_NOT_FOUND if there
// is none. A dump has more variables of the functions that first run after this is turned on.
DOG_API void dog_keep_dumps(DogVm *vm, bool keeps);
DOG_API DogStatus dog_write_failure_dump(DogVm *vm, DogOutput output);

// Takes a dump of the VM as it is now, between calls or inside a callback.
DOG_API DogStatus dog_write_dump(DogVm *vm, DogOutput output);

// Zero is the default for every field.
typedef struct DogInspectOptions {
    const char *history; // tell only of the changes to this variable or property
    bool shows_all;      // leave nothing out for the sake of brevity
} DogInspectOptions;

// Writes the story of any VM's dump, as text that is safe on a terminal. Any bytes are safe to
// give. Returns DOG_NOT_FOUND if a history is empty. `options` may be NULL.
DOG_API DogStatus dog_inspect_dump(DogVm *vm, const void *bytes, size_t length,
                                   const DogInspectOptions *options, DogOutput output);

typedef enum DogProfileForm {
    DOG_PROFILE_SUMMARY, // the top rows of the tables
    DOG_PROFILE_TABLES,  // time by function and by line, and allocations by line
    DOG_PROFILE_FOLDED,  // nanoseconds by stack, for flame-graph tools
} DogProfileForm;

// Starting drops any earlier profile, and so does stopping: write it first.
DOG_API DogStatus dog_start_profile(DogVm *vm);
DOG_API DogStatus dog_write_profile(DogVm *vm, DogProfileForm form, DogOutput output);
DOG_API void dog_stop_profile(DogVm *vm);

// ---- Debugging
//
// A debugger pauses a script by calling the host, which looks around and answers with a move. It
// works best on `unoptimised` code. The runtime-only library lacks these functions.

typedef struct DogDebugger DogDebugger;

typedef enum DogBreakpointKind {
    DOG_BREAK_AT_LINE,     // `name` is a file's path, or the last parts of that
    DOG_BREAK_IN_FUNCTION, // `name` is "update", "Unit.hit" or "ai.path.find"
    DOG_BREAK_ON_CHANGE,   // `name` is a file's variable, or "Unit.hp" for that of any Unit
    DOG_BREAK_ON_THROW,    // `name` is a kind of error, or NULL for all
    DOG_BREAK_ON_FAILURE,  // an error that nothing will catch, or a limit
} DogBreakpointKind;

typedef struct DogBreakpoint {
    DogBreakpointKind kind;
    const char *name;
    uint32_t line;         // moves down to the next line that has code
    const char *condition; // an expression of type bool, or NULL
    uint32_t id;           // is set, and is never 0
} DogBreakpoint;

typedef enum DogPauseReason {
    DOG_PAUSED_ON_REQUEST,
    DOG_PAUSED_AFTER_STEP,
    DOG_PAUSED_AT_BREAKPOINT,
    DOG_PAUSED_AT_OLDEST, // nothing earlier is recorded
} DogPauseReason;

typedef struct DogPause {
    DogPauseReason reason;
    DogBreakpoint breakpoint; // if that is the reason
    const char *text;         // the error, the change, or why a condition failed; otherwise ""
    uint64_t steps_back;      // instructions before the present
} DogPause;

// Every stride but the last also ends at a breakpoint.
typedef enum DogStride {
    DOG_STRIDE_CONTINUE,
    DOG_STRIDE_INSTRUCTION,
    DOG_STRIDE_IN,   // to the next line that starts
    DOG_STRIDE_OVER, // the same, but not inside a call
    DOG_STRIDE_OUT,  // to the caller
    DOG_STRIDE_END,  // ends the host's call with DOG_STOPPED
} DogStride;

// Going back shows what was recorded, and undoes nothing.
typedef struct DogMove {
    DogStride stride;
    bool is_backward;
} DogMove;

typedef struct DogDebugConfig {
    DogMove (*paused)(DogDebugger *debugger, const DogPause *pause, void *context);
    // NULL, or called every few thousand instructions. It may pause and change breakpoints.
    void (*poll)(DogDebugger *debugger, void *context);
    void *context;
    size_t history;     // the instructions to keep for going back; 100,000 by default
    uint64_t max_steps; // for one expression; 10,000,000 by default
} DogDebugConfig;

// Calls that have already begun, in coroutines too, run to their end unseen.
DOG_API DogStatus dog_debug_start(DogVm *vm, const DogDebugConfig *config, DogDebugger **debugger);

// Comes before dog_free_vm, and outside the debugger's callbacks. `debugger` may be NULL.
DOG_API DogStatus dog_debug_end(DogDebugger *debugger);

// Pauses at the next instruction. It may be called from a signal handler or from another thread.
DOG_API void dog_debug_pause(DogDebugger *debugger);

// A breakpoint is looked up among the programs loaded so far. Its strings are copied.
DOG_API DogStatus dog_debug_add_breakpoint(DogDebugger *debugger, DogBreakpoint *breakpoint);
DOG_API DogStatus dog_debug_remove_breakpoint(DogDebugger *debugger, uint32_t id);

// The rest work inside `paused`, and all that they give lasts until that returns.

// Stack 0 is the running calls, with those that resumed them. The others are suspended coroutines.
typedef struct DogCallPlace {
    uint32_t stack, depth; // the innermost call has depth 0
} DogCallPlace;

typedef struct DogCallView {
    const char *function, *path;
    uint32_t line, instruction;
    const char *source; // of the whole file; empty if it was stripped
    size_t source_length;
    uint32_t locals, globals; // for dog_debug_members
} DogCallView;

typedef struct DogValueView {
    const char *name, *type, *text;
    const char *watch_name; // NULL, or the `name` for a DOG_BREAK_ON_CHANGE
    uint32_t members;       // for dog_debug_members; 0 if it has none to show
    size_t length;          // of an array or a table
} DogValueView;

typedef struct DogCallViews {
    const DogCallView *items;
    size_t count;
} DogCallViews;

typedef struct DogValueViews {
    const DogValueView *items;
    size_t count;
} DogValueViews;

DOG_API DogStatus dog_debug_count_stacks(DogDebugger *debugger, uint32_t *count);

// These give up to `most` items, from `first` on.
DOG_API DogStatus dog_debug_calls(DogDebugger *debugger, DogCallPlace first, size_t most,
                                  DogCallViews *calls);
DOG_API DogStatus dog_debug_members(DogDebugger *debugger, uint32_t members, size_t first,
                                    size_t most, DogValueViews *values);

// Gives the instruction that a call is at, as a listing shows it.
DOG_API DogStatus dog_debug_instruction(DogDebugger *debugger, DogCallPlace place,
                                        const char **text);

// Gives the results of an expression, as if it stood where the call is. Text that ends in `;` or
// `}` is run as statements. After a failure, dog_failure says why, and the script is still paused.
DOG_API DogStatus dog_debug_evaluate(DogDebugger *debugger, DogCallPlace place, const char *text,
                                     DogValueViews *results);

#ifdef __cplusplus
}
#endif

#endif
