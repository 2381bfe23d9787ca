// recorder/dump_format.c: packing a dump's records, and checking and unpacking them.
#include "recorder/dump_format.h"

#include "bytecode/format.h"

// Offsets in a record, which goes on with a length and the bytes of each text.
enum {
    KIND_AT = 0,
    TEXT_COUNT_AT = 1,
    PLACE_AT = 2,
    NUMBER_AT = 6,
    HEAD_SIZE = 10,
    LENGTH_SIZE = 2
};

void dog_dump_begin(DogBuffer *out) { dog_buffer_repeat(out, '\0', DOG_FORMAT_HEADER_SIZE); }

static void add_number(DogBuffer *out, uint64_t number, size_t size) {
    char bytes[sizeof number];
    dog_format_store(bytes, number, size);
    dog_buffer_add(out, (DogText){bytes, size});
}

static void add_text(DogBuffer *out, DogText text) {
    DogText ending = dog_text_of(text.length > DOG_DUMP_LONGEST_TEXT ? "..." : "");
    if (ending.length != 0) text.length = DOG_DUMP_LONGEST_TEXT - ending.length;
    add_number(out, text.length + ending.length, LENGTH_SIZE);
    dog_buffer_add(out, text);
    dog_buffer_add(out, ending);
}

void dog_dump_add(DogBuffer *out, const DogDumpRecord *record) {
    size_t count = DOG_DUMP_TEXTS;
    while (count > 0 && record->texts[count - 1].length == 0) count--;
    add_number(out, record->kind, TEXT_COUNT_AT - KIND_AT);
    add_number(out, count, PLACE_AT - TEXT_COUNT_AT);
    add_number(out, record->place, NUMBER_AT - PLACE_AT);
    add_number(out, record->number, HEAD_SIZE - NUMBER_AT);
    for (size_t i = 0; i < count; i++) add_text(out, record->texts[i]);
}

void dog_dump_seal(char *dump, size_t length) {
    dog_format_seal_as(dump, length, DOG_DUMP_MAGIC, DOG_DUMP_VERSION);
}

// Returns what is wrong with the record at `*offset`, or NULL after moving past it.
static const char *unpack(DogText bytes, size_t *offset, DogDumpRecord *record) {
    const char *at = bytes.bytes + *offset, *end = bytes.bytes + bytes.length;
    if (end - at < HEAD_SIZE) return "runs past the end";
    uint8_t kind = (uint8_t)at[KIND_AT], count = (uint8_t)at[TEXT_COUNT_AT];
    if (kind < DOG_RECORD_PLACE || kind >= DOG_RECORD_KIND_END) return "is of no known kind";
    if (count > DOG_DUMP_TEXTS) return "has too many texts";
    record->kind = (DogRecordKind)kind;
    record->place = (uint32_t)dog_format_load(at + PLACE_AT, NUMBER_AT - PLACE_AT);
    record->number = (uint32_t)dog_format_load(at + NUMBER_AT, HEAD_SIZE - NUMBER_AT);
    at += HEAD_SIZE;
    for (size_t i = 0; i < DOG_DUMP_TEXTS; i++) record->texts[i] = dog_text_of("");
    for (size_t i = 0; i < count; i++) {
        if (end - at < LENGTH_SIZE) return "runs past the end";
        size_t length = dog_format_load(at, LENGTH_SIZE);
        at += LENGTH_SIZE;
        if (length > DOG_DUMP_LONGEST_TEXT) return "has too long a text";
        if (length > (size_t)(end - at)) return "runs past the end";
        record->texts[i] = (DogText){at, length};
        at += length;
    }
    *offset = (size_t)(at - bytes.bytes);
    return NULL;
}

static const char *check_meaning(const DogDump *dump, const DogDumpRecord *record, bool is_first) {
    if (record->place > dump->places.count) return "is at a place that has not been described";
    if (is_first != (record->kind == DOG_RECORD_FAILURE)) return "is out of order";
    bool needs_place = record->kind == DOG_RECORD_CALL || record->kind == DOG_RECORD_STEP;
    if (needs_place && record->place == 0) return "has no place";
    if ((record->kind == DOG_RECORD_STACK && record->number >= DOG_STACK_STATE_COUNT) ||
        (record->kind == DOG_RECORD_VARIABLE && record->number >= DOG_VALUE_STATE_COUNT)) {
        return "has no known state";
    }
    return NULL;
}

static bool check_header(DogText bytes, DogBuffer *reason) {
    size_t compared = bytes.length < DOG_FORMAT_VERSION_AT ? bytes.length : DOG_FORMAT_VERSION_AT;
    if (compared == 0 || memcmp(bytes.bytes, DOG_DUMP_MAGIC, compared) != 0) {
        dog_buffer_add_string(reason, "it is not a dump");
        return false;
    }
    if (bytes.length < DOG_FORMAT_HEADER_SIZE) {
        dog_buffer_add_string(reason, "the dump is damaged: it is cut short");
        return false;
    }
    unsigned version = (unsigned)dog_format_load(bytes.bytes + DOG_FORMAT_VERSION_AT, 4);
    uint64_t length = dog_format_load(bytes.bytes + DOG_FORMAT_LENGTH_AT, 8);
    uint64_t checksum = dog_format_load(bytes.bytes + DOG_FORMAT_CHECKSUM_AT, 8);
    if (version != DOG_DUMP_VERSION) {
        dog_buffer_format(reason, "the dump has format version %u, and this release reads %d",
                          version, DOG_DUMP_VERSION);
    } else if (length != bytes.length) {
        dog_buffer_format(reason, "the dump is damaged: it has %zu bytes, and should have %llu",
                          bytes.length, (unsigned long long)length);
    } else if (checksum != dog_format_checksum(bytes)) {
        dog_buffer_add_string(reason, "the dump is damaged: its checksum is wrong");
    } else {
        return true;
    }
    return false;
}

bool dog_dump_open(DogDump *dump, DogText bytes, DogArena *arena, DogBuffer *reason) {
    *dump = (DogDump){.bytes = bytes};
    if (!check_header(bytes, reason)) return false;
    size_t offset = DOG_FORMAT_HEADER_SIZE;
    do {
        size_t start = offset;
        DogDumpRecord record;
        const char *fault = unpack(bytes, &offset, &record);
        if (fault == NULL) fault = check_meaning(dump, &record, start == DOG_FORMAT_HEADER_SIZE);
        if (fault != NULL) {
            dog_buffer_format(reason, "the dump is damaged: the record at byte %zu %s", start,
                              fault);
            return false;
        }
        if (record.kind == DOG_RECORD_PLACE) DOG_PUSH(arena, &dump->places, start);
    } while (offset < bytes.length);
    return true;
}

bool dog_dump_next(const DogDump *dump, size_t *offset, DogDumpRecord *record) {
    if (*offset == 0) *offset = DOG_FORMAT_HEADER_SIZE;
    return unpack(dump->bytes, offset, record) == NULL;
}

DogDumpRecord dog_dump_place(const DogDump *dump, uint32_t place) {
    size_t offset = dump->places.items[place - 1];
    DogDumpRecord record = {};
    dog_dump_next(dump, &offset, &record);
    return record;
}
