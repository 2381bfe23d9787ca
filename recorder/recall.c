// recorder/recall.c: questions about the past, answered from a full recording's changes.
#include "recorder/recording.h"

uint64_t dog_recording_first_unseen(const DogRecording *recording, uint64_t step) {
    DogRecordedSpan span = dog_recording_changes(recording);
    while (span.first < span.end) {
        uint64_t middle = span.first + (span.end - span.first) / 2;
        if (dog_recording_change(recording, middle)->seen_by <= step) {
            span.first = middle + 1;
        } else {
            span.end = middle;
        }
    }
    return span.first;
}

static bool has_same_target(const DogRecordedChange *change, const DogRecordedChange *wanted) {
    if (wanted->kind == DOG_CHANGE_FIELD) {
        return change->kind == DOG_CHANGE_FIELD && change->object == wanted->object &&
               change->field == wanted->field;
    }
    return change->kind <= DOG_CHANGE_CONTENTS && change->call == wanted->call &&
           change->variable == wanted->variable;
}

// A field's next change knows best, as the host may have stored to it since the one before.
static const DogGlimpse *recall(const DogRecording *recording, uint64_t step,
                                const DogRecordedChange *wanted) {
    DogRecordedSpan span = dog_recording_changes(recording);
    uint64_t unseen = dog_recording_first_unseen(recording, step);
    for (uint64_t at = unseen; wanted->kind != DOG_CHANGE_FIELD && at > span.first; at--) {
        const DogRecordedChange *change = dog_recording_change(recording, at - 1);
        if (has_same_target(change, wanted)) return &change->now;
    }
    for (uint64_t at = unseen; at < span.end; at++) {
        const DogRecordedChange *change = dog_recording_change(recording, at);
        if (has_same_target(change, wanted)) return &change->old;
    }
    return NULL;
}

const DogGlimpse *dog_recording_recall_variable(const DogRecording *recording, uint64_t step,
                                                uint64_t call, const DogVariable *variable) {
    DogRecordedChange wanted = {.kind = DOG_CHANGE_VARIABLE, .call = call, .variable = variable};
    return recall(recording, step, &wanted);
}

const DogGlimpse *dog_recording_recall_field(const DogRecording *recording, uint64_t step,
                                             const DogObject *object, const DogField *field) {
    DogRecordedChange wanted = {
        .kind = DOG_CHANGE_FIELD, .object = (uintptr_t)object, .field = field};
    return recall(recording, step, &wanted);
}

static void write_field(DogBuffer *out, const DogRecordedChange *change, const char *variable) {
    if (change->record->kind != DOG_TYPE_VARIABLES) {
        bool is_reached_by_name = change->kind == DOG_CHANGE_FIELD && variable[0] != '\0';
        dog_buffer_format(out, "%s.", is_reached_by_name ? variable : change->record->name);
    }
    dog_buffer_add_string(out, change->field->name);
}

// A temporary goes by its slot, as in a listing.
static void write_variable(DogBuffer *out, const DogVariable *variable) {
    if (variable->name[0] != '\0') {
        dog_buffer_add_string(out, variable->name);
    } else {
        dog_buffer_format(out, "%c%u", dog_place_letter(variable->place), (unsigned)variable->slot);
    }
}

void dog_change_write_target(DogBuffer *out, const DogRecordedChange *change) {
    const char *variable = change->variable == NULL ? "" : change->variable->name;
    if (change->field != NULL) {
        write_field(out, change, variable);
    } else if (change->variable != NULL) {
        write_variable(out, change->variable);
    }
    if (change->kind != DOG_CHANGE_ELEMENT) return;
    dog_buffer_add_byte(out, '[');
    dog_glimpse_write(out, &change->key);
    dog_buffer_add_byte(out, ']');
    if (change->part != NULL) dog_buffer_format(out, ".%s", change->part->name);
}
