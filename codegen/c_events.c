// codegen/c_events.c: stores that may fire an event, and the functions that run their usual course.
//
// A property gets such a function, fireT_N, if the module has a handler or a `watch` for it, and it
// is of a kind that vm/native_event.h takes.
#include "codegen/c_writer.h"

static bool is_plain_word(const DogType *type) {
    return type->value.slot_count == 1 && !type->value.has_references;
}

static uint64_t key_of(const DogType *set, uint32_t field) {
    return (uint64_t)set->id << 32 | field;
}

void dog_c_note_watch(DogCModule *whole, const DogInstruction *watch) {
    dog_map_enter_word(whole->arena, &whole->watchers, key_of(watch->type, watch->index))
        ->constant = watch->part;
}

// NULL if the module does not watch the property.
static const DogType *watcher_type(const DogCModule *whole, const DogType *set, uint32_t field) {
    const DogMapValue *found = dog_map_find_word(&whole->watchers, key_of(set, field));
    return found == NULL ? NULL : found->constant;
}

static bool could_fire(const DogCModule *whole, const DogType *set, uint32_t index) {
    const DogField *field = &set->fields[index];
    bool is_simple = field->is_table ? field->type->key->value.slot_count == 1 &&
                                           is_plain_word(field->type->element)
                                     : is_plain_word(field->type);
    for (uint32_t i = 0; i < field->handler_count; i++) {
        is_simple &= whole->plans[field->handlers[i]].is_native;
    }
    return is_simple && field->handler_count <= DOG_C_MOST_TARGETS &&
           (field->handler_count != 0 || watcher_type(whole, set, index) != NULL);
}

void dog_c_choose_events(DogCModule *whole) {
    enum { MOST_EVENTS = 300 };
    const DogModule *module = whole->module;
    for (uint32_t i = 0; i < module->file_count; i++) {
        if (module->files[i].is_linked) return; // its sets' handlers are not all known here
    }
    for (uint32_t i = 0; i < module->type_count; i++) {
        const DogType *set = module->types[i];
        if (!dog_type_is_set(set)) continue;
        for (uint32_t field = 0; field < set->field_count; field++) {
            if (whole->events.count == MOST_EVENTS || !could_fire(whole, set, field)) continue;
            DOG_PUSH(whole->arena, &whole->events, (DogCEvent){set, field});
            whole->shapes[set->id] = set;
        }
    }
}

// ---- Stores

static const char *name_of(DogCWriter *w, DogCEvent event) {
    return dog_c_text(w, "fire%u_%u", event.set->id, event.field);
}

static bool has_function(const DogCModule *whole, DogCEvent wanted) {
    for (uint32_t i = 0; i < whole->events.count; i++) {
        DogCEvent event = whole->events.items[i];
        if (event.set == wanted.set && event.field == wanted.field) return true;
    }
    return false;
}

static const char *word(DogCWriter *w, DogLeaf leaf) {
    return dog_c_text(w, "(DogSlot){.integer = %s}", dog_c_as(w, leaf, DOG_LEAF_INTEGER));
}

void dog_c_store_watched(DogCWriter *w, const DogCMember *member, const DogType *type,
                         DogLeaves value) {
    DogCEvent event = {member->record, member->field};
    DogOften often = event.set->fields[event.field].handler_count != 0 ? DOG_USUALLY : DOG_RARELY;
    if (!has_function(w->whole, event)) {
        dog_c_save(w, often);
        dog_c_require(w, dog_c_text(w, "dog_native_store(vm, frame, %s, %u, %u, %s, %s)",
                                    member->object, member->field, member->offset,
                                    dog_c_type(w, type), dog_c_spread(w, value)));
        return;
    }
    dog_c_line(w, "if (%s != %s) {", dog_c_as(w, member->place.items[0], DOG_LEAF_INTEGER),
               dog_c_as(w, value.items[0], DOG_LEAF_INTEGER));
    dog_c_save(w, often);
    dog_c_check(w,
                dog_c_text(w, "%s(vm, links, frame, %s, %s)", name_of(w, event), member->object,
                           word(w, value.items[0])),
                "pass", NULL);
    dog_c_line(w, "}");
}

void dog_c_fire_for_key(DogCWriter *w, const char *key, const DogLeaf *value) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < w->whole->events.count && count < DOG_C_MOST_TARGETS; i++) {
        DogCEvent event = w->whole->events.items[i];
        if (event.set->fields[event.field].type != w->instruction->type) continue;
        count++;
        dog_c_line(w,
                   "if (dog_object_type(&table->owner->object) == %s && table->property == %u) {",
                   dog_c_type(w, event.set), event.field);
        dog_c_save(w, DOG_RARELY);
        dog_c_check(w,
                    dog_c_text(w, "%s(vm, links, frame, table, %s, found, %s)", name_of(w, event),
                               key, value == NULL ? "NULL" : dog_c_text(w, "&%s", word(w, *value))),
                    "pass", NULL);
        if (value == NULL) dog_c_give_integer(w, "found != NULL");
        dog_c_line(w, "} else");
    }
}

// ---- The functions

static const char *prototype(DogCWriter *w, DogCEvent event) {
    return dog_c_text(w, "static bool %s(DogVm *vm, const DogLink *links, DogFrame *top, %s)",
                      name_of(w, event),
                      event.set->fields[event.field].is_table
                          ? "DogTable *table, DogSlot key, DogSlot *found, const DogSlot *value"
                          : "DogSet *set, DogSlot now");
}

