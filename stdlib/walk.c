// stdlib/walk.c: a depth-first walk over data, on a stack of its own.
//
// No script code runs during a walk and the heap does not move, so pointers into the data hold.
#include "stdlib/walk.h"

#include "stdlib/work.h"
#include "support/hash.h"

enum { FIRST_LEVELS = 16, BUCKETS = 128 };

// A container that is being written.
typedef struct Level {
    DogDatum container;
    const DogObject *object; // NULL for a struct
    DogMember member;        // the latest
    bool has_begun;          // some member has been written
    bool is_after_key;       // the member's key is written, but its value is not
    uint16_t same_bucket;    // the depth of the next level out whose object hashes alike, or 0
} Level;

typedef struct Walk {
    DogVm *vm;
    DogBuffer *out;
    const DogNotation *notation;
    Level *levels;
    size_t depth;
    uint16_t buckets[BUCKETS]; // the depth of the innermost level whose object hashes there, or 0
    Level *first_levels;       // on the C stack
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
    walk->levels = memcpy(levels, walk->first_levels, FIRST_LEVELS * sizeof(Level));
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
    walk->levels[walk->depth++] = (Level){datum, object, .same_bucket = *bucket};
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

// A module's variables are written for the host, which sees only the `pub` ones.
static bool advance(Level *level) {
    bool hides = level->container.type->kind == DOG_TYPE_VARIABLES;
    while (dog_member_next(&level->member, level->container)) {
        if (!hides || level->member.field == NULL || level->member.field->is_pub) return true;
    }
    return false;
}

// Finds what comes next in the innermost container, and writes what goes before it.
static Progress next_member(const Walk *walk, DogDatum *next) {
    const DogNotation *notation = walk->notation;
    Level *level = &walk->levels[walk->depth - 1];
    const DogMember *member = &level->member;
    if (!level->is_after_key) {
        if (!advance(level)) return PROGRESS_END;
        if (level->has_begun) punctuate(walk, ',');
        level->has_begun = true;
    }
    bool has_key = member->key.slots != NULL, has_name = member->name.bytes != NULL;
    if (has_key && notation->write_key == NULL) {
        level->is_after_key = !level->is_after_key;
        *next = member->key;
        if (level->is_after_key) return PROGRESS_MEMBER;
    } else if (has_key && !notation->write_key(walk->vm, walk->out, member->key)) {
        return PROGRESS_FAILED;
    }
    if (has_name && !notation->write_name(walk->vm, walk->out, member->name))
        return PROGRESS_FAILED;
    if (has_key || has_name) punctuate(walk, ':');
    *next = dog_datum_of(member->type, member->slots);
    return PROGRESS_MEMBER;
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
    Level first_levels[FIRST_LEVELS];
    Walk walk = {vm, out, notation, .levels = first_levels, .first_levels = first_levels};
    bool is_written = write_all(&walk, datum);
    if (walk.levels != walk.first_levels) {
        dog_allocator_free(&vm->allocator, walk.levels, DOG_DATA_DEPTH_LIMIT * sizeof(Level));
    }
    return is_written;
}
