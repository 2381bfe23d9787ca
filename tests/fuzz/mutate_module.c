// tests/fuzz/mutate_module.c: changes that no compiler would make, but that are nearly right.
//
// The aim is modules that the verifier has to think about, and often passes. So a new value is
// usually borrowed from elsewhere in the module, and an insertion keeps the tables in step.
#include "tests/fuzz/mutate_module.h"

#include "bytecode/builtin.h"
#include "bytecode/instruction.h"
#include "bytecode/occupancy.h"

enum { SEARCHES = 40 }; // for something that suits, before anything will do

typedef struct Mutator {
    DogModule *module;
    DogArena *arena;
    Dice *dice;
    DogFunction *function;
    uint32_t at;
    DogInstruction *instruction;
} Mutator;

#define PICK(self, items, count) (&(items)[roll((self)->dice, count)])

static bool one_in(Mutator *self, uint32_t count) { return roll(self->dice, count) == 0; }

// A number near `old`, one below `count`, or now and then one at a boundary.
static uint32_t vary(Mutator *self, uint32_t old, uint32_t count) {
    static const uint32_t edges[] = {DOG_NONE, INT32_MAX, UINT16_MAX, DOG_SLOT_LIMIT, 1U << 28};
    if (one_in(self, 16)) return *PICK(self, edges, DOG_COUNT(edges));
    return one_in(self, 2) ? old + roll(self->dice, 5) - 2 : roll(self->dice, count);
}

static const DogType *any_type(Mutator *self) {
    const DogModule *module = self->module;
    if (one_in(self, 3)) return dog_type_primitive(roll(self->dice, DOG_TYPE_ARRAY));
    return *PICK(self, module->types, module->type_count);
}

static const DogType *type_like(Mutator *self, const DogType *old) {
    const DogType *type = any_type(self);
    for (int left = one_in(self, 2) ? SEARCHES : 0; old != NULL && left > 0; left--) {
        if (type != old && type->kind == old->kind) break;
        type = any_type(self);
    }
    return type;
}

static DogInstruction *any_instruction(Mutator *self) {
    return PICK(self, self->function->instructions, self->function->instruction_count);
}

static uint32_t any_position(Mutator *self) {
    return roll(self->dice, self->function->instruction_count);
}

static void change_operation(Mutator *self) {
    const char *operands = dog_operations[self->instruction->op].operands;
    DogOp op = roll(self->dice, DOG_OP_COUNT);
    for (int left = one_in(self, 8) ? 0 : 8 * SEARCHES; left > 0; left--) {
        bool is_alike = strcmp(dog_operations[op].operands, operands) == 0;
        if (is_alike && op != self->instruction->op) break;
        op = roll(self->dice, DOG_OP_COUNT);
    }
    self->instruction->op = op;
}

// Returns NULL for a label, or if an earlier change has spoiled the instruction.
static const DogType *operand_type(Mutator *self, uint32_t position) {
    const DogInstruction *instruction = self->instruction;
    if (!dog_instruction_is_well_formed(self->module, self->function, instruction)) return NULL;
    const DogType **types = DOG_NEW_ARRAY(self->arena, const DogType *, instruction->operand_count);
    dog_instruction_operand_types(self->module, self->function, instruction, types);
    return types[position];
}

// Gives an operand another target, or a live variable or a constant of the type that it needs.
static void retarget_operand(Mutator *self) {
    const DogModule *module = self->module;
    const DogFunction *function = self->function;
    if (self->instruction->operand_count == 0) return;
    uint32_t position = roll(self->dice, self->instruction->operand_count);
    DogOperand *operand = &self->instruction->operands[position];
    const DogType *wanted = operand_type(self, position);
    if (wanted == NULL) operand->index = any_position(self);
    for (int left = SEARCHES; wanted != NULL && left > 0; left--) {
        uint32_t index = roll(self->dice, 3 * (size_t)function->variable_count + 1);
        if (index < function->variable_count) {
            const DogVariable *variable = &function->variables[index];
            if (!dog_variable_is_live(variable, self->at)) continue;
            if (!dog_type_fits(variable->type, wanted)) continue;
            *operand = (DogOperand){variable->place, 0, variable->slot};
            return;
        }
        index = roll(self->dice, 8 * (size_t)module->constant_count);
        if (index >= module->constant_count || position < self->instruction->result_count) continue;
        if (!dog_type_fits(module->constants[index].type, wanted)) continue;
        *operand = (DogOperand){DOG_PLACE_CONSTANT, 0, index};
        return;
    }
}

