// formatter/writer.h: copies tokens into a document, while a walk of the tree says what is between.
//
// The walk never spells a token: it can only take the next one. So none is lost or made up, and
// comments, which the tree lacks, are dealt with here alone. A comment is written as late as it can
// be, after the groups that end before it, so that it breaks only those that really surround it.
#ifndef DOG_FORMATTER_WRITER_H
#define DOG_FORMATTER_WRITER_H

#include "formatter/document.h"
#include "formatter/tokens.h"

typedef struct DogWriter {
    const DogSource *source;
    DogDocument document;
    const DogFormatterToken *unwritten; // `next`, or a comment before it
    const DogFormatterToken *next;      // never a comment
    DogTokenKind last_kind;             // of the token or comment before `unwritten`
    uint32_t hugging_group, hugged_offset;
} DogWriter;

DogWriter dog_writer_new(DogArena *arena, const DogSource *source, const char *line_end);

// Writes the next token.
void dog_writer_take(DogWriter *writer);

// Writes the tokens that start before `offset`, spaced as types and the heads of statements are.
void dog_writer_take_until(DogWriter *writer, uint32_t offset);

// Writes every comment before the next token.
void dog_writer_take_comments(DogWriter *writer);

void dog_writer_space(DogWriter *writer);
void dog_writer_indent(DogWriter *writer);

// A place where the line ends if the group is broken.
void dog_writer_break(DogWriter *writer, bool is_spaced);

// A break that is taken only if the line is too long whatever else breaks.
void dog_writer_last_resort(DogWriter *writer, bool is_spaced);

// Ends the line.
void dog_writer_line(DogWriter *writer);

// A spaced break that is always taken if the source's line ends here too.
void dog_writer_keep_line(DogWriter *writer);

// Begins a group, and returns it for dog_writer_close.
uint32_t dog_writer_open(DogWriter *writer);
void dog_writer_close(DogWriter *writer, uint32_t group);

// Begins a group with a spaced break, so that it moves to the next line only if it does not fit on
// this one. It then hangs by that many levels.
uint32_t dog_writer_open_hanging(DogWriter *writer, int levels);

// Stands before an `else`, `catch` or `finally`. Returns the group that goes on from there.
uint32_t dog_writer_branch(DogWriter *writer, uint32_t group);

// Braces around statements or members, each of which follows a dog_writer_keep_line. Their breaks
// belong to the caller's group.
void dog_writer_begin_braces(DogWriter *writer);
void dog_writer_end_braces(DogWriter *writer);

typedef enum DogListStyle {
    DOG_LIST_STACKED, // an item on each line
    DOG_LIST_PACKED,  // the same, unless all fit on one line between the brackets' lines
    DOG_LIST_FILLED,  // as many on each line as fit
} DogListStyle;

// Items in brackets, with commas between them.
typedef struct DogWrittenList {
    DogListStyle style;
    bool is_spaced;  // inside its brackets
    bool keeps_rows; // the source's line ends stay
    uint32_t group;
    uint32_t count;
    uint32_t item_group; // of a filled list's latest item, after the first
} DogWrittenList;

DogWrittenList dog_writer_begin_list(DogWriter *writer, DogListStyle style);
void dog_writer_begin_item(DogWriter *writer, DogWrittenList *list);
void dog_writer_end_list(DogWriter *writer, DogWrittenList *list);

// Lets the list's last item break after its bracket at `offset` while the list itself does not.
void dog_writer_hug(DogWriter *writer, const DogWrittenList *list, uint32_t offset);

#endif
