// bytecode/listing.c: lays out a module's declarations and functions as lines of text.
#include "bytecode/listing.h"

#include "bytecode/listing_text.h"
#include "support/sort.h"

enum { PLACE_WIDTH = 10, SLOT_WIDTH = 44, CODE_WIDTH = 56, MOST_RANGES = 6, MOST_ORIGINS = 4 };

DogListing dog_listing_new(const DogModule *module, DogArena *scratch) {
    return (DogListing){module, scratch, DOG_NEW_ARRAY(scratch, DogSource *, module->file_count),
                        dog_arena_child(scratch)};
}

DogSource *dog_listing_source(DogListing *listing, uint32_t file) {
    DogSource **source = &listing->sources[file];
    if (*source == NULL) {
        const DogFile *stored = &listing->module->files[file];
        *source = dog_source_new(listing->scratch, stored->path, stored->source);
    }
    return *source;
}

DogText dog_listing_source_line(DogListing *listing, uint32_t file, uint32_t line) {
    enum { DEEPEST_INDENT = 1000 };
    DogSource *source = dog_listing_source(listing, file);
    if (line == 0 || line > dog_source_line_count(source)) return dog_text_of("");
    DogText text = dog_source_slice(source, dog_source_line_span(source, line));
    for (int i = 0; i < DEEPEST_INDENT && text.length > 0; i++, text.bytes++, text.length--) {
        if (text.bytes[0] != ' ' && text.bytes[0] != '\t') break;
    }
    return text;
}

static void add_named(DogBuffer *out, const char *before, const char *name, const char *after) {
    dog_buffer_add_string(out, before);
    dog_listing_add_name(out, name);
    dog_buffer_add_string(out, after);
}

static void add_typed(DogBuffer *out, const char *name, const DogType *type) {
    if (name[0] != '\0') add_named(out, "", name, ": ");
    dog_listing_add_type(out, type);
}

// Starts a line of a slot map or of a record, and returns where.
static size_t add_slot(DogBuffer *out, char place, uint32_t slot, const DogType *type) {
    size_t start = out->length;
    dog_buffer_format(out, "    %c%u", place, slot);
    if (type->value.slot_count > 1) {
        dog_buffer_format(out, "-%u", slot + type->value.slot_count - 1);
    }
    dog_listing_pad(out, start, PLACE_WIDTH + 2);
    return start;
}

static void write_fields(const DogModule *module, const DogType *type, DogBuffer *out) {
    bool is_file = type->kind == DOG_TYPE_VARIABLES;
    char place = type->kind == DOG_TYPE_STRUCT ? '+' : is_file ? 'T' : 'A';
    for (uint32_t i = 0; i < type->field_count; i++) {
        const DogField *field = &type->fields[i];
        size_t start = add_slot(out, place, field->offset, field->type);
        if (is_file) {
            dog_buffer_format(out, "%s%s ", field->is_pub ? "pub " : "",
                              field->is_let ? "let" : "var");
        }
        if (field->is_table) dog_buffer_add_string(out, "table ");
        add_typed(out, field->name, field->type);
        if (field->handler_count > 0) dog_listing_pad(out, start, SLOT_WIDTH);
        for (uint32_t h = 0; h < field->handler_count; h++) {
            add_named(out, h == 0 ? "; handled by " : ", ",
                      module->functions[field->handlers[h]].name, "");
        }
        dog_buffer_add_byte(out, '\n');
    }
}

bool dog_listing_is_declared(const DogType *type) { return *dog_type_keyword(type) != '\0'; }

void dog_listing_write_type_heading(const DogType *type, DogBuffer *out) {
    if (type->is_pub) dog_buffer_add_string(out, "pub ");
    add_named(out, dog_type_keyword(type), type->name, "");
    for (uint32_t i = 0; i < type->interface_count; i++) {
        add_named(out, i == 0 ? ": " : ", ", type->interfaces[i]->name, "");
    }
}

void dog_listing_write_members(const DogModule *module, const DogType *type, DogBuffer *out) {
    if (dog_type_is_record(type)) write_fields(module, type, out);
    for (uint32_t i = 0; type->kind == DOG_TYPE_ENUM && i < type->field_count; i++) {
        dog_buffer_format(out, "    %-*u", PLACE_WIDTH - 2, i);
        add_named(out, "", type->fields[i].name, "\n");
    }
    for (uint32_t i = 0; i < type->method_count; i++) {
        dog_buffer_format(out, "    %-*s", PLACE_WIDTH - 2, "method");
        add_typed(out, type->methods[i].name, type->methods[i].signature);
        dog_buffer_add_byte(out, '\n');
    }
}

static void write_type(const DogModule *module, const DogType *type, DogBuffer *out) {
    dog_buffer_add_byte(out, '\n');
    dog_listing_write_type_heading(type, out);
    if (module->file_count > 1) add_named(out, "  ; in ", type->file, "");
    dog_buffer_add_byte(out, '\n');
    dog_listing_write_members(module, type, out);
}