static void garble_operand(Mutator *self) {
    if (self->instruction->operand_count == 0) return;
    DogOperand *operand = PICK(self, self->instruction->operands, self->instruction->operand_count);
    const DogInstruction *other = any_instruction(self);
    switch (roll(self->dice, 4)) {
    case 0: operand->place = roll(self->dice, DOG_PLACE_LABEL + 1); break;
    case 1: operand->base = vary(self, operand->base, self->function->frame_size); break;
    case 2: operand->index = vary(self, operand->index, self->function->frame_size); break;
    default:
        if (other->operand_count > 0) *operand = *PICK(self, other->operands, other->operand_count);
    }
}

static void change_details(Mutator *self) {
    DogInstruction *instruction = self->instruction;
    for (int left = SEARCHES; left > 0 && dog_op_uses(instruction->op) == 0; left--) {
        instruction = any_instruction(self);
    }
    switch (roll(self->dice, 4)) {
    case 0: instruction->type = type_like(self, instruction->type); break;
    case 1: instruction->part = type_like(self, instruction->part); break;
    default: instruction->index = vary(self, instruction->index, self->module->function_count);
    }
}

static void change_handler(Mutator *self) {
    uint32_t handler = one_in(self, 4) ? any_position(self) : any_instruction(self)->handler;
    uint32_t end = self->at + 1 + roll(self->dice, 8);
    for (uint32_t at = self->at; at < end && at < self->function->instruction_count; at++) {
        self->function->instructions[at].handler = handler;
    }
}

static void shift(uint32_t *position, uint32_t after) {
    if (*position != DOG_NONE && *position > after) ++*position;
}

// Adds one to every mention of a later instruction.
static void shift_positions(DogFunction *function, uint32_t after) {
    for (uint32_t at = 0; at < function->instruction_count; at++) {
        DogInstruction *instruction = &function->instructions[at];
        shift(&instruction->handler, after);
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            DogOperand *operand = &instruction->operands[i];
            if (operand->place == DOG_PLACE_LABEL) shift(&operand->index, after);
        }
    }
    for (uint32_t i = 0; i < function->variable_count; i++) {
        DogVariable *variable = &function->variables[i];
        for (uint32_t j = 0; j < variable->range_count; j++) {
            shift(&variable->ranges[j].start, after);
            shift(&variable->ranges[j].end, after);
        }
    }
    for (uint32_t i = 0; i < function->stretch_count; i++) {
        shift(&function->stretches[i].start, after);
    }
    for (uint32_t i = 0; i < function->label_count; i++) {
        shift(&function->labels[i].instruction, after);
    }
}

// What led to the current instruction leads to the new one, which has the same variables.
static void insert(Mutator *self, DogInstruction added) {
    DogFunction *function = self->function;
    uint32_t at = self->at;
    uint32_t count = function->instruction_count++;
    DogInstruction *code = DOG_NEW_ARRAY(self->arena, DogInstruction, count + 1);
    memcpy(code, function->instructions, at * sizeof *code);
    memcpy(code + at + 1, function->instructions + at, (count - at) * sizeof *code);
    added.handler = self->instruction->handler;
    added.operands =
        dog_arena_copy(self->arena, added.operands, added.operand_count, sizeof(DogOperand));
    code[at] = added;
    function->instructions = code;
    self->instruction = &code[at];
    shift_positions(function, at);
}

static void insert_copy(Mutator *self) {
    const DogFunction *donor = PICK(self, self->module->functions, self->module->function_count);
    if (one_in(self, 4) && !dog_function_is_linked(donor)) {
        insert(self, *PICK(self, donor->instructions, donor->instruction_count));
    } else {
        insert(self, one_in(self, 3) ? *self->instruction : *any_instruction(self));
    }
    for (uint32_t left = roll(self->dice, 6); left > 0; left--) retarget_operand(self);
}

