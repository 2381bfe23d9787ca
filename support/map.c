// support/map.c: open addressing with linear probing, at most half full.
#include "support/map.h"

#include "support/hash.h"

typedef struct DogMapEntry {
    const char *bytes; // of a text key; NULL for a word
    uint64_t word;     // the key, or a text key's length
    uint64_t hash;     // 0 marks a free entry
    DogMapValue value;
} Entry;

static Entry text_key(const DogMap *map, DogText key) {
    uint64_t hash = dog_hash_text(map->seed, key) | UINT64_C(1) << 63;
    return (Entry){.bytes = key.length == 0 ? NULL : key.bytes, .word = key.length, .hash = hash};
}

static Entry word_key(const DogMap *map, uint64_t key) {
    return (Entry){.word = key, .hash = dog_hash_word(map->seed, key) | UINT64_C(1) << 63};
}

// Returns the key's entry, or the free one where it belongs.
static Entry *probe(const DogMap *map, const Entry *key) {
    for (uint64_t at = key->hash;; at++) {
        Entry *entry = &map->entries[at & (map->capacity - 1)];
        if (entry->hash == 0) return entry;
        if (entry->hash != key->hash || entry->word != key->word) continue;
        if (key->bytes == NULL || memcmp(entry->bytes, key->bytes, key->word) == 0) return entry;
    }
}

static DogMapValue *find(const DogMap *map, Entry key) {
    if (map->count == 0) return NULL;
    Entry *entry = probe(map, &key);
    return entry->hash == 0 ? NULL : &entry->value;
}

static void make_room(DogArena *arena, DogMap *map) {
    if (map->count < map->capacity / 2) return;
    if (map->capacity > UINT32_MAX / 2) dog_arena_abandon(arena);
    DogMap larger = *map;
    larger.capacity = map->capacity == 0 ? 8 : map->capacity * 2;
    larger.entries = DOG_NEW_ARRAY(arena, Entry, larger.capacity);
    // Addresses differ from run to run, so a source cannot be written to collide.
    if (map->capacity == 0) larger.seed = dog_hash_word(0, (uintptr_t)larger.entries);
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].hash != 0) *probe(&larger, &map->entries[i]) = map->entries[i];
    }
    *map = larger;
}

static DogMapValue *enter(DogArena *arena, DogMap *map, Entry key) {
    Entry *entry = probe(map, &key);
    if (entry->hash == 0) {
        if (key.bytes != NULL) key.bytes = dog_arena_copy(arena, key.bytes, key.word, 1);
        *entry = key;
        map->count++;
    }
    return &entry->value;
}

DogMapValue *dog_map_find_text(const DogMap *map, DogText key) {
    return find(map, text_key(map, key));
}

DogMapValue *dog_map_find_word(const DogMap *map, uint64_t key) {
    return find(map, word_key(map, key));
}

DogMapValue *dog_map_enter_text(DogArena *arena, DogMap *map, DogText key) {
    make_room(arena, map);
    return enter(arena, map, text_key(map, key));
}

DogMapValue *dog_map_enter_word(DogArena *arena, DogMap *map, uint64_t key) {
    make_room(arena, map);
    return enter(arena, map, word_key(map, key));
}
