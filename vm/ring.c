// vm/ring.c: copying values into the ring of events.
#include "vm/ring.h"

#include "vm/string.h"
#include "vm/value.h"

// A string may be read by whole words: a short one is padded, and a long one has enough bytes.
static void note_string(DogRing *ring, size_t index, const DogString *string) {
    ring->words[0][index].bits = string->length;
    for (size_t i = 0; i + 1 < DOG_RING_WORDS && i * sizeof(DogSlot) < string->length; i++) {
        memcpy(&ring->words[i + 1][index], string->bytes + i * sizeof(DogSlot), sizeof(DogSlot));
    }
}

void dog_ring_note_value(DogRing *ring, const DogType *type, const DogSlot *slots) {
    DogDatum datum = slots == NULL ? (DogDatum){} : dog_datum_of(type, slots);
    size_t index = dog_ring_note(ring, DOG_RING_VALUE, datum.type);
    if (datum.type == &dog_type_string) {
        note_string(ring, index, datum.slots->string);
    } else if (datum.type != NULL && dog_ring_holds_slots(datum.type)) {
        for (size_t i = 0; i < datum.type->value.slot_count; i++) {
            ring->words[i][index] = datum.slots[i];
        }
    }
}

void dog_ring_note_inputs(DogRing *ring, const DogSignature *signature, const DogSlot *inputs) {
    for (uint32_t i = 0; i < signature->parameter_count && i < DOG_RING_MOST_VALUES; i++) {
        dog_ring_note_value(ring, signature->parameters[i], inputs);
        inputs += signature->parameters[i]->value.slot_count;
    }
}
