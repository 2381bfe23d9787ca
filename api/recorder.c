// api/recorder.c: recordings, dumps and profiles, for hosts.
#include "api/recorder.h"

#include "api/host.h"
#include "recorder/dump.h"
#include "recorder/profile.h"
#include "vm/frame_walk.h"
#include "vm/string.h"

static DogHostRecorder *recorder_of(DogVm *vm) { return &dog_host(vm)->recorder; }

DogStatus dog_record(DogVm *vm, size_t instructions) {
    DogHostRecorder *recorder = recorder_of(vm);
    if (recorder->is_debugged) return dog_host_fail(vm, DOG_MISUSE, "a debugger has the recording");
    dog_recording_stop(vm, recorder->recording);
    recorder->recording = instructions == 0 ? NULL : dog_recording_start(vm, instructions);
    if (instructions == 0 || recorder->recording != NULL) return DOG_OK;
    return dog_host_fail(vm, DOG_OUT_OF_MEMORY, "there is no memory to record %zu instructions",
                         instructions);
}

// Whether a script is running, as none is when the host's own dog_get throws.
static bool has_calls(const DogVm *vm) {
    for (const DogRun *run = vm->run; run != NULL; run = run->resumer) {
        DogCallWalk walk = dog_call_walk(run);
        if (dog_call_walk_next(&walk)) return true;
    }
    return vm->native.unframed_count != 0;
}

static void keep_dump(DogVm *vm, DogDumpCause cause) {
    DogHostRecorder *recorder = recorder_of(vm);
    dog_buffer_free(&recorder->dump);
    recorder->dump = dog_host_buffer(vm);
    dog_dump_take(vm, &cause, recorder->recording, &recorder->dump);
}

static void dump_error(DogVm *vm, DogObserver *, DogError *error, bool is_caught) {
    if (is_caught || !has_calls(vm)) return;
    dog_heap_collect(vm); // or the dump would show coroutines that were abandoned
    keep_dump(vm, (DogDumpCause){DOG_THROWN, dog_text_of(error->kind->name),
                                 dog_string_text(error->message)});
}

static void dump_halt(DogVm *vm, DogObserver *) {
    if (vm->halt == DOG_EXITED || vm->run == NULL) return;
    keep_dump(vm, (DogDumpCause){.status = vm->halt,
                                 .message = dog_text_of(dog_host_halt_reason(vm, vm->halt))});
}

void dog_keep_dumps(DogVm *vm, bool keeps) {
    DogHostRecorder *recorder = recorder_of(vm);
    dog_instrument_remove(vm, &recorder->dumper);
    dog_buffer_free(&recorder->dump);
    recorder->dump = dog_host_buffer(vm);
    recorder->dumper = (DogObserver){.on_throw = dump_error, .on_halt = dump_halt};
    if (keeps) dog_instrument_add(vm, &recorder->dumper);
}

static DogStatus send(DogVm *vm, const DogBuffer *bytes, DogOutput output, const char *what) {
    if (output.write == NULL) return dog_host_fail_null(vm, "output.write");
    if (bytes->failed) {
        return dog_host_fail(vm, DOG_OUT_OF_MEMORY, "there was no memory for the %s", what);
    }
    if (output.write(output.context, dog_buffer_text(bytes).bytes, bytes->length)) return DOG_OK;
    return dog_host_fail(vm, DOG_FILE_ERROR, "the %s could not be written", what);
}

DogStatus dog_write_failure_dump(DogVm *vm, DogOutput output) {
    const DogBuffer *dump = &recorder_of(vm)->dump;
    if (dump->length == 0 && !dump->failed) {
        return dog_host_fail(vm, DOG_NOT_FOUND, "no script has failed while dumps were kept");
    }
    return send(vm, dump, output, "dump");
}

DogStatus dog_write_dump(DogVm *vm, DogOutput output) {
    DogBuffer dump = dog_host_buffer(vm);
    DogDumpCause cause = {.message = dog_text_of("the host asked for this dump")};
    dog_heap_collect(vm);
    dog_dump_take(vm, &cause, recorder_of(vm)->recording, &dump);
    DogStatus status = send(vm, &dump, output, "dump");
    dog_buffer_free(&dump);
    return status;
}

DogStatus dog_inspect_dump(DogVm *vm, const void *bytes, size_t length,
                           const DogInspectOptions *options, DogOutput output) {
    if (bytes == NULL && length > 0) return dog_host_fail_null(vm, "bytes");
    if (output.write == NULL) return dog_host_fail_null(vm, "output.write");
    DogBuffer reason = dog_host_buffer(vm);
    DogStatus status =
        dog_dump_inspect((DogText){bytes, length},
                         options == NULL ? &(DogInspectOptions){} : options, output, &reason);
    if (status != DOG_OK) return dog_host_fail_with(vm, status, &reason);
    dog_buffer_free(&reason);
    return DOG_OK;
}

void dog_stop_profile(DogVm *vm) {
    dog_profile_stop(vm, recorder_of(vm)->profile);
    recorder_of(vm)->profile = NULL;
}

DogStatus dog_start_profile(DogVm *vm) {
    dog_stop_profile(vm);
    recorder_of(vm)->profile = dog_profile_start(vm);
    return recorder_of(vm)->profile == NULL ? dog_host_fail_memory(vm) : DOG_OK;
}

DogStatus dog_write_profile(DogVm *vm, DogProfileForm form, DogOutput output) {
    const DogProfile *profile = recorder_of(vm)->profile;
    if (profile == NULL) return dog_host_fail(vm, DOG_MISUSE, "no profile has been started");
    if ((unsigned)form > DOG_PROFILE_FOLDED) {
        return dog_host_fail(vm, DOG_MISUSE, "%d is not a form of profile", (int)form);
    }
    DogBuffer text = dog_host_buffer(vm);
    dog_profile_write(profile, form, &text);
    DogStatus status = send(vm, &text, output, "profile");
    dog_buffer_free(&text);
    return status;
}

void dog_host_recorder_free(DogVm *vm) {
    if (vm->instruments.observers == NULL) return;
    dog_record(vm, 0);
    dog_keep_dumps(vm, false);
    dog_stop_profile(vm);
}
