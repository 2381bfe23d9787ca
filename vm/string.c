// vm/string.c: making, joining and ordering strings.
//
// A joined view's buffer is itself a string that no script sees. Its length is the mark up to which
// it is used, and its capacity is in the slot before its bytes.
#include "vm/string.h"

#include <limits.h>

static size_t words_for(size_t length) {
    return length / sizeof(DogSlot) + (length % sizeof(DogSlot) != 0);
}

DOG_INLINE DogString *new_string(DogVm *vm, size_t length, size_t tail_slots) {
    size_t size = dog_heap_size(sizeof(DogString), tail_slots, sizeof(DogSlot));
    DogString *string = dog_object_new(vm, &dog_type_string, size);
    if (DOG_UNLIKELY(string == NULL)) return NULL;
    string->length = length;
    string->bytes = dog_string_room(string);
    string->hash = 0;
    string->is_joined = false;
    string->is_view = false;
    return string;
}

DOG_INLINE DogString *new_blank(DogVm *vm, size_t length) {
    size_t words = words_for(length);
    DogString *string = new_string(vm, length, words);
    if (DOG_UNLIKELY(string == NULL)) return NULL;
    if (words > 0) string->tail[words - 1].bits = 0;
    if (length > DOG_SHORT_STRING && !dog_vm_charge(vm, length / DOG_BYTES_A_STEP)) return NULL;
    return string;
}

DogString *dog_string_new_blank(DogVm *vm, size_t length) { return new_blank(vm, length); }

DogString *dog_string_new_permanent(DogVm *vm, DogText text) {
    size_t words = words_for(text.length);
    DogString *string = new_string(vm, text.length, words);
    if (string == NULL) return NULL;
    dog_object_make_permanent(&string->object);
    if (words == 0) return string;
    string->tail[words - 1].bits = 0;
    memcpy(dog_string_room(string), text.bytes, text.length);
    return string;
}

bool dog_string_init(DogVm *vm) {
    vm->heap.empty_string = dog_string_new_permanent(vm, dog_text_of(""));
    return vm->heap.empty_string != NULL;
}

static DogString *shared_string(DogVm *vm, DogText text) {
    if (text.length == 0) return dog_string_empty(vm);
    DogString **shared = &vm->heap.byte_strings[(uint8_t)text.bytes[0]];
    if (DOG_UNLIKELY(*shared == NULL)) *shared = dog_string_new_permanent(vm, text);
    return *shared;
}

DogString *dog_string_new(DogVm *vm, DogText text) {
    if (text.length <= 1) return shared_string(vm, text);
    DogString *string = new_blank(vm, text.length);
    if (string != NULL) memcpy(dog_string_room(string), text.bytes, text.length);
    return string;
}

// A string's bytes come after at least a word of the same object, so the word that ends where the
// part does can always be read. That saves memcpy's hard-to-guess tests of the length.
DogString *dog_string_new_part(DogVm *vm, DogText part) {
    if (part.length <= 1 || part.length > DOG_SHORT_STRING) return dog_string_new(vm, part);
    size_t words = words_for(part.length);
    DogString *string = new_string(vm, part.length, words);
    if (DOG_UNLIKELY(string == NULL)) return NULL;
    if (words > 1) memcpy(string->tail, part.bytes, (words - 1) * sizeof(DogSlot));
    uint64_t last = 0;
    memcpy(&last, part.bytes + part.length - sizeof last, sizeof last);
    size_t padding = (words * sizeof last - part.length) * CHAR_BIT;
    bool is_little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    string->tail[words - 1].bits = is_little_endian ? last >> padding : last << padding;
    return string;
}

// A view keeps all of its owner alive, so it must use at least half of that.
DogString *dog_string_slice(DogVm *vm, DogString *string, size_t from, size_t to) {
    DogText part = {string->bytes + from, to - from};
    if (part.length == string->length) return string;
    DogString *owner = string->is_view ? string->tail[0].string : string;
    if (part.length <= DOG_SHORT_STRING || part.length < owner->length / 2) {
        return dog_string_new_part(vm, part);
    }
    DogString *view = new_string(vm, part.length, 1);
    if (view == NULL) return NULL;
    view->bytes = part.bytes;
    view->is_view = true;
    view->tail[0].string = owner;
    return view;
}

DogString *dog_string_from_buffer(DogVm *vm, const DogBuffer *buffer) {
    if (!buffer->failed) return dog_string_new(vm, dog_buffer_text(buffer));
    dog_vm_halt(vm, DOG_OUT_OF_MEMORY);
    return NULL;
}

static DogString *join_by_copying(DogVm *vm, const DogString *left, const DogString *right) {
    DogString *joined = new_blank(vm, left->length + right->length);
    if (joined == NULL) return NULL;
    joined->is_joined = true;
    memcpy(dog_string_room(joined), left->bytes, left->length);
    memcpy(dog_string_room(joined) + left->length, right->bytes, right->length);
    return joined;
}

// The buffer has room, and something keeps it alive.
static DogString *append_to_buffer(DogVm *vm, DogString *buffer, const DogString *piece) {
    DogString *view = new_string(vm, buffer->length + piece->length, 1);
    if (view == NULL) return NULL;
    view->bytes = buffer->bytes;
    view->is_joined = true;
    view->is_view = true;
    view->tail[0].string = buffer;
    memcpy((char *)(buffer->tail + 1) + buffer->length, piece->bytes, piece->length);
    buffer->length = view->length;
    return dog_vm_charge(vm, piece->length / DOG_BYTES_A_STEP) ? view : NULL;
}

static DogString *join_in_new_buffer(DogVm *vm, const DogString *left, const DogString *right) {
    if (!dog_vm_charge(vm, left->length / DOG_BYTES_A_STEP)) return NULL;
    size_t capacity = 2 * left->length + right->length;
    DogSlot buffer = {.string = new_string(vm, left->length, 1 + words_for(capacity))};
    if (buffer.string == NULL) return NULL;
    buffer.string->tail[0].bits = capacity;
    buffer.string->bytes = memcpy(buffer.string->tail + 1, left->bytes, left->length);
    DogRoot root;
    dog_root_push_objects(vm, &root, &buffer, 1);
    DogString *view = append_to_buffer(vm, buffer.string, right);
    dog_root_pop(vm, &root);
    return view;
}

// Spare room is made only for a string that is being extended for the second time in a row, so a
// single join, and a prefix that is given many endings, waste nothing.
DogString *dog_string_concat(DogVm *vm, DogString *left, DogString *right) {
    if (left->length == 0) return right;
    if (right->length == 0) return left;
    if (left->length <= DOG_SHORT_STRING || !left->is_joined) {
        return join_by_copying(vm, left, right);
    }
    if (left->is_view) {
        DogString *buffer = left->tail[0].string;
        if (buffer->length != left->length) return join_by_copying(vm, left, right);
        size_t room = buffer->tail[0].bits - buffer->length;
        if (right->length <= room) return append_to_buffer(vm, buffer, right);
    }
    return join_in_new_buffer(vm, left, right);
}

int dog_string_compare(const DogString *a, const DogString *b) {
    return dog_text_compare(dog_string_text(a), dog_string_text(b));
}
