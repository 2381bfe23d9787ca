// bytecode/listing_instruction.c: the pieces of text that describe each instruction of a function.
#include "bytecode/format.h"
#include "bytecode/instruction.h"
#include "bytecode/listing.h"
#include "bytecode/listing_text.h"

enum { MOST_PLACES = 8, MOST_FIELDS = 8 };

typedef struct Describer {
    const DogModule *module;
    DogArena *arena;
    DogListedInstruction *listed;
    DogOccupancy slots;
    DogBuffer text; // the piece being built
    const DogInstruction *instruction;
    const DogType **types; // of its operands
    bool has_names;        // some operand has a name in the source
} Describer;

static void add(Describer *describer, const char *text) {
    dog_buffer_add_string(&describer->text, text);
}

static const char *take_piece(Describer *describer) {
    const char *piece = dog_arena_string(describer->arena, dog_buffer_text(&describer->text));
    describer->text.length = 0;
    return piece;
}

static void name_labels(Describer *describer, const DogFunction *function) {
    static const char unnamed[] = "";
    DogListedInstruction *listed = describer->listed;
    for (uint32_t at = 0; at < function->instruction_count; at++) {
        const DogInstruction *instruction = &function->instructions[at];
        if (instruction->handler != DOG_NONE) listed[instruction->handler].label = unnamed;
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            DogOperand operand = instruction->operands[i];
            if (operand.place == DOG_PLACE_LABEL) listed[operand.index].label = unnamed;
        }
    }
    for (uint32_t i = function->label_count; i-- > 0;) {
        dog_listing_add_name(&describer->text, function->labels[i].name);
        listed[function->labels[i].instruction].label = take_piece(describer);
    }
    for (uint32_t at = 0, count = 0; at < function->instruction_count; at++) {
        if (listed[at].label == NULL || listed[at].label[0] != '\0') continue;
        listed[at].label = dog_arena_format(describer->arena, "L%u", ++count);
    }
}

// One word, so that a name has no spaces or brackets. The slot map has the type in full.
static void add_type_word(Describer *describer, const DogType *type) {
    switch (type->kind) {
    case DOG_TYPE_ARRAY: add(describer, "array"); break;
    case DOG_TYPE_TABLE: add(describer, "table"); break;
    case DOG_TYPE_FUNCTION: add(describer, "fn"); break;
    case DOG_TYPE_COROUTINE: add(describer, "Coroutine"); break;
    case DOG_TYPE_CELL: add(describer, "cell"); break;
    case DOG_TYPE_OPTIONAL:
        add_type_word(describer, type->element);
        add(describer, "?");
        break;
    default: dog_listing_add_name(&describer->text, type->name); break;
    }
}

static void describe_name(Describer *describer, DogListedInstruction *listed) {
    const DogInstruction *instruction = describer->instruction;
    const DogOperation *row = &dog_operations[instruction->op];
    if (strcmp(row->type, "any_type") == 0) {
        add_type_word(describer, instruction->type);
    } else if (strcmp(row->type, "no_type") != 0) {
        add(describer, row->type);
    }
    listed->type = take_piece(describer);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        DogPlace place = instruction->operands[i].place;
        if (place == DOG_PLACE_LABEL) break;
        dog_buffer_add_byte(&describer->text, (char)(dog_place_letter(place) - 'A' + 'a'));
    }
    if (describer->text.length > MOST_PLACES) describer->text.length = 0;
    listed->places = take_piece(describer);
    listed->name =
        dog_arena_format(describer->arena, "%s%s%s%s%s", row->name, *listed->type ? "." : "",
                         listed->type, *listed->places ? "." : "", listed->places);
}

static void add_place(Describer *describer, DogOperand operand) {
    DogBuffer *text = &describer->text;
    if (operand.place == DOG_PLACE_CONSTANT) {
        dog_listing_add_constant(text, &describer->module->constants[operand.index]);
    } else if (operand.place == DOG_PLACE_LABEL) {
        add(describer, describer->listed[operand.index].label);
    } else {
        dog_buffer_format(text, "%c%u", dog_place_letter(operand.place), operand.index);
    }
    if (operand.place == DOG_PLACE_THROUGH) dog_buffer_format(text, "(R%u)", operand.base);
    if (operand.place == DOG_PLACE_FILE) {
        add(describer, "(");
        dog_listing_add_name(text, describer->module->files[operand.base].name);
        add(describer, ")");
    }
}

