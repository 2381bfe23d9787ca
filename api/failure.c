// api/failure.c: the record of the last failure, and throwing from the host.
//
// A new record is built beside the old one, so its words may quote dog_message.
#include "api/handle.h"
#include "api/lookup.h"
#include "vm/string.h"

// The record's strings lie one after another in one buffer, each with a NUL.
typedef struct Record {
    DogBuffer text;
    size_t trace, report; // where each starts; the message is first
} Record;

const char *dog_message(const DogVm *vm) { return dog_host(vm)->report; }

DogFailure dog_failure(const DogVm *vm) { return dog_host(vm)->failure; }

// Ends a string, without its last line end, and gives where the next one starts.
static size_t end_string(DogBuffer *text) {
    if (text->length > 0 && text->bytes[text->length - 1] == '\n') text->length--;
    dog_buffer_add_byte(text, '\0');
    return text->length;
}

static DogStatus install(DogVm *vm, DogStatus status, Record *record) {
    DogHost *host = dog_host(vm);
    end_string(&record->text);
    dog_buffer_free(&host->failure_text);
    host->failure_text = record->text;
    host->error = NULL;
    if (record->text.failed) {
        host->report = status == DOG_OUT_OF_MEMORY ? "out of memory" : "no memory to say why";
        host->failure = (DogFailure){status, "", host->report, "", vm->exit_status};
        return status;
    }
    const char *text = record->text.bytes;
    host->report = text + record->report;
    const char *trace = record->trace == 0 ? "" : text + record->trace;
    host->failure = (DogFailure){status, "", text, trace, vm->exit_status};
    return status;
}

// Until more is added, the message is the whole report, and there is no trace.
static Record begin(const DogVm *vm) { return (Record){.text = dog_host_buffer(vm)}; }

DogStatus dog_host_fail(DogVm *vm, DogStatus status, const char *pattern, ...) {
    Record record = begin(vm);
    va_list arguments;
    va_start(arguments, pattern);
    dog_buffer_vformat(&record.text, pattern, arguments);
    va_end(arguments);
    return install(vm, status, &record);
}

DogStatus dog_host_fail_memory(DogVm *vm) {
    return dog_host_fail(vm, DOG_OUT_OF_MEMORY, "out of memory");
}

DogStatus dog_host_fail_null(DogVm *vm, const char *parameter) {
    return dog_host_fail(vm, DOG_MISUSE, "'%s' must not be NULL", parameter);
}

DogStatus dog_host_fail_with(DogVm *vm, DogStatus status, DogBuffer *reason) {
    const char *text = dog_buffer_string(reason);
    if (status == DOG_OUT_OF_MEMORY || reason->failed) {
        status = dog_host_fail_memory(vm);
    } else {
        dog_host_fail(vm, status, "%s", text);
    }
    dog_buffer_free(reason);
    return status;
}

static void describe(DogBuffer *out, const DogVm *vm, DogValue value) {
    static const char *const kinds[] = {
        [DOG_NIL] = "nil",       [DOG_BOOL] = "bool",     [DOG_INT] = "int",
        [DOG_INT128] = "int128", [DOG_DOUBLE] = "double", [DOG_FIELD] = "a field",
    };
    const DogHandle *handle = dog_handle_find(vm, &value);
    if (dog_handle_find_kind(vm, &value, DOG_TYPE_VARIABLES) != NULL) {
        dog_buffer_format(out, "the variables of the module '%s'", handle->type->file);
    } else if (handle != NULL && handle->type != NULL) {
        dog_type_write(out, handle->type);
    } else if (value.kind == DOG_STRING && (handle != NULL || value.private_stamp == 0)) {
        bool has_bytes = value.as.string.bytes != NULL || value.as.string.length == 0;
        dog_buffer_add_string(out, has_bytes ? "string" : "a string whose bytes are NULL");
    } else if (value.kind == DOG_STRING || value.kind == DOG_OBJECT) {
        dog_buffer_add_string(out, "a handle that is released or is another VM's");
    } else {
        bool known = (size_t)value.kind < DOG_COUNT(kinds);
        dog_buffer_add_string(out, known ? kinds[value.kind] : "an uninitialised value");
    }
}

DogStatus dog_host_fail_value(DogVm *vm, const char *subject, const char *wanted, DogValue value) {
    Record record = begin(vm);
    dog_buffer_format(&record.text, "%s must be %s, not ", subject, wanted);
    describe(&record.text, vm, value);
    return install(vm, DOG_MISUSE, &record);
}

