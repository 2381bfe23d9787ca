// bytecode/writer.c: a module as `.dogc` bytes.
//
// Names and types are numbered as they are first met, so the bytes depend on the module's contents
// alone. The writer judges nothing: a faulty module is written as it is, for the verifier to
// explain.
#include "bytecode/format.h"
#include "bytecode/instruction.h"
#include "support/list.h"

// The file's sections grow side by side, and are joined at the end.
typedef enum Section { COUNTS, NAMES, TYPES, MEMBERS, CONTENTS, SECTION_COUNT } Section;

typedef struct Writer {
    DogArena *arena;
    DogBuffer sections[SECTION_COUNT]; // in the arena
    Section section;                   // the one being written
    DogMap names;
    uint32_t *type_numbers; // by id; 0 until the type is met
    uint32_t type_room, type_count;
    DOG_LIST(const DogType *) declared;
} Writer;

static inline void put(Writer *writer, uint64_t number) {
    DogBuffer *section = &writer->sections[writer->section];
    for (; number >= 0x80; number >>= 7) dog_buffer_add_byte(section, (char)(number | 0x80));
    dog_buffer_add_byte(section, (char)number);
}

// DOG_NONE becomes 0.
static void put_optional(Writer *writer, uint32_t index) { put(writer, (uint32_t)(index + 1)); }

static void put_word(Writer *writer, uint64_t word) {
    char bytes[sizeof word];
    dog_format_store(bytes, word, sizeof bytes);
    dog_buffer_add(&writer->sections[writer->section], (DogText){bytes, sizeof bytes});
}

static void put_text(Writer *writer, DogText text) {
    put(writer, text.length);
    dog_buffer_add(&writer->sections[writer->section], text);
}

static Section enter(Writer *writer, Section section) {
    Section before = writer->section;
    writer->section = section;
    return before;
}

static void put_name(Writer *writer, const char *name) {
    if (name == NULL || name[0] == '\0') {
        put(writer, 0);
        return;
    }
    DogMapValue *entry = dog_map_enter_text(writer->arena, &writer->names, dog_text_of(name));
    if (entry->number == 0) {
        entry->number = writer->names.count;
        Section before = enter(writer, NAMES);
        put_text(writer, dog_text_of(name));
        enter(writer, before);
    }
    put(writer, entry->number);
}

static uint32_t number_type(Writer *writer, const DogType *type);

static void put_type(Writer *writer, const DogType *type) {
    put(writer, number_type(writer, type));
}

static void put_types(Writer *writer, const DogType *const *types, uint32_t count) {
    put(writer, count);
    for (uint32_t i = 0; i < count; i++) put_type(writer, types[i]);
}

static void put_declaration(Writer *writer, const DogType *type) {
    for (size_t kind = 0; kind < DOG_ERROR_KIND_COUNT; kind++) {
        if (type != &dog_type_error_kinds[kind]) continue;
        put(writer, DOG_TYPE_FLAG_BUILT_IN);
        put(writer, kind);
        return;
    }
    put(writer, type->is_pub ? DOG_TYPE_FLAG_PUB : 0);
    put_name(writer, type->file);
    put_name(writer, type->name);
    DOG_PUSH(writer->arena, &writer->declared, type);
}

// The parts have their numbers already.
static void put_type_entry(Writer *writer, const DogType *type) {
    const DogSignature *signature = &type->signature;
    put(writer, type->kind);
    if (dog_type_is_declared(type)) {
        put_declaration(writer, type);
    } else if (type->kind == DOG_TYPE_FUNCTION) {
        put_types(writer, signature->parameters, signature->parameter_count);
        put_types(writer, signature->results, signature->result_count);
        put(writer, signature->yields);
        if (signature->yields) put_type(writer, signature->yield_type);
    } else if (type->kind >= DOG_TYPE_ARRAY) {
        if (type->kind == DOG_TYPE_TABLE) put_type(writer, type->key);
        put_type(writer, type->element);
    }
}

static void make_room_for_id(Writer *writer, uint32_t id) {
    uint32_t room = id * 2 + 64;
    uint32_t *numbers = DOG_NEW_ARRAY(writer->arena, uint32_t, room);
    for (uint32_t i = 0; i < writer->type_room; i++) numbers[i] = writer->type_numbers[i];
    writer->type_numbers = numbers;
    writer->type_room = room;
}

