// codegen/aliases.c: sorts memory into kinds, and says which an instruction reads or changes.
#include "codegen/aliases.h"

// A run of bits that one sort of memory takes in turn.
typedef struct Band {
    uint32_t first, count;
} Band;

static const Band field_band = {0, 29}, file_band = {29, 11}, element_band = {40, 11},
                  length_band = {51, 11}, table_band = {62, 2};

// Records that are declared one after another start this far apart in their band.
enum { RECORD_SPACING = 7 };

static DogAliases bits_in(Band band, uint32_t start, uint32_t count) {
    DogAliases bits = 0;
    for (uint32_t i = 0; i < count && i < band.count; i++) {
        bits |= (DogAliases)1 << (band.first + (start % band.count + i) % band.count);
    }
    return bits;
}

DogFileVariable *dog_aliases_file_variable(const DogOptimiser *optimiser, DogIrOperand place) {
    const DogType *variables = optimiser->program->files.items[place.index].variables;
    const DogField *field = dog_type_field_at(variables, place.offset);
    return &optimiser->file_variables[place.index][field - variables->fields];
}

static const DogType *record_of(const DogOptimiser *optimiser, DogIrOperand field) {
    return optimiser->function->variables.items[field.index].type;
}

// The memory that a FIELD or FILE operand names. A file's `let` is in none, as it never changes.
static DogAliases of_place(const DogOptimiser *optimiser, DogIrOperand place) {
    uint32_t width = place.type->value.slot_count;
    if (place.place == DOG_IR_FIELD) {
        uint32_t record = record_of(optimiser, place)->id;
        return bits_in(field_band, record * RECORD_SPACING + place.offset, width);
    }
    if (dog_aliases_file_variable(optimiser, place)->is_let) return 0;
    return bits_in(file_band, place.index * RECORD_SPACING + place.offset, width);
}

static DogAliases of_elements(const DogType *array) { return bits_in(element_band, array->id, 1); }

DogAliases dog_aliases_of_length(const DogType *array) {
    return bits_in(length_band, array->id, 1);
}

static DogAliases of_array(const DogType *array) {
    return of_elements(array) | dog_aliases_of_length(array);
}

static DogAliases of_table(const DogType *table) { return bits_in(table_band, table->id, 1); }

// ---- Changes ----

static DogAliases changed_by_store(const DogOptimiser *optimiser, DogIrOperand place) {
    bool may_start_event = place.place == DOG_IR_FILE
                               ? dog_aliases_file_variable(optimiser, place)->is_observed
                               : record_of(optimiser, place)->kind == DOG_TYPE_PROPS;
    return may_start_event ? DOG_ALIASES_ALL : of_place(optimiser, place);
}

// Any table may be a `table` property, with handlers, unless this function made it.
static DogAliases changed_in_table(const DogIrUses *uses, const DogIrInstruction *instruction) {
    const DogIrUses *table = &uses[instruction->operands[instruction->result_count].index];
    bool is_plain =
        table->writes == 1 && table->writer != NULL && table->writer->op == DOG_OP_NEW_TABLE;
    return is_plain ? of_table(instruction->type) : DOG_ALIASES_ALL;
}

static DogAliases changed_by_import(const DogIrImport *import) {
    if (import->builtin == NULL || import->builtin->effects == DOG_BUILTIN_RUNS) {
        return DOG_ALIASES_ALL;
    }
    if (import->builtin->effects != DOG_BUILTIN_WRITES) return 0;
    const DogSignature *signature = &import->import.type->signature;
    DogAliases changed = 0;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const DogType *input = signature->parameters[i];
        if (input->kind == DOG_TYPE_ARRAY) changed |= of_array(input);
        if (input->kind == DOG_TYPE_TABLE) changed |= of_table(input);
    }
    return changed;
}