DogStatus dog_host_fail_within(DogVm *vm, const char *pattern, ...) {
    Record record = begin(vm);
    va_list arguments;
    va_start(arguments, pattern);
    dog_buffer_vformat(&record.text, pattern, arguments);
    va_end(arguments);
    dog_buffer_format(&record.text, ": %s", dog_host(vm)->failure.message);
    return install(vm, dog_host(vm)->failure.status, &record);
}

DogStatus dog_host_fail_error(DogVm *vm, DogError *error) {
    Record record = begin(vm);
    dog_buffer_add(&record.text, dog_string_text(error->message));
    dog_buffer_add_byte(&record.text, '\0');
    record.trace = record.text.length;
    dog_error_write_trace(&record.text, error);
    record.report = end_string(&record.text);
    dog_error_write_report(&record.text, error);
    install(vm, DOG_THROWN, &record);
    // The kind needs no memory, so a host can always tell which error it was.
    dog_host(vm)->failure.kind = error->kind->name;
    dog_host(vm)->error = error;
    return DOG_THROWN;
}

const char *dog_host_halt_reason(const DogVm *vm, DogStatus status) {
    switch (status) {
    case DOG_OUT_OF_STEPS: return "the step budget is spent";
    case DOG_STOPPED: return "stopped";
    case DOG_EXITED: return "the script called os.exit";
    default: return vm->heap.cap == SIZE_MAX ? "out of memory" : "the memory limit is reached";
    }
}

DogStatus dog_host_fail_run(DogVm *vm, DogStatus status) {
    if (status == DOG_OK) return DOG_OK;
    if (status == DOG_THROWN) return dog_host_fail_error(vm, vm->error);
    Record record = begin(vm);
    dog_buffer_add_string(&record.text, dog_host_halt_reason(vm, status));
    record.trace = end_string(&record.text);
    dog_vm_write_halt_trace(&record.text, vm);
    record.report = end_string(&record.text);
    dog_buffer_format(&record.text, "%s\n", dog_host_halt_reason(vm, status));
    dog_vm_write_halt_trace(&record.text, vm);
    return install(vm, status, &record);
}

bool dog_host_pass_on(DogVm *vm, DogStatus status) {
    const DogHost *host = dog_host(vm);
    if (vm->halt != DOG_OK) return false;
    switch (status) {
    case DOG_OUT_OF_MEMORY:
    case DOG_OUT_OF_STEPS:
    case DOG_STOPPED:
    case DOG_EXITED: return dog_vm_halt(vm, status);
    default: break;
    }
    if (status != host->failure.status) {
        return dog_vm_throw(vm, DOG_ERROR_FAILURE, "the host failed with status %d", (int)status);
    }
    if (host->error != NULL) {
        host->error->is_passing = host->error->sites != NULL; // a script threw it first
        return dog_vm_throw_error(vm, host->error);
    }
    return dog_vm_throw(vm, DOG_ERROR_FAILURE, "%s", host->failure.message);
}

typedef struct Throw {
    const DogType *kind;
    const DogBuffer *message;
    DogError *error;
} Throw;

static DogStatus make_error(DogVm *vm, void *context) {
    Throw *job = context;
    DogString *message = dog_string_from_buffer(vm, job->message);
    if (message == NULL || !dog_handle_pin(vm, &message->object)) return DOG_THROWN;
    job->error = dog_error_new(vm, job->kind, message);
    return dog_host_status(job->error != NULL);
}

DogStatus dog_throw(DogVm *vm, const char *kind, const char *pattern, ...) {
    if (kind == NULL) return dog_host_fail_null(vm, "kind");
    if (pattern == NULL) return dog_host_fail_null(vm, "pattern");
    DogBuffer message = dog_host_buffer(vm);
    Throw job = {.kind = dog_lookup_error_kind(vm, kind), .message = &message};
    if (job.kind == NULL)
        return dog_host_fail(vm, DOG_NOT_FOUND, "no kind of error is named '%s'", kind);

    va_list arguments;
    va_start(arguments, pattern);
    dog_buffer_vformat(&message, pattern, arguments);
    va_end(arguments);
    DogStatus status = dog_host_run(vm, make_error, &job);
    dog_buffer_free(&message);
    return status == DOG_OK ? dog_host_fail_error(vm, job.error) : status;
}