// Adds the fields that lead from `whole` to the `part` at `offset`, such as ".at.x".
static void add_path(Describer *describer, const DogType *whole, uint32_t offset,
                     const DogType *part) {
    for (int i = 0; i < MOST_FIELDS && whole->kind == DOG_TYPE_STRUCT && whole != part; i++) {
        const DogField *field = dog_type_field_at(whole, offset);
        if (field == NULL) return;
        add(describer, ".");
        dog_listing_add_name(&describer->text, field->name);
        offset -= field->offset;
        whole = field->type;
    }
}

// A temporary goes by its place.
static void add_variable(Describer *describer, const DogVariable *variable, DogOperand operand,
                         const DogType *type) {
    if (variable == NULL) {
        add(describer, "_");
        return;
    }
    if (variable->name[0] == '\0') {
        add_place(describer, (DogOperand){variable->place, 0, variable->slot});
    } else {
        dog_listing_add_name(&describer->text, variable->name);
        describer->has_names = true;
    }
    add_path(describer, variable->type, operand.index - variable->slot, type);
}

static void add_property(Describer *describer, DogOperand operand, const DogType *type) {
    const DogType *record = dog_occupancy_record(&describer->slots, describer->module, operand);
    const DogField *field = dog_type_field_at(record, operand.index);
    if (operand.place == DOG_PLACE_THROUGH) {
        DogOperand base = {DOG_PLACE_REGISTER, 0, operand.base};
        add_variable(describer, dog_occupancy_holder(&describer->slots, base.place, base.index),
                     base, record);
        add(describer, ".");
    }
    dog_listing_add_name(&describer->text, field->name);
    add_path(describer, field->type, operand.index - field->offset, type);
    describer->has_names = true;
}

static void add_operand(Describer *describer, uint32_t position, bool by_name) {
    DogOperand operand = describer->instruction->operands[position];
    const DogType *type = describer->types[position];
    if (!by_name || operand.place >= DOG_PLACE_CONSTANT) {
        add_place(describer, operand);
    } else if (dog_place_is_property(operand.place)) {
        add_property(describer, operand, type);
    } else if (position < describer->instruction->result_count) {
        add_variable(describer,
                     dog_occupancy_taker(&describer->slots, operand.place, operand.index), operand,
                     type);
    } else {
        add_variable(describer,
                     dog_occupancy_holder(&describer->slots, operand.place, operand.index), operand,
                     type);
    }
}

static void add_operands(Describer *describer, uint32_t first, uint32_t end, bool by_name) {
    for (uint32_t i = first; i < end; i++) {
        if (i > first) add(describer, ", ");
        add_operand(describer, i, by_name);
    }
}

// What the instruction's `index` names, if that is a function or a watched property.
static const char *subject_of(const DogModule *module, const DogInstruction *instruction) {
    if (dog_op_names_function(instruction->op)) return module->functions[instruction->index].name;
    switch (instruction->op) {
    case DOG_OP_CALL_HOST: return module->imports[instruction->index].name;
    case DOG_OP_CALL_METHOD:
    case DOG_OP_BIND_METHOD: return instruction->type->methods[instruction->index].name;
    case DOG_OP_WATCH: return instruction->type->fields[instruction->index].name;
    default: return NULL;
    }
}

static bool names_a_part(const DogInstruction *instruction) {
    bool has_part = (dog_op_uses(instruction->op) & DOG_USES_INDEX) &&
                    dog_operations[instruction->op].forms != DOG_FORMS_LIST;
    return has_part && instruction->part != instruction->type->element;
}

static void add_all_operands(Describer *describer, bool by_name) {
    const DogInstruction *instruction = describer->instruction;
    const char *subject = subject_of(describer->module, instruction);
    uint32_t results = instruction->result_count;
    add_operands(describer, 0, results, by_name);
    if (results > 0 && (subject != NULL || instruction->operand_count > results)) {
        add(describer, by_name ? " = " : ", ");
    }
    if (subject != NULL) {
        dog_listing_add_name(&describer->text, subject);
        add(describer, "(");
    }
    add_operands(describer, results, instruction->operand_count, by_name);
    if (subject != NULL) add(describer, ")");
    if (names_a_part(instruction) && !by_name) {
        add(describer, ", ");
        add_path(describer, instruction->type->element, instruction->index, instruction->part);
    }
}

