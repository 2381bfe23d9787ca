// cli/channel.c: reading and writing framed messages.
//
// Input is buffered here and not by stdio, so that dog_channel_has_input can tell what is waiting.
#include "cli/channel.h"

#include <errno.h>
#include <poll.h>
#include <strings.h>
#include <unistd.h>

#include "support/number.h"
#include "support/utf8.h"

enum {
    READ_SIZE = 64 * 1024,
    LONGEST_HEADER = 8 * 1024,
    LONGEST_MESSAGE = 256 * 1024 * 1024, // the largest source, with room for its escapes
    ESCAPE_LENGTH = sizeof "\\u0000" - 1,
};

DogChannel dog_channel_new(int input, int output) {
    return (DogChannel){input, output, .received = dog_buffer_new(dog_allocator_default())};
}

void dog_channel_free(DogChannel *channel) { dog_buffer_free(&channel->received); }

static DogText unread(const DogChannel *channel) {
    DogText all = dog_buffer_text(&channel->received);
    return (DogText){all.bytes + channel->consumed, all.length - channel->consumed};
}

bool dog_channel_has_input(const DogChannel *channel) {
    struct pollfd input = {.fd = channel->input, .events = POLLIN};
    return unread(channel).length > 0 || poll(&input, 1, 0) > 0;
}

// An editor may hand over descriptors that do not block. Returns false if the failure is final.
static bool wait_to_retry(int descriptor, short event) {
    if (errno == EAGAIN) poll(&(struct pollfd){.fd = descriptor, .events = event}, 1, -1);
    return errno == EAGAIN || errno == EINTR;
}

// Returns false at the end of the input.
static bool read_more(DogChannel *channel) {
    DogBuffer *buffer = &channel->received;
    if (channel->consumed > 0) {
        DogText kept = unread(channel);
        memmove(buffer->bytes, kept.bytes, kept.length);
        buffer->length = kept.length;
        channel->consumed = 0;
    }
    if (!dog_buffer_reserve(buffer, READ_SIZE)) return false;
    ssize_t count = 0;
    do {
        count = read(channel->input, buffer->bytes + buffer->length, READ_SIZE);
    } while (count < 0 && wait_to_retry(channel->input, POLLIN));
    if (count > 0) buffer->length += (size_t)count;
    return count > 0;
}

// Takes a line, without the white space at its end. Of an overlong one, only the end is kept.
static bool read_line(DogChannel *channel, DogText *line) {
    for (;;) {
        DogText text = unread(channel);
        const char *end = memchr(text.bytes, '\n', text.length);
        if (end != NULL) {
            channel->consumed += (size_t)(end + 1 - text.bytes);
            while (end > text.bytes && (end[-1] == '\r' || end[-1] == ' ')) end--;
            *line = (DogText){text.bytes, (size_t)(end - text.bytes)};
            return true;
        }
        if (text.length > LONGEST_HEADER) channel->consumed += text.length - LONGEST_HEADER;
        if (!read_more(channel)) return false;
    }
}

// The field is sought from the line's end, because after a message with a wrong length, the rest of
// that message stands before it.
static void note_length(DogText line, int64_t *length) {
    static const char field[] = "Content-Length:";
    const size_t field_length = sizeof field - 1;
    size_t digits = line.length;
    while (digits > 0 && dog_number_digit(line.bytes[digits - 1]) < 10) digits--;
    size_t end = digits;
    while (end > 0 && line.bytes[end - 1] == ' ') end--;
    if (end >= field_length &&
        strncasecmp(line.bytes + end - field_length, field, field_length) == 0 &&
        !dog_number_read_int((DogText){line.bytes + digits, line.length - digits}, length)) {
        *length = -1;
    }
}

// Returns false at the end of the input. The length is -1 if the header gives none.
static bool read_header(DogChannel *channel, int64_t *length) {
    *length = -1;
    bool has_started = false;
    for (DogText line; read_line(channel, &line); has_started |= line.length > 0) {
        if (line.length == 0 && has_started) return true;
        note_length(line, length);
    }
    return false;
}