static void insert_jump(Mutator *self) {
    static const DogOp leaving[] = {DOG_OP_RETURN, DOG_OP_RET_FAR, DOG_OP_INTERRUPT_RET,
                                    DOG_OP_YIELD};
    static const DogOp going[] = {DOG_OP_JUMP, DOG_OP_JUMP, DOG_OP_FN_ESCAPE, DOG_OP_PUSH_AND_GOTO,
                                  DOG_OP_INTERRUPT_INTO};
    uint32_t near = vary(self, self->at, self->function->instruction_count);
    DogOperand target = {DOG_PLACE_LABEL, 0, near};
    DogInstruction jump = {.operands = &target, .inlined = DOG_NONE};
    jump.operand_count = !one_in(self, 3);
    jump.op = jump.operand_count == 0 ? *PICK(self, leaving, DOG_COUNT(leaving))
                                      : *PICK(self, going, DOG_COUNT(going));
    insert(self, jump);
}

static void swap_with_next(Mutator *self) {
    if (self->at + 1 == self->function->instruction_count) return;
    DogInstruction first = self->instruction[0];
    self->instruction[0] = self->instruction[1];
    self->instruction[1] = first;
}

static void change_range(Mutator *self, DogVariable *variable) {
    if (variable->range_count == 0) return;
    DogRange *range = PICK(self, variable->ranges, variable->range_count);
    uint32_t *edge = one_in(self, 4) ? &range->start : &range->end;
    *edge = vary(self, *edge, self->function->instruction_count + 1);
}

static void change_variable(Mutator *self) {
    DogFunction *function = self->function;
    if (function->variable_count == 0) return;
    DogVariable *variable = PICK(self, function->variables, function->variable_count);
    switch (roll(self->dice, 10)) {
    case 0: variable->type = type_like(self, variable->type); break;
    case 1: variable->slot = vary(self, variable->slot, function->frame_size); break;
    case 2: variable->is_shared = !variable->is_shared; break;
    case 3: variable->name = variable->name[0] == '\0' ? "named" : ""; break;
    case 4: variable->place = roll(self->dice, DOG_PLACE_OUTPUT + 1); break;
    case 5: variable->range_count = roll(self->dice, variable->range_count); break;
    default: change_range(self, variable);
    }
}

static void change_units(Mutator *self) {
    DogFunction *function = self->function;
    DogUnit *unit = PICK(self, function->units, function->unit_count);
    DogStretch *stretch = PICK(self, function->stretches, function->stretch_count);
    DogLabel spare = {};
    DogLabel *label =
        function->label_count == 0 ? &spare : PICK(self, function->labels, function->label_count);
    switch (roll(self->dice, 7)) {
    case 0: unit->kind = roll(self->dice, DOG_UNIT_INTERRUPT + 1); break;
    case 1: unit->first_slot = vary(self, unit->first_slot, function->frame_size); break;
    case 2: unit->slot_count = vary(self, unit->slot_count, function->frame_size); break;
    case 3: stretch->start = vary(self, stretch->start, function->instruction_count); break;
    case 4: stretch->unit = roll(self->dice, function->unit_count); break;
    case 5: label->is_interrupt = !label->is_interrupt; break;
    default: label->instruction = vary(self, label->instruction, function->instruction_count);
    }
}

static void change_heading(Mutator *self) {
    DogFunction *function = self->function;
    DogModule *module = self->module;
    switch (roll(self->dice, 5)) {
    case 0: function->kind = roll(self->dice, DOG_FUNCTION_TEST + 1); break;
    case 1: function->frame_size = vary(self, function->frame_size, DOG_SLOT_LIMIT); break;
    case 2: function->name = PICK(self, module->functions, module->function_count)->name; break;
    case 3: function->file = vary(self, function->file, module->file_count); break;
    default:
        function->type = type_like(self, function->type);
        function->parameter_names = function->result_names = NULL;
    }
}

static void change_origin(Mutator *self) {
    if (one_in(self, 2)) {
        self->instruction->line = vary(self, self->instruction->line, UINT32_MAX);
    } else {
        self->instruction->inlined = vary(self, DOG_NONE, self->function->inlined_count);
    }
}

static void swap_variables(DogFile *first, DogFile *second) {
    const DogType *variables = first->variables;
    first->variables = second->variables;
    second->variables = variables;
}

