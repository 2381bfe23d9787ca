// cli/review/compare.c: aligns each section with its counterpart, and writes what is left over.
//
// Instructions are aligned without their targets. A pair then stands only if its jumps and its
// handler lead to places that the alignment itself says are the same.
#include "cli/review/compare.h"

#include "bytecode/listing_text.h"
#include "cli/review/outline.h"

enum { CONTEXT = 2 };

// One section of one module.
typedef struct Side {
    const DogModule *module;
    const DogSection *section;
    const DogListedInstruction *listed; // of a function
    uint32_t *pairs_before;             // for each row, how many rows before it have a partner
} Side;

typedef struct Edit {
    char sign; // '-', '+' or ' '
    uint32_t row;
} Edit;

typedef DOG_LIST(Edit) Edits;

static Side side_of(DogArena *arena, const DogModule *module, const DogSection *section) {
    Side side = {module, section, NULL, DOG_NEW_ARRAY(arena, uint32_t, section->rows.count + 1)};
    if (section->function != NULL && section->rows.count > 0) {
        side.listed = dog_listing_describe(module, section->function, arena);
    }
    return side;
}

// ---- Targets ----

static void count_pairs(const Side *old, const Side *new, const uint32_t *partners) {
    for (uint32_t i = 0; i < old->section->rows.count; i++) {
        old->pairs_before[i + 1] = old->pairs_before[i] + (partners[i] != DOG_NONE);
        if (partners[i] != DOG_NONE) new->pairs_before[partners[i] + 1] = 1;
    }
    for (uint32_t i = 0; i < new->section->rows.count; i++) {
        new->pairs_before[i + 1] += new->pairs_before[i];
    }
}

static uint32_t landing(const Side *side, uint32_t target) {
    return target == DOG_NONE ? DOG_NONE : side->pairs_before[target];
}

// A `catch` that does not match also passes the error on to its handler.
static uint32_t handler_landing(const Side *side, uint32_t at) {
    const DogListedInstruction *listed = &side->listed[at];
    bool has_use = listed->handler != NULL || listed->instruction->op == DOG_OP_CATCH;
    return has_use ? landing(side, listed->instruction->handler) : DOG_NONE;
}

static bool lead_alike(const Side *old, uint32_t old_at, const Side *new, uint32_t new_at) {
    const DogInstruction *first = old->listed[old_at].instruction;
    const DogInstruction *second = new->listed[new_at].instruction;
    for (uint32_t i = 0; i < first->operand_count && i < second->operand_count; i++) {
        if (first->operands[i].place == DOG_PLACE_LABEL &&
            landing(old, first->operands[i].index) != landing(new, second->operands[i].index)) {
            return false;
        }
    }
    return handler_landing(old, old_at) == handler_landing(new, new_at);
}

static Edits find_edits(DogArena *arena, const Side *old, const Side *new) {
    const uint32_t *partners = dog_align(arena, old->section->rows, new->section->rows);
    count_pairs(old, new, partners);
    Edits edits = {};
    uint32_t next = 0;
    for (uint32_t i = 0; i < old->section->rows.count; i++) {
        if (partners[i] == DOG_NONE || (old->listed && !lead_alike(old, i, new, partners[i]))) {
            DOG_PUSH(arena, &edits, {'-', i});
            continue;
        }
        while (next < partners[i]) DOG_PUSH(arena, &edits, {'+', next++});
        DOG_PUSH(arena, &edits, {' ', next++});
    }
    while (next < new->section->rows.count) DOG_PUSH(arena, &edits, {'+', next++});
    return edits;
}

// ---- Writing ----

static void write_heading(DogBuffer *out, const char *before, const DogModule *module,
                          const DogSection *section) {
    dog_buffer_add_string(out, before);
    if (section->function == NULL) {
        dog_buffer_add_string(out, section->lines.items[0]);
    } else {
        dog_listing_write_signature(section->function, out);
    }
    if (section->maker != NULL) {
        dog_buffer_add_string(out, ", made by ");
        dog_listing_add_name(out, section->maker->name);
    }
    if (section->file != DOG_NONE) {
        dog_buffer_add_string(out, ", in ");
        dog_listing_add_name(out, module->files[section->file].path);
    }
    dog_buffer_add_byte(out, '\n');
}

static void write_row(DogBuffer *out, const Side *side, Edit edit) {
    if (side->listed == NULL) {
        dog_buffer_format(out, "%c%s\n", edit.sign, side->section->lines.items[edit.row + 1]);
        return;
    }
    const DogListedInstruction *listed = &side->listed[edit.row];
    if (listed->label != NULL) dog_buffer_format(out, "%c%s:\n", edit.sign, listed->label);
    dog_buffer_add_byte(out, edit.sign);
    dog_listing_write_instruction(edit.row, listed, out);
}

static bool is_near_change(Edits edits, uint32_t at) {
    for (uint32_t i = at < CONTEXT ? 0 : at - CONTEXT; i <= at + CONTEXT && i < edits.count; i++) {
        if (edits.items[i].sign != ' ') return true;
    }
    return false;
}

static void write_edits(DogBuffer *out, const Side *old, const Side *new, Edits edits) {
    uint32_t last_shown = DOG_NONE;
    for (uint32_t i = 0; i < edits.count; i++) {
        if (!is_near_change(edits, i)) continue;
        if (last_shown != DOG_NONE && last_shown + 1 != i) dog_buffer_add_string(out, "     ...\n");
        write_row(out, edits.items[i].sign == '-' ? old : new, edits.items[i]);
        last_shown = i;
    }
}

static void separate(DogBuffer *out) {
    if (out->length > 0) dog_buffer_add_byte(out, '\n');
}

static void write_change(DogArena *arena, DogBuffer *out, const Side *old, const Side *new) {
    Edits edits = find_edits(arena, old, new);
    bool has_same_heading = old->section->heading == new->section->heading;
    bool has_same_rows =
        edits.count == old->section->rows.count && edits.count == new->section->rows.count;
    if (has_same_heading && has_same_rows) return;
    separate(out);
    write_heading(out, "changed ", new->module, new->section);
    if (!has_same_heading) write_heading(out, "    was ", old->module, old->section);
    write_edits(out, old, new, edits);
}

static void write_whole(DogBuffer *out, const Side *side, char sign) {
    separate(out);
    write_heading(out, sign == '+' ? "added " : "removed ", side->module, side->section);
    for (uint32_t i = 0; i < side->section->rows.count; i++) write_row(out, side, (Edit){sign, i});
}

void dog_compare_modules(DogArena *arena, const DogModule *old, const DogModule *new,
                         DogBuffer *out) {
    DogMap numbers = {};
    DogOutline olds = dog_outline(arena, &numbers, old);
    DogOutline news = dog_outline(arena, &numbers, new);
    DogArena *scratch = dog_arena_child(arena);
    for (uint32_t i = 0; i < olds.sections.count; i++, dog_arena_reset(scratch)) {
        if (dog_outline_find(&news, olds.sections.items[i].identity) != NULL) continue;
        Side removed = side_of(scratch, old, &olds.sections.items[i]);
        write_whole(out, &removed, '-');
    }
    for (uint32_t i = 0; i < news.sections.count; i++, dog_arena_reset(scratch)) {
        Side after = side_of(scratch, new, &news.sections.items[i]);
        const DogSection *counterpart = dog_outline_find(&olds, after.section->identity);
        if (counterpart == NULL) {
            write_whole(out, &after, '+');
        } else {
            Side before = side_of(scratch, old, counterpart);
            write_change(scratch, out, &before, &after);
        }
    }
}
