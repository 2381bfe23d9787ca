// recorder/dump_past.c: a dump's account of what led up to it.
#include "recorder/dumper.h"

#include "recorder/events.h"

// The ring's events.

static void write_coroutine(DogDumper *dumper, const DogPastEvent *event) {
    const DogCode *code = event->words[1].address;
    dog_dumper_write_label(dumper, code->routine->function->name, event->words[0].address);
}

static void write_event(DogDumper *dumper, const DogPastEvent *event) {
    static const char *const verbs[] = {
        [DOG_RING_HOST_CALL] = "call ",      [DOG_RING_EXTERN] = "call the host's ",
        [DOG_RING_RESUME] = "resume ",       [DOG_RING_YIELD] = "yield",
        [DOG_RING_FINISH] = "end ",          [DOG_RING_CLOSE] = "close ",
        [DOG_RING_INTERRUPT] = "interrupt ", [DOG_RING_THROW] = "throw ",
    };
    DogBuffer *text = &dumper->text;
    dog_buffer_add_string(text, verbs[event->kind]);
    switch (event->kind) {
    case DOG_RING_HOST_CALL:
    case DOG_RING_EXTERN: dog_past_event_write_call(text, dumper->vm, event); break;
    case DOG_RING_THROW: dog_past_event_write_error(text, dumper->vm, event); break;
    case DOG_RING_YIELD: break;
    default: write_coroutine(dumper, event); break;
    }
    if (event->kind == DOG_RING_INTERRUPT) {
        dog_buffer_format(text, " with %s", (const char *)event->words[2].address);
    }
    dog_dumper_end_text(dumper);
}

static void write_property_event(DogDumper *dumper, const DogPastEvent *event) {
    const DogProperty *property = dog_past_event_property(event);
    const void *set = event->words[0].address;
    DogBuffer *text = &dumper->text;
    if (property->owner->kind != DOG_TYPE_VARIABLES) {
        dog_dumper_write_record_label(dumper, property->owner, set);
        if (!property->is_named) dog_buffer_add_byte(text, '.');
    }
    if (!property->is_named) dog_buffer_add_string(text, property->name);
    if (property->is_table) {
        dog_buffer_add_byte(text, '[');
        dog_past_event_write_part(text, dumper->vm, event, DOG_CHANGED_KEY);
        dog_buffer_add_byte(text, ']');
    }
    dog_dumper_end_text(dumper);
    for (DogChangePart part = DOG_CHANGED_OLD; part <= DOG_CHANGED_NOW; part++) {
        dog_past_event_write_part(text, dumper->vm, event, part);
        dog_dumper_end_text(dumper);
    }
    dog_past_event_write_name(text, dumper->vm, event);
    dog_dumper_end_text(dumper);
    dog_dumper_write_record_label(dumper, property->owner, set);
    dog_dumper_end_text(dumper);
}

// `last` is the change that was added before it, or NULL.
static void add_event(DogDumper *dumper, const DogPastEvent *event, const DogRecordedChange *last) {
    uint32_t place = dog_dumper_site(dumper, event->site);
    if (event->kind != DOG_RING_SCALAR && event->kind != DOG_RING_CHANGE) {
        write_event(dumper, event);
        dog_dumper_add_record(dumper, DOG_RECORD_EVENT, place, 0);
        return;
    }
    bool is_told = last != NULL && last->field != NULL && last->ring_count == event->first &&
                   last->routine == event->site.routine &&
                   last->instruction == event->site.instruction;
    write_property_event(dumper, event);
    dog_dumper_add_record(dumper, DOG_RECORD_PROPERTY, place, is_told);
}

// The recording.

static void add_change(DogDumper *dumper, const DogRecordedChange *change) {
    DogSite site = {change->routine, change->instruction, false};
    const char *variable = change->variable == NULL ? "" : change->variable->name;
    uint32_t place = dog_dumper_site(dumper, site);
    dog_change_write_target(&dumper->text, change);
    dog_dumper_end_text(dumper);
    dog_glimpse_write(&dumper->text, &change->old);
    dog_dumper_end_text(dumper);
    dog_glimpse_write(&dumper->text, &change->now);
    dog_dumper_end_text(dumper);
    if (change->field == NULL) {
        dog_dumper_add_string(dumper, variable);
        dog_dumper_add_string(dumper, dog_site_call(&site).function->name);
    } else {
        dog_dumper_add_string(dumper, change->field->name);
        dog_dumper_write_record_label(dumper, change->record,
                                      (DogSlot){.bits = change->owner}.address);
        dog_dumper_end_text(dumper);
        dog_dumper_add_string(dumper, variable);
    }
    dog_dumper_add_record(dumper, DOG_RECORD_CHANGE, place, 0);
}

// A change of contents is told by that of the field or element, unless a built-in made it.
static bool is_news(const DogRecordedChange *change) {
    return change->kind != DOG_CHANGE_CONTENTS ||
           change->routine->function->instructions[change->instruction].op == DOG_OP_CALL_HOST;
}

typedef struct Timeline {
    DogDumper *dumper;
    DogPastEvent event; // the next, if `has_event`
    bool has_event;
    const DogRecordedChange *last_change;
    DogMap described; // each function's DogListedInstructions
} Timeline;

static void add_events_before(Timeline *timeline, uint64_t ring_count) {
    while (timeline->has_event && timeline->event.first < ring_count) {
        add_event(timeline->dumper, &timeline->event, timeline->last_change);
        timeline->has_event = dog_past_event_next(&timeline->event, timeline->dumper->vm);
    }
}

static void add_step(Timeline *timeline, const DogRecordedStep *step) {
    DogDumper *dumper = timeline->dumper;
    const DogFunction *function = step->routine->function;
    DogMapValue *described =
        dog_map_enter_word(&dumper->arena, &timeline->described, (uintptr_t)function);
    if (described->pointer == NULL) {
        described->pointer =
            dog_listing_describe(step->routine->program->module, function, &dumper->arena);
    }
    const DogListedInstruction *listed =
        (DogListedInstruction *)described->pointer + step->instruction;
    uint32_t place = dog_dumper_site(dumper, (DogSite){step->routine, step->instruction, false});
    dog_dumper_add_string(dumper, listed->name);
    dog_dumper_add_string(dumper, listed->meaning[0] != '\0' ? listed->meaning : listed->operands);
    dog_dumper_add_record(dumper, DOG_RECORD_STEP, place, step->instruction);
}

static void add_recording(Timeline *timeline, const DogRecording *recording) {
    DogRecordedSpan steps = dog_recording_steps(recording);
    DogRecordedSpan changes = dog_recording_changes(recording);
    for (uint64_t at = changes.first; at < changes.end; at++) {
        const DogRecordedChange *change = dog_recording_change(recording, at);
        for (; steps.first < change->seen_by && steps.first < steps.end; steps.first++) {
            add_step(timeline, dog_recording_step(recording, steps.first));
        }
        if (!is_news(change)) continue;
        add_events_before(timeline, change->ring_count);
        add_change(timeline->dumper, change);
        timeline->last_change = change;
    }
    for (; steps.first < steps.end; steps.first++) {
        add_step(timeline, dog_recording_step(recording, steps.first));
    }
}

void dog_dumper_add_past(DogDumper *dumper) {
    Timeline timeline = {.dumper = dumper};
    timeline.has_event = dog_past_event_next(&timeline.event, dumper->vm);
    if (dumper->recording != NULL) add_recording(&timeline, dumper->recording);
    add_events_before(&timeline, UINT64_MAX);
}
