// cli/review/align.c: Myers's search for the shortest edit script, cut off at a fixed depth.
//
// Where that depth is not enough, the items that occur once on each side are paired first, as in
// patience diff. Between them the search runs again, and at each cut-off it keeps its best path.
#include "cli/review/align.h"

#include "support/map.h"

enum { MOST_EDITS = 256 };

typedef struct Point {
    int64_t old, new;
} Point;

typedef struct Aligner {
    DogArena *arena;
    DogSequence old, new;
    uint32_t *partners;
    // How far through the old items a path gets, or -1, for each count of edits and of removals
    // among them. The rows form a triangle.
    int64_t *reach;
    Point start, end; // of the stretch being searched
} Aligner;

static int64_t *reach_of(const Aligner *self, int edits, int removals) {
    return &self->reach[edits * (edits + 1) / 2 + removals];
}

static Point point_at(const Aligner *self, int edits, int removals, int64_t old) {
    return (Point){old, self->start.new + (old - self->start.old) + edits - 2 * removals};
}

// Where a path stands just after its last edit, or -1 if there is no such path.
static int64_t after_edit(const Aligner *self, int edits, int removals, bool *is_removal) {
    if (edits == 0) return self->start.old;
    int64_t adding = removals < edits ? *reach_of(self, edits - 1, removals) : -1;
    int64_t removing = removals > 0 ? *reach_of(self, edits - 1, removals - 1) : -1;
    if (adding >= 0 && point_at(self, edits, removals, adding).new > self->end.new) adding = -1;
    removing = removing >= 0 && removing < self->end.old ? removing + 1 : -1;
    *is_removal = removing > adding;
    return *is_removal ? removing : adding;
}

static Point slide(const Aligner *self, Point at) {
    while (at.old < self->end.old && at.new < self->end.new &&
           self->old.items[at.old] == self->new.items[at.new]) {
        at = (Point){at.old + 1, at.new + 1};
    }
    return at;
}

static void pair_path(Aligner *self, int edits, int removals) {
    for (; edits >= 0; edits--) {
        bool is_removal = false;
        int64_t old = after_edit(self, edits, removals, &is_removal);
        for (; old < *reach_of(self, edits, removals); old++) {
            self->partners[old] = (uint32_t)point_at(self, edits, removals, old).new;
        }
        removals -= is_removal;
    }
}

// Pairs along the path that gets furthest, and moves the start to that path's end. Returns whether
// that is the end of the stretch.
static bool advance(Aligner *self) {
    Point best = self->start;
    int best_removals = 0;
    for (int edits = 0;; edits++) {
        for (int removals = 0; removals <= edits; removals++) {
            bool is_removal = false;
            int64_t old = after_edit(self, edits, removals, &is_removal);
            Point at =
                old < 0 ? (Point){-1, -1} : slide(self, point_at(self, edits, removals, old));
            *reach_of(self, edits, removals) = at.old;
            if (at.old + at.new > best.old + best.new) {
                best = at;
                best_removals = removals;
            }
        }
        bool is_done = best.old == self->end.old && best.new == self->end.new;
        if (is_done || edits == MOST_EDITS) {
            pair_path(self, edits, best_removals);
            self->start = best;
            return is_done;
        }
    }
}

static void pair_stretch(Aligner *self, Point start, Point end) {
    self->start = start;
    self->end = end;
    while (self->start.old < end.old && self->start.new < end.new) advance(self);
}

// Maps each item to its position counted from 1, or to DOG_NONE if it repeats.
static DogMap index_items(DogArena *arena, DogSequence sequence) {
    DogMap positions = {};
    for (uint32_t i = 0; i < sequence.count; i++) {
        DogMapValue *position = dog_map_enter_word(arena, &positions, sequence.items[i]);
        position->number = position->number == 0 ? i + 1 : DOG_NONE;
    }
    return positions;
}

typedef struct Anchor {
    Point at;
    const struct Anchor *before;
} Anchor;

// The last of the longest chain of unique items that stand in the same order on both sides.
static const Anchor *find_anchors(const Aligner *self) {
    DogMap olds = index_items(self->arena, self->old);
    DogMap news = index_items(self->arena, self->new);
    // For each length of chain, the one that ends earliest among the new items.
    const Anchor **ends = DOG_NEW_ARRAY(self->arena, const Anchor *, (size_t)self->old.count + 1);
    uint32_t longest = 0;
    for (uint32_t i = 0; i < self->old.count; i++) {
        const DogMapValue *new = dog_map_find_word(&news, self->old.items[i]);
        if (new == NULL || new->number == DOG_NONE) continue;
        if (dog_map_find_word(&olds, self->old.items[i])->number == DOG_NONE) continue;
        Anchor *anchor = DOG_NEW(self->arena, Anchor);
        anchor->at = (Point){i, (int64_t)new->number - 1};
        uint32_t length = 0;
        for (uint32_t most = longest; length < most;) {
            uint32_t middle = most - (most - length) / 2;
            if (ends[middle]->at.new < anchor->at.new) {
                length = middle;
            } else {
                most = middle - 1;
            }
        }
        anchor->before = ends[length];
        ends[length + 1] = anchor;
        if (length == longest) longest++;
    }
    return ends[longest];
}

static void unpair_all(Aligner *self) {
    for (uint32_t i = 0; i < self->old.count; i++) self->partners[i] = DOG_NONE;
}

// Pairs the equal items before `end`, and returns where they start.
static Point pair_tail(Aligner *self, Point start, Point end) {
    while (end.old > start.old && end.new > start.new &&
           self->old.items[end.old - 1] == self->new.items[end.new - 1]) {
        end = (Point){end.old - 1, end.new - 1};
        self->partners[end.old] = (uint32_t)end.new;
    }
    return end;
}

uint32_t *dog_align(DogArena *arena, DogSequence old, DogSequence new) {
    uint64_t both = (uint64_t)old.count + new.count;
    size_t rows = (both < MOST_EDITS ? both : MOST_EDITS) + 1;
    Point end = {old.count, new.count};
    Aligner self = {.arena = arena,
                    .old = old,
                    .new = new,
                    .partners = DOG_NEW_ARRAY(arena, uint32_t, old.count),
                    .reach = DOG_NEW_ARRAY(arena, int64_t, (rows + 1) * rows / 2),
                    .end = end};
    unpair_all(&self);
    if (advance(&self)) return self.partners;

    unpair_all(&self);
    for (const Anchor *anchor = find_anchors(&self);; anchor = anchor->before) {
        Point start = anchor == NULL ? (Point){0, 0} : anchor->at;
        pair_stretch(&self, start, pair_tail(&self, start, end));
        if (anchor == NULL) return self.partners;
        end = start;
    }
}