static bool is_letter(char byte) { return (byte >= 'a' && byte <= 'z') || byte == '_'; }

// Follows the table's meaning as far as its first remark, with names in place of a, b, c and d.
static void add_formula(Describer *describer, const char *meaning) {
    int depth = 0;
    for (const char *at = meaning; *at != '\0' && *at != ';' && (depth > 0 || *at != ','); at++) {
        depth += (*at == '(') - (*at == ')');
        bool stands_alone = (at == meaning || !is_letter(at[-1])) && !is_letter(at[1]);
        if (stands_alone && *at >= 'a' && *at < 'a' + (int)describer->instruction->operand_count) {
            add_operand(describer, (uint32_t)(*at - 'a'), true);
        } else {
            dog_buffer_add_byte(&describer->text, *at);
        }
    }
}

static const char *describe_meaning(Describer *describer) {
    const DogInstruction *instruction = describer->instruction;
    const DogOperation *row = &dog_operations[instruction->op];
    bool sets_element = strncmp(row->meaning, "a[b]", strlen("a[b]")) == 0;
    describer->has_names = false;
    if (row->forms <= DOG_FORMS_COMPARISON ||
        strncmp(row->meaning, "a = b", strlen("a = b")) == 0) {
        add_formula(describer, row->meaning);
    } else if (sets_element) {
        add_formula(describer, "a[b]");
    } else {
        add_all_operands(describer, true);
    }
    if (names_a_part(instruction)) {
        add_path(describer, instruction->type->element, instruction->index, instruction->part);
    }
    if (sets_element) add_formula(describer, " = c");
    const char *meaning = take_piece(describer);
    return describer->has_names ? meaning : "";
}

static bool may_throw(const Describer *describer) {
    const DogInstruction *instruction = describer->instruction;
    bool stores_to_set =
        instruction->result_count > 0 && dog_place_is_property(instruction->operands[0].place) &&
        dog_occupancy_record(&describer->slots, describer->module, instruction->operands[0])
                ->kind == DOG_TYPE_PROPS;
    return dog_instruction_effects(instruction, stores_to_set) & DOG_EFFECT_THROWS;
}

static void describe(Describer *describer, const DogFunction *function,
                     DogListedInstruction *listed) {
    const DogInstruction *instruction = describer->instruction;
    describer->types = DOG_NEW_ARRAY(describer->arena, const DogType *, instruction->operand_count);
    dog_instruction_operand_types(describer->module, function, instruction, describer->types);
    listed->instruction = instruction;
    describe_name(describer, listed);
    add_all_operands(describer, false);
    listed->operands = take_piece(describer);
    listed->meaning = describe_meaning(describer);
    if (instruction->handler != DOG_NONE && may_throw(describer)) {
        listed->handler = describer->listed[instruction->handler].label;
    }
    listed->file =
        instruction->inlined == DOG_NONE
            ? function->file
            : describer->module->functions[function->inlined[instruction->inlined].function].file;
    listed->is_second_level = dog_format_opcode(instruction) == DOG_OPCODE_SECOND_LEVEL;
    listed->size = instruction->size;
}

DogListedInstruction *dog_listing_describe(const DogModule *module, const DogFunction *function,
                                           DogArena *arena) {
    Describer describer = {
        .module = module,
        .arena = arena,
        .listed = DOG_NEW_ARRAY(arena, DogListedInstruction, function->instruction_count),
        .text = dog_buffer_new(dog_arena_allocator(arena)),
    };
    name_labels(&describer, function);
    DogOccupancy *slots = &describer.slots;
    for (dog_occupancy_start(slots, arena, function); slots->at < function->instruction_count;
         dog_occupancy_advance(slots)) {
        describer.instruction = &function->instructions[slots->at];
        describe(&describer, function, &describer.listed[slots->at]);
    }
    return describer.listed;
}
