// formatter/document.h: text with the places where it may break, and the printer that chooses.
//
// A document is a flat list of items, in which groups nest. A group goes on one line if it fits
// there together with whatever follows it up to the next break; otherwise its own breaks are taken
// and each group inside decides afresh. Widths are running sums, so a decision takes constant time.
// What must end a line is simply wider than any line, and so breaks every group around it.
#ifndef DOG_FORMATTER_DOCUMENT_H
#define DOG_FORMATTER_DOCUMENT_H

#include "support/buffer.h"
#include "support/list.h"

typedef enum DogItemKind : uint8_t {
    DOG_ITEM_TEXT,
    DOG_ITEM_SPACE,
    DOG_ITEM_OPEN,
    DOG_ITEM_CLOSE,
    DOG_ITEM_INDENT,      // one level more, for the rest of the group, if that is broken
    DOG_ITEM_OUTDENT,     // back to the level at which the group began
    DOG_ITEM_BREAK,       // a line's end if the group is broken, and else nothing or a space
    DOG_ITEM_LINE,        // a line's end
    DOG_ITEM_COMMENT_END, // the same where only a comment asks for one, so the next line hangs
    DOG_ITEM_LINE_AGAIN,  // the same after a comment that had its line: the next starts level
    DOG_ITEM_BRANCH,      // between `}` and `else`: a line's end unless the `}` began its own line
} DogItemKind;

typedef struct DogItem {
    DogItemKind kind;
    bool is_spaced : 1;      // a break that is a space when it is not taken
    bool is_edge : 1;        // a break just inside a bracket
    bool is_last_resort : 1; // a break, and its group: the groups before it break sooner
    bool is_weightless : 1;  // text, or a space, that may run past the margin
    bool is_comment : 1;
    bool follows_blank : 1; // text that keeps a blank line above it, if it starts a line
    uint32_t next_break;    // set by the printer, as are `position` and `stop`
    uint64_t position;      // the width of all the items before this one
    union {
        DogText text;
        uint64_t stop; // of a break: the position up to which the text before it must fit
        struct {
            uint32_t close;
            // If the items before this one fit, they stay on the line and only the rest breaks.
            uint32_t head_end;
            // If the items before this one fit on a line of their own, only the edges break.
            uint32_t packed_end;
            uint32_t last_edge;
        } group; // the last three are 0 where they do not apply
    };
} DogItem;

typedef struct DogDocument {
    DogArena *arena;
    DOG_LIST(DogItem) items;
    DOG_LIST(struct DogGroupState) groups; // those that the printer is inside
    DogBuffer out;
    const char *line_end;
    uint32_t column;
    uint32_t indentation; // of the current line, or of the one that is owed
    uint32_t flat_until;  // the groups that close before this item have been promised one line
    bool owes_line, owes_space;
    bool last_group_broke, breaks_next_group;
} DogDocument;

DogDocument dog_document_new(DogArena *arena, const char *line_end);

static inline void dog_document_add(DogDocument *document, DogItem item) {
    DOG_PUSH(document->arena, &document->items, item);
}

// Appends the items, whose groups are all closed, to `out`, and empties the list.
void dog_document_print(DogDocument *document);

#endif
