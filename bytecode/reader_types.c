// bytecode/reader_types.c: reads a module's types, and lays out its records.
//
// A type is made of earlier ones, but its members may name any, so they come after all the types.
// The file has no layouts to trust: they are worked out here, inner structs first.
#include "bytecode/reader.h"

// A layout costs memory as well as time: a byte a slot, and as much again for the optional.
enum { WORK_PER_SLOT = 8 };

typedef struct Declared {
    DogType *type;
    DogField *fields;
    uint32_t field_count;
    uint32_t ready; // the fields before this one have their layouts
    bool is_begun;
} Declared;

typedef struct TypeReader {
    DogReader *reader;
    DogModule *module;
    Declared *declared, **by_id;
    const DogType **composed; // the types that are equal when their parts are
    uint32_t declared_count, composed_count;
} TypeReader;

static const DogType *const *read_list(DogReader *reader, DogArena *arena, uint32_t *count) {
    *count = dog_reader_count(reader);
    const DogType **types = DOG_NEW_ARRAY(arena, const DogType *, *count);
    for (uint32_t i = 0; i < *count; i++) types[i] = dog_reader_type(reader);
    return types;
}

static const DogType *read_function_type(DogReader *reader, DogTypeTable *table) {
    DogArena *scratch = reader->inspection->scratch;
    DogSignature signature = {};
    signature.parameters = read_list(reader, scratch, &signature.parameter_count);
    signature.results = read_list(reader, scratch, &signature.result_count);
    signature.yields = dog_reader_flag(reader);
    if (signature.yields) signature.yield_type = dog_reader_type_or_none(reader);
    return dog_type_function(table, &signature);
}

static const DogType *read_parts(DogReader *reader, DogTypeTable *table, DogTypeKind kind) {
    switch (kind) {
    case DOG_TYPE_ARRAY: return dog_type_array(table, dog_reader_type(reader));
    case DOG_TYPE_TABLE: {
        const DogType *key = dog_reader_type(reader);
        return dog_type_table(table, key, dog_reader_type(reader));
    }
    case DOG_TYPE_OPTIONAL: return dog_type_optional(table, dog_reader_type(reader));
    case DOG_TYPE_COROUTINE: return dog_type_coroutine(table, dog_reader_type_or_none(reader));
    case DOG_TYPE_CELL: return dog_type_cell(table, dog_reader_type(reader));
    default: return read_function_type(reader, table);
    }
}

static const DogType *read_composed(TypeReader *self, DogTypeKind kind) {
    DogTypeTable *table = &self->module->type_table;
    uint32_t new_id = table->next_id;
    const DogType *type = read_parts(self->reader, table, kind);
    if (type->id != new_id) dog_reader_reject(self->reader, "a type is listed twice");
    if (type->depth > DOG_TYPE_DEPTH_LIMIT) {
        dog_reader_reject(self->reader, "a type is nested too deeply");
    }
    return self->composed[self->composed_count++] = type;
}

static const DogType *read_declared(TypeReader *self, DogTypeKind kind) {
    DogReader *reader = self->reader;
    uint32_t flags = dog_reader_index(reader);
    if (kind == DOG_TYPE_ERROR_KIND && flags == DOG_TYPE_FLAG_BUILT_IN) {
        return &dog_type_error_kinds[dog_reader_below(reader, DOG_ERROR_KIND_COUNT,
                                                      "a built-in kind of error is unknown")];
    }
    if (flags > DOG_TYPE_FLAG_PUB) dog_reader_reject(reader, "a type has unknown flags");
    const char *file = dog_reader_name(reader);
    DogType *type =
        dog_type_declare(&self->module->type_table, kind, file, dog_reader_name(reader));
    type->is_pub = flags == DOG_TYPE_FLAG_PUB;
    Declared *declared = &self->declared[self->declared_count++];
    declared->type = type;
    self->by_id[type->id] = declared;
    return type;
}

static const DogType *read_type(TypeReader *self) {
    DogTypeKind kind =
        dog_reader_below(self->reader, DOG_TYPE_ERROR_KIND + 1, "a kind of type is unknown");
    if (kind >= DOG_TYPE_ENUM) return read_declared(self, kind);
    return kind >= DOG_TYPE_ARRAY ? read_composed(self, kind) : dog_type_primitive(kind);
}

