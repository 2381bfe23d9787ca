// bytecode/type.c: interning, layout and the relations between types.
#include "bytecode/type.h"

static const uint8_t bits_slots[] = {DOG_SLOT_BITS, DOG_SLOT_BITS};
static const uint8_t double_slots[] = {DOG_SLOT_DOUBLE};
static const uint8_t string_slots[] = {DOG_SLOT_STRING};
static const uint8_t object_slots[] = {DOG_SLOT_OBJECT};
static const uint8_t function_slots[] = {DOG_SLOT_FUNCTION};
static const uint8_t any_slots[] = {DOG_SLOT_ANY_TYPE, DOG_SLOT_ANY_VALUE};

static const DogLayout object_layout = {1, true, object_slots};

// Constant types take the first ids of every table.
enum { FIRST_KIND_ID = DOG_TYPE_ARRAY, FIRST_FREE_ID = FIRST_KIND_ID + DOG_ERROR_KIND_COUNT };

#define PRIMITIVE(KIND, text, ...)                                                                 \
    {                                                                                              \
        .kind = (KIND),                                                                            \
        .id = (KIND),                                                                              \
        .name = (text),                                                                            \
        .file = "",                                                                                \
        .value = {__VA_ARGS__},                                                                    \
    }

const DogType dog_type_int = PRIMITIVE(DOG_TYPE_INT, "int", 1, false, bits_slots);
const DogType dog_type_int128 = PRIMITIVE(DOG_TYPE_INT128, "int128", 2, false, bits_slots);
const DogType dog_type_double = PRIMITIVE(DOG_TYPE_DOUBLE, "double", 1, false, double_slots);
const DogType dog_type_bool = PRIMITIVE(DOG_TYPE_BOOL, "bool", 1, false, bits_slots);
const DogType dog_type_string = PRIMITIVE(DOG_TYPE_STRING, "string", 1, true, string_slots);
const DogType dog_type_any = PRIMITIVE(DOG_TYPE_ANY, "any", 2, true, any_slots);
const DogType dog_type_error = PRIMITIVE(DOG_TYPE_ERROR, "Error", 1, true, object_slots);
const DogType dog_type_builder = PRIMITIVE(DOG_TYPE_BUILDER, "Builder", 1, true, object_slots);
const DogType dog_type_watch = PRIMITIVE(DOG_TYPE_WATCH, "Watch", 1, true, object_slots);
const DogType dog_type_generator =
    PRIMITIVE(DOG_TYPE_GENERATOR, "Generator", 1, true, object_slots);

#define ERROR_KIND(NAME, text)                                                                     \
    {.kind = DOG_TYPE_ERROR_KIND,                                                                  \
     .id = FIRST_KIND_ID + DOG_ERROR_##NAME,                                                       \
     .name = (text),                                                                               \
     .file = ""},
const DogType dog_type_error_kinds[DOG_ERROR_KIND_COUNT] = {DOG_ERROR_KINDS(ERROR_KIND)};

const DogType *dog_type_primitive(DogTypeKind kind) {
    static const DogType *const primitives[] = {
        &dog_type_int, &dog_type_int128, &dog_type_double,  &dog_type_bool,  &dog_type_string,
        &dog_type_any, &dog_type_error,  &dog_type_builder, &dog_type_watch, &dog_type_generator,
    };
    return kind < DOG_COUNT(primitives) ? primitives[kind] : NULL;
}

void dog_type_table_init(DogTypeTable *table, DogArena *arena, size_t type_size) {
    *table = (DogTypeTable){.arena = arena, .type_size = type_size, .next_id = FIRST_FREE_ID};
}

static DogType *new_type(DogTypeTable *table, DogTypeKind kind) {
    DogType *type = dog_arena_take(table->arena, 1, table->type_size);
    type->kind = kind;
    type->id = table->next_id++;
    type->value = object_layout;
    return type;
}

static uint32_t id_of(const DogType *part) { return part == NULL ? DOG_NONE : part->id; }

static void deepen(DogType *type, const DogType *part) {
    if (part != NULL && part->depth >= type->depth) type->depth = part->depth + 1;
}

static DogText words_as_key(const uint32_t *words, size_t count) {
    return (DogText){(const char *)words, count * sizeof *words};
}

static void lay_out_optional(DogTypeTable *table, DogType *optional) {
    DogLayout inner = optional->element->value;
    optional->value = inner;
    if (dog_type_is_reference(optional->element) || inner.slot_count == 0) return;
    uint8_t *slots = DOG_NEW_ARRAY(table->arena, uint8_t, inner.slot_count + 1);
    slots[0] = DOG_SLOT_BITS;
    memcpy(slots + 1, inner.slots, inner.slot_count);
    optional->value = (DogLayout){inner.slot_count + 1, inner.has_references, slots};
}

