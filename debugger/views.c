// debugger/views.c: calls and values as the host is shown them.
//
// Whatever the host may expand gets a number. An expression may change or drop any object in the
// meantime, so a numbered value is a rooted copy, and a numbered call is found anew each time.
#include "debugger/debugger.h"

#include "bytecode/listing.h"
#include "vm/array.h"
#include "vm/table.h"

enum { LONGEST_VALUE_TEXT = 200, LONGEST_STRING_TEXT = 10000 };

typedef enum Contents { LOCALS, GLOBALS, MEMBERS } Contents;

struct DogExpandable {
    Contents contents;
    DogCallPlace place;
    DogDatum datum;
};

DogStatus dog_debug_protect(DogDebugger *debugger, void (*work)(void *context), void *context) {
    debugger->text.length = 0;
    if (dog_arena_protect(&debugger->view_arena, work, context)) return DOG_OK;
    return dog_host_fail_memory(debugger->vm);
}

DogStatus dog_debug_serve(DogDebugger *debugger, void (*work)(void *context), void *context) {
    if (debugger->is_paused) return dog_debug_protect(debugger, work, context);
    return dog_host_fail(debugger->vm, DOG_MISUSE, "the script is not paused");
}

void dog_debug_forget(DogDebugger *debugger) {
    debugger->vm->heap.roots = debugger->older_roots;
    dog_arena_reset(&debugger->view_arena);
    memset(&debugger->expandables, 0, sizeof debugger->expandables);
    memset(&debugger->suspended, 0, sizeof debugger->suspended);
    debugger->has_listed_suspended = false;
    debugger->text.length = 0;
}

const char *dog_debug_take_text(DogDebugger *debugger) {
    if (debugger->text.failed) {
        dog_buffer_free(&debugger->text);
        debugger->text = dog_host_buffer(debugger->vm);
        dog_arena_abandon(&debugger->view_arena);
    }
    DogText text = dog_buffer_text(&debugger->text);
    debugger->text.length = 0;
    return dog_arena_string(&debugger->view_arena, text);
}

const DogSlot *dog_debug_hold(DogDebugger *debugger, const DogType *type, const DogSlot *slots) {
    DogArena *arena = &debugger->view_arena;
    const DogSlot *copy = dog_arena_copy(arena, slots, type->value.slot_count, sizeof *slots);
    dog_root_push(debugger->vm, DOG_NEW(arena, DogRoot), &type->value, copy, 1);
    return copy;
}

static uint32_t give_number(DogDebugger *debugger, DogExpandable expandable) {
    DogArena *arena = &debugger->view_arena;
    DOG_PUSH(arena, &debugger->expandables,
             dog_arena_copy(arena, &expandable, 1, sizeof expandable));
    return debugger->expandables.count;
}

// ---- Values ----

static void offer_members(DogDebugger *debugger, DogDatum datum, DogValueView *view) {
    if (!dog_datum_has_members(datum) || !dog_member_next(&(DogMember){}, datum)) return;
    if (datum.type->kind == DOG_TYPE_ARRAY) view->length = datum.slots->array->length;
    if (datum.type->kind == DOG_TYPE_TABLE) view->length = datum.slots->table->count;
    datum.slots = dog_debug_hold(debugger, datum.type, datum.slots);
    view->members = give_number(debugger, (DogExpandable){MEMBERS, .datum = datum});
}

static DogSeenValue see_field(const DogDebugger *debugger, DogDatum object,
                              const DogMember *member) {
    const DogField *field = member->field;
    DogSeenValue value = {field->name, .type = member->type, .slots = member->slots};
    return dog_debug_recall_field(debugger, object.slots->object, field, value);
}

bool dog_debug_enter_field(const DogDebugger *debugger, DogSeenValue *value, DogText name) {
    if (value->slots == NULL) return false;
    DogDatum object = dog_datum_of(value->type, value->slots);
    if (!dog_debug_is_object(object)) return false;
    for (DogMember member = {}; dog_member_next(&member, object) && member.field != NULL;) {
        if (!dog_text_equal(member.name, name)) continue;
        *value = see_field(debugger, object, &member);
        return true;
    }
    return false;
}

