// cli/review/outline.c: numbers the parts of a module by their content.
#include "cli/review/outline.h"

#include "bytecode/instruction.h"
#include "bytecode/listing_text.h"

typedef struct Outliner {
    DogArena *arena;
    const DogModule *module;
    DogMap *numbers;
    DogMap addresses;     // from a long text or a type to its number, so that each is read once
    DogMap namesakes;     // how many sections have had each name
    uint32_t *identities; // of the functions; 0 until known
    const DogFunction **makers;
    DogBuffer words, text;
    DogOutline outline;
} Outliner;

// Numbers start at 1.
static uint32_t number_text(Outliner *self, DogText text) {
    DogMapValue *value = dog_map_enter_text(self->arena, self->numbers, text);
    if (value->number == 0) value->number = self->numbers->count;
    return (uint32_t)value->number;
}

static uint32_t number_pair(Outliner *self, uint32_t first, uint32_t second) {
    const uint32_t pair[] = {first, second};
    return number_text(self, (DogText){(const char *)pair, sizeof pair});
}

static uint64_t *known_number(Outliner *self, const void *address) {
    return &dog_map_enter_word(self->arena, &self->addresses, (uintptr_t)address)->number;
}

static uint32_t number_name(Outliner *self, const char *name) {
    uint64_t *known = known_number(self, name);
    if (*known == 0) *known = number_text(self, dog_text_of(name));
    return (uint32_t)*known;
}

// The entry file gets 0, whatever its name.
static uint32_t number_file_name(Outliner *self, const char *name) {
    const char *entry = dog_module_entry_file(self->module)->name;
    uint32_t number = name == NULL ? 0 : number_name(self, name);
    return number == number_name(self, entry) ? 0 : number;
}

static uint32_t number_file(Outliner *self, uint32_t file) {
    return number_file_name(self, self->module->files[file].name);
}

static uint32_t number_type(Outliner *self, const DogType *type) {
    if (type == NULL) return 0;
    uint32_t file = number_file_name(self, type->file);
    if (type->kind == DOG_TYPE_VARIABLES) return file;
    uint64_t *known = known_number(self, type);
    if (*known == 0) {
        self->text.length = 0;
        dog_type_write(&self->text, type);
        *known = number_pair(self, file, number_text(self, dog_buffer_text(&self->text)));
    }
    return (uint32_t)*known;
}

// A listing shortens strings, but here all of one counts.
static uint32_t number_constant(Outliner *self, const DogConstant *constant) {
    uint32_t type = number_type(self, constant->type);
    uint64_t *known = known_number(self, constant);
    if (*known == 0) {
        self->text.length = 0;
        dog_listing_add_constant(&self->text, constant);
        bool is_string = constant->type->kind == DOG_TYPE_STRING;
        DogText text = is_string ? constant->string : dog_buffer_text(&self->text);
        *known = number_pair(self, type, number_text(self, text));
    }
    return (uint32_t)*known;
}

// Namesakes within one owner are told apart by their order.
static uint32_t identify(Outliner *self, uint32_t owner, uint32_t kind, const char *name) {
    uint32_t full = number_pair(self, number_pair(self, owner, kind), number_name(self, name));
    uint64_t order = dog_map_enter_word(self->arena, &self->namesakes, full)->number++;
    return number_pair(self, full, (uint32_t)order);
}

// ---- Functions ----

// A closure belongs to the function that makes it, so a new one disturbs only its own neighbours.
static void identify_closures_of(Outliner *self, uint32_t maker, DogSequence *queue) {
    const DogFunction *function = &self->module->functions[maker];
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const DogInstruction *instruction = &function->instructions[i];
        if (!dog_op_names_function(instruction->op) || instruction->inlined != DOG_NONE) continue;
        uint32_t made = instruction->index;
        if (self->identities[made] != 0) continue;
        self->identities[made] = identify(self, self->identities[maker], DOG_FUNCTION_CLOSURE,
                                          self->module->functions[made].name);
        self->makers[made] = function;
        DOG_PUSH(self->arena, queue, made);
    }
}

static void identify_functions(Outliner *self, bool are_closures) {
    DogSequence queue = {};
    for (uint32_t i = 0; i < self->module->function_count; i++) {
        const DogFunction *function = &self->module->functions[i];
        if (self->identities[i] != 0 || (function->kind == DOG_FUNCTION_CLOSURE) != are_closures) {
            continue;
        }
        self->identities[i] =
            identify(self, number_file(self, function->file), function->kind, function->name);
        DOG_PUSH(self->arena, &queue, i);
    }
    for (uint32_t i = 0; i < queue.count; i++) identify_closures_of(self, queue.items[i], &queue);
}

static void add_word(Outliner *self, uint32_t word) {
    dog_buffer_add(&self->words, (DogText){(const char *)&word, sizeof word});
}

static void add_operand(Outliner *self, DogOperand operand) {
    add_word(self, operand.place);
    if (operand.place == DOG_PLACE_THROUGH) add_word(self, operand.base);
    if (operand.place == DOG_PLACE_FILE) add_word(self, number_file(self, operand.base));
    if (operand.place == DOG_PLACE_CONSTANT) {
        add_word(self, number_constant(self, &self->module->constants[operand.index]));
    } else if (operand.place != DOG_PLACE_LABEL) {
        add_word(self, operand.index);
    }
}