// Recurses no deeper than DOG_TYPE_DEPTH_LIMIT, since the members of a declared type wait.
static uint32_t number_type(Writer *writer, const DogType *type) {
    if (type == NULL) return 0;
    if (type->id >= writer->type_room) make_room_for_id(writer, type->id);
    if (writer->type_numbers[type->id] != 0) return writer->type_numbers[type->id];
    const DogSignature *signature = &type->signature;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        number_type(writer, signature->parameters[i]);
    }
    for (uint32_t i = 0; i < signature->result_count; i++) {
        number_type(writer, signature->results[i]);
    }
    number_type(writer, signature->yield_type);
    number_type(writer, type->key);
    number_type(writer, type->element);
    Section before = enter(writer, TYPES);
    put_type_entry(writer, type);
    enter(writer, before);
    return writer->type_numbers[type->id] = ++writer->type_count;
}

static void put_field(Writer *writer, const DogField *field) {
    put_type(writer, field->type);
    put(writer, (field->is_table ? DOG_FIELD_FLAG_TABLE : 0) |
                    (field->is_let ? DOG_FIELD_FLAG_LET : 0) |
                    (field->is_pub ? DOG_FIELD_FLAG_PUB : 0));
    put(writer, field->handler_count);
    for (uint32_t i = 0; i < field->handler_count; i++) put(writer, field->handlers[i]);
}

static void put_members(Writer *writer, const DogType *type) {
    put(writer, type->field_count);
    for (uint32_t i = 0; i < type->field_count; i++) {
        put_name(writer, type->fields[i].name);
        if (dog_type_is_record(type)) put_field(writer, &type->fields[i]);
    }
    put(writer, type->method_count);
    for (uint32_t i = 0; i < type->method_count; i++) {
        put_name(writer, type->methods[i].name);
        put_type(writer, type->methods[i].signature);
        put_optional(writer, type->methods[i].function);
    }
    put_types(writer, type->interfaces, type->interface_count);
}

static void put_file(Writer *writer, const DogFile *file) {
    put_name(writer, file->name);
    put_name(writer, file->path);
    put_text(writer, file->source);
    put_type(writer, file->variables);
    put_optional(writer, file->initialiser);
    put(writer, file->is_linked);
    put_optional(writer, file->outer);
}

static void put_constant(Writer *writer, const DogConstant *constant) {
    put_type(writer, constant->type);
    switch (constant->type->kind) {
    case DOG_TYPE_INT:
    case DOG_TYPE_BOOL:
    case DOG_TYPE_ENUM: put(writer, dog_format_fold(constant->integer)); break;
    case DOG_TYPE_INT128:
        put_word(writer, (uint64_t)constant->wide);
        put_word(writer, (uint64_t)(constant->wide >> 64));
        break;
    case DOG_TYPE_DOUBLE: {
        DogConstant bits = {.real = __builtin_isnan(constant->real) ? __builtin_nan("")
                                                                    : constant->real};
        put_word(writer, (uint64_t)bits.integer);
        break;
    }
    case DOG_TYPE_STRING: put_text(writer, constant->string); break;
    default: break;
    }
}

static void put_operand(Writer *writer, DogOperand operand, uint32_t at, bool carries_place) {
    uint64_t number = operand.place == DOG_PLACE_LABEL
                          ? dog_format_fold((int64_t)operand.index - at)
                          : operand.index;
    put(writer, carries_place ? number << DOG_PLACE_BITS | operand.place : number);
    if (dog_format_has_base(operand.place)) put(writer, operand.base);
}

static void put_instruction(Writer *writer, const DogInstruction *instruction, uint32_t at) {
    uint32_t opcode = dog_format_opcode(instruction);
    bool carries_places = opcode == DOG_OPCODE_SECOND_LEVEL ||
                          dog_operations[instruction->op].forms == DOG_FORMS_LIST;
    put(writer, opcode);
    if (opcode == DOG_OPCODE_SECOND_LEVEL) put(writer, instruction->op);
    if (carries_places) {
        put(writer, instruction->result_count);
        put(writer, instruction->operand_count);
    }
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        put_operand(writer, instruction->operands[i], at, carries_places);
    }
    unsigned uses = dog_op_uses(instruction->op);
    if (uses & DOG_USES_TYPE) put_type(writer, instruction->type);
    if (uses & DOG_USES_PART) put_type(writer, instruction->part);
    if (uses & DOG_USES_INDEX) put(writer, instruction->index);
}

static void put_column(Writer *writer, const DogFunction *function, unsigned column) {
    uint32_t before = DOG_NONE;
    for (uint32_t start = 0, end = 0; start < function->instruction_count; start = end) {
        uint32_t value = *dog_format_column(&function->instructions[start], column);
        while (end < function->instruction_count &&
               *dog_format_column(&function->instructions[end], column) == value) {
            end++;
        }
        put(writer, end - start);
        put(writer, dog_format_fold((int32_t)(value - before)));
        before = value;
    }
}

