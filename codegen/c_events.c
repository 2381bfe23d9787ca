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

static const char *name_of(DogCWriter *writer, DogCEvent event) {
    return dog_c_text(writer, "fire%u_%u", event.set->id, event.field);
}

static bool has_function(const DogCModule *whole, DogCEvent wanted) {
    for (uint32_t i = 0; i < whole->events.count; i++) {
        DogCEvent event = whole->events.items[i];
        if (event.set == wanted.set && event.field == wanted.field) return true;
    }
    return false;
}

void dog_c_store_watched(DogCWriter *writer, const DogCMember *member, const DogType *type,
                         DogLeaves value) {
    DogCEvent event = {member->record, member->field};
    DogOften often = event.set->fields[event.field].handler_count != 0 ? DOG_USUALLY : DOG_RARELY;
    if (!has_function(writer->whole, event)) {
        dog_c_save(writer, often);
        dog_c_require(writer, dog_c_text(writer, "dog_native_store(vm, frame, %s, %u, %u, %s, %s)",
                                         member->object, member->field, member->offset,
                                         dog_c_type(writer, type), dog_c_spread(writer, value)));
        return;
    }
    dog_c_line(writer, "if (%s != %s) {",
               dog_c_as(writer, member->place.items[0], DOG_LEAF_INTEGER),
               dog_c_as(writer, value.items[0], DOG_LEAF_INTEGER));
    dog_c_save(writer, often);
    dog_c_check(writer,
                dog_c_text(writer, "%s(vm, links, frame, %s, %s)", name_of(writer, event),
                           member->object, dog_c_word(writer, value.items[0])),
                "pass", NULL);
    dog_c_line(writer, "}");
}

void dog_c_fire_for_key(DogCWriter *writer, const char *key, const DogLeaf *value) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < writer->whole->events.count && count < DOG_C_MOST_TARGETS; i++) {
        DogCEvent event = writer->whole->events.items[i];
        if (event.set->fields[event.field].type != writer->instruction->type) continue;
        count++;
        dog_c_line(writer,
                   "if (dog_object_type(&table->owner->object) == %s && table->property == %u) {",
                   dog_c_type(writer, event.set), event.field);
        dog_c_save(writer, DOG_RARELY);
        dog_c_check(
            writer,
            dog_c_text(
                writer, "%s(vm, links, frame, table, %s, found, %s)", name_of(writer, event), key,
                value == NULL ? "NULL" : dog_c_text(writer, "&%s", dog_c_word(writer, *value))),
            "pass", NULL);
        if (value == NULL) dog_c_give_integer(writer, "found != NULL");
        dog_c_line(writer, "} else");
    }
}

// ---- The functions

static const char *prototype(DogCWriter *writer, DogCEvent event) {
    return dog_c_text(writer, "static bool %s(DogVm *vm, const DogLink *links, DogFrame *top, %s)",
                      name_of(writer, event),
                      event.set->fields[event.field].is_table
                          ? "DogTable *table, DogSlot key, DogSlot *found, const DogSlot *value"
                          : "DogSet *set, DogSlot now");
}

static DogLeaves slots_named(DogCWriter *writer, const char *const *names, uint32_t count) {
    DogLeaves leaves = dog_c_leaves(writer, count);
    for (uint32_t i = 0; i < count; i++) {
        leaves.items[i] = (DogLeaf){DOG_LEAF_INTEGER, dog_c_text(writer, "%s.integer", names[i])};
    }
    return leaves;
}

// Two NaNs are one value, whatever their bits.
static const char *is_unclear(const DogType *type) {
    return type->value.slots[0] == DOG_SLOT_DOUBLE ? "__builtin_isnan(now.real) || " : "";
}

// These two do the store, and give the change as hearers take it.
static DogLeaves begin_scalar(DogCWriter *writer, DogCEvent event) {
    const DogField *field = &event.set->fields[event.field];
    DogLeaves place =
        dog_c_members(writer, dog_c_text(writer, "DOG_PROPERTIES(%u, set)->", event.set->id),
                      &event.set->body, field->offset, 1);
    dog_c_line(writer, "DogSlot old = %s;", dog_c_word(writer, place.items[0]));
    dog_c_line(writer, "if (DOG_UNLIKELY(%s!dog_native_begin_event(vm, event, set, %u))) {",
               is_unclear(field->type), event.field);
    dog_c_line(writer, "return dog_native_store(vm, top, set, %u, %u, %s, (DogSlot[]){now});",
               event.field, field->offset, dog_c_type(writer, field->type));
    dog_c_line(writer, "}");
    dog_c_line(writer, "dog_event_note_word(vm, top->step, set, event->property, old, now);");
    dog_c_assign(writer, place, dog_c_single(writer, DOG_LEAF_INTEGER, "now.integer"));
    return slots_named(writer, (const char *[]){"old", "now"}, 2);
}

