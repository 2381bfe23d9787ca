// cli/review/review.c: pieces of a listing as separate texts, for the forms that must escape them.
#include "cli/review/review.h"

#include "bytecode/listing_text.h"

DogText dog_review_signature(DogReview *review, const DogFunction *function) {
    DogBuffer text = dog_buffer_new(dog_arena_allocator(review->listing.pieces));
    dog_listing_write_signature(function, &text);
    return dog_buffer_text(&text);
}

DogText dog_review_type(DogReview *review, const DogType *type) {
    DogBuffer text = dog_buffer_new(dog_arena_allocator(review->listing.pieces));
    dog_listing_add_type(&text, type);
    return dog_buffer_text(&text);
}