static DogLeaves slots_named(DogCWriter *w, const char *const *names, uint32_t count) {
    DogLeaves leaves = dog_c_leaves(w, count);
    for (uint32_t i = 0; i < count; i++) {
        leaves.items[i] = (DogLeaf){DOG_LEAF_INTEGER, dog_c_text(w, "%s.integer", names[i])};
    }
    return leaves;
}

// Two NaNs are one value, whatever their bits.
static const char *is_unclear(const DogType *type) {
    return type->value.slots[0] == DOG_SLOT_DOUBLE ? "__builtin_isnan(now.real) || " : "";
}

// These two do the store, and give the change as hearers take it.
static DogLeaves begin_scalar(DogCWriter *w, DogCEvent event) {
    const DogField *field = &event.set->fields[event.field];
    DogLeaves place = dog_c_members(w, dog_c_text(w, "DOG_PROPERTIES(%u, set)->", event.set->id),
                                    &event.set->body, field->offset, 1);
    dog_c_line(w, "DogSlot old = %s;", word(w, place.items[0]));
    dog_c_line(w, "if (DOG_UNLIKELY(%s!dog_native_begin_event(vm, event, set, %u))) {",
               is_unclear(field->type), event.field);
    dog_c_line(w, "return dog_native_store(vm, top, set, %u, %u, %s, (DogSlot[]){now});",
               event.field, field->offset, dog_c_type(w, field->type));
    dog_c_line(w, "}");
    dog_c_line(w, "dog_event_note_word(vm, top->step, set, event->property, old, now);");
    dog_c_assign(w, place, dog_c_single(w, DOG_LEAF_INTEGER, "now.integer"));
    return slots_named(w, (const char *[]){"old", "now"}, 2);
}

static DogLeaves begin_key(DogCWriter *w, DogCEvent event) {
    dog_c_line(w, "DogSet *set = table->owner;");
    dog_c_line(w, "DogSlot had = {found != NULL}, old = {found == NULL ? 0 : found->integer};");
    dog_c_line(w, "DogSlot has = {value != NULL}, now = {value == NULL ? 0 : value->integer};");
    dog_c_line(w, "if (had.bits == has.bits && old.bits == now.bits) return true;");
    dog_c_line(w, "if (DOG_UNLIKELY(%s!dog_native_begin_event(vm, event, set, %u))) {",
               is_unclear(event.set->fields[event.field].type->element), event.field);
    dog_c_line(w, "return dog_native_store_key(vm, top, table, key, value);");
    dog_c_line(w, "}");
    dog_c_line(w, "if (!dog_native_change_key(vm, top, table, key, found, value)) goto failed;");
    return slots_named(w, (const char *[]){"key", "had", "old", "has", "now"}, 5);
}

static void call_hearer(DogCWriter *w, uint32_t function, DogLeaves first, DogLeaves change) {
    dog_c_line(w, "if (DOG_UNLIKELY(!%s.finished)) goto failed;",
               dog_c_direct_call(w, function, "top", dog_c_join(w, first, change)));
}

static void call_watchers(DogCWriter *w, const DogType *type, DogLeaves change) {
    const DogIndexes *targets = &w->whole->targets[type->id];
    dog_c_line(w, "for (DogClosure *closure; (closure = dog_native_next_watcher(event));) {");
    for (uint32_t i = 0; i < targets->count; i++) {
        uint32_t function = targets->items[i];
        if (!w->whole->plans[function].is_native) continue;
        dog_c_line(w, "if (DOG_LIKELY(closure->routine == %s && --vm->fuel >= 0)) {",
                   dog_c_link(w, w->whole->sections.routines, function));
        dog_c_line(w, "dog_event_pass_watcher(event);");
        call_hearer(w, function, dog_c_bound_values(w, function, type), change);
        dog_c_line(w, "continue;");
        dog_c_line(w, "}");
    }
    dog_c_line(w, "break;");
    dog_c_line(w, "}");
}

static void write_event(DogCWriter *w, DogCEvent event) {
    const DogField *field = &event.set->fields[event.field];
    dog_c_line(w, "%s {", prototype(w, event));
    dog_c_line(w, "DogEventRoom room;");
    dog_c_line(w, "DogEvent *event = &room.event;");
    DogLeaves change = field->is_table ? begin_key(w, event) : begin_scalar(w, event);
    for (uint32_t i = 0; i < field->handler_count; i++) {
        call_hearer(w, field->handlers[i], dog_c_single(w, DOG_LEAF_POINTER, "set"), change);
    }
    dog_c_line(w, "dog_native_begin_hearing(event, set, %u);", event.field);
    const DogType *watcher = watcher_type(w->whole, event.set, event.field);
    if (watcher != NULL) call_watchers(w, watcher, change);
    dog_c_line(w,
               "if (dog_native_event_is_over(event)) return dog_native_end_event(vm, event, 1);");
    dog_c_line(w, "return dog_native_hand_over(vm, top, (DogSlot[]){%s});",
               field->is_table ? "had, old, has, now, key" : "old, now");
    dog_c_line(w, "failed:");
    dog_c_line(w, "return dog_native_end_event(vm, event, 0);");
    dog_c_line(w, "}\n");
}

void dog_c_write_events(DogCModule *whole, DogArena *scratch, DogBuffer *out) {
    DogCWriter w = {.whole = whole, .module = whole->module, .out = out, .passing = scratch};
    for (uint32_t i = 0; i < whole->events.count; i++) {
        write_event(&w, whole->events.items[i]);
        dog_arena_reset(scratch);
    }
}
