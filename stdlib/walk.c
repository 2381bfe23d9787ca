// stdlib/walk.c: a depth-first walk over data, on a stack of its own.
//
// No script code runs during a walk and the heap does not move, so pointers into the data hold.
#include "stdlib/walk.h"

#include "stdlib/work.h"
#include "vm/array.h"
#include "vm/set.h"
#include "vm/table.h"

enum { FIRST_LEVELS = 16, BUCKETS = 128 };

// A container that is being written.
typedef struct Level {
    DogDatum container;
    const DogObject *object; // NULL for a struct
    size_t written;          // members so far
    int64_t position;        // in a table, or in a set's run-time properties
    const DogSlot *key;      // a table's key that is written but whose value is not; else NULL
    uint16_t same_bucket;    // the depth of the next level out whose object hashes alike, or 0
} Level;

typedef struct Walk {
    DogVm *vm;
    DogBuffer *out;
    const DogNotation *notation;
    Level *levels;
    size_t depth;
    uint16_t buckets[BUCKETS]; // the depth of the innermost level whose object hashes there, or 0
    Level first_levels[FIRST_LEVELS];
} Walk;

typedef enum Progress { PROGRESS_MEMBER, PROGRESS_END, PROGRESS_FAILED } Progress;

static uint16_t *bucket_of(Walk *walk, const DogObject *object) {
    return &walk->buckets[dog_hash_word(0, (uintptr_t)object) % BUCKETS];
}

static bool is_open(Walk *walk, const DogObject *object) {
    size_t depth = *bucket_of(walk, object);
    while (depth != 0 && walk->levels[depth - 1].object != object) {
        depth = walk->levels[depth - 1].same_bucket;
    }
    return depth != 0;
}

static bool make_room_for_level(Walk *walk) {
    if (walk->depth == DOG_DATA_DEPTH_LIMIT) {
        return dog_vm_throw(walk->vm, DOG_ERROR_BAD_VALUE, "the data is more than %d levels deep",
                            DOG_DATA_DEPTH_LIMIT);
    }
    if (walk->depth < FIRST_LEVELS || walk->levels != walk->first_levels) return true;
    Level *levels = dog_heap_resize(walk->vm, NULL, 0, DOG_DATA_DEPTH_LIMIT * sizeof(Level));
    if (levels == NULL) return false;
    walk->levels = memcpy(levels, walk->first_levels, sizeof walk->first_levels);
    return true;
}

// Writes a leaf, or opens a container.
static bool begin(Walk *walk, DogDatum datum) {
    const DogNotation *notation = walk->notation;
    if (!dog_datum_has_members(datum)) return notation->write_leaf(walk->vm, walk->out, datum);
    const DogObject *object = datum.type->kind == DOG_TYPE_STRUCT ? NULL : datum.slots->object;
    if (object != NULL && is_open(walk, object)) {
        return notation->write_cycle(walk->vm, walk->out, datum);
    }
    if (!make_room_for_level(walk)) return false;
    uint16_t *bucket = bucket_of(walk, object);
    walk->levels[walk->depth++] = (Level){datum, object, .position = -1, .same_bucket = *bucket};
    *bucket = (uint16_t)walk->depth;
    notation->open(walk->out, datum);
    return true;
}

static void end(Walk *walk) {
    const Level *level = &walk->levels[--walk->depth];
    *bucket_of(walk, level->object) = level->same_bucket;
    walk->notation->close(walk->out, level->container);
}

static void punctuate(const Walk *walk, char mark) {
    dog_buffer_add_byte(walk->out, mark);
    if (walk->notation->has_spaces) dog_buffer_add_byte(walk->out, ' ');
}

static void separate(const Walk *walk, Level *level) {
    if (level->written++ > 0) punctuate(walk, ',');
}

static Progress next_element(const Walk *walk, Level *level, DogDatum *member) {
    const DogArray *array = level->container.slots->array;
    const DogType *element = level->container.type->element;
    size_t index = level->written;
    if (index == array->length) return PROGRESS_END;
    separate(walk, level);
    *member = dog_datum_of(element, dog_array_slots_at(array, index));
    return PROGRESS_MEMBER;
}

