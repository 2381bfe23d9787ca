// vm/context.c: changing and searching the list that holds the injection pool and bypass table.
//
// The first entry with a key is the one that counts. A change takes out the entry that it replaces,
// so a list is no longer than the number of keys that the program has, and what was provided last
// is found first. Only an overlay leaves a key in twice, for the length of one interrupt.
#include "vm/context.h"

#include "vm/set.h"
#include "vm/string.h"
#include "vm/value.h"

// One member is set. No value has an error kind's type, so such a key is of the bypass table.
typedef struct Key {
    const DogString *name;
    const DogType *type;
} Key;

struct DogContext {
    DogObject object;
    DogContext *next;
    Key key;
    DogSlot any[2];
};

// No value has this kind, so nothing mistakes a context for one.
const DogType dog_type_context = {.kind = DOG_TYPE_ERROR_KIND, .name = "context", .file = ""};

// A list under construction. Its entries are new, so linking them needs no barrier.
typedef struct Draft {
    DogRoot root;
    DogSlot first;
    DogContext **end;
} Draft;

DOG_INLINE bool has_key(const DogContext *entry, Key key) {
    if (key.name == NULL) return entry->key.type == key.type;
    return entry->key.name != NULL && dog_string_equal(entry->key.name, key.name);
}

static bool is_in_pool(const DogContext *entry) {
    return entry->key.type == NULL || entry->key.type->kind != DOG_TYPE_ERROR_KIND;
}

// Each entry that is passed costs a step. Also gives NULL after a halt.
DOG_INLINE const DogContext *find(DogVm *vm, const DogContext *entry, Key key) {
    uint64_t name_steps = key.name == NULL ? 0 : key.name->length / DOG_BYTES_A_STEP;
    for (; entry != NULL; entry = entry->next) {
        bool is_found = has_key(entry, key);
        if (!dog_vm_charge(vm, name_steps + !is_found)) return NULL;
        if (is_found) break;
    }
    return entry;
}

static void open_draft(DogVm *vm, Draft *draft) {
    draft->first.context = NULL;
    draft->end = &draft->first.context;
    dog_root_push_objects(vm, &draft->root, &draft->first, 1);
}

static bool append(DogVm *vm, Draft *draft, Key key, const DogSlot *any) {
    DogContext *entry = dog_object_new(vm, &dog_type_context, sizeof *entry);
    if (entry == NULL) return false;
    entry->next = NULL;
    entry->key = key;
    dog_slots_copy(entry->any, any, DOG_COUNT(entry->any));
    *draft->end = entry;
    draft->end = &entry->next;
    return true;
}

// Copies what comes before the key's entry, and shares what follows it.
static bool end_without(DogVm *vm, Draft *draft, DogContext *rest, Key key) {
    const DogContext *dropped = find(vm, rest, key);
    for (; dropped != NULL && rest != dropped; rest = rest->next) {
        if (!append(vm, draft, rest->key, rest->any)) return false;
    }
    *draft->end = dropped == NULL ? rest : dropped->next;
    return vm->halt == DOG_OK;
}

static bool close_draft(DogVm *vm, const Draft *draft, bool ok, DogContext **context) {
    dog_root_pop(vm, &draft->root);
    if (ok) *context = draft->first.context;
    return ok;
}

static bool replace(DogVm *vm, DogContext **context, Key key, const DogSlot *any) {
    Draft draft;
    open_draft(vm, &draft);
    bool ok = append(vm, &draft, key, any) && end_without(vm, &draft, *context, key);
    return close_draft(vm, &draft, ok, context);
}

bool dog_context_provide(DogVm *vm, DogContext **context, const DogType *type,
                         const DogSlot *value) {
    DogSlot any[2];
    if (!dog_value_to_any(vm, type, value, any)) return false;
    DogRoot root;
    dog_root_push(vm, &root, &dog_type_any.value, any, 1);
    bool ok = replace(vm, context, (Key){.type = type}, any);
    dog_root_pop(vm, &root);
    return ok;
}

bool dog_context_provide_named(DogVm *vm, DogContext **context, DogString *name,
                               const DogSlot *any) {
    return replace(vm, context, (Key){.name = name}, any);
}

// `entry` is the one that the type cannot take, or NULL if there is none.
static bool refuse(DogVm *vm, const DogString *name, const DogType *type, const DogContext *entry) {
    DogBuffer message = dog_buffer_new(vm->allocator);
    dog_buffer_add_string(&message, entry == NULL ? "nothing is provided as '" : "injected '");
    dog_buffer_add(&message, dog_string_text(name));
    if (entry == NULL) {
        dog_buffer_add_string(&message, "', nor an unnamed ");
        dog_type_write(&message, type);
    } else {
        dog_buffer_add_string(&message, "' ");
        dog_set_write_mismatch(&message, type, entry->any);
    }
    dog_vm_throw(vm, entry == NULL ? DOG_ERROR_MISSING_KEY : DOG_ERROR_TYPE_MISMATCH, "%s",
                 dog_buffer_string(&message));
    dog_buffer_free(&message);
    return false;
}

static const DogSlot nil[2];

bool dog_context_inject(DogVm *vm, const DogContext *context, const DogString *name,
                        const DogType *type, DogSlot *result) {
    const DogContext *entry = find(vm, context, (Key){.name = name});
    if (entry == NULL) entry = find(vm, context, (Key){.type = type});
    if (entry == NULL && type->kind == DOG_TYPE_OPTIONAL) {
        entry = find(vm, context, (Key){.type = type->element});
    }
    if (vm->halt != DOG_OK) return false;
    return dog_value_take(type, entry == NULL ? nil : entry->any, result) ||
           refuse(vm, name, type, entry);
}

bool dog_context_bypass(DogVm *vm, DogContext **context, const DogType *kind) {
    return dog_context_is_bypassed(vm, *context, kind) ||
           replace(vm, context, (Key){.type = kind}, nil);
}

bool dog_context_unbypass(DogVm *vm, DogContext **context, const DogType *kind) {
    Draft draft;
    open_draft(vm, &draft);
    return close_draft(vm, &draft, end_without(vm, &draft, *context, (Key){.type = kind}), context);
}

bool dog_context_is_bypassed(DogVm *vm, const DogContext *context, const DogType *kind) {
    return find(vm, context, (Key){.type = kind}) != NULL;
}

bool dog_context_overlay(DogVm *vm, DogContext **context, DogContext *over) {
    if (over == *context) return true;
    Draft draft;
    open_draft(vm, &draft);
    bool ok = true;
    for (; ok && over != NULL; over = over->next) {
        ok =
            dog_vm_charge(vm, 1) && (!is_in_pool(over) || append(vm, &draft, over->key, over->any));
    }
    *draft.end = *context;
    return close_draft(vm, &draft, ok, context);
}

void dog_context_mark(DogVm *vm, const DogContext *context) {
    dog_heap_mark(vm, context->next);
    dog_heap_mark(vm, context->key.name);
    dog_heap_mark_values(vm, &dog_type_any.value, context->any, 1);
}
