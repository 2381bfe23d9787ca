// recorder/events.c: from the ring's bare words back to sites and text.
#include "recorder/events.h"

#include "recorder/show.h"
#include "stdlib/text.h"
#include "support/utf8.h"
#include "vm/code_map.h"

enum { LONGEST_VALUE = 120 };

static void read_words(const DogRing *ring, uint64_t number, DogSlot words[DOG_RING_WORDS]) {
    for (size_t i = 0; i < DOG_RING_WORDS; i++) words[i] = ring->words[i][number % DOG_RING_SIZE];
}

static uint64_t skip_values(const DogRing *ring, uint64_t number) {
    while (number < ring->count && ring->kinds[number % DOG_RING_SIZE] == DOG_RING_VALUE) number++;
    return number;
}

bool dog_past_event_next(DogPastEvent *event, const DogVm *vm) {
    const DogRing *ring = &vm->ring;
    event->first = event->end;
    if (ring->count - event->first > DOG_RING_SIZE) {
        // The oldest event may have lost some of its values.
        event->first = skip_values(ring, ring->count - DOG_RING_SIZE) + 1;
    }
    uint64_t number = skip_values(ring, event->first);
    if (number >= ring->count) return false;
    event->end = number + 1;
    event->kind = (DogRingKind)ring->kinds[number % DOG_RING_SIZE];
    event->site = dog_site_of_step(vm, ring->sites[number % DOG_RING_SIZE]);
    read_words(ring, number, event->words);
    if (event->kind == DOG_RING_THROW && event->words[1].address != NULL) {
        event->site = (DogSite){event->words[1].address, (uint32_t)event->words[2].bits, false};
    } else if (event->kind == DOG_RING_FINISH) {
        const DogRoutine *routine = ((const DogCode *)event->words[1].address)->routine;
        event->site = (DogSite){routine, routine->function->instruction_count - 1, false};
    }
    return true;
}

// A frame that has not begun is one step before its code.
static bool find_step(const DogCode *code, const void *step, DogSite *site) {
    if (code == NULL || code == &dog_code_unexpanded || code->kind != DOG_CODE_SCRIPT) return false;
    uintptr_t index =
        ((uintptr_t)step + sizeof(DogStep) - (uintptr_t)code->steps) / sizeof(DogStep);
    if (index > code->map->step_count) return false;
    *site = (DogSite){code->routine, index == 0 ? 0 : code->map->origins[index - 1], false};
    return true;
}

DogSite dog_site_of_step(const DogVm *vm, const void *step) {
    DogSite site = {};
    for (const DogProgram *at = vm->programs; at != NULL && step != NULL; at = at->older) {
        for (uint32_t i = 0; i < at->module->function_count; i++) {
            const DogRoutine *routine = &at->routines[i];
            if (find_step(routine->code, step, &site) ||
                find_step(routine->other_code, step, &site)) {
                return site;
            }
        }
    }
    return site;
}

// A string that was cut loses the broken character at its end, if it has one.
static DogText noted_string(const DogSlot words[DOG_RING_WORDS]) {
    size_t room = (DOG_RING_WORDS - 1) * sizeof(DogSlot);
    DogText text = {(const char *)(words + 1), words[0].bits < room ? words[0].bits : room};
    size_t valid = dog_utf8_valid_length(text);
    if (words[0].bits > room && room - valid < DOG_UTF8_MAX_BYTES) text.length = valid;
    return text;
}

static void write_value(DogBuffer *out, const DogRing *ring, uint64_t number) {
    const DogType *type = ring->sites[number % DOG_RING_SIZE];
    DogSlot words[DOG_RING_WORDS];
    read_words(ring, number, words);
    if (type == NULL) {
        dog_buffer_add_string(out, "nil");
    } else if (type == &dog_type_string) {
        dog_text_write_quoted(out, noted_string(words));
        if (noted_string(words).length < words[0].bits) dog_buffer_add_string(out, "...");
    } else if (dog_ring_holds_slots(type)) {
        dog_show_value(out, type, words, LONGEST_VALUE);
    } else {
        dog_buffer_add_byte(out, '<');
        dog_type_write(out, type);
        dog_buffer_add_byte(out, '>');
    }
}

// Writes as many inputs as are known, and returns their number.
static uint32_t write_inputs(DogBuffer *out, const DogVm *vm, const DogPastEvent *event,
                             const DogSignature *signature) {
    uint64_t value_count = event->end - 1 - event->first;
    uint32_t count = 0;
    for (uint32_t slot = 1; count < signature->parameter_count; count++) {
        const DogType *type = signature->parameters[count];
        bool is_in_words =
            !type->value.has_references && slot + type->value.slot_count <= DOG_RING_WORDS;
        if (value_count != 0 ? count == value_count : !is_in_words) break;
        if (count != 0) dog_buffer_add_string(out, ", ");
        if (value_count != 0) {
            write_value(out, &vm->ring, event->first + count);
        } else {
            dog_show_value(out, type, event->words + slot, LONGEST_VALUE);
        }
        slot += type->value.slot_count;
    }
    return count;
}

static const char *extern_name(const DogVm *vm, const DogHostRoutine *routine) {
    for (const DogProgram *at = vm->programs; at != NULL; at = at->older) {
        uintptr_t index = ((uintptr_t)routine - (uintptr_t)at->imports) / sizeof *routine;
        if (index < at->module->import_count) return at->module->imports[index].name;
    }
    return "an extern function";
}

void dog_past_event_write_call(DogBuffer *out, const DogVm *vm, const DogPastEvent *event) {
    const DogHostRoutine *host = event->words[0].address;
    const DogRoutine *routine = event->words[0].address;
    bool is_extern = event->kind == DOG_RING_EXTERN;
    const DogSignature *signature = is_extern ? host->signature : &routine->type->signature;
    dog_buffer_format(out, "%s(", is_extern ? extern_name(vm, host) : routine->function->name);
    uint32_t count = write_inputs(out, vm, event, signature);
    if (count < signature->parameter_count) dog_buffer_add_string(out, count ? ", ..." : "...");
    dog_buffer_add_byte(out, ')');
}

void dog_past_event_write_error(DogBuffer *out, const DogVm *vm, const DogPastEvent *event) {
    dog_buffer_format(out, "%s ", event->words[0].type->name);
    write_value(out, &vm->ring, event->first);
}

void dog_past_event_write_part(DogBuffer *out, const DogVm *vm, const DogPastEvent *event,
                               DogChangePart part) {
    const DogProperty *property = dog_past_event_property(event);
    if (part == DOG_CHANGED_KEY && !property->is_table) return;
    if (event->kind == DOG_RING_SCALAR) {
        dog_show_value(out, property->type, event->words + 1 + part, LONGEST_VALUE);
    } else {
        write_value(out, &vm->ring, event->end - 2 - (DOG_CHANGED_NOW - part));
    }
}

void dog_past_event_write_name(DogBuffer *out, const DogVm *vm, const DogPastEvent *event) {
    const DogProperty *property = dog_past_event_property(event);
    DogSlot key[DOG_RING_WORDS];
    read_words(&vm->ring, event->first, key);
    dog_buffer_add(out, property->is_named ? noted_string(key) : dog_text_of(property->name));
}