// Returns NULL at the end.
static const DogSlot *next_key(const DogTable *table, Level *level) {
    level->position = dog_table_next(table, level->position);
    return dog_table_key_at(table, level->position);
}

static Progress next_in_table(const Walk *walk, Level *level, DogDatum *member) {
    const DogTable *table = level->container.slots->table;
    const DogType *type = level->container.type;
    if (level->key == NULL) {
        level->key = next_key(table, level);
        if (level->key == NULL) return PROGRESS_END;
        separate(walk, level);
        *member = dog_datum_of(type->key, level->key);
        if (walk->notation->write_key == NULL) return PROGRESS_MEMBER;
        if (!walk->notation->write_key(walk->vm, walk->out, *member)) return PROGRESS_FAILED;
    }
    punctuate(walk, ':');
    *member = dog_datum_of(type->element, level->key + table->key_slots);
    level->key = NULL;
    return PROGRESS_MEMBER;
}

static Progress write_name(const Walk *walk, Level *level, DogText name) {
    separate(walk, level);
    if (!walk->notation->write_name(walk->vm, walk->out, name)) return PROGRESS_FAILED;
    punctuate(walk, ':');
    return PROGRESS_MEMBER;
}

static Progress next_field(const Walk *walk, Level *level, const DogSlot *fields,
                           DogDatum *member) {
    const DogType *type = level->container.type;
    if (level->written == type->field_count) return PROGRESS_END;
    const DogField *field = &type->fields[level->written];
    bool is_set = type->kind != DOG_TYPE_VARIABLES ||
                  dog_set_is_initialised(level->container.slots->set,
                                         &dog_vm_type(type)->properties[level->written]);
    *member = is_set ? dog_datum_of(field->type, fields + field->offset) : (DogDatum){NULL, fields};
    return write_name(walk, level, dog_text_of(field->name));
}

static Progress next_property(const Walk *walk, Level *level, DogDatum *member) {
    const DogSet *set = level->container.slots->set;
    if (level->written < level->container.type->field_count) {
        return next_field(walk, level, set->fields, member);
    }
    const DogTable *named = dog_set_named(set);
    const DogSlot *name = named == NULL ? NULL : next_key(named, level);
    if (name == NULL) return PROGRESS_END;
    *member = dog_datum_of(&dog_type_any, name + 1);
    return write_name(walk, level, dog_string_text(name->string));
}

// Finds the innermost container's next member, and writes what goes before it.
static Progress next_member(const Walk *walk, DogDatum *member) {
    Level *level = &walk->levels[walk->depth - 1];
    const DogSlot *slots = level->container.slots;
    switch (level->container.type->kind) {
    case DOG_TYPE_ARRAY: return next_element(walk, level, member);
    case DOG_TYPE_TABLE: return next_in_table(walk, level, member);
    case DOG_TYPE_STRUCT: return next_field(walk, level, slots, member);
    case DOG_TYPE_CLASS: return next_field(walk, level, slots->record->fields, member);
    default: return next_property(walk, level, member);
    }
}

// Shared parts are written as often as they are reached, which can be exponentially often. So the
// limits are looked at after every member.
static bool write_all(Walk *walk, DogDatum datum) {
    Progress progress = PROGRESS_MEMBER;
    for (size_t charged = walk->out->length;;) {
        if (progress == PROGRESS_END) {
            end(walk);
        } else if (progress == PROGRESS_FAILED || !begin(walk, datum)) {
            return false;
        }
        if (!dog_vm_charge(walk->vm, 1) || !dog_charge_buffer(walk->vm, walk->out, charged)) {
            return false;
        }
        if (walk->depth == 0) return true;
        charged = walk->out->length;
        progress = next_member(walk, &datum);
    }
}

bool dog_walk_write(DogVm *vm, DogBuffer *out, const DogNotation *notation, DogDatum datum) {
    Walk walk = {.vm = vm, .out = out, .notation = notation};
    walk.levels = walk.first_levels;
    bool is_written = write_all(&walk, datum);
    if (walk.levels != walk.first_levels) {
        dog_allocator_free(&vm->allocator, walk.levels, DOG_DATA_DEPTH_LIMIT * sizeof(Level));
    }
    return is_written;
}