void dog_listing_write_import(const DogImport *import, DogBuffer *out) {
    dog_buffer_add_string(out, import->is_extern ? "extern " : "built-in ");
    add_typed(out, import->name, import->type);
    dog_buffer_add_byte(out, '\n');
}

void dog_listing_write_declarations(DogListing *listing, DogBuffer *out) {
    const DogModule *module = listing->module;
    for (uint32_t i = 0; i < module->file_count; i++) {
        add_named(out, i == 0 ? "file " : "\nfile ", module->files[i].path, "\n");
        write_fields(module, module->files[i].variables, out);
    }
    for (uint32_t i = 0; i < module->type_count; i++) {
        if (dog_listing_is_declared(module->types[i])) write_type(module, module->types[i], out);
    }
    for (uint32_t i = 0; i < module->import_count; i++) {
        if (i == 0) dog_buffer_add_byte(out, '\n');
        dog_listing_write_import(&module->imports[i], out);
    }
}

static void add_list(DogBuffer *out, const char *const *names, const DogType *const *types,
                     uint32_t count) {
    dog_buffer_add_byte(out, '(');
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0) dog_buffer_add_string(out, ", ");
        add_typed(out, names[i], types[i]);
    }
    dog_buffer_add_byte(out, ')');
}

void dog_listing_write_signature(const DogFunction *function, DogBuffer *out) {
    const DogSignature *signature = &function->type->signature;
    if (function->kind == DOG_FUNCTION_TEST) {
        add_named(out, "test \"", function->name, "\"");
        return;
    }
    add_named(out, function->is_pub ? "pub fn " : "fn ", function->name, "");
    add_list(out, function->parameter_names, signature->parameters, signature->parameter_count);
    if (signature->yields) {
        dog_buffer_add_string(out, signature->yield_type ? " yields " : " yields");
    }
    if (signature->yield_type != NULL) dog_listing_add_type(out, signature->yield_type);
    if (signature->result_count == 0) return;
    dog_buffer_add_string(out, " -> ");
    if (signature->result_count == 1 && function->result_names[0][0] == '\0') {
        dog_listing_add_type(out, signature->results[0]);
    } else {
        add_list(out, function->result_names, signature->results, signature->result_count);
    }
}

static void add_count(DogBuffer *out, uint64_t count, const char *noun, const char *after) {
    dog_buffer_format(out, "%llu %s%s%s", (unsigned long long)count, noun, count == 1 ? "" : "s",
                      after);
}

static void write_heading(const DogModule *module, const DogFunction *function, DogBuffer *out) {
    uint64_t size = 0;
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        size += function->instructions[i].size;
    }
    dog_listing_write_signature(function, out);
    add_named(out, "\n    ; ", module->files[function->file].path, "");
    if (dog_function_is_linked(function)) {
        dog_buffer_format(out, ":%u, linked\n", function->line);
        return;
    }
    dog_buffer_format(out, ":%u, frame of ", function->line);
    add_count(out, function->frame_size, "slot", ", ");
    add_count(out, function->instruction_count, "instruction", " in ");
    add_count(out, size, "byte", "\n");
}

// By place, then slot, then time; variables that tie keep their order in the module.
static int compare_variables(const void *first, const void *second) {
    const DogVariable *a = *(const DogVariable *const *)first;
    const DogVariable *b = *(const DogVariable *const *)second;
    if (a->place != b->place) return a->place < b->place ? -1 : 1;
    if (a->slot != b->slot) return a->slot < b->slot ? -1 : 1;
    uint32_t a_start = a->range_count == 0 ? DOG_NONE : a->ranges[0].start;
    uint32_t b_start = b->range_count == 0 ? DOG_NONE : b->ranges[0].start;
    return (a_start > b_start) - (a_start < b_start);
}

static void add_ranges(DogBuffer *out, const DogVariable *variable) {
    dog_buffer_add_string(out, variable->range_count == 0 ? "; never live" : "; live at");
    for (uint32_t i = 0; i < variable->range_count && i < MOST_RANGES; i++) {
        DogRange range = variable->ranges[i];
        dog_buffer_format(out, " %u", range.start);
        if (range.end - range.start > 1) dog_buffer_format(out, "-%u", range.end - 1);
    }
    if (variable->range_count > MOST_RANGES) dog_buffer_add_string(out, " ...");
}

void dog_listing_write_slot_map(DogListing *listing, const DogFunction *function, DogBuffer *out) {
    uint32_t count = function->variable_count;
    const DogVariable **sorted = DOG_NEW_ARRAY(listing->pieces, const DogVariable *, count);
    for (uint32_t i = 0; i < count; i++) sorted[i] = &function->variables[i];
    dog_sort(listing->pieces, sorted, count, sizeof *sorted, compare_variables);
    for (uint32_t i = 0; i < count; i++) {
        const DogVariable *variable = sorted[i];
        size_t start =
            add_slot(out, dog_place_letter(variable->place), variable->slot, variable->type);
        const char *unnamed = variable->place == DOG_PLACE_OUTPUT ? "(result)" : "(temporary)";
        add_typed(out, variable->name[0] == '\0' ? unnamed : variable->name, variable->type);
        dog_listing_pad(out, start, SLOT_WIDTH);
        add_ranges(out, variable);
        if (variable->is_shared) dog_buffer_add_string(out, ", shared");
        if (variable->inlined != DOG_NONE) {
            uint32_t origin = function->inlined[variable->inlined].function;
            add_named(out, ", of ", listing->module->functions[origin].name, "");
        }
        dog_buffer_add_byte(out, '\n');
    }
}

