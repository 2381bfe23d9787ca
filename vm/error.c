// vm/error.c: throwing, halting, and traces.
#include "vm/error.h"

#include "vm/code_map.h"
#include "vm/string.h"

// Notes the innermost calls, through every resumer. Going no deeper keeps a throw's cost the same
// at any depth.
static uint32_t note_sites(const DogVm *vm, DogSite *sites) {
    uint32_t count = 0;
    for (; count < vm->native.unframed_count; count++) sites[count] = vm->native.unframed[count];
    if (count == DOG_TRACE_SITES) sites[count - 1].has_more = true;
    for (const DogRun *run = vm->run; run != NULL; run = run->resumer) {
        for (const DogFrame *frame = run->frame; frame != NULL; frame = frame->caller) {
            if (frame->code->kind != DOG_CODE_SCRIPT) continue;
            if (count == DOG_TRACE_SITES) {
                sites[count - 1].has_more = true;
                return count;
            }
            sites[count++] = (DogSite){frame->code->routine, dog_frame_instruction(frame), false};
        }
    }
    return count;
}

DogError *dog_error_new(DogVm *vm, const DogType *kind, DogString *message) {
    DogError *error = dog_object_new(vm, &dog_type_error, sizeof(DogError));
    if (error == NULL) return NULL;
    error->kind = kind;
    error->message = message;
    error->explanation = NULL;
    error->sites = NULL;
    error->is_passing = false;
    return error;
}

static void note_throw(DogVm *vm, const DogError *error) {
    dog_ring_note_value(&vm->ring, &dog_type_string, &(DogSlot){.string = error->message});
    DogSite unframed = vm->native.unframed_count == 0 ? (DogSite){} : *vm->native.unframed;
    size_t noted = dog_ring_note_pair(&vm->ring, DOG_RING_THROW, dog_vm_site(vm), error->kind,
                                      unframed.routine);
    vm->ring.words[2][noted].bits = unframed.instruction;
}

bool dog_vm_throw_error(DogVm *vm, DogError *error) {
    vm->error = error;
    if (error->sites == NULL) {
        DogSite sites[DOG_TRACE_SITES];
        size_t size = note_sites(vm, sites) * sizeof(DogSite);
        error->sites = dog_string_new(vm, (DogText){(const char *)sites, size});
    }
    bool is_news = !error->is_passing && vm->halt == DOG_OK;
    error->is_passing = false;
    if (!is_news) return false;
    note_throw(vm, error);
    dog_instrument_throw(vm);
    return false;
}

static DogString *format_message(DogVm *vm, const char *pattern, va_list arguments) {
    DogBuffer text = dog_buffer_new(vm->allocator);
    dog_buffer_vformat(&text, pattern, arguments);
    DogString *message = dog_string_from_buffer(vm, &text);
    dog_buffer_free(&text);
    return message;
}

bool dog_vm_throw(DogVm *vm, DogErrorKind kind, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    DogSlot message = {.string = format_message(vm, pattern, arguments)};
    va_end(arguments);
    if (message.string == NULL) return false;
    DogRoot root;
    dog_root_push_objects(vm, &root, &message, 1);
    DogError *error = dog_error_new(vm, &dog_type_error_kinds[kind], message.string);
    dog_root_pop(vm, &root);
    return error != NULL && dog_vm_throw_error(vm, error);
}

bool dog_vm_halt(DogVm *vm, DogStatus reason) {
    if (vm->halt != DOG_OK) return false;
    vm->halt = reason;
    vm->halt_site_count = note_sites(vm, vm->halt_sites);
    dog_instrument_halt(vm);
    return false;
}

static DogSourceCall call_at(const DogRoutine *routine, uint32_t inlined, uint32_t line) {
    const DogModule *module = routine->program->module;
    const DogFunction *function = routine->function;
    if (inlined != DOG_NONE) function = &module->functions[function->inlined[inlined].function];
    return (DogSourceCall){routine, inlined, function, &module->files[function->file], line};
}

DogSourceCall dog_site_call(const DogSite *site) {
    const DogInstruction *instruction = &site->routine->function->instructions[site->instruction];
    return call_at(site->routine, instruction->inlined, instruction->line);
}

bool dog_source_call_leave(DogSourceCall *call) {
    if (call->inlined == DOG_NONE) return false;
    const DogInlinedCall *inlined = &call->routine->function->inlined[call->inlined];
    *call = call_at(call->routine, inlined->parent, inlined->line);
    return true;
}

typedef struct TraceWriter {
    DogBuffer *out;
    DogSourceCall last;
    uint32_t repeats; // of `last`, not yet written
} TraceWriter;

static void write_repeats(TraceWriter *writer) {
    if (writer->repeats == 0) return;
    dog_buffer_format(writer->out, "  ... the same %u more time%s\n", (unsigned)writer->repeats,
                      writer->repeats == 1 ? "" : "s");
    writer->repeats = 0;
}

static void write_call(TraceWriter *writer, const DogSourceCall *call) {
    if (call->function == writer->last.function && call->line == writer->last.line) {
        writer->repeats++;
        return;
    }
    write_repeats(writer);
    dog_buffer_format(writer->out, "  at %.1000s (%.4096s:%u)\n", call->function->name,
                      call->file->local_path, (unsigned)call->line);
    writer->last = *call;
}

static void write_sites(DogBuffer *out, const DogSite *sites, size_t count) {
    enum { MOST_CALLS = 10 * DOG_TRACE_SITES }; // a module may claim any number of inlined ones
    TraceWriter writer = {.out = out};
    uint32_t calls = 0;
    for (size_t i = 0; i < count && calls < MOST_CALLS; i++) {
        DogSourceCall call = dog_site_call(&sites[i]);
        do write_call(&writer, &call);
        while (++calls < MOST_CALLS && dog_source_call_leave(&call));
    }
    bool is_cut = calls == MOST_CALLS || (count != 0 && sites[count - 1].has_more);
    if (!is_cut) {
        write_repeats(&writer);
        return;
    }
    // Repeats may go on past the cut, so a count of those before it would say too little.
    if (writer.repeats > 0) dog_buffer_add_string(out, "  ... the same again\n");
    dog_buffer_add_string(out, "  ... and more calls, which are not counted\n");
}

const DogSite *dog_error_sites(const DogError *error, size_t *count) {
    *count = error->sites == NULL ? 0 : error->sites->length / sizeof(DogSite);
    return *count == 0 ? NULL : (const DogSite *)error->sites->tail;
}

void dog_error_write_trace(DogBuffer *out, const DogError *error) {
    size_t count = 0;
    const DogSite *sites = dog_error_sites(error, &count);
    write_sites(out, sites, count);
}

void dog_error_write_report(DogBuffer *out, const DogError *error) {
    size_t count = 0;
    const DogSite *sites = dog_error_sites(error, &count);
    if (count != 0) {
        DogSourceCall call = dog_site_call(sites);
        dog_buffer_format(out, "%s:%u: ", call.file->local_path, (unsigned)call.line);
    }
    dog_buffer_format(out, "%s: ", error->kind->name);
    dog_buffer_add(out, dog_string_text(error->message));
    dog_buffer_add_byte(out, '\n');
    if (error->explanation != NULL) dog_buffer_add(out, dog_string_text(error->explanation));
    write_sites(out, sites, count);
}

void dog_vm_write_halt_trace(DogBuffer *out, const DogVm *vm) {
    write_sites(out, vm->halt_sites, vm->halt_site_count);
}