static void lay_out_cell(DogTypeTable *table, DogType *cell) {
    DogField *field = DOG_NEW(table->arena, DogField);
    *field = (DogField){.name = "value", .type = cell->element};
    cell->fields = field;
    cell->field_count = 1;
    cell->body = cell->element->value;
}

static const DogType *intern(DogTypeTable *table, DogTypeKind kind, const DogType *key,
                             const DogType *element) {
    uint32_t words[] = {kind, id_of(key), id_of(element)};
    DogMapValue *entry =
        dog_map_enter_text(table->arena, &table->interned, words_as_key(words, DOG_COUNT(words)));
    if (entry->pointer != NULL) return entry->pointer;
    DogType *type = new_type(table, kind);
    type->key = key;
    type->element = element;
    deepen(type, key);
    deepen(type, element);
    if (kind == DOG_TYPE_OPTIONAL) lay_out_optional(table, type);
    if (kind == DOG_TYPE_CELL) lay_out_cell(table, type);
    entry->pointer = type;
    return type;
}

const DogType *dog_type_array(DogTypeTable *table, const DogType *element) {
    return intern(table, DOG_TYPE_ARRAY, NULL, element);
}

const DogType *dog_type_table(DogTypeTable *table, const DogType *key, const DogType *element) {
    return intern(table, DOG_TYPE_TABLE, key, element);
}

const DogType *dog_type_optional(DogTypeTable *table, const DogType *element) {
    if (dog_type_can_be_nil(element)) return element;
    return intern(table, DOG_TYPE_OPTIONAL, NULL, element);
}

const DogType *dog_type_coroutine(DogTypeTable *table, const DogType *element) {
    return intern(table, DOG_TYPE_COROUTINE, NULL, element);
}

const DogType *dog_type_cell(DogTypeTable *table, const DogType *element) {
    return intern(table, DOG_TYPE_CELL, NULL, element);
}

static DogMapValue *function_entry(DogTypeTable *table, const DogSignature *signature) {
    enum { FIXED_WORDS = 4, USUAL_WORDS = 32 };
    size_t count = (size_t)FIXED_WORDS + signature->parameter_count + signature->result_count;
    uint32_t usual[USUAL_WORDS];
    uint32_t *words = count <= USUAL_WORDS ? usual : DOG_NEW_ARRAY(table->arena, uint32_t, count);
    uint32_t *word = words;
    *word++ = DOG_TYPE_FUNCTION;
    *word++ = signature->yields;
    *word++ = id_of(signature->yield_type);
    *word++ = signature->parameter_count;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        *word++ = signature->parameters[i]->id;
    }
    for (uint32_t i = 0; i < signature->result_count; i++) *word++ = signature->results[i]->id;
    return dog_map_enter_text(table->arena, &table->interned, words_as_key(words, count));
}

static const DogType *const *adopt_parts(DogTypeTable *table, DogType *type,
                                         const DogType *const *parts, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) deepen(type, parts[i]);
    return dog_arena_copy(table->arena, parts, count, sizeof(const DogType *));
}

const DogType *dog_type_function(DogTypeTable *table, const DogSignature *signature) {
    DogMapValue *entry = function_entry(table, signature);
    if (entry->pointer != NULL) return entry->pointer;
    DogType *type = new_type(table, DOG_TYPE_FUNCTION);
    type->value.slots = function_slots;
    type->signature = *signature;
    type->signature.parameters =
        adopt_parts(table, type, signature->parameters, signature->parameter_count);
    type->signature.results = adopt_parts(table, type, signature->results, signature->result_count);
    deepen(type, signature->yield_type);
    entry->pointer = type;
    return type;
}

DogType *dog_type_declare(DogTypeTable *table, DogTypeKind kind, const char *file,
                          const char *name) {
    DogType *type = new_type(table, kind);
    type->file = file;
    type->name = name;
    if (kind == DOG_TYPE_ENUM) type->value = dog_type_int.value;
    if (kind == DOG_TYPE_STRUCT || kind == DOG_TYPE_ERROR_KIND) type->value = (DogLayout){};
    return type;
}

static DogType *find_wrapper(const DogTypeTable *table, DogTypeKind kind, const DogType *element) {
    uint32_t words[] = {kind, DOG_NONE, element->id};
    DogMapValue *entry = dog_map_find_text(&table->interned, words_as_key(words, DOG_COUNT(words)));
    return entry == NULL ? NULL : entry->pointer;
}