DogAliases dog_aliases_changed(const DogOptimiser *optimiser, const DogIrUses *uses,
                               const DogIrInstruction *instruction) {
    switch (instruction->op) {
    case DOG_OP_MOVE:
        if (!dog_ir_is_memory(instruction->operands[0])) return 0;
        return changed_by_store(optimiser, instruction->operands[0]);
    case DOG_OP_INITIALISE: return of_place(optimiser, instruction->operands[0]);
    case DOG_OP_SET_ARRAY: return of_elements(instruction->type);
    case DOG_OP_PUSH_ARRAY: return dog_aliases_of_length(instruction->type);
    case DOG_OP_POP_ARRAY: return of_array(instruction->type);
    case DOG_OP_SET_TABLE:
    case DOG_OP_UPDATE_TABLE:
    case DOG_OP_REMOVE_TABLE: return changed_in_table(uses, instruction);
    case DOG_OP_CALL: return optimiser->summaries[instruction->index].changes;
    case DOG_OP_CALL_HOST:
        return changed_by_import(&optimiser->program->imports.items[instruction->index]);
    default: return dog_operations[instruction->op].effects & DOG_EFFECT_RUNS ? DOG_ALIASES_ALL : 0;
    }
}

// ---- Expressions ----

static bool is_total_builtin(const DogOptimiser *optimiser, const DogIrInstruction *call) {
    const DogBuiltin *builtin = optimiser->program->imports.items[call->index].builtin;
    return builtin != NULL && builtin->effects == DOG_BUILTIN_TOTAL && call->result_count == 1 &&
           (call->operand_count == 2 || call->operand_count == 3);
}

bool dog_aliases_is_expression(const DogOptimiser *optimiser, const DogIrInstruction *instruction,
                               DogAliases *read) {
    *read = 0;
    switch (instruction->op) {
    case DOG_OP_MOVE:
        if (!dog_ir_is_memory(instruction->operands[1])) return false;
        *read = of_place(optimiser, instruction->operands[1]);
        return true;
    case DOG_OP_LENGTH_ARRAY: *read = dog_aliases_of_length(instruction->type); return true;
    case DOG_OP_GET_ARRAY: *read = of_elements(instruction->type); return true;
    case DOG_OP_LENGTH_TABLE:
    case DOG_OP_GET_TABLE:
    case DOG_OP_FIND_TABLE:
    case DOG_OP_HAS_TABLE: *read = of_table(instruction->type); return true;
    case DOG_OP_LENGTH_STRING:
    case DOG_OP_GET_STRING:
    case DOG_OP_WRAP:
    case DOG_OP_UNWRAP:
    case DOG_OP_IS_NIL:
    case DOG_OP_CAST: return true;
    case DOG_OP_CALL_HOST: return is_total_builtin(optimiser, instruction);
    default: return instruction->op < DOG_OP_JUMP;
    }
}

// ---- Errors ----

static bool has_constant_within(const DogOptimiser *optimiser, const DogIrInstruction *instruction,
                                int64_t lowest, int64_t highest) {
    const DogConstant *right = dog_ir_constant_of(optimiser->program, instruction->operands[2]);
    return right != NULL && right->integer >= lowest && right->integer <= highest;
}

static bool is_safe(const DogOptimiser *optimiser, const DogIrInstruction *instruction) {
    switch (instruction->op) {
    case DOG_OP_MOVE:
        return instruction->operands[1].place == DOG_IR_FILE &&
               !optimiser->summaries[optimiser->function_index].runs_early;
    case DOG_OP_DIV_INT:
    case DOG_OP_MOD_INT: return has_constant_within(optimiser, instruction, 1, INT64_MAX);
    case DOG_OP_SHL_INT:
    case DOG_OP_SHR_INT:
    case DOG_OP_USHR_INT: return has_constant_within(optimiser, instruction, 0, 63);
    default: return false;
    }
}

unsigned dog_aliases_effects(const DogOptimiser *optimiser, const DogIrInstruction *instruction) {
    unsigned effects = dog_ir_effects(optimiser->program, optimiser->function, instruction);
    bool drops_error = (effects & DOG_EFFECT_THROWS) && is_safe(optimiser, instruction);
    return drops_error ? effects & ~(unsigned)DOG_EFFECT_THROWS : effects;
}
