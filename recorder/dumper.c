// recorder/dumper.c: taking a dump: its outline, and the making of records.
#include "recorder/dumper.h"

void dog_dumper_end_text(DogDumper *dumper) {
    dumper->text_ends[dumper->text_count++] = dumper->text.length;
}

void dog_dumper_add_text(DogDumper *dumper, DogText text) {
    if (text.length > DOG_DUMP_LONGEST_TEXT) text.length = DOG_DUMP_LONGEST_TEXT + 1;
    dog_buffer_add(&dumper->text, text);
    dog_dumper_end_text(dumper);
}

void dog_dumper_add_string(DogDumper *dumper, const char *string) {
    dog_dumper_add_text(dumper, dog_text_of(string));
}

void dog_dumper_add_record(DogDumper *dumper, DogRecordKind kind, uint32_t place, uint64_t number) {
    DogDumpRecord record = {.kind = kind,
                            .place = place,
                            .number = number < UINT32_MAX ? (uint32_t)number : UINT32_MAX};
    const char *bytes = dog_buffer_text(&dumper->text).bytes;
    for (size_t i = 0, start = 0; i < dumper->text_count; start = dumper->text_ends[i++]) {
        record.texts[i] = (DogText){bytes + start, dumper->text_ends[i] - start};
    }
    dog_dump_add(dumper->out, &record);
    dumper->text.length = 0;
    dumper->text_count = 0;
    if (dumper->text.failed || dumper->out->failed) dog_arena_abandon(&dumper->arena);
}

void dog_dumper_add_gap(DogDumper *dumper, uint64_t count, const char *what) {
    if (count == 0) return;
    dog_dumper_add_string(dumper, what);
    dog_dumper_add_record(dumper, DOG_RECORD_GAP, 0, count);
}

uint32_t dog_dumper_place(DogDumper *dumper, const DogSourceCall *call) {
    uint32_t known = dumper->places.list.count;
    uint32_t index = dog_source_places_enter(&dumper->places, call);
    if (index == known) {
        const DogSourcePlace *place = &dumper->places.list.items[index];
        dog_dump_add(dumper->out, &(DogDumpRecord){.kind = DOG_RECORD_PLACE,
                                                   .number = place->line,
                                                   .texts = {dog_text_of(place->function->name),
                                                             dog_text_of(place->file->local_path),
                                                             place->source}});
    }
    return index + 1;
}

uint32_t dog_dumper_site(DogDumper *dumper, DogSite site) {
    if (site.routine == NULL) return 0;
    DogSourceCall call = dog_site_call(&site);
    return dog_dumper_place(dumper, &call);
}

void dog_dumper_write_label(DogDumper *dumper, const char *family, const void *object) {
    const void *key[] = {family, object};
    DogMapValue *label =
        dog_map_enter_text(&dumper->arena, &dumper->labels, (DogText){(char *)key, sizeof key});
    if (label->number == 0) {
        label->number =
            ++dog_map_enter_text(&dumper->arena, &dumper->label_counts, dog_text_of(family))
                  ->number;
    }
    dog_buffer_format(&dumper->text, "%s#%llu", family, (unsigned long long)label->number);
}

void dog_dumper_write_record_label(DogDumper *dumper, const DogType *type, const void *object) {
    if (type->kind == DOG_TYPE_VARIABLES) {
        dog_buffer_add_string(&dumper->text, type->file);
    } else {
        dog_dumper_write_label(dumper, type->name, object);
    }
}

static void add_records(void *context) {
    DogDumper *dumper = context;
    dumper->passing = dog_arena_child(&dumper->arena);
    dog_dump_begin(dumper->out);
    dog_dumper_add_text(dumper, dumper->cause->kind);
    dog_dumper_add_text(dumper, dumper->cause->message);
    dog_dumper_add_record(dumper, DOG_RECORD_FAILURE, 0, dumper->cause->status);
    dog_dumper_add_state(dumper);
    dog_dumper_add_past(dumper);
}

void dog_dump_take(DogVm *vm, const DogDumpCause *cause, const DogRecording *recording,
                   DogBuffer *out) {
    DogDumper dumper = {.vm = vm,
                        .cause = cause,
                        .recording = recording,
                        .out = out,
                        .text = dog_buffer_new(out->allocator)};
    dumper.places.arena = &dumper.arena;
    dog_arena_init(&dumper.arena, out->allocator);
    if (!dog_arena_protect(&dumper.arena, add_records, &dumper)) out->failed = true;
    if (!out->failed) dog_dump_seal(out->bytes, out->length);
    dog_arena_free(&dumper.arena);
    dog_buffer_free(&dumper.text);
}