static uint32_t number_index(Outliner *self, const DogInstruction *instruction) {
    if (dog_op_names_function(instruction->op)) return self->identities[instruction->index];
    if (instruction->op != DOG_OP_CALL_HOST) return instruction->index;
    const DogImport *import = &self->module->imports[instruction->index];
    uint32_t name = number_pair(self, import->is_extern, number_name(self, import->name));
    return number_pair(self, name, number_type(self, import->type));
}

static void add_instruction(Outliner *self, const DogInstruction *instruction) {
    unsigned uses = dog_op_uses(instruction->op);
    add_word(self, instruction->op);
    add_word(self, instruction->result_count);
    if (uses & DOG_USES_TYPE) add_word(self, number_type(self, instruction->type));
    if (uses & DOG_USES_PART) add_word(self, number_type(self, instruction->part));
    if (uses & DOG_USES_INDEX) add_word(self, number_index(self, instruction));
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        add_operand(self, instruction->operands[i]);
    }
}

static void add_section(Outliner *self, DogSection section) {
    DogOutline *outline = &self->outline;
    if (section.file == self->module->file_count - 1) section.file = DOG_NONE;
    dog_map_enter_word(self->arena, &outline->positions, section.identity)->number =
        outline->sections.count;
    DOG_PUSH(self->arena, &outline->sections, section);
}

static void outline_function(Outliner *self, uint32_t index) {
    const DogFunction *function = &self->module->functions[index];
    DogSection section = {
        .identity = self->identities[index],
        .heading = number_pair(self, function->is_pub, number_type(self, function->type)),
        .file = function->file,
        .function = function,
        .maker = self->makers[index],
    };
    const DogLabel *labels = function->labels;
    for (uint32_t at = 0, label = 0; at < function->instruction_count; at++) {
        self->words.length = 0;
        add_instruction(self, &function->instructions[at]);
        // An interrupt is entered by name, so that label is more than a name.
        for (; label < function->label_count && labels[label].instruction == at; label++) {
            if (labels[label].is_interrupt) add_word(self, number_name(self, labels[label].name));
        }
        DOG_PUSH(self->arena, &section.rows, number_text(self, dog_buffer_text(&self->words)));
    }
    add_section(self, section);
}

// ---- Declarations, which are compared as the lines that a listing gives them ----

enum { KIND_VARIABLES = DOG_FUNCTION_TEST + 1, KIND_TYPE, KIND_EXTERN };

static void outline_lines(Outliner *self, uint32_t identity, uint32_t file, DogText text) {
    DogSection section = {.identity = identity, .file = file};
    for (char *line = dog_arena_string(self->arena, text); *line != '\0';) {
        char *end = strchr(line, '\n');
        *end = '\0';
        uint32_t number = number_text(self, dog_text_of(line));
        if (section.lines.count == 0) section.heading = number;
        if (section.lines.count > 0) DOG_PUSH(self->arena, &section.rows, number);
        DOG_PUSH(self->arena, &section.lines, line);
        line = end + 1;
    }
    add_section(self, section);
}

static void outline_declarations(Outliner *self) {
    const DogModule *module = self->module;
    DogBuffer lines = dog_buffer_new(dog_arena_allocator(self->arena));
    for (uint32_t i = 0; i < module->file_count; i++, lines.length = 0) {
        if (module->files[i].variables->field_count == 0) continue;
        dog_buffer_add_string(&lines, "variables\n");
        dog_listing_write_members(module, module->files[i].variables, &lines);
        outline_lines(self, identify(self, number_file(self, i), KIND_VARIABLES, ""), i,
                      dog_buffer_text(&lines));
    }
    for (uint32_t i = 0; i < module->type_count; i++, lines.length = 0) {
        const DogType *type = module->types[i];
        if (!dog_listing_is_declared(type)) continue;
        dog_listing_write_type_heading(type, &lines);
        dog_buffer_add_byte(&lines, '\n');
        dog_listing_write_members(module, type, &lines);
        outline_lines(self,
                      identify(self, number_file_name(self, type->file), KIND_TYPE, type->name),
                      DOG_NONE, dog_buffer_text(&lines));
    }
    for (uint32_t i = 0; i < module->import_count; i++, lines.length = 0) {
        if (!module->imports[i].is_extern) continue;
        dog_listing_write_import(&module->imports[i], &lines);
        outline_lines(self, identify(self, 0, KIND_EXTERN, module->imports[i].name), DOG_NONE,
                      dog_buffer_text(&lines));
    }
}

DogOutline dog_outline(DogArena *arena, DogMap *numbers, const DogModule *module) {
    Outliner self = {
        .arena = arena,
        .module = module,
        .numbers = numbers,
        .identities = DOG_NEW_ARRAY(arena, uint32_t, module->function_count),
        .makers = DOG_NEW_ARRAY(arena, const DogFunction *, module->function_count),
        .words = dog_buffer_new(dog_arena_allocator(arena)),
        .text = dog_buffer_new(dog_arena_allocator(arena)),
        .outline.module = module,
    };
    outline_declarations(&self);
    identify_functions(&self, false);
    identify_functions(&self, true); // those that nothing makes any more, after inlining
    for (uint32_t i = 0; i < module->function_count; i++) outline_function(&self, i);
    return self.outline;
}

const DogSection *dog_outline_find(const DogOutline *outline, uint32_t identity) {
    const DogMapValue *position = dog_map_find_word(&outline->positions, identity);
    return position == NULL ? NULL : &outline->sections.items[position->number];
}
