// tests/fuzz/mutate_text.c: the mutator of the targets that read source text.
//
// Few changed bytes get past the parser, so most changes move whole words and lines.
#include <ctype.h>

#include "support/buffer.h"
#include "tests/dice.h"
#include "tests/fuzz/fuzzer.h"

typedef enum Grain { WORD, BRACKETED, LINE, GRAIN_COUNT } Grain;

static bool ends_piece(Grain grain, char byte) {
    if (grain == WORD) return !isalnum((unsigned char)byte) && byte != '_';
    return grain == LINE ? byte == '\n' : strchr("()[]{},;=\n", byte) != NULL;
}

static DogText pick_piece(Dice *dice, DogText text, Grain grain) {
    size_t start = roll(dice, text.length);
    while (start < text.length && ends_piece(grain, text.bytes[start])) start++;
    size_t end = start;
    while (start > 0 && !ends_piece(grain, text.bytes[start - 1])) start--;
    while (end < text.length && !ends_piece(grain, text.bytes[end])) end++;
    return (DogText){text.bytes + start, end - start};
}

// Puts one piece of the text in place of another. A line may instead be inserted, or only removed.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    Dice dice = {.seed = seed};
    if (roll(&dice, 3) == 0) return LLVMFuzzerMutate(data, size, room);
    DogText text = input_text(data, size);
    Grain grain = roll(&dice, GRAIN_COUNT);
    DogText old = pick_piece(&dice, text, grain);
    size_t start = (size_t)(old.bytes - text.bytes);
    size_t rest = grain == LINE && roll(&dice, 2) == 0 ? start : start + old.length;

    DogBuffer changed = dog_buffer_new(dog_allocator_default());
    dog_buffer_add(&changed, (DogText){text.bytes, start});
    if (grain != LINE || roll(&dice, 4) != 0) {
        dog_buffer_add(&changed, pick_piece(&dice, text, grain));
    }
    if (rest == start) dog_buffer_add_byte(&changed, '\n');
    dog_buffer_add(&changed, (DogText){text.bytes + rest, size - rest});
    if (changed.length > 0 && changed.length <= room) {
        size = changed.length;
        memcpy(data, changed.bytes, size);
    }
    dog_buffer_free(&changed);
    return size;
}
