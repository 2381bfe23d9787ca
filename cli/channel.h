// cli/channel.h: JSON messages behind Content-Length headers, as the language server protocol and
// the debug adapter protocol both frame them.
#ifndef DOG_CLI_CHANNEL_H
#define DOG_CLI_CHANNEL_H

#include "cli/json.h"

typedef struct DogChannel {
    int input, output; // file descriptors, which the caller owns
    DogBuffer received;
    size_t consumed; // of `received`
    bool is_broken;  // a write has failed, so nobody is listening
    char problem[JSON_ERROR_TEXT_LENGTH];
} DogChannel;

typedef enum DogReceipt {
    DOG_RECEIVED_MESSAGE,
    DOG_RECEIVED_GARBAGE, // it was skipped, and `problem` says what was wrong with it
    DOG_RECEIVED_END,
} DogReceipt;

DogChannel dog_channel_new(int input, int output);
void dog_channel_free(DogChannel *channel);

// Waits for the next message, which may be any JSON value. The caller releases it.
DogReceipt dog_channel_receive(DogChannel *channel, json_t **message);

// Whether the start of a message, or the end of the input, has arrived. Never waits.
bool dog_channel_has_input(const DogChannel *channel);

// Writes the message and releases it. Returns false if it is NULL or could not be written.
bool dog_channel_send(DogChannel *channel, json_t *message);

#endif
