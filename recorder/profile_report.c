// recorder/profile_report.c: a profile as tables for people, and as folded stacks for tools.
#include "recorder/profile.h"

#include "recorder/places.h"
#include "support/render.h"
#include "support/sort.h"
#include "support/utf8.h"

enum { SHOWN_ROWS = 15, SHOWN_SOURCE = 60, NANOSECONDS_A_MILLISECOND = 1000000 };

// A function, or a line.
typedef struct Row {
    DogCost cost;
    uint64_t total;  // nanoseconds, with the calls that it made
    uint64_t weight; // what the table is sorted by
    uint32_t index;  // of one of the function's nodes, or of the line's place
} Row;

typedef DOG_LIST(Row) Rows;

typedef struct Report {
    const DogProfile *profile;
    DogProfileForm form;
    DogBuffer *out;
    DogArena arena;
    DogSourcePlaces places;
    Rows functions, lines;
    DogCost sum;
} Report;

// Two imports of one built-in, at different types, share a row.
static Row *function_row(Report *report, DogMap *rows, uint32_t index) {
    const DogProfileNode *node = &report->profile->nodes.items[index];
    DogText key = node->function == NULL ? dog_text_of(node->name)
                                         : (DogText){(const char *)&node->function, sizeof(void *)};
    DogMapValue *known = dog_map_enter_text(&report->arena, &rows[node->function == NULL], key);
    if (known->number == 0) {
        DOG_PUSH(&report->arena, &report->functions, (Row){.index = index});
        known->number = report->functions.count;
    }
    return &report->functions.items[known->number - 1];
}

static void gather_functions(Report *report) {
    const DogProfile *profile = report->profile;
    uint64_t *totals = DOG_NEW_ARRAY(&report->arena, uint64_t, profile->nodes.count);
    DogMap rows[2] = {};
    for (uint32_t i = profile->nodes.count - 1; i > 0; i--) {
        const DogProfileNode *node = &profile->nodes.items[i];
        totals[i] += node->cost.nanoseconds;
        totals[node->parent] += totals[i];
        Row *row = function_row(report, rows, i);
        dog_cost_add(&row->cost, node->cost);
        dog_cost_add(&report->sum, node->cost);
        if (!node->is_recursive) row->total += totals[i];
    }
}

static void gather_lines(Report *report, const DogProfiledRoutine *profiled) {
    for (uint32_t i = 0; i < profiled->routine->function->instruction_count; i++) {
        DogCost cost = profiled->costs[i];
        if (cost.nanoseconds == 0 && cost.allocations == 0) continue;
        DogSourceCall call = dog_site_call(&(DogSite){profiled->routine, i, false});
        uint32_t index = dog_source_places_enter(&report->places, &call);
        if (index == report->lines.count) {
            DOG_PUSH(&report->arena, &report->lines, (Row){.index = index});
        }
        dog_cost_add(&report->lines.items[index].cost, cost);
    }
}

static int compare_rows(const void *left, const void *right) {
    const Row *a = left, *b = right;
    if (a->weight != b->weight) return a->weight < b->weight ? 1 : -1;
    return (a->index > b->index) - (a->index < b->index);
}

// Sorts the rows, and returns how many to show.
static uint32_t rank(Report *report, Rows *rows, bool is_by_bytes) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < rows->count; i++) {
        Row *row = &rows->items[i];
        row->weight = is_by_bytes ? row->cost.bytes : row->cost.nanoseconds + (row->total != 0);
        count += row->weight != 0;
    }
    dog_sort(&report->arena, rows->items, rows->count, sizeof(Row), compare_rows);
    return report->form == DOG_PROFILE_TABLES || count < SHOWN_ROWS ? count : SHOWN_ROWS;
}

// With one decimal, and with no help from the locale.
static void write_ratio(DogBuffer *out, int width, DogUint128 part, uint64_t whole) {
    unsigned long long tenths = whole == 0 ? 0 : (uint64_t)((part * 10 + whole / 2) / whole);
    dog_buffer_format(out, "%*llu.%llu", width - 2, tenths / 10, tenths % 10);
}

static void write_time(const Report *report, uint64_t nanoseconds) {
    write_ratio(report->out, 10, nanoseconds, NANOSECONDS_A_MILLISECOND);
    write_ratio(report->out, 7, (DogUint128)nanoseconds * 100, report->sum.nanoseconds);
}

static void write_position(DogBuffer *out, const DogFile *file, uint32_t line) {
    dog_render_text(out, dog_text_of(file->local_path));
    dog_buffer_format(out, ":%u", (unsigned)line);
}

