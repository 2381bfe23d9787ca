// vm/table.c: inserting and removing a table's keys.
//
// The entries and, after them, the buckets share one block. There are more buckets than
// positions, so most keys are first in their chain. A gap's link holds a later position before
// which there is no key, so a loop that starts again and again does not cross the same gaps each
// time. The collector marks entries from the last, so closing gaps needs no barrier.
#include "vm/table.h"

enum {
    LEAST_CAPACITY = 4,
    SMALL_CAPACITY = 64, // not worth shrinking
    CACHED_CAPACITY = 16384,
};

// Lets a table with no block be searched like any other.
static const uint32_t no_buckets[1];

static DogSlot make_link(uint32_t hash, uint32_t next) {
    return (DogSlot){.bits = (uint64_t)hash << 32 | next};
}

static const DogType *type_of(const DogTable *table) { return dog_object_type(&table->object); }

// Walking a chain costs a wrong guess at a branch, but past the cache more buckets cost more.
static size_t bucket_count(size_t capacity) {
    return capacity * (capacity <= CACHED_CAPACITY ? 4 : 2);
}

static size_t block_size(const DogTable *table, size_t capacity) {
    size_t entry_size = table->entry_slots * sizeof(DogSlot);
    return capacity * entry_size + bucket_count(capacity) * sizeof(uint32_t);
}

static void forget_block(DogTable *table) {
    table->entries = NULL;
    table->buckets = (uint32_t *)no_buckets;
    table->mask = table->capacity = 0;
}

static void adopt_block(DogTable *table, DogSlot *block, size_t capacity) {
    dog_object_make_owner(&table->object);
    table->entries = block;
    table->buckets = (uint32_t *)(block + capacity * table->entry_slots);
    table->capacity = (uint32_t)capacity;
    table->mask = (uint32_t)(bucket_count(capacity) - 1);
}

static void empty_buckets(DogTable *table) {
    memset(table->buckets, 0, ((size_t)table->mask + 1) * sizeof *table->buckets);
}

DogTable *dog_table_new(DogVm *vm, const DogType *type) {
    DogTable *table = dog_object_new(vm, type, sizeof *table);
    if (table == NULL) return NULL;
    *table = (DogTable){
        .object = table->object,
        .key_slots = type->key->value.slot_count,
        .entry_slots = 1 + type->key->value.slot_count + type->element->value.slot_count,
        .key_kind = dog_table_key_kind(type->key),
    };
    forget_block(table);
    return table;
}

DogTable *dog_table_copy(DogVm *vm, const DogTable *table) {
    if (table->count == 0) return dog_table_new(vm, type_of(table));
    size_t size = block_size(table, table->capacity);
    if (!dog_vm_charge(vm, size / DOG_BYTES_A_STEP)) return NULL;
    DogSlot *block = dog_heap_resize(vm, NULL, 0, size);
    if (block == NULL) return NULL;
    DogTable *copy = dog_table_new(vm, type_of(table));
    if (copy == NULL) {
        dog_allocator_free(&vm->allocator, block, size);
        return NULL;
    }
    adopt_block(copy, memcpy(block, table->entries, size), table->capacity);
    copy->count = table->count;
    copy->used = table->used;
    return copy;
}

DOG_INLINE uint32_t hash_key(const DogVm *vm, const DogTable *table, const DogSlot *key) {
    switch (table->key_kind) {
    case DOG_KEY_WORD: return dog_hash_shorten(dog_table_hash_word(vm, *key));
    case DOG_KEY_PAIR: return dog_hash_shorten(dog_table_hash_words(vm, key, 2));
    case DOG_KEY_STRING: return dog_string_hash(vm, key->string);
    default: return dog_hash_shorten(dog_value_hash(vm, &type_of(table)->key->value, key));
    }
}

static DogSlot *find_wide(const DogVm *vm, const DogTable *table, const DogSlot *key) {
    const DogLayout *layout = &type_of(table)->key->value;
    uint32_t hash = hash_key(vm, table, key);
    for (uint32_t at = table->buckets[hash & table->mask]; at != 0;) {
        DogSlot *found = table->entries + at;
        if (dog_link_hash(found[-1]) == hash && dog_value_equal(layout, found, key)) {
            return found + table->key_slots;
        }
        at = dog_link_next(found[-1]);
    }
    return NULL;
}

DogSlot *dog_table_find(const DogVm *vm, const DogTable *table, const DogSlot *key) {
    switch (table->key_kind) {
    case DOG_KEY_WORD: return dog_table_find_word(vm, table, *key);
    case DOG_KEY_STRING: return dog_table_find_string(vm, table, key->string);
    case DOG_KEY_PAIR: return dog_table_find_words(vm, table, key, 2);
    default: return find_wide(vm, table, key);
    }
}

DOG_INLINE void chain(DogTable *table, DogSlot *entry, uint32_t hash) {
    uint32_t *bucket = &table->buckets[hash & table->mask];
    *entry = make_link(hash, *bucket);
    *bucket = (uint32_t)(entry + 1 - table->entries);
}

