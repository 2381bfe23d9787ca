// bytecode/instruction.c: reads the `operands` column of operations.def for one instruction.
//
// A row spells its operands in letters, or names a list. Every list is described in one way, as a
// Shape, so checking counts and giving types are each written once.
#include "bytecode/instruction.h"

// The operands are the results, then `lead` if there is one, then the inputs.
typedef struct Shape {
    const DogType *const *results;
    uint32_t result_count;
    const DogType *lead;
    const DogType *const *inputs;
    const DogField *fields; // in place of `inputs`; `table` properties are passed over
    uint32_t input_count;
} Shape;

static bool has_kind(const DogType *type, DogTypeKind kind) {
    return type != NULL && type->kind == kind;
}

// Returns 0 for a row that is spelled in letters.
static unsigned list_uses(DogOp op) {
    switch (op) {
    case DOG_OP_CALL:
    case DOG_OP_CALL_HOST: return DOG_USES_INDEX;
    case DOG_OP_CALL_VALUE:
    case DOG_OP_PACK:
    case DOG_OP_NEW:
    case DOG_OP_INITIALISE: return DOG_USES_TYPE;
    case DOG_OP_CALL_METHOD:
    case DOG_OP_BIND:
    case DOG_OP_BIND_METHOD: return DOG_USES_TYPE | DOG_USES_INDEX;
    case DOG_OP_SPAWN: return DOG_USES_PART | DOG_USES_INDEX;
    case DOG_OP_SPAWN_VALUE: return DOG_USES_TYPE | DOG_USES_PART;
    case DOG_OP_WATCH: return DOG_USES_TYPE | DOG_USES_PART | DOG_USES_INDEX;
    default: return 0;
    }
}

static bool names_list(DogOp op) { return op == DOG_OP_YIELD || list_uses(op) != 0; }

static bool takes_kind(DogOp op) { return op == DOG_OP_BYPASS || op == DOG_OP_UNBYPASS; }

unsigned dog_op_uses(DogOp op) {
    if (names_list(op)) return list_uses(op);
    unsigned uses = takes_kind(op) ? DOG_USES_TYPE : 0;
    for (const char *letter = dog_operations[op].operands; *letter != '\0'; letter++) {
        if (*letter < 'A' || *letter > 'Z' || *letter == 'L') continue;
        uses |= DOG_USES_TYPE;
        if (*letter == 'F') uses |= DOG_USES_PART;
        if (*letter == 'P') uses |= DOG_USES_PART | DOG_USES_INDEX;
    }
    return uses;
}

static bool same_types(const DogType *const *a, const DogType *const *b, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (a[i] != b[i]) return false;
    }
    return true;
}

bool dog_signature_ends_with(const DogSignature *whole, const DogSignature *rest) {
    return whole->yields == rest->yields && whole->yield_type == rest->yield_type &&
           whole->result_count == rest->result_count &&
           whole->parameter_count >= rest->parameter_count &&
           same_types(whole->results, rest->results, rest->result_count) &&
           same_types(whole->parameters + (whole->parameter_count - rest->parameter_count),
                      rest->parameters, rest->parameter_count);
}

bool dog_signature_hears(const DogSignature *signature, uint32_t skipped, const DogField *field) {
    if (signature->yields || signature->result_count != 0) return false;
    if (signature->parameter_count != skipped + (field->is_table ? 3 : 2)) return false;
    const DogType *const *given = signature->parameters + skipped;
    if (!field->is_table) return given[0] == field->type && given[1] == field->type;
    return given[0] == field->type->key && given[1] == given[2] &&
           dog_type_is_optional_of(given[1], field->type->element);
}

// Gives NULL if `type` and `index` name no such thing.
static const DogType *const *method_type(const DogInstruction *instruction) {
    const DogType *interface = instruction->type;
    if (!has_kind(interface, DOG_TYPE_INTERFACE)) return NULL;
    if (instruction->index >= interface->method_count) return NULL;
    return &interface->methods[instruction->index].signature;
}

const DogSignature *dog_instruction_callee(const DogModule *module,
                                           const DogInstruction *instruction) {
    uint32_t index = instruction->index;
    switch (instruction->op) {
    case DOG_OP_CALL_HOST:
        return index < module->import_count ? &module->imports[index].type->signature : NULL;
    case DOG_OP_CALL_VALUE:
    case DOG_OP_SPAWN_VALUE:
        return has_kind(instruction->type, DOG_TYPE_FUNCTION) ? &instruction->type->signature
                                                              : NULL;
    case DOG_OP_CALL_METHOD: {
        const DogType *const *method = method_type(instruction);
        return method == NULL ? NULL : &(*method)->signature;
    }
    default:
        return index < module->function_count ? &module->functions[index].type->signature : NULL;
    }
}