static void read_field(DogReader *reader, DogField *field) {
    field->type = dog_reader_type(reader);
    uint32_t flags = dog_reader_below(reader, DOG_FIELD_FLAG_PUB * 2, "a field has unknown flags");
    field->is_table = flags & DOG_FIELD_FLAG_TABLE;
    field->is_let = flags & DOG_FIELD_FLAG_LET;
    field->is_pub = flags & DOG_FIELD_FLAG_PUB;
    field->handler_count = dog_reader_count(reader);
    uint32_t *handlers = DOG_NEW_ARRAY(reader->arena, uint32_t, field->handler_count);
    for (uint32_t i = 0; i < field->handler_count; i++) handlers[i] = dog_reader_index(reader);
    field->handlers = handlers;
}

static void read_members(DogReader *reader, Declared *declared) {
    DogType *type = declared->type;
    declared->field_count = dog_reader_count(reader);
    declared->fields = DOG_NEW_ARRAY(reader->arena, DogField, declared->field_count);
    for (uint32_t i = 0; i < declared->field_count; i++) {
        declared->fields[i].name = dog_reader_name(reader);
        if (dog_type_is_record(type)) read_field(reader, &declared->fields[i]);
    }
    type->fields = declared->fields;
    type->field_count = declared->field_count;

    type->method_count = dog_reader_count(reader);
    DogMethod *methods = DOG_NEW_ARRAY(reader->arena, DogMethod, type->method_count);
    for (uint32_t i = 0; i < type->method_count; i++) {
        methods[i].name = dog_reader_name(reader);
        methods[i].signature = dog_reader_type(reader);
        methods[i].function = dog_reader_optional(reader);
    }
    type->methods = methods;
    type->interfaces = read_list(reader, reader->arena, &type->interface_count);
}

// Returns the struct that the record must wait for, or NULL.
static Declared *first_missing(const TypeReader *self, Declared *record) {
    for (; record->ready < record->field_count; record->ready++) {
        const DogType *type = dog_type_content(record->fields[record->ready].type);
        if (type->kind == DOG_TYPE_STRUCT && type->value.slot_count == 0) {
            return self->by_id[type->id];
        }
    }
    return NULL;
}

static void finish_record(TypeReader *self, Declared *record) {
    DogInspection *inspection = self->reader->inspection;
    DogModule *module = self->module;
    inspection->type = record->type;
    if (!dog_type_lay_out(&module->type_table, record->type, record->fields, record->field_count)) {
        dog_refuse(inspection, "it needs more than %d slots", DOG_SLOT_LIMIT);
    }
    dog_inspection_spend(inspection, (uint64_t)record->type->body.slot_count * WORK_PER_SLOT);
    inspection->type = NULL;
    module->types[module->type_count++] = record->type;
}

// Structs may nest to any depth, so the ones that wait are on a stack of our own.
static void lay_out_records(TypeReader *self) {
    DogInspection *inspection = self->reader->inspection;
    Declared **waiting = DOG_NEW_ARRAY(inspection->scratch, Declared *, self->declared_count);
    for (uint32_t i = 0; i < self->declared_count; i++) {
        Declared *first = &self->declared[i];
        if (first->is_begun || !dog_type_is_record(first->type)) continue;
        first->is_begun = true;
        waiting[0] = first;
        for (uint32_t depth = 1; depth > 0;) {
            Declared *inner = first_missing(self, waiting[depth - 1]);
            if (inner == NULL) {
                finish_record(self, waiting[--depth]);
            } else if (inner->is_begun) {
                inspection->type = inner->type;
                dog_refuse(inspection, "it contains itself");
            } else {
                inner->is_begun = true;
                waiting[depth++] = inner;
            }
        }
    }
}

void dog_reader_types(DogReader *reader, uint32_t count) {
    DogArena *scratch = reader->inspection->scratch;
    DogModule *module = reader->inspection->module;
    TypeReader self = {
        .reader = reader,
        .module = module,
        .declared = DOG_NEW_ARRAY(scratch, Declared, count),
        .by_id = DOG_NEW_ARRAY(scratch, Declared *, (size_t)module->type_table.next_id + count),
        .composed = DOG_NEW_ARRAY(scratch, const DogType *, count),
    };
    reader->types = DOG_NEW_ARRAY(scratch, const DogType *, (size_t)count + 1);
    for (reader->type_count = 1; reader->type_count <= count; reader->type_count++) {
        reader->types[reader->type_count] = read_type(&self);
    }
    module->types = DOG_NEW_ARRAY(reader->arena, const DogType *, count);
    for (uint32_t i = 0; i < self.declared_count; i++) {
        read_members(reader, &self.declared[i]);
        const DogType *type = self.declared[i].type;
        if (!dog_type_is_record(type)) module->types[module->type_count++] = type;
    }
    lay_out_records(&self);
    for (uint32_t i = 0; i < self.composed_count; i++) {
        module->types[module->type_count++] = self.composed[i];
    }
}
