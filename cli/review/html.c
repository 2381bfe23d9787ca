// cli/review/html.c: a listing as one page, with the source beside the instructions.
//
// The page has no script and loads nothing, and its policy forbids both. Whatever comes from the
// module goes through add_text and stands only between tags; ids and links are made of numbers.
#include "bytecode/instruction.h"
#include "cli/review/review.h"
#include "lexer/lexer.h"
#include "support/map.h"
#include "support/utf8.h"

enum { HUE_COUNT = 6, MOST_LINKS = 6 };

static const unsigned char style[] = {
#embed "page.css"
};

// A run is a stretch of one function's instructions that come from one line.
typedef struct Runs {
    uint32_t count;
    struct {
        uint32_t function, instruction;
    } first[MOST_LINKS];
} Runs;

typedef struct Page {
    DogReview *review;
    const DogModule *module;
    DogBuffer *out;
    DogMap runs; // from a file and a line to its Runs
} Page;

static void add(Page *page, const char *markup) { dog_buffer_add_string(page->out, markup); }

// Controls, and the marks that reorder text, could make code look like something else.
static bool is_deceptive(uint32_t value) {
    return (value < ' ' && value != '\t' && value != '\n') || (value >= 0x7F && value < 0xA0) ||
           (value >= 0x202A && value <= 0x202E) || (value >= 0x2066 && value <= 0x2069);
}

static void add_text(Page *page, DogText text) {
    for (size_t at = 0; at < text.length;) {
        DogCodePoint point = dog_utf8_decode(text, at);
        if (!point.valid || is_deceptive(point.value)) {
            add(page, "&#xFFFD;");
        } else if (strchr("<>&\"'", text.bytes[at]) != NULL) {
            dog_buffer_format(page->out, "&#%u;", point.value);
        } else {
            dog_buffer_add(page->out, (DogText){text.bytes + at, point.length});
        }
        at += point.length;
    }
}

static void add_between(Page *page, const char *before, const char *text, const char *after) {
    add(page, before);
    add_text(page, dog_text_of(text));
    add(page, after);
}

static uint64_t key_of(uint32_t file, uint32_t line) { return (uint64_t)file << 32 | line; }

static bool has_source(const Page *page, uint32_t file) {
    return page->module->files[file].source.length > 0;
}

// ---- Instructions ----

static void note_run(Page *page, uint64_t line, uint32_t function, uint32_t at) {
    DogArena *arena = page->review->listing.scratch;
    DogMapValue *entry = dog_map_enter_word(arena, &page->runs, line);
    if (entry->pointer == NULL) entry->pointer = DOG_NEW(arena, Runs);
    Runs *runs = entry->pointer;
    if (runs->count == MOST_LINKS) return;
    runs->first[runs->count].function = function;
    runs->first[runs->count++].instruction = at;
}

static void begin_run(Page *page, uint32_t function, uint32_t at,
                      const DogListedInstruction *listed) {
    uint32_t line = listed->instruction->line;
    note_run(page, key_of(listed->file, line), function, at);
    dog_buffer_format(page->out, "%s<div class=\"run hue hue%u\" id=\"f%ur%u\"><a class=\"origin\"",
                      at == 0 ? "" : "</div>\n", line % HUE_COUNT, function, at);
    if (has_source(page, listed->file)) {
        dog_buffer_format(page->out, " href=\"#s%ul%u\"", listed->file, line);
    }
    DogListing *listing = &page->review->listing;
    DogBuffer origin = dog_buffer_new(dog_arena_allocator(listing->pieces));
    dog_listing_write_origin(listing, &page->module->functions[function], listed, &origin);
    add_between(page, ">", dog_buffer_string(&origin), "</a>\n");
}

static void add_label_link(Page *page, uint32_t function, uint32_t target, const char *label) {
    dog_buffer_format(page->out, "<a href=\"#f%ul%u\">", function, target);
    add_between(page, "", label, "</a>");
}