static void lay_out_waiting_cell(DogTypeTable *table, const DogType *element) {
    DogType *cell = find_wrapper(table, DOG_TYPE_CELL, element);
    if (cell != NULL) lay_out_cell(table, cell);
}

static void finish_struct(DogTypeTable *table, DogType *record) {
    record->value = record->body.slot_count == 0 ? dog_type_int.value : record->body;
    record->has_key_fields = true;
    for (uint32_t i = 0; i < record->field_count; i++) {
        record->has_key_fields &= dog_type_is_key(record->fields[i].type);
    }
    lay_out_waiting_cell(table, record);
    DogType *optional = find_wrapper(table, DOG_TYPE_OPTIONAL, record);
    if (optional == NULL) return;
    lay_out_optional(table, optional);
    lay_out_waiting_cell(table, optional);
}

bool dog_type_lay_out(DogTypeTable *table, DogType *record, DogField *fields, uint32_t count) {
    uint32_t slot_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        fields[i].offset = slot_count;
        slot_count += fields[i].type->value.slot_count;
        if (slot_count > DOG_SLOT_LIMIT) return false;
    }
    uint8_t *slots = DOG_NEW_ARRAY(table->arena, uint8_t, slot_count);
    record->body = (DogLayout){.slot_count = slot_count, .slots = slots};
    for (uint32_t i = 0; i < count; i++) {
        const DogLayout *layout = &fields[i].type->value;
        memcpy(slots + fields[i].offset, layout->slots, layout->slot_count);
        record->body.has_references |= layout->has_references;
    }
    record->fields = fields;
    record->field_count = count;
    if (record->kind == DOG_TYPE_STRUCT) finish_struct(table, record);
    return true;
}

bool dog_type_is_reference(const DogType *type) {
    switch (type->kind) {
    case DOG_TYPE_ANY:
    case DOG_TYPE_OPTIONAL:
    case DOG_TYPE_STRUCT: return false;
    default: return type->value.has_references;
    }
}

bool dog_type_is_key(const DogType *type) {
    switch (type->kind) {
    case DOG_TYPE_INT:
    case DOG_TYPE_INT128:
    case DOG_TYPE_BOOL:
    case DOG_TYPE_STRING:
    case DOG_TYPE_ENUM:
    case DOG_TYPE_CLASS:
    case DOG_TYPE_PROPS: return true;
    case DOG_TYPE_STRUCT: return type->has_key_fields;
    default: return false;
    }
}

bool dog_type_has_equal(const DogType *type) {
    const DogLayout *layout = &type->value;
    return layout->slot_count != 0 &&
           memchr(layout->slots, DOG_SLOT_FUNCTION, layout->slot_count) == NULL &&
           memchr(layout->slots, DOG_SLOT_ANY_TYPE, layout->slot_count) == NULL;
}

bool dog_type_has_order(const DogType *type) {
    return type->kind == DOG_TYPE_INT || type->kind == DOG_TYPE_INT128 ||
           type->kind == DOG_TYPE_DOUBLE || type->kind == DOG_TYPE_STRING ||
           type->kind == DOG_TYPE_ENUM;
}

bool dog_type_implements(const DogType *type, const DogType *interface) {
    for (uint32_t i = 0; i < type->interface_count; i++) {
        if (type->interfaces[i] == interface) return true;
    }
    return false;
}

bool dog_type_fits(const DogType *actual, const DogType *wanted) {
    if (actual == wanted) return true;
    if (wanted->kind == DOG_TYPE_OPTIONAL && dog_type_is_reference(wanted->element)) {
        wanted = wanted->element;
        actual = dog_type_content(actual);
        if (actual == wanted) return true;
    }
    switch (wanted->kind) {
    case DOG_TYPE_INT: return actual->kind == DOG_TYPE_BOOL || actual->kind == DOG_TYPE_ENUM;
    case DOG_TYPE_INTERFACE: return dog_type_implements(actual, wanted);
    case DOG_TYPE_COROUTINE: return actual->kind == DOG_TYPE_COROUTINE && wanted->element == NULL;
    default: return false;
    }
}

const DogField *dog_type_field_at(const DogType *record, uint32_t offset) {
    if (offset >= record->body.slot_count) return NULL;
    uint32_t low = 0;
    uint32_t high = record->field_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (record->fields[middle].offset <= offset) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &record->fields[low];
}

const DogType *dog_type_inner_part(const DogType *type, uint32_t *offset) {
    const DogField *field = type->kind == DOG_TYPE_STRUCT ? dog_type_field_at(type, *offset) : NULL;
    if (field == NULL) return NULL;
    *offset -= field->offset;
    return field->type;
}