bool dog_listing_starts_line(const DogFunction *function, uint32_t at) {
    const DogInstruction *instruction = &function->instructions[at];
    return at == 0 || instruction->line != instruction[-1].line ||
           instruction->inlined != instruction[-1].inlined;
}

void dog_listing_write_origin(DogListing *listing, const DogFunction *function,
                              const DogListedInstruction *listed, DogBuffer *out) {
    const DogInstruction *instruction = listed->instruction;
    DogText line = dog_listing_source_line(listing, listed->file, instruction->line);
    if (listed->file != function->file) {
        add_named(out, "", listing->module->files[listed->file].path, " ");
    }
    dog_buffer_format(out, "line %u", instruction->line);
    uint32_t inlined = instruction->inlined;
    for (int i = 0; i < MOST_ORIGINS && inlined != DOG_NONE; i++) {
        const DogInlinedCall *call = &function->inlined[inlined];
        add_named(out, " of ", listing->module->functions[call->function].name, "");
        dog_buffer_format(out, ", inlined at line %u", call->line);
        inlined = call->parent;
    }
    if (line.length > 0) dog_buffer_add_string(out, ": ");
    dog_listing_add_text(out, line);
}

static void add_remark(DogBuffer *out, size_t start, bool *is_first, const char *remark) {
    if (*is_first) dog_listing_pad(out, start, CODE_WIDTH);
    dog_buffer_format(out, "; %s", remark);
    *is_first = false;
}

void dog_listing_write_instruction(uint32_t at, const DogListedInstruction *listed,
                                   DogBuffer *out) {
    size_t start = out->length;
    bool is_first = true;
    dog_buffer_format(out, "    %-7u %s%s%s", at, listed->name, *listed->operands ? " " : "",
                      listed->operands);
    if (*listed->meaning) add_remark(out, start, &is_first, listed->meaning);
    if (listed->is_second_level) add_remark(out, start, &is_first, "second level");
    if (listed->handler != NULL) {
        add_remark(out, start, &is_first, "errors go to ");
        dog_buffer_add_string(out, listed->handler);
    }
    dog_buffer_add_byte(out, '\n');
}

static void write_unit(const DogFunction *function, uint32_t number, DogBuffer *out) {
    const DogUnit *unit = &function->units[number];
    if (number == 0) {
        dog_buffer_add_string(out, "    ; main flow\n");
        return;
    }
    dog_buffer_format(out, "    ; %s code, unit %u",
                      unit->kind == DOG_UNIT_BLOCK ? "block" : "interrupt", number);
    if (unit->slot_count > 0) dog_buffer_format(out, ", with R%u", unit->first_slot);
    if (unit->slot_count > 1) {
        dog_buffer_format(out, "-%u", unit->first_slot + unit->slot_count - 1);
    }
    dog_buffer_add_byte(out, '\n');
}

static void write_code(DogListing *listing, const DogFunction *function, DogBuffer *out) {
    const DogListedInstruction *listed =
        dog_listing_describe(listing->module, function, listing->pieces);
    uint32_t stretch = 1;
    uint32_t label = 0;
    for (uint32_t at = 0; at < function->instruction_count; at++) {
        if (stretch < function->stretch_count && function->stretches[stretch].start == at) {
            write_unit(function, function->stretches[stretch++].unit, out);
        }
        if (listed[at].label != NULL) dog_buffer_format(out, "%s:\n", listed[at].label);
        // Jumps use the first name that the source gave this place, but all are shown.
        for (bool is_first = true;
             label < function->label_count && function->labels[label].instruction == at; label++) {
            if (!is_first) add_named(out, "", function->labels[label].name, ":\n");
            is_first = false;
        }
        if (dog_listing_starts_line(function, at)) {
            dog_buffer_add_string(out, "    ; ");
            dog_listing_write_origin(listing, function, &listed[at], out);
            dog_buffer_add_byte(out, '\n');
        }
        dog_listing_write_instruction(at, &listed[at], out);
    }
}

void dog_listing_write_function(DogListing *listing, const DogFunction *function, DogBuffer *out) {
    write_heading(listing->module, function, out);
    if (dog_function_is_linked(function)) return;
    dog_listing_write_slot_map(listing, function, out);
    dog_buffer_add_byte(out, '\n');
    write_code(listing, function, out);
    dog_arena_reset(listing->pieces);
}

void dog_listing_write(const DogModule *module, DogArena *scratch, DogBuffer *out) {
    DogListing listing = dog_listing_new(module, scratch);
    dog_listing_write_declarations(&listing, out);
    for (uint32_t i = 0; i < module->function_count; i++) {
        dog_buffer_add_byte(out, '\n');
        dog_listing_write_function(&listing, &module->functions[i], out);
    }
}
