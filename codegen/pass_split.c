// codegen/pass_split.c: gives each field of a struct, object or cell a variable of its own.
//
// An object qualifies if the function makes it and only ever reaches its fields, so that nothing
// else can see it. A struct qualifies if it is used by its fields, or else only moved. A struct
// inside either is left for the next round.
#include "codegen/clone.h"

enum {
    MOST_FIELDS = 32,      // a bit each in `read`
    MOST_FIELDS_MOVED = 4, // with more, moving them one by one costs more than splitting saves
};

typedef struct Candidate {
    bool is_possible;
    bool gains;      // it is made from fields, or used by them
    bool is_element; // it is read from an array, where each field would need its own bounds check
    uint32_t read;   // the fields that are
    uint32_t first;  // the variable of its first field, once it is split; 0 otherwise
} Candidate;

typedef struct Splitter {
    DogOptimiser *optimiser;
    DogIrFunction *function;
    Candidate *candidates;
    uint32_t count;
} Splitter;

static const DogType *type_of(const Splitter *splitter, uint32_t variable) {
    return splitter->function->variables.items[variable].type;
}

static uint32_t field_number(const DogType *record, uint32_t offset) {
    return (uint32_t)(dog_type_field_at(record, offset) - record->fields);
}

// ---- Choosing ----

static bool can_be_split(const DogType *type) {
    bool is_record = type->kind == DOG_TYPE_STRUCT || type->kind == DOG_TYPE_CLASS ||
                     type->kind == DOG_TYPE_CELL;
    return is_record && type->field_count > 0 && type->field_count <= MOST_FIELDS;
}

// A store to a property or to a file's variable is one event, so it must stay one store.
static bool can_take_fields(const Splitter *splitter, DogIrOperand target) {
    return target.place == DOG_IR_VARIABLE ||
           (target.place == DOG_IR_FIELD &&
            type_of(splitter, target.index)->kind != DOG_TYPE_PROPS);
}

static void note_whole_use(const Splitter *splitter, Candidate *candidate,
                           const DogIrInstruction *instruction, uint32_t position) {
    const DogType *type = instruction->operands[position].type;
    bool is_result = position < instruction->result_count;
    if (is_result && (instruction->op == DOG_OP_PACK || instruction->op == DOG_OP_NEW)) {
        candidate->gains = true;
    } else if (type->kind != DOG_TYPE_STRUCT) {
        candidate->is_possible = false;
    } else if (is_result && instruction->op == DOG_OP_GET_ARRAY) {
        candidate->is_element = true;
    } else {
        candidate->is_possible = instruction->op == DOG_OP_MOVE &&
                                 type->field_count <= MOST_FIELDS_MOVED &&
                                 (is_result || can_take_fields(splitter, instruction->operands[0]));
        if (!is_result) candidate->read = UINT32_MAX;
    }
}

static void note_uses(const Splitter *splitter, const DogIrInstruction *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        DogIrOperand operand = instruction->operands[i];
        if (!dog_ir_names_variable(operand)) continue;
        Candidate *candidate = &splitter->candidates[operand.index];
        if (!candidate->is_possible) continue;
        if (dog_ir_is_whole(splitter->function, operand)) {
            note_whole_use(splitter, candidate, instruction, i);
        } else {
            candidate->gains = true;
            candidate->read |= 1U << field_number(type_of(splitter, operand.index), operand.offset);
        }
    }
}

static bool is_worth_splitting(const Candidate *candidate) {
    bool reads_one = (candidate->read & (candidate->read - 1)) == 0;
    return candidate->is_possible && candidate->gains && candidate->read != 0 &&
           (!candidate->is_element || reads_one);
}

// A cell's content takes its name.
static void add_fields(Splitter *splitter, uint32_t index) {
    DogIrVariable variable = splitter->function->variables.items[index];
    const DogType *record = variable.type;
    if (record->kind != DOG_TYPE_CELL) variable.name = NULL;
    splitter->candidates[index].first = splitter->function->variables.count;
    for (uint32_t i = 0; i < record->field_count; i++) {
        variable.type = record->fields[i].type;
        dog_clone_variable(splitter->optimiser, variable);
    }
}

// ---- Rewriting ----

static bool is_split(const Splitter *splitter, DogIrOperand operand) {
    return dog_ir_names_variable(operand) && operand.index < splitter->count &&
           splitter->candidates[operand.index].first != 0;
}

static bool is_split_whole(const Splitter *splitter, DogIrOperand operand) {
    return is_split(splitter, operand) && dog_ir_is_whole(splitter->function, operand);
}

// Leads an operand that names something inside a split variable to the variable of that field.
static DogIrOperand relocate(const Splitter *splitter, DogIrOperand operand) {
    if (!is_split(splitter, operand) || dog_ir_is_whole(splitter->function, operand)) {
        return operand;
    }
    const DogType *record = type_of(splitter, operand.index);
    uint32_t field = field_number(record, operand.offset);
    return (DogIrOperand){DOG_IR_VARIABLE,
                          (uint16_t)(operand.offset - record->fields[field].offset),
                          splitter->candidates[operand.index].first + field,
                          {operand.type}};
}