// Copies the entries to `to`, which may be where they are, leaving out the gaps.
static void close_gaps(DogTable *table, DogSlot *to) {
    size_t width = table->entry_slots;
    for (size_t position = 0; position < table->used; position++) {
        const DogSlot *entry = table->entries + position * width;
        if (dog_link_hash(*entry) == 0) continue;
        dog_slots_copy(to, entry, width);
        to += width;
    }
    table->used = table->count;
}

// Leaves at least a third of the positions free, so that as many insertions pay for the next time.
static bool rebuild(DogVm *vm, DogTable *table) {
    size_t capacity = LEAST_CAPACITY;
    while (capacity < (size_t)table->count + (table->count + 1) / 2) capacity *= 2;
    if (capacity * table->entry_slots > UINT32_MAX) return dog_vm_halt(vm, DOG_OUT_OF_MEMORY);
    if (!dog_vm_charge(vm, block_size(table, table->used) / DOG_BYTES_A_STEP)) return false;

    DogSlot *block = table->entries;
    size_t size = block_size(table, capacity);
    if (capacity < table->capacity) {
        block = dog_heap_resize(vm, NULL, 0, size);
        if (block == NULL) return false;
        close_gaps(table, block);
        dog_table_release(vm, table);
    } else {
        size_t old_size = block_size(table, table->capacity);
        if (size > old_size) block = dog_heap_resize(vm, block, old_size, size);
        if (block == NULL) return false;
        table->entries = block;
        if (table->used > table->count) close_gaps(table, block);
    }
    adopt_block(table, block, capacity);
    empty_buckets(table);
    for (size_t position = 0; position < table->used; position++) {
        DogSlot *entry = block + position * table->entry_slots;
        chain(table, entry, dog_link_hash(*entry));
    }
    return true;
}

bool dog_table_insert(DogVm *vm, DogTable *table, const DogSlot *key, const DogSlot *value) {
    bool is_mostly_gaps = table->used > SMALL_CAPACITY && table->count < table->used / 8;
    if ((table->used == table->capacity || is_mostly_gaps) && !rebuild(vm, table)) return false;
    size_t key_slots = table->key_slots;
    DogSlot *entry = table->entries + (size_t)table->used * table->entry_slots;
    dog_slots_copy(entry + 1, key, key_slots);
    dog_slots_copy(entry + 1 + key_slots, value, table->entry_slots - 1 - key_slots);
    chain(table, entry, hash_key(vm, table, key));
    table->used++;
    table->count++;
    table->stamp++;
    return true;
}

bool dog_table_set(DogVm *vm, DogTable *table, const DogSlot *key, const DogSlot *value) {
    DogSlot *found = dog_table_find(vm, table, key);
    if (found == NULL) return dog_table_insert(vm, table, key, value);
    dog_object_store(vm, &type_of(table)->element->value, found, value);
    return true;
}

static void unchain(DogTable *table, const DogSlot *entry) {
    uint32_t offset = (uint32_t)(entry + 1 - table->entries);
    uint32_t *bucket = &table->buckets[dog_link_hash(*entry) & table->mask];
    if (*bucket == offset) {
        *bucket = dog_link_next(*entry);
        return;
    }
    DogSlot *before = table->entries + *bucket - 1;
    while (dog_link_next(*before) != offset) before = table->entries + dog_link_next(*before) - 1;
    *before = make_link(dog_link_hash(*before), dog_link_next(*entry));
}

bool dog_table_remove(DogVm *vm, DogTable *table, const DogSlot *key) {
    DogSlot *value = dog_table_find(vm, table, key);
    if (value == NULL) return false;
    DogSlot *entry = value - table->key_slots - 1;
    if (dog_barrier_is_on(vm)) {
        size_t position = (size_t)(entry - table->entries) / table->entry_slots;
        dog_heap_mark_entries(vm, table, position, position + 1);
    }
    unchain(table, entry);
    *entry = make_link(0, 0);
    table->count--;
    return true;
}

void dog_table_clear(DogVm *vm, DogTable *table) {
    if (table->used == 0) return;
    if (dog_barrier_is_on(vm) && dog_table_has_references(table)) {
        dog_heap_mark_entries(vm, table, 0, table->used);
    }
    table->used = table->count = 0;
    if (table->capacity <= SMALL_CAPACITY) {
        empty_buckets(table);
    } else {
        dog_table_release(vm, table);
        forget_block(table);
    }
}

static uint32_t after_gap(const DogTable *table, uint32_t gap) {
    uint32_t shortcut = dog_link_next(table->entries[(size_t)gap * table->entry_slots]);
    return shortcut > gap ? shortcut : gap + 1;
}

int64_t dog_table_skip_gaps(const DogTable *table, int64_t position) {
    uint32_t at = (uint32_t)position;
    while (at < table->used && dog_table_key_at(table, at) == NULL) at = after_gap(table, at);
    for (uint32_t gap = (uint32_t)position, next = 0; gap < at; gap = next) {
        next = after_gap(table, gap);
        table->entries[(size_t)gap * table->entry_slots] = make_link(0, at);
    }
    return at < table->used ? (int64_t)at : -1;
}

void dog_table_release(DogVm *vm, DogTable *table) {
    dog_allocator_free(&vm->allocator, table->entries, block_size(table, table->capacity));
}