// The UTF-16 unit that the escape at `offset` stands for, or 0 if there is no `\u` escape.
static unsigned escaped_unit(DogText text, size_t offset) {
    DogUint128 unit = 0;
    bool is_escape = offset + ESCAPE_LENGTH <= text.length &&
                     memcmp(text.bytes + offset, "\\u", 2) == 0 &&
                     dog_number_read_digits((DogText){text.bytes + offset + 2, 4}, 16, &unit);
    return is_escape ? (unsigned)unit : 0;
}

// An editor's buffer may hold half a surrogate pair or a byte that is not UTF-8. Jansson would
// refuse the whole message, and every later edit would then land in the wrong place. Each becomes
// one harmless unit instead.
static void mend_text(char *bytes, size_t length) {
    enum { HALF_MASK = 0xFC00, HIGH_HALF = 0xD800, LOW_HALF = 0xDC00 };
    DogText text = {bytes, length};
    for (size_t at = 0; at < length;) {
        if (bytes[at] != '\\') {
            DogCodePoint point = dog_utf8_decode(text, at);
            if (!point.valid) bytes[at] = '?';
            at += point.length;
            continue;
        }
        unsigned half = escaped_unit(text, at) & HALF_MASK;
        if (half == HIGH_HALF && (escaped_unit(text, at + ESCAPE_LENGTH) & HALF_MASK) == LOW_HALF) {
            at += ESCAPE_LENGTH;
        } else if (half == HIGH_HALF || half == LOW_HALF) {
            static const char replacement[4] = {'F', 'F', 'F', 'D'};
            memcpy(bytes + at + 2, replacement, sizeof replacement);
        }
        at += 2;
    }
}

static DogReceipt refuse(DogChannel *channel, const char *problem) {
    snprintf(channel->problem, sizeof channel->problem, "%s", problem);
    return DOG_RECEIVED_GARBAGE;
}

DogReceipt dog_channel_receive(DogChannel *channel, json_t **message) {
    *message = NULL;
    int64_t length = 0;
    if (!read_header(channel, &length)) return DOG_RECEIVED_END;
    if (length < 0) return refuse(channel, "the header has no valid Content-Length");
    if (length > LONGEST_MESSAGE) return refuse(channel, "the message is longer than 256 MiB");
    while (unread(channel).length < (size_t)length) {
        if (!read_more(channel)) return DOG_RECEIVED_END;
    }
    char *content = channel->received.bytes + channel->consumed;
    channel->consumed += (size_t)length;
    mend_text(content, (size_t)length);
    json_error_t error;
    *message = json_loadb(content, (size_t)length, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
    return *message != NULL ? DOG_RECEIVED_MESSAGE : refuse(channel, error.text);
}

static void write_all(DogChannel *channel, DogText text) {
    while (text.length > 0 && !channel->is_broken) {
        ssize_t count = write(channel->output, text.bytes, text.length);
        if (count < 0) {
            channel->is_broken = !wait_to_retry(channel->output, POLLOUT);
        } else {
            text = (DogText){text.bytes + count, text.length - (size_t)count};
        }
    }
}

bool dog_channel_send(DogChannel *channel, json_t *message) {
    DogBuffer content = dog_buffer_new(dog_allocator_default());
    dog_json_write(&content, message, JSON_COMPACT);
    bool is_whole = !content.failed;
    if (is_whole) {
        char header[sizeof "Content-Length: \r\n\r\n" + DOG_NUMBER_TEXT_SIZE];
        snprintf(header, sizeof header, "Content-Length: %zu\r\n\r\n", content.length);
        write_all(channel, dog_text_of(header));
        write_all(channel, dog_buffer_text(&content));
    }
    dog_buffer_free(&content);
    return is_whole && !channel->is_broken;
}