static bool has_newer_members(const DogSeenValue *value) {
    return value->is_newer && dog_datum_has_members(dog_datum_of(value->type, value->slots));
}

static void write_plainly(DogBuffer *text, const DogSeenValue *value, size_t limit) {
    if (value->slots != NULL) {
        dog_show_value(text, value->type, value->slots, limit);
    } else if (value->glimpse != NULL) {
        dog_glimpse_write(text, value->glimpse);
    } else {
        dog_buffer_add_string(text, "<no value here>");
    }
}

// Gives only the fields that are known for certain.
static void write_past_object(DogDebugger *debugger, DogDatum object) {
    DogBuffer *text = &debugger->text;
    dog_buffer_format(text, "%s(", object.type->name);
    DogMember member = {};
    for (uint32_t i = 0; dog_member_next(&member, object); i++) {
        if (i > 0) dog_buffer_add_string(text, ", ");
        if (member.field == NULL || text->length > LONGEST_VALUE_TEXT) {
            dog_buffer_add_string(text, "...");
            break;
        }
        DogSeenValue field = see_field(debugger, object, &member);
        dog_buffer_format(text, "%s: ", field.name);
        if (field.is_older || has_newer_members(&field)) {
            dog_buffer_add_string(text, "...");
        } else {
            write_plainly(text, &field, LONGEST_VALUE_TEXT);
        }
    }
    dog_buffer_add_byte(text, ')');
}

DogValueView dog_debug_view(DogDebugger *debugger, const DogSeenValue *value) {
    DogBuffer *text = &debugger->text;
    DogValueView view = {
        .name = value->name,
        .type = dog_type_text(&debugger->view_arena, value->type),
        .watch_name = value->watch_name,
    };
    DogDatum datum = value->slots == NULL ? (DogDatum){} : dog_datum_of(value->type, value->slots);
    if (value->is_newer && dog_debug_is_object(datum)) {
        write_past_object(debugger, datum);
    } else {
        write_plainly(text, value,
                      value->type == &dog_type_string ? LONGEST_STRING_TEXT : LONGEST_VALUE_TEXT);
        if (has_newer_members(value)) dog_buffer_add_string(text, " (as it is now)");
        if (value->is_older) dog_buffer_add_string(text, " (when last recorded)");
    }
    if (!value->is_newer || dog_debug_is_object(datum)) offer_members(debugger, datum, &view);
    view.text = dog_debug_take_text(debugger);
    return view;
}

static const char *member_name(DogDebugger *debugger, const DogMember *member) {
    DogBuffer *text = &debugger->text;
    if (member->name.bytes != NULL) return dog_arena_string(&debugger->view_arena, member->name);
    dog_buffer_add_byte(text, '[');
    if (member->key.slots != NULL) {
        dog_show_value(text, member->key.type, member->key.slots, LONGEST_VALUE_TEXT);
    } else {
        dog_buffer_format(text, "%zu", member->count - 1);
    }
    dog_buffer_add_byte(text, ']');
    return dog_debug_take_text(debugger);
}

typedef struct Listing {
    DogDebugger *debugger;
    DogCallPlace place;
    const DogExpandable *expandable;
    size_t first, most;
    DOG_LIST(DogValueView) values;
    DOG_LIST(DogCallView) calls;
    const char *instruction;
} Listing;

static void list_members(Listing *listing) {
    DogDebugger *debugger = listing->debugger;
    DogDatum container = listing->expandable->datum;
    const DogType *type = container.type;
    bool is_object = dog_debug_is_object(container);
    DogMember member = {};
    for (size_t i = 0; listing->values.count < listing->most && dog_member_next(&member, container);
         i++) {
        if (i < listing->first) continue;
        DogSeenValue value = {member_name(debugger, &member), .type = member.type,
                              .slots = member.slots};
        if (is_object && member.field == NULL && dog_debug_is_in_past(debugger)) return;
        if (is_object && member.field != NULL) {
            value = see_field(debugger, container, &member);
            value.watch_name =
                dog_arena_format(&debugger->view_arena, "%s.%s", type->name, value.name);
        }
        DOG_PUSH(&debugger->view_arena, &listing->values, dog_debug_view(debugger, &value));
    }
}