// The labels come last among the operands, so they are cut off the text and written as links.
static void add_operands(Page *page, uint32_t function, const DogListedInstruction *all,
                         uint32_t at) {
    const DogInstruction *instruction = all[at].instruction;
    DogText text = dog_text_of(all[at].operands);
    uint32_t first = instruction->operand_count;
    for (; first > 0 && instruction->operands[first - 1].place == DOG_PLACE_LABEL; first--) {
        text.length -= strlen(all[instruction->operands[first - 1].index].label);
        if (first > 1) text.length -= strlen(", ");
    }
    add_text(page, text);
    for (uint32_t i = first; i < instruction->operand_count; i++) {
        uint32_t target = instruction->operands[i].index;
        if (i > 0) add(page, ", ");
        add_label_link(page, function, target, all[target].label);
    }
}

static void add_name(Page *page, const DogListedInstruction *listed) {
    const DogInstruction *instruction = listed->instruction;
    if (dog_op_names_function(instruction->op) && page->review->is_chosen[instruction->index]) {
        dog_buffer_format(page->out, "<a href=\"#f%u\">", instruction->index);
        add_between(page, "", listed->name, "</a> ");
    } else {
        add_between(page, "<b>", listed->name, "</b> ");
    }
}

static void add_instruction(Page *page, uint32_t function, const DogListedInstruction *all,
                            uint32_t at) {
    const DogListedInstruction *listed = &all[at];
    if (listed->label != NULL) {
        dog_buffer_format(page->out, "<div class=\"label\" id=\"f%ul%u\">", function, at);
        add_between(page, "", listed->label, ":</div>\n");
    }
    dog_buffer_format(page->out, "<div class=\"row\"><span>%u</span><code>", at);
    add_name(page, listed);
    add_operands(page, function, all, at);
    add_between(page, "</code><span>", listed->meaning, "");
    if (listed->is_second_level) add(page, " <em>second level</em>");
    if (listed->handler != NULL) {
        add(page, " <em>errors go to</em> ");
        add_label_link(page, function, listed->instruction->handler, listed->handler);
    }
    add(page, "</span></div>\n");
}

static void add_function(Page *page, uint32_t index) {
    DogListing *listing = &page->review->listing;
    const DogFunction *function = &page->module->functions[index];
    dog_buffer_format(page->out, "<section id=\"f%u\"><h2>", index);
    add_text(page, dog_review_signature(page->review, function));
    DogBuffer slots = dog_buffer_new(dog_arena_allocator(listing->pieces));
    dog_listing_write_slot_map(listing, function, &slots);
    dog_buffer_format(page->out, "</h2>\n<details><summary>slots: %u, instructions: %u</summary>",
                      function->frame_size, function->instruction_count);
    add_between(page, "<pre>", dog_buffer_string(&slots), "</pre></details>\n");

    const DogListedInstruction *all = dog_listing_describe(page->module, function, listing->pieces);
    for (uint32_t at = 0; at < function->instruction_count; at++) {
        if (dog_listing_starts_line(function, at)) begin_run(page, index, at, &all[at]);
        add_instruction(page, index, all, at);
    }
    add(page, "</div></section>\n");
    dog_arena_reset(listing->pieces);
}

static void add_code(Page *page) {
    DogBuffer text = dog_buffer_new(dog_arena_allocator(page->review->listing.scratch));
    dog_listing_write_declarations(&page->review->listing, &text);
    add_between(page, "<main><details><summary>declarations</summary><pre>",
                dog_buffer_string(&text), "</pre></details>\n");
    for (uint32_t i = 0; i < page->module->function_count; i++) {
        if (page->review->is_chosen[i]) add_function(page, i);
    }
    add(page, "</main>\n");
}

// ---- Source ----

typedef struct Painter {
    const DogSource *source;
    DogLexer lexer;
    DogToken token; // the first that is not wholly written
} Painter;

static const char *class_of(DogTokenKind kind) {
    if (kind == DOG_TOKEN_COMMENT) return "comment";
    if (kind == DOG_TOKEN_INTEGER || kind == DOG_TOKEN_DOUBLE) return "number";
    if (kind >= DOG_TOKEN_CHARACTER && kind <= DOG_TOKEN_STRING_TAIL) return "string";
    return dog_token_is_reserved(kind) ? "keyword" : NULL;
}