// Each of these returns false if `type`, `part` or `index` is not what the operation takes.

static bool shape_call(const DogModule *module, const DogInstruction *instruction, Shape *shape) {
    const DogSignature *callee = dog_instruction_callee(module, instruction);
    if (callee == NULL) return false;
    *shape = (Shape){.results = callee->results,
                     .result_count = callee->result_count,
                     .lead = list_uses(instruction->op) & DOG_USES_TYPE ? instruction->type : NULL,
                     .inputs = callee->parameters,
                     .input_count = callee->parameter_count};
    if (dog_op_is_call(instruction->op)) return true;
    shape->results = &instruction->part;
    shape->result_count = 1;
    return callee->yields && has_kind(instruction->part, DOG_TYPE_COROUTINE) &&
           instruction->part->element == callee->yield_type;
}

static bool shape_bind(const DogModule *module, const DogInstruction *instruction, Shape *shape) {
    const DogSignature *callee = dog_instruction_callee(module, instruction);
    if (callee == NULL || !has_kind(instruction->type, DOG_TYPE_FUNCTION)) return false;
    const DogSignature *rest = &instruction->type->signature;
    shape->inputs = callee->parameters;
    shape->input_count = callee->parameter_count - rest->parameter_count;
    return dog_signature_ends_with(callee, rest);
}

static bool shape_record(const DogInstruction *instruction, Shape *shape) {
    const DogType *type = instruction->type;
    bool is_object = has_kind(type, DOG_TYPE_CLASS) || has_kind(type, DOG_TYPE_PROPS) ||
                     has_kind(type, DOG_TYPE_CELL);
    if (instruction->op == DOG_OP_NEW ? !is_object : !has_kind(type, DOG_TYPE_STRUCT)) return false;
    shape->fields = type->fields;
    for (uint32_t i = 0; i < type->field_count; i++) {
        shape->input_count += !type->fields[i].is_table;
    }
    return true;
}

static bool shape_watch(const DogInstruction *instruction, Shape *shape) {
    static const DogType *const watch = &dog_type_watch;
    const DogType *set = instruction->type;
    bool is_props = has_kind(set, DOG_TYPE_PROPS);
    if (!is_props && !has_kind(set, DOG_TYPE_VARIABLES)) return false;
    shape->results = &watch;
    shape->lead = is_props ? set : NULL;
    shape->inputs = &instruction->part;
    shape->input_count = 1;
    return instruction->index < set->field_count &&
           has_kind(instruction->part, DOG_TYPE_FUNCTION) &&
           dog_signature_hears(&instruction->part->signature, 0, &set->fields[instruction->index]);
}

static bool shape_list(const DogModule *module, const DogFunction *function,
                       const DogInstruction *instruction, Shape *shape) {
    *shape = (Shape){.results = &instruction->type, .result_count = 1};
    switch (instruction->op) {
    case DOG_OP_BIND: return shape_bind(module, instruction, shape);
    case DOG_OP_BIND_METHOD:
        shape->results = method_type(instruction);
        shape->lead = instruction->type;
        return shape->results != NULL;
    case DOG_OP_PACK:
    case DOG_OP_NEW: return shape_record(instruction, shape);
    case DOG_OP_INITIALISE: shape->lead = instruction->type; return shape->lead != NULL;
    case DOG_OP_WATCH: return shape_watch(instruction, shape);
    case DOG_OP_YIELD:
        *shape = (Shape){.lead = function->type->signature.yield_type};
        return function->type->signature.yields;
    default: return shape_call(module, instruction, shape);
    }
}

static bool is_part(const DogType *whole, uint32_t offset, const DogType *part) {
    for (; whole != NULL; whole = dog_type_inner_part(whole, &offset)) {
        if (offset == 0 && whole == part) return true;
    }
    return false;
}