static void write_function(DogBuffer *out, const DogProfileNode *node) {
    dog_render_text(out, dog_text_of(node->name));
    if (node->function == NULL) return;
    dog_buffer_add_string(out, " (");
    write_position(out, node->file, node->function->line);
    dog_buffer_add_byte(out, ')');
}

static void write_functions(Report *report) {
    DogBuffer *out = report->out;
    dog_buffer_add_string(out, "\n    own ms      %  total ms      %  function\n");
    for (uint32_t i = 0, count = rank(report, &report->functions, false); i < count; i++) {
        const Row *row = &report->functions.items[i];
        const DogProfileNode *node = &report->profile->nodes.items[row->index];
        write_time(report, row->cost.nanoseconds);
        write_time(report, row->total);
        dog_buffer_add_string(out, "  ");
        write_function(out, node);
        dog_buffer_add_byte(out, '\n');
    }
}

static void write_place(const Report *report, const Row *row) {
    const DogSourcePlace *place = &report->places.list.items[row->index];
    DogText source = place->source;
    if (source.length > SHOWN_SOURCE) source.length = dog_utf8_cut(source, SHOWN_SOURCE);
    dog_buffer_add_string(report->out, "  ");
    write_position(report->out, place->file, place->line);
    if (source.length != 0) dog_buffer_add_string(report->out, "  ");
    dog_render_text(report->out, source);
    dog_buffer_add_string(report->out, source.length < place->source.length ? "...\n" : "\n");
}

static void write_lines(Report *report) {
    dog_buffer_add_string(report->out, "\n        ms      %  line\n");
    for (uint32_t i = 0, count = rank(report, &report->lines, false); i < count; i++) {
        write_time(report, report->lines.items[i].cost.nanoseconds);
        write_place(report, &report->lines.items[i]);
    }
}

static void write_allocations(Report *report) {
    uint32_t count = rank(report, &report->lines, true);
    if (count != 0) dog_buffer_add_string(report->out, "\n       bytes  allocations  line\n");
    for (uint32_t i = 0; i < count; i++) {
        const Row *row = &report->lines.items[i];
        dog_buffer_format(report->out, "%12llu %12llu", (unsigned long long)row->cost.bytes,
                          (unsigned long long)row->cost.allocations);
        write_place(report, row);
    }
}

static void write_tables(Report *report) {
    gather_functions(report);
    for (uint32_t i = 0; i < report->profile->routines.count; i++) {
        gather_lines(report, &report->profile->routines.items[i]);
    }
    dog_buffer_add_string(report->out, "Time: ");
    write_ratio(report->out, 3, report->sum.nanoseconds, NANOSECONDS_A_MILLISECOND);
    dog_buffer_format(report->out, " ms. Allocations: %llu, of %llu bytes.\n",
                      (unsigned long long)report->sum.allocations,
                      (unsigned long long)report->sum.bytes);
    write_functions(report);
    write_lines(report);
    write_allocations(report);
}

// A semicolon would end the frame.
static void write_frame(DogBuffer *out, const DogProfileNode *node) {
    size_t start = out->length;
    write_function(out, node);
    for (size_t i = start; i < out->length; i++) {
        if (out->bytes[i] == ';') out->bytes[i] = ',';
    }
}

static void write_folded(Report *report) {
    const DogProfileNode *nodes = report->profile->nodes.items;
    uint32_t *path = DOG_NEW_ARRAY(&report->arena, uint32_t, report->profile->nodes.count);
    for (uint32_t i = 1; i < report->profile->nodes.count; i++) {
        if (nodes[i].cost.nanoseconds == 0) continue;
        uint32_t depth = 0;
        for (uint32_t at = i; at != 0; at = nodes[at].parent) path[depth++] = at;
        while (depth > 0) {
            write_frame(report->out, &nodes[path[--depth]]);
            dog_buffer_add_byte(report->out, depth == 0 ? ' ' : ';');
        }
        dog_buffer_format(report->out, "%llu\n", (unsigned long long)nodes[i].cost.nanoseconds);
    }
}

static void write_report(void *context) {
    Report *report = context;
    if (report->form == DOG_PROFILE_FOLDED) {
        write_folded(report);
    } else {
        write_tables(report);
    }
}

void dog_profile_write(const DogProfile *profile, DogProfileForm form, DogBuffer *out) {
    Report report = {.profile = profile, .form = form, .out = out};
    report.places.arena = &report.arena;
    dog_arena_init(&report.arena, out->allocator);
    if (profile->has_failed || !dog_arena_protect(&report.arena, write_report, &report)) {
        out->failed = true;
    }
    dog_arena_free(&report.arena);
}