// A token may span lines, and then each line has its own part of it.
static void paint_line(Page *page, Painter *painter, DogSpan line) {
    for (uint32_t at = line.start; at < line.end;) {
        while (painter->token.span.end <= at) painter->token = dog_lexer_next(&painter->lexer);
        DogToken token = painter->token;
        bool is_inside = token.span.start <= at;
        uint32_t end = is_inside ? token.span.end : token.span.start;
        if (end > line.end) end = line.end;
        const char *class = is_inside ? class_of(token.kind) : NULL;
        if (class != NULL) dog_buffer_format(page->out, "<span class=\"%s\">", class);
        add_text(page, dog_source_slice(painter->source, (DogSpan){at, end}));
        if (class != NULL) add(page, "</span>");
        at = end;
    }
}

static void add_run_link(Page *page, const Runs *runs, uint32_t which) {
    dog_buffer_format(page->out, "<a href=\"#f%ur%u\">", runs->first[which].function,
                      runs->first[which].instruction);
}

static void add_line(Page *page, Painter *painter, uint32_t file, uint32_t line, DogSpan span) {
    const DogMapValue *entry = dog_map_find_word(&page->runs, key_of(file, line));
    const Runs *runs = entry == NULL ? NULL : entry->pointer;
    dog_buffer_format(page->out, "<div id=\"s%ul%u\" class=\"line", file, line);
    if (runs == NULL) {
        dog_buffer_format(page->out, "\"><span>%u</span><code>", line);
    } else {
        dog_buffer_format(page->out, " hue hue%u\">", line % HUE_COUNT);
        add_run_link(page, runs, 0);
        dog_buffer_format(page->out, "%u</a><code>", line);
    }
    paint_line(page, painter, span);
    add(page, "</code><small>");
    for (uint32_t i = 1; runs != NULL && i < runs->count; i++) {
        add_run_link(page, runs, i);
        dog_buffer_format(page->out, "+%u</a> ", i);
    }
    add(page, "</small></div>\n");
}

static void add_source(Page *page, uint32_t file) {
    DogSource *source = dog_listing_source(&page->review->listing, file);
    Painter painter = {.source = source, .lexer = dog_lexer_new(source, 0)};
    add_between(page, "<section><h2>", source->path, "</h2>\n");
    for (uint32_t line = 1; line <= dog_source_line_count(source); line++) {
        DogSpan span = dog_source_line_span(source, line);
        if (span.start < source->text.length) add_line(page, &painter, file, line, span);
    }
    add(page, "</section>\n");
}

// ---- The page ----

static void add_head(Page *page, bool is_stripped) {
    const char *path = dog_module_entry_file(page->module)->path;
    add(page, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
              "<meta http-equiv=\"Content-Security-Policy\" "
              "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
              "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    add_between(page, "<title>", path, "</title>\n<style>\n");
    dog_buffer_add(page->out, (DogText){(const char *)style, sizeof style});
    add(page,
        is_stripped ? "</style></head>\n<body class=\"stripped\">" : "</style></head>\n<body>");
    add_between(page, "<header><h1>", path, "</h1><p>");
    add(page, is_stripped ? "This module holds no source."
                          : "Click a line number for its instructions, or the heading above "
                            "instructions for their line.");
    add(page, "</p></header>\n<nav>\n");
    for (uint32_t i = 0; i < page->module->function_count; i++) {
        if (!page->review->is_chosen[i]) continue;
        dog_buffer_format(page->out, "<a href=\"#f%u\">", i);
        add_between(page, "", page->module->functions[i].name, "</a>\n");
    }
    add(page, "</nav>\n");
}

void dog_review_write_html(DogReview *review) {
    // The source stands first but links into the code, so the code is written beforehand.
    DogBuffer code = dog_buffer_new(dog_arena_allocator(review->listing.scratch));
    Page page = {.review = review, .module = review->listing.module, .out = &code};
    add_code(&page);

    page.out = review->out;
    bool is_stripped = true;
    for (uint32_t i = 0; i < page.module->file_count; i++) is_stripped &= !has_source(&page, i);
    add_head(&page, is_stripped);
    if (!is_stripped) add(&page, "<aside>");
    for (uint32_t i = 0; i < page.module->file_count; i++) {
        if (has_source(&page, i)) add_source(&page, i);
    }
    if (!is_stripped) add(&page, "</aside>\n");
    dog_buffer_add(page.out, dog_buffer_text(&code));
    add(&page, "</body></html>\n");
}