static bool letter_suits(char letter, const DogInstruction *instruction) {
    const DogType *type = instruction->type;
    if (letter < 'A' || letter > 'Z' || letter == 'L') return true;
    if (type == NULL) return false;
    switch (letter) {
    case 'T':
        return dog_type_is_data(type) ||
               (type->kind == DOG_TYPE_CELL && instruction->op == DOG_OP_MOVE);
    case 'Q': return dog_type_is_data(type) && dog_type_has_equal(type);
    case 'N': return type->kind == DOG_TYPE_ENUM;
    case 'O':
        // Nothing is wrapped in, or cast to, an `any`: to_any and move do that.
        return type->kind == DOG_TYPE_OPTIONAL ||
               (type->kind == DOG_TYPE_ANY && instruction->op != DOG_OP_WRAP &&
                instruction->op != DOG_OP_CAST);
    case 'A': return type->kind == DOG_TYPE_ARRAY;
    case 'M': return type->kind == DOG_TYPE_TABLE;
    case 'C': return type->kind == DOG_TYPE_COROUTINE && type->element != NULL;
    case 'X': return type->kind == DOG_TYPE_ERROR_KIND;
    case 'F':
        return type->element != NULL && instruction->part != NULL &&
               dog_type_is_optional_of(instruction->part, type->element);
    case 'P': return is_part(type->element, instruction->index, instruction->part);
    default: return true;
    }
}

static bool letters_suit(const DogInstruction *instruction) {
    uint32_t count = 0;
    for (const char *letter = dog_operations[instruction->op].operands; *letter != '\0'; letter++) {
        if (*letter == '*') return instruction->operand_count >= count - 1;
        if (*letter == '=') {
            if (instruction->result_count != count) return false;
        } else {
            if (!letter_suits(*letter, instruction)) return false;
            count++;
        }
    }
    return instruction->operand_count == count;
}

bool dog_instruction_is_well_formed(const DogModule *module, const DogFunction *function,
                                    const DogInstruction *instruction) {
    DogOp op = instruction->op;
    if (takes_kind(op) && !has_kind(instruction->type, DOG_TYPE_ERROR_KIND)) return false;
    if (!names_list(op)) return letters_suit(instruction);
    Shape shape;
    return shape_list(module, function, instruction, &shape) &&
           instruction->result_count == shape.result_count &&
           instruction->operand_count ==
               (uint64_t)shape.result_count + (shape.lead != NULL) + shape.input_count;
}

// Belongs to no table. Every coroutine fits it, and that is all that it is for.
static const DogType any_coroutine = {
    .kind = DOG_TYPE_COROUTINE,
    .id = DOG_NONE,
    .value = {1, true, (const uint8_t[]){DOG_SLOT_OBJECT}},
};

static const DogType *letter_type(char letter, const DogInstruction *instruction) {
    const DogType *type = instruction->type;
    const DogType *primitive = dog_operation_letter_type(letter);
    if (primitive != NULL) return primitive;
    switch (letter) {
    case 'L': return NULL;
    case 'c': return &any_coroutine;
    case 'U': return dog_type_content(type);
    case 'E': return type->element;
    case 'K': return type->key;
    case 'F':
    case 'P': return instruction->part;
    default: return type;
    }
}

static void fill_from_letters(const DogInstruction *instruction, const DogType **types) {
    const char *letter = dog_operations[instruction->op].operands;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (*letter == '=') letter++;
        types[i] = letter_type(*letter, instruction);
        if (letter[1] != '*') letter++;
    }
}

static void fill_from_shape(const Shape *shape, const DogType **types) {
    for (uint32_t i = 0; i < shape->result_count; i++) *types++ = shape->results[i];
    if (shape->lead != NULL) *types++ = shape->lead;
    const DogField *field = shape->fields;
    for (uint32_t i = 0; i < shape->input_count; i++) {
        while (field != NULL && field->is_table) field++;
        *types++ = field != NULL ? field++->type : shape->inputs[i];
    }
}

void dog_instruction_operand_types(const DogModule *module, const DogFunction *function,
                                   const DogInstruction *instruction, const DogType **types) {
    Shape shape;
    if (!names_list(instruction->op)) {
        fill_from_letters(instruction, types);
    } else if (shape_list(module, function, instruction, &shape)) {
        fill_from_shape(&shape, types);
    }
}

unsigned dog_instruction_effects(const DogInstruction *instruction, bool stores_to_set) {
    unsigned effects = dog_operations[instruction->op].effects;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        DogPlace place = instruction->operands[i].place;
        if (!dog_place_is_property(place)) continue;
        if (i >= instruction->result_count) {
            effects |= place == DOG_PLACE_FILE ? DOG_EFFECTS_FETCHES : DOG_EFFECTS_READS;
        } else {
            bool fires = place == DOG_PLACE_FILE || stores_to_set;
            effects |= fires ? DOG_EFFECTS_RUNS : DOG_EFFECT_WRITES;
        }
    }
    return effects;
}
