// vm/table.h: hash tables that keep their keys in the order of insertion.
//
// Entries lie one after another, each a link, a key and a value, and buckets chain them by hash. An
// entry's number is its position. Removal leaves a gap; only an insertion, which also changes the
// stamp, moves entries. So a pointer to a value holds until the next insertion or clearing.
//
// These are the plain operations: they fire no events. Those that allocate may collect, and return
// NULL or false after a halt. The caller keeps the arguments alive; none points into the table.
#ifndef DOG_VM_TABLE_H
#define DOG_VM_TABLE_H

#include "support/hash.h"
#include "vm/string.h"
#include "vm/value.h"

typedef enum DogKeyKind {
    DOG_KEY_WORD, // one slot, compared by its bits
    DOG_KEY_STRING,
    DOG_KEY_PAIR, // two slots, compared by their bits
    DOG_KEY_WIDE,
} DogKeyKind;

struct DogTable {
    DogObject object;
    DogSlot *entries;
    uint32_t *buckets; // each the offset of a key in `entries`, or 0
    uint32_t mask;     // one less than the number of buckets
    uint32_t count;    // of keys
    uint32_t used;     // positions, with the gaps
    uint32_t capacity;
    uint32_t key_slots, entry_slots;
    uint32_t key_kind; // a DogKeyKind
    uint32_t property; // its field's number in `owner`
    DogSet *owner;     // NULL unless this is a `table` property; the table keeps it alive
    int64_t stamp;     // counts insertions
};

static inline DogKeyKind dog_table_key_kind(const DogType *key) {
    if (key->value.slot_count == 2 && !key->value.has_references) return DOG_KEY_PAIR;
    if (key->value.slot_count != 1) return DOG_KEY_WIDE;
    return key->value.slots[0] == DOG_SLOT_STRING ? DOG_KEY_STRING : DOG_KEY_WORD;
}

// A link, the slot before a key, has the key's hash in its high half and the offset of the chain's
// next key in its low half. A gap's hash is 0.
DOG_INLINE uint32_t dog_link_hash(DogSlot link) { return (uint32_t)(link.bits >> 32); }
DOG_INLINE uint32_t dog_link_next(DogSlot link) { return (uint32_t)link.bits; }

DogTable *dog_table_new(DogVm *vm, const DogType *type);

// The copy has no owner.
DogTable *dog_table_copy(DogVm *vm, const DogTable *table);

// Numbers that differ only in their low bits get neighbouring buckets. So a small enum's members
// seldom share one, and a run of keys touches little memory.
DOG_INLINE uint64_t dog_table_hash_word(const DogVm *vm, DogSlot key) {
    enum { LOW_BITS = 5 };
    return dog_hash_word(vm->heap.seed, key.bits >> LOW_BITS) + key.bits;
}

// The finders return the key's value, or NULL. This one, for DOG_KEY_WORD, makes no call.
DOG_INLINE DogSlot *dog_table_find_word(const DogVm *vm, const DogTable *table, DogSlot key) {
    uint32_t at = table->buckets[dog_table_hash_word(vm, key) & table->mask];
    while (DOG_LIKELY(at != 0)) {
        DogSlot *found = table->entries + at;
        if (DOG_LIKELY(found->bits == key.bits)) return found + 1;
        at = dog_link_next(found[-1]);
    }
    return NULL;
}

// Where the caller has tested that the key is short, the compiler leaves no call in this either.
DOG_INLINE DogSlot *dog_table_find_string(const DogVm *vm, const DogTable *table, DogString *key) {
    uint32_t hash = dog_string_hash(vm, key);
    uint32_t at = table->buckets[hash & table->mask];
    while (DOG_LIKELY(at != 0)) {
        DogSlot *found = table->entries + at;
        if (dog_link_hash(found[-1]) == hash && dog_string_equal(key, found->string)) {
            return found + 1;
        }
        at = dog_link_next(found[-1]);
    }
    return NULL;
}

// These two are for a key of `count` slots, more than one, of which none is a string. The hash is
// that of dog_value_hash.
DOG_INLINE uint64_t dog_table_hash_words(const DogVm *vm, const DogSlot *key, size_t count) {
    uint64_t hash = vm->heap.seed;
    for (size_t i = 0; i < count; i++) hash = dog_hash_word(hash, key[i].bits);
    return hash;
}

DOG_INLINE DogSlot *dog_table_find_words(const DogVm *vm, const DogTable *table, const DogSlot *key,
                                         size_t count) {
    uint64_t hash = dog_table_hash_words(vm, key, count);
    for (uint32_t at = table->buckets[hash & table->mask]; at != 0;) {
        DogSlot *found = table->entries + at;
        uint64_t difference = 0;
        for (size_t i = 0; i < count; i++) difference |= found[i].bits ^ key[i].bits;
        if (difference == 0) return found + count;
        at = dog_link_next(found[-1]);
    }
    return NULL;
}

DOG_API DogSlot *dog_table_find(const DogVm *vm, const DogTable *table, const DogSlot *key);

// What looking for a key may cost, which its caller is to pay first.
DOG_INLINE uint64_t dog_table_key_steps(const DogTable *table, const DogSlot *key) {
    if (table->key_kind == DOG_KEY_STRING) return key->string->length / DOG_BYTES_A_STEP;
    if (table->key_kind != DOG_KEY_WIDE) return 0;
    return dog_value_weight(&dog_object_type(&table->object)->key->value, key) / DOG_BYTES_A_STEP;
}

// Adds a key that the table does not have.
bool dog_table_insert(DogVm *vm, DogTable *table, const DogSlot *key, const DogSlot *value);

// Overwrites or inserts.
bool dog_table_set(DogVm *vm, DogTable *table, const DogSlot *key, const DogSlot *value);

// Returns whether the key was there. Neither of these allocates.
DOG_API bool dog_table_remove(DogVm *vm, DogTable *table, const DogSlot *key);
void dog_table_clear(DogVm *vm, DogTable *table);

// The key at any position, or NULL if there is none. Its value follows it.
DOG_INLINE DogSlot *dog_table_key_at(const DogTable *table, int64_t position) {
    if (DOG_UNLIKELY((uint64_t)position >= table->used)) return NULL;
    DogSlot *entry = table->entries + (size_t)position * table->entry_slots;
    return DOG_LIKELY(dog_link_hash(*entry) != 0) ? entry + 1 : NULL;
}

DOG_INLINE DogSlot *dog_table_value_at(const DogTable *table, int64_t position) {
    DogSlot *key = dog_table_key_at(table, position);
    return key == NULL ? NULL : key + table->key_slots;
}

DOG_API int64_t dog_table_skip_gaps(const DogTable *table, int64_t position);

// The first position after any given one that holds a key, or -1. A loop starts from -1.
DOG_INLINE int64_t dog_table_next(const DogTable *table, int64_t position) {
    uint64_t next = (uint64_t)position + 1;
    if (next >= table->used) return -1;
    if (DOG_LIKELY(dog_table_key_at(table, (int64_t)next) != NULL)) return (int64_t)next;
    return dog_table_skip_gaps(table, (int64_t)next);
}

static inline bool dog_table_has_references(const DogTable *table) {
    const DogType *type = dog_object_type(&table->object);
    return type->key->value.has_references || type->element->value.has_references;
}

// For the collector.
void dog_table_release(DogVm *vm, DogTable *table);

#endif