static void list_variables(Listing *listing) {
    DogDebugger *debugger = listing->debugger;
    DogSeenCall call;
    DogSeenValues all = {};
    if (!dog_debug_find_call(debugger, listing->expandable->place, &call)) return;
    if (listing->expandable->contents == LOCALS) {
        dog_debug_add_locals(debugger, &call, NULL, &all);
    } else {
        dog_debug_add_globals(debugger, &call, NULL, &all);
    }
    for (size_t i = listing->first; i < all.count && listing->values.count < listing->most; i++) {
        DOG_PUSH(&debugger->view_arena, &listing->values, dog_debug_view(debugger, &all.items[i]));
    }
}

static void list_values(void *context) {
    Listing *listing = context;
    if (listing->expandable->contents == MEMBERS) {
        list_members(listing);
    } else {
        list_variables(listing);
    }
}

DogStatus dog_debug_members(DogDebugger *debugger, uint32_t members, size_t first, size_t most,
                            DogValueViews *values) {
    if (values == NULL) return dog_host_fail_null(debugger->vm, "values");
    *values = (DogValueViews){};
    if (members == 0 || members > debugger->expandables.count) {
        return dog_host_fail(debugger->vm, DOG_NOT_FOUND,
                             "nothing in this pause has the members %u", members);
    }
    Listing listing = {debugger, .expandable = debugger->expandables.items[members - 1],
                       .first = first, .most = most};
    DogStatus status = dog_debug_serve(debugger, list_values, &listing);
    if (status == DOG_OK) *values = (DogValueViews){listing.values.items, listing.values.count};
    return status;
}

// ---- Calls ----

static DogCallView view_call(DogDebugger *debugger, const DogSeenCall *seen, DogCallPlace place) {
    const DogSourceCall *call = &seen->walk.call;
    DogCallView view = {
        .function = call->function->name,
        .path = call->file->local_path,
        .line = call->line,
        .instruction = seen->walk.instruction,
        .source = call->file->source.bytes,
        .source_length = call->file->source.length,
    };
    view.locals = give_number(debugger, (DogExpandable){LOCALS, .place = place});
    view.globals = give_number(debugger, (DogExpandable){GLOBALS, .place = place});
    return view;
}

static void list_calls(void *context) {
    Listing *listing = context;
    DogDebugger *debugger = listing->debugger;
    DogCallPlace place = listing->place;
    DogSeenCall call;
    bool is_found = dog_debug_find_call(debugger, place, &call);
    for (; is_found && listing->calls.count < listing->most; place.depth++) {
        DOG_PUSH(&debugger->view_arena, &listing->calls, view_call(debugger, &call, place));
        is_found = dog_debug_leave_call(debugger, &call);
    }
}

DogStatus dog_debug_calls(DogDebugger *debugger, DogCallPlace first, size_t most,
                          DogCallViews *calls) {
    if (calls == NULL) return dog_host_fail_null(debugger->vm, "calls");
    Listing listing = {debugger, .place = first, .most = most};
    DogStatus status = dog_debug_serve(debugger, list_calls, &listing);
    *calls = (DogCallViews){listing.calls.items, status == DOG_OK ? listing.calls.count : 0};
    return status;
}

static void describe_instruction(void *context) {
    Listing *listing = context;
    DogArena *arena = &listing->debugger->view_arena;
    DogSeenCall call;
    if (!dog_debug_find_call(listing->debugger, listing->place, &call)) return;
    const DogRoutine *routine = call.walk.call.routine;
    const DogListedInstruction *listed = &dog_listing_describe(
        routine->program->module, routine->function, arena)[call.walk.instruction];
    listing->instruction =
        dog_arena_format(arena, "%s%s%s%s%s", listed->name, *listed->operands ? " " : "",
                         listed->operands, *listed->meaning ? "  ; " : "", listed->meaning);
}

DogStatus dog_debug_instruction(DogDebugger *debugger, DogCallPlace place, const char **text) {
    if (text == NULL) return dog_host_fail_null(debugger->vm, "text");
    Listing listing = {debugger, .place = place};
    DogStatus status = dog_debug_serve(debugger, describe_instruction, &listing);
    *text = listing.instruction;
    return status == DOG_OK && *text == NULL ? dog_debug_fail_call(debugger, place) : status;
}