static void put_variable(Writer *writer, const DogVariable *variable) {
    put_name(writer, variable->name);
    put_type(writer, variable->type);
    put(writer, (uint64_t)variable->slot << DOG_VARIABLE_FLAG_BITS |
                    (variable->place == DOG_PLACE_OUTPUT ? DOG_VARIABLE_FLAG_OUTPUT : 0) |
                    (variable->is_shared ? DOG_VARIABLE_FLAG_SHARED : 0));
    put_optional(writer, variable->inlined);
    put(writer, variable->range_count);
    uint32_t before = 0;
    for (uint32_t i = 0; i < variable->range_count; i++) {
        DogRange range = variable->ranges[i];
        put(writer, range.start - before);
        put(writer, range.end - range.start);
        before = range.end;
    }
}

static void put_tables(Writer *writer, const DogFunction *function) {
    put(writer, function->variable_count);
    for (uint32_t i = 0; i < function->variable_count; i++) {
        put_variable(writer, &function->variables[i]);
    }
    put(writer, function->unit_count);
    for (uint32_t i = 0; i < function->unit_count; i++) {
        put(writer, function->units[i].kind);
        put(writer, function->units[i].first_slot);
        put(writer, function->units[i].slot_count);
    }
    put(writer, function->stretch_count);
    for (uint32_t i = 0; i < function->stretch_count; i++) {
        put(writer, function->stretches[i].start);
        put(writer, function->stretches[i].unit);
    }
    put(writer, function->label_count);
    for (uint32_t i = 0; i < function->label_count; i++) {
        put_name(writer, function->labels[i].name);
        put(writer, function->labels[i].instruction);
        put(writer, function->labels[i].is_interrupt);
    }
    put(writer, function->inlined_count);
    for (uint32_t i = 0; i < function->inlined_count; i++) {
        put(writer, function->inlined[i].function);
        put(writer, function->inlined[i].line);
        put_optional(writer, function->inlined[i].parent);
    }
}

static void put_names(Writer *writer, const char *const *names, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) put_name(writer, names == NULL ? "" : names[i]);
}

static void put_function(Writer *writer, const DogFunction *function) {
    put_name(writer, function->name);
    put(writer, function->kind);
    put(writer, function->is_pub);
    put(writer, function->file);
    put(writer, function->line);
    put_type(writer, function->type);
    put_names(writer, function->parameter_names, function->type->signature.parameter_count);
    put_names(writer, function->result_names, function->type->signature.result_count);
    put(writer, function->frame_size);
    put(writer, function->instruction_count);
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        put_instruction(writer, &function->instructions[i], i);
    }
    for (unsigned column = 0; column < DOG_FORMAT_COLUMNS; column++) {
        put_column(writer, function, column);
    }
    put_tables(writer, function);
}

static void put_contents(Writer *writer, const DogModule *module) {
    put(writer, module->file_count);
    for (uint32_t i = 0; i < module->file_count; i++) put_file(writer, &module->files[i]);
    put(writer, module->constant_count);
    for (uint32_t i = 0; i < module->constant_count; i++) {
        put_constant(writer, &module->constants[i]);
    }
    put(writer, module->import_count);
    for (uint32_t i = 0; i < module->import_count; i++) {
        put_name(writer, module->imports[i].name);
        put_type(writer, module->imports[i].type);
        put(writer, module->imports[i].is_extern);
    }
    put(writer, module->function_count);
    for (uint32_t i = 0; i < module->function_count; i++) {
        put_function(writer, &module->functions[i]);
    }
}

void dog_module_write(const DogModule *module, DogArena *scratch, DogBuffer *out) {
    Writer writer = {.arena = scratch, .section = CONTENTS};
    for (Section section = COUNTS; section < SECTION_COUNT; section++) {
        writer.sections[section] = dog_buffer_new(dog_arena_allocator(scratch));
    }
    put_contents(&writer, module);
    for (uint32_t i = 0; i < module->type_count; i++) number_type(&writer, module->types[i]);
    enter(&writer, MEMBERS);
    // Members may bring in more declared types, which join the end of the list.
    for (uint32_t i = 0; i < writer.declared.count; i++) {
        put_members(&writer, writer.declared.items[i]);
    }
    enter(&writer, COUNTS);
    put(&writer, writer.names.count);
    put(&writer, writer.type_count);

    size_t start = out->length;
    dog_buffer_repeat(out, 0, DOG_FORMAT_HEADER_SIZE);
    for (Section section = COUNTS; section < SECTION_COUNT; section++) {
        dog_buffer_add(out, dog_buffer_text(&writer.sections[section]));
    }
    if (!out->failed) dog_format_seal(out->bytes + start, out->length - start);
}