static void change_file(Mutator *self) {
    DogModule *module = self->module;
    DogFile *file = PICK(self, module->files, module->file_count);
    DogFile *other = PICK(self, module->files, module->file_count);
    switch (roll(self->dice, 6)) {
    case 0: file->initialiser = vary(self, file->initialiser, module->function_count); break;
    case 1: file->is_linked = !file->is_linked; break;
    case 2: file->outer = vary(self, file->outer, module->file_count); break;
    case 3: file->name = other->name; break;
    case 4: file->source = other->source; break;
    default: swap_variables(file, other);
    }
}

static void change_constant(Mutator *self) {
    static const int64_t edges[] = {0, 1, -1, 2, 64, INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN};
    if (self->module->constant_count == 0) return;
    DogConstant *constant = PICK(self, self->module->constants, self->module->constant_count);
    if (one_in(self, 4)) *constant = (DogConstant){.type = any_type(self)};
    if (constant->type == &dog_type_string) return;
    constant->integer = *PICK(self, edges, DOG_COUNT(edges));
}

static void change_import(Mutator *self) {
    if (self->module->import_count == 0) return;
    DogImport *import = PICK(self, self->module->imports, self->module->import_count);
    const char *old = import->name;
    if (one_in(self, 4)) import->type = type_like(self, import->type);
    for (int left = 8 * SEARCHES; left > 0; left--) {
        import->name = PICK(self, dog_builtins, DOG_BUILTIN_COUNT)->name;
        bool suits = dog_builtin_resolve(import->name, import->type) != NULL;
        if (suits && strcmp(import->name, old) != 0) break;
    }
}

static void change_field(Mutator *self, DogField *field) {
    uint32_t *handlers = DOG_NEW_ARRAY(self->arena, uint32_t, field->handler_count + 1);
    switch (roll(self->dice, 4)) {
    case 0: field->type = type_like(self, field->type); break;
    case 1: field->is_table = !field->is_table; break;
    case 2: field->is_let = !field->is_let; break;
    default:
        for (uint32_t i = 0; i < field->handler_count; i++) handlers[i + 1] = field->handlers[i];
        handlers[0] = roll(self->dice, self->module->function_count);
        field->handlers = handlers;
        field->handler_count++;
    }
}

// The reader made these types, in memory that may be written.
static void change_type(Mutator *self) {
    DogType *type = (DogType *)*PICK(self, self->module->types, self->module->type_count);
    if (type->kind < DOG_TYPE_ENUM || type->kind == DOG_TYPE_ERROR_KIND) return;
    if (one_in(self, 8)) {
        type->file = PICK(self, self->module->files, self->module->file_count)->name;
    } else if (one_in(self, 8)) {
        const DogType *other = type_like(self, type);
        if (other->kind >= DOG_TYPE_ENUM) type->name = other->name;
    } else if (type->method_count > 0 && one_in(self, 3)) {
        DogMethod *method = (DogMethod *)PICK(self, type->methods, type->method_count);
        method->function = vary(self, method->function, self->module->function_count);
    } else if (type->field_count > 0) {
        DogField *field = (DogField *)PICK(self, type->fields, type->field_count);
        if (field->type == NULL || one_in(self, 4)) {
            field->name = PICK(self, type->fields, type->field_count)->name;
            type->field_count -= one_in(self, 2);
        } else {
            change_field(self, field);
        }
    }
}

void mutate_module(DogModule *module, DogArena *arena, Dice *dice) {
    // A change is listed more than once to be chosen more often.
    static void (*const changes[])(Mutator *) = {
        change_operation, retarget_operand, retarget_operand, retarget_operand, garble_operand,
        change_details,   change_handler,   insert_copy,      insert_copy,      insert_copy,
        insert_jump,      insert_jump,      swap_with_next,   change_variable,  change_variable,
        change_units,     change_heading,   change_constant,  change_import,    change_type,
        change_origin,    change_file,
    };
    if (module->function_count == 0) return;
    Mutator self = {.module = module, .arena = arena, .dice = dice};
    // Of two functions, the longer has more to change.
    DogFunction *first = PICK(&self, module->functions, module->function_count);
    DogFunction *second = PICK(&self, module->functions, module->function_count);
    self.function = first->instruction_count > second->instruction_count ? first : second;
    if (dog_function_is_linked(self.function)) {
        (one_in(&self, 2) ? change_heading : change_type)(&self);
        return;
    }
    self.at = any_position(&self);
    self.instruction = &self.function->instructions[self.at];
    (*PICK(&self, changes, DOG_COUNT(changes)))(&self);
}