static DogIrOperand field_of(const Splitter *splitter, DogIrOperand record, uint32_t field) {
    if (is_split_whole(splitter, record)) {
        return dog_ir_variable(splitter->function,
                               splitter->candidates[record.index].first + field);
    }
    record.offset += record.type->fields[field].offset;
    record.type = record.type->fields[field].type;
    return record;
}

// Makes the instruction that gives `target` one field of what `whole` would write.
static DogIrInstruction *write_field(const Splitter *splitter, const DogIrInstruction *whole,
                                     uint32_t field, DogIrOperand target) {
    DogIrProgram *program = splitter->optimiser->program;
    if (whole->op != DOG_OP_GET_ARRAY) {
        DogIrOperand source = whole->op == DOG_OP_MOVE
                                  ? field_of(splitter, whole->operands[1], field)
                                  : whole->operands[1 + field];
        return dog_ir_new_move(program, target, source, whole);
    }
    DogIrInstruction *get = dog_ir_copy_instruction(program, whole);
    get->operands[0] = target;
    get->index += whole->part->fields[field].offset;
    get->part = target.type;
    return get;
}

// When the new fields are made from the old, as in a swap, each waits in a temporary.
static void write_fields(const Splitter *splitter, DogIrBlock *block, DogIrInstruction *whole,
                         bool reads_itself) {
    DogIrProgram *program = splitter->optimiser->program;
    DogIrOperand record = whole->operands[0];
    uint32_t wanted =
        is_split_whole(splitter, record) ? splitter->candidates[record.index].read : UINT32_MAX;
    DogIrInstruction *after = whole->next;
    for (uint32_t i = 0; i < record.type->field_count; i++) {
        if (!(wanted & 1U << i)) continue;
        DogIrOperand field = field_of(splitter, record, i);
        DogIrOperand target =
            reads_itself ? dog_ir_new_temporary(program, splitter->function, field.type) : field;
        dog_ir_insert(block, whole, write_field(splitter, whole, i, target));
        if (reads_itself) {
            dog_ir_insert(block, after, dog_ir_new_move(program, field, target, whole));
        }
    }
    dog_ir_remove(block, whole);
}

static void pack_fields(const Splitter *splitter, DogIrBlock *block, DogIrInstruction *move) {
    DogIrOperand source = move->operands[1];
    uint32_t count = source.type->field_count;
    DogIrInstruction *pack =
        dog_ir_new_instruction(splitter->optimiser->program, DOG_OP_PACK, 1, 1 + count, move->line);
    pack->type = source.type;
    pack->inlined = move->inlined;
    pack->operands[0] = move->operands[0];
    for (uint32_t i = 0; i < count; i++) pack->operands[1 + i] = field_of(splitter, source, i);
    dog_ir_insert(block, move, pack);
    dog_ir_remove(block, move);
}

static void rewrite(const Splitter *splitter, DogIrBlock *block, DogIrInstruction *instruction) {
    uint32_t count = instruction->operand_count;
    DogIrOperand *operands = instruction->operands;
    bool writes_whole = instruction->result_count == 1 && is_split_whole(splitter, operands[0]);
    bool reads_itself = writes_whole && dog_ir_mentions(instruction, 1, count, operands[0].index);
    for (uint32_t i = 0; i < count; i++) operands[i] = relocate(splitter, operands[i]);
    bool moves_whole = instruction->op == DOG_OP_MOVE && is_split_whole(splitter, operands[1]);
    if (writes_whole || (moves_whole && dog_ir_is_memory(operands[0]))) {
        write_fields(splitter, block, instruction, reads_itself);
    } else if (moves_whole) {
        pack_fields(splitter, block, instruction);
    }
}

static bool find_candidates(Splitter *splitter) {
    for (uint32_t i = 0; i < splitter->count; i++) {
        if (!can_be_split(type_of(splitter, i)) || !dog_pass_is_local(splitter->function, i)) {
            continue;
        }
        if (splitter->candidates == NULL) {
            splitter->candidates =
                DOG_NEW_ARRAY(splitter->optimiser->scratch, Candidate, splitter->count);
        }
        splitter->candidates[i].is_possible = true;
    }
    return splitter->candidates != NULL;
}

bool dog_pass_split(DogOptimiser *optimiser) {
    DogIrFunction *function = optimiser->function;
    Splitter splitter = {optimiser, function, NULL, function->variables.count};
    if (!find_candidates(&splitter)) return false;
    for (const DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        for (const DogIrInstruction *at = block->first; at != NULL; at = at->next) {
            note_uses(&splitter, at);
        }
    }
    for (uint32_t i = 0; i < splitter.count; i++) {
        if (is_worth_splitting(&splitter.candidates[i])) add_fields(&splitter, i);
    }
    if (function->variables.count == splitter.count) return false;
    for (DogIrBlock *block = function->entry; block != NULL; block = block->later) {
        for (DogIrInstruction *at = block->first; at != NULL; at = at->next) {
            rewrite(&splitter, block, at);
        }
    }
    return true;
}