static DogLeaves begin_key(DogCWriter *writer, DogCEvent event) {
    dog_c_line(writer, "DogSet *set = table->owner;");
    dog_c_line(writer,
               "DogSlot had = {found != NULL}, old = {found == NULL ? 0 : found->integer};");
    dog_c_line(writer,
               "DogSlot has = {value != NULL}, now = {value == NULL ? 0 : value->integer};");
    dog_c_line(writer, "if (had.bits == has.bits && old.bits == now.bits) return true;");
    dog_c_line(writer, "if (DOG_UNLIKELY(%s!dog_native_begin_event(vm, event, set, %u))) {",
               is_unclear(event.set->fields[event.field].type->element), event.field);
    dog_c_line(writer, "return dog_native_store_key(vm, top, table, key, value);");
    dog_c_line(writer, "}");
    dog_c_line(writer,
               "if (!dog_native_change_key(vm, top, table, key, found, value)) goto failed;");
    return slots_named(writer, (const char *[]){"key", "had", "old", "has", "now"}, 5);
}

static void call_hearer(DogCWriter *writer, uint32_t function, DogLeaves first, DogLeaves change) {
    dog_c_line(writer, "if (DOG_UNLIKELY(!%s.finished)) goto failed;",
               dog_c_direct_call(writer, function, "top", dog_c_join(writer, first, change)));
}

static void call_watchers(DogCWriter *writer, const DogType *type, DogLeaves change) {
    const DogIndexes *targets = &writer->whole->targets[type->id];
    dog_c_line(writer, "for (DogClosure *closure; (closure = dog_native_next_watcher(event));) {");
    for (uint32_t i = 0; i < targets->count; i++) {
        uint32_t function = targets->items[i];
        if (!writer->whole->plans[function].is_native) continue;
        dog_c_line(writer, "if (DOG_LIKELY(closure->routine == %s && --vm->fuel >= 0)) {",
                   dog_c_link(writer, writer->whole->sections.routines, function));
        dog_c_line(writer, "dog_event_pass_watcher(event);");
        call_hearer(writer, function, dog_c_bound_values(writer, function, type), change);
        dog_c_line(writer, "continue;");
        dog_c_line(writer, "}");
    }
    dog_c_line(writer, "break;");
    dog_c_line(writer, "}");
}

static void write_event(DogCWriter *writer, DogCEvent event) {
    const DogField *field = &event.set->fields[event.field];
    dog_c_line(writer, "%s {", prototype(writer, event));
    dog_c_line(writer, "DogEventRoom room;");
    dog_c_line(writer, "DogEvent *event = &room.event;");
    DogLeaves change = field->is_table ? begin_key(writer, event) : begin_scalar(writer, event);
    for (uint32_t i = 0; i < field->handler_count; i++) {
        call_hearer(writer, field->handlers[i], dog_c_single(writer, DOG_LEAF_POINTER, "set"),
                    change);
    }
    dog_c_line(writer, "dog_native_begin_hearing(event, set, %u);", event.field);
    const DogType *watcher = watcher_type(writer->whole, event.set, event.field);
    if (watcher != NULL) call_watchers(writer, watcher, change);
    dog_c_line(writer,
               "if (dog_native_event_is_over(event)) return dog_native_end_event(vm, event, 1);");
    dog_c_line(writer, "return dog_native_hand_over(vm, top, (DogSlot[]){%s});",
               field->is_table ? "had, old, has, now, key" : "old, now");
    dog_c_line(writer, "failed:");
    dog_c_line(writer, "return dog_native_end_event(vm, event, 0);");
    dog_c_line(writer, "}\n");
}

void dog_c_write_events(DogCModule *whole, DogArena *scratch, DogBuffer *out) {
    DogCWriter writer = {.whole = whole, .module = whole->module, .out = out, .passing = scratch};
    for (uint32_t i = 0; i < whole->events.count; i++) {
        write_event(&writer, whole->events.items[i]);
        dog_arena_reset(scratch);
    }
}
