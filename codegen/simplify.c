// codegen/simplify.c: gives each instruction the simplest inputs, and then asks if it is needed.
//
// An instruction whose value is already at hand becomes a move, and the readers of that move's
// result are led to its source. Removing what then has no readers is left to pass_dead.c.
#include "codegen/simplify.h"

#include "codegen/aliases.h"
#include "codegen/fold.h"

static const DogIrFunction *function_of(const DogTerms *terms) {
    return terms->optimiser->function;
}

// ---- Inputs ----

static bool is_copy(const DogIrInstruction *writer) {
    return writer != NULL && writer->op == DOG_OP_MOVE && !dog_ir_is_memory(writer->operands[1]);
}

// A variable that is computed, or has several writes, exists anyway. Only a constant is better.
static void improve_variable(DogTerms *terms, DogIrOperand *operand) {
    DogTerm *value = dog_terms_of(terms, *operand);
    if (dog_ir_same_operand(value->holder, *operand)) return;
    const DogIrUses *uses = &terms->uses[operand->index];
    bool may_vanish = uses->writes == 1 &&
                      (is_copy(uses->writer) || !dog_ir_is_whole(function_of(terms), *operand));
    if (!may_vanish && value->key.op != DOG_TERM_CONSTANT) return;
    if (dog_terms_is_held(terms, value, operand->type)) *operand = value->holder;
}

static void improve_input(DogTerms *terms, DogIrOperand *operand) {
    DogIrOperand whole = dog_ir_variable(function_of(terms), operand->index);
    if (whole.type != operand->type) {
        improve_variable(terms, &whole);
        operand->index = whole.index;
        operand->offset += whole.offset;
    }
    improve_variable(terms, operand);
}

static void improve_object(DogTerms *terms, DogIrOperand *field) {
    DogIrOperand object = dog_ir_variable(function_of(terms), field->index);
    improve_variable(terms, &object);
    if (dog_ir_is_whole(function_of(terms), object)) field->index = object.index;
}

static void improve_operands(DogTerms *terms, DogIrInstruction *instruction) {
    uint32_t first_input = dog_ir_written_count(instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        DogIrOperand *operand = &instruction->operands[i];
        if (operand->place == DOG_IR_FIELD) {
            improve_object(terms, operand);
        } else if (operand->place == DOG_IR_VARIABLE && i >= first_input) {
            improve_input(terms, operand);
        }
    }
}

// ---- Keys ----

static DogTermKey key_of_place(DogTerms *terms, DogIrOperand place, DogAliases memory) {
    DogTermKey key = {DOG_OP_MOVE, place.offset, dog_terms_version(terms, memory),
                      place.type,  NULL,         NULL};
    if (place.place == DOG_IR_FIELD) {
        key.left = dog_terms_of(terms, dog_ir_variable(function_of(terms), place.index));
    } else {
        key.left = dog_terms_find(terms, (DogTermKey){DOG_TERM_UNKNOWN, .index = place.index});
    }
    return key;
}

// The key of `op`, with the instruction's types and with inputs from `inputs`.
static DogTermKey key_of(DogTerms *terms, const DogIrInstruction *instruction, DogOp op,
                         DogAliases memory, uint32_t input_count) {
    const DogIrOperand *inputs = &instruction->operands[instruction->result_count];
    return (DogTermKey){
        .op = op,
        .index = instruction->index,
        .version = dog_terms_version(terms, memory),
        .type = instruction->part != NULL ? instruction->part : instruction->type,
        .left = dog_terms_of(terms, inputs[0]),
        .right = input_count > 1 ? dog_terms_of(terms, inputs[1]) : NULL,
    };
}

// ---- Expressions ----

static void become_move(DogIrInstruction *instruction, DogIrOperand source) {
    instruction->op = DOG_OP_MOVE;
    instruction->type = instruction->operands[0].type;
    instruction->part = NULL;
    instruction->index = 0;
    instruction->operand_count = 2;
    instruction->operands[1] = source;
}

static void visit_copy(DogTerms *terms, DogIrBlock *block, DogIrInstruction *move) {
    DogIrOperand to = move->operands[0];
    DogIrOperand from = move->operands[1];
    DogTerm *value = dog_terms_of(terms, from);
    if (dog_terms_has(terms, to, value)) {
        dog_ir_remove(block, move);
        return;
    }
    // Selection will compute such a temporary straight into `to`, unless it gains another reader.
    bool takes_over = from.place == DOG_IR_VARIABLE && terms->uses[to.index].writes > 1 &&
                      terms->uses[from.index].reads == 1 && terms->uses[from.index].writes == 1 &&
                      dog_pass_is_local(function_of(terms), from.index) &&
                      dog_pass_is_local(function_of(terms), to.index) && from.type == to.type;
    if (takes_over && value->key.op != DOG_TERM_CONSTANT) value->holder.type = NULL;
    dog_terms_assign(terms, to, value);
}

// A field costs nothing as the right operand of the next instruction. Taking its value from a
// temporary with one reader would only keep that one from being folded away in the same manner.
static bool is_better_reloaded(const DogTerms *terms, const DogIrInstruction *load,
                               DogIrOperand holder) {
    const DogIrInstruction *reader = load->next;
    if (load->op != DOG_OP_MOVE || load->operands[1].place != DOG_IR_FIELD) return false;
    if (reader == NULL || terms->uses[holder.index].reads > 1) return false;
    DogForms forms = dog_operations[reader->op].forms;
    return (forms == DOG_FORMS_ARITHMETIC || forms == DOG_FORMS_COMPARISON) &&
           terms->uses[load->operands[0].index].reads == 1 &&
           dog_ir_same_operand(reader->operands[2], load->operands[0]);
}

static bool should_reuse(DogTerms *terms, const DogIrInstruction *instruction, DogTerm *value) {
    if (!dog_terms_is_held(terms, value, instruction->operands[0].type)) return false;
    return value->key.op == DOG_TERM_CONSTANT ||
           !(dog_pass_is_test(instruction) ||
             is_better_reloaded(terms, instruction, value->holder));
}

static DogTerm *value_of_load(DogTerms *terms, DogIrOperand place, DogAliases read) {
    if (place.place == DOG_IR_FILE) {
        DogIrOperand constant = dog_aliases_file_variable(terms->optimiser, place)->constant;
        if (constant.type != NULL) return dog_terms_of(terms, constant);
    }
    return dog_terms_find(terms, key_of_place(terms, place, read));
}

static DogTerm *value_of_expression(DogTerms *terms, DogIrInstruction *instruction,
                                    DogAliases read) {
    if (instruction->op == DOG_OP_MOVE) return value_of_load(terms, instruction->operands[1], read);
    dog_fold_strength(terms->optimiser->program, instruction);
    DogTermKey key =
        key_of(terms, instruction, instruction->op, read, instruction->operand_count - 1);
    DogTerm *folded = dog_fold(terms, instruction, key.left, key.right);
    return folded != NULL ? folded : dog_terms_find(terms, key);
}

static void visit_expression(DogTerms *terms, DogIrBlock *block, DogIrInstruction *instruction,
                             DogAliases read) {
    DogTerm *value = value_of_expression(terms, instruction, read);
    DogIrOperand result = instruction->operands[0];
    if (should_reuse(terms, instruction, value)) {
        become_move(instruction, value->holder);
        if (dog_terms_has(terms, result, value)) dog_ir_remove(block, instruction);
    }
    dog_terms_assign(terms, result, value);
}

// ---- Stores and new values ----

static void remember(DogTerms *terms, DogTermKey key, DogTerm *value) {
    dog_terms_equate(terms, dog_terms_find(terms, key), value);
}

static void visit_store(DogTerms *terms, const DogIrInstruction *store) {
    DogAliases changed = dog_aliases_changed(terms->optimiser, terms->uses, store);
    dog_terms_forget_memory(terms, changed);
    if (changed == DOG_ALIASES_ALL) return;
    DogTermKey key = store->op == DOG_OP_MOVE ? key_of_place(terms, store->operands[0], changed)
                                              : key_of(terms, store, DOG_OP_GET_ARRAY, changed, 2);
    remember(terms, key, dog_terms_of(terms, store->operands[store->operand_count - 1]));
}

static void visit_pack(DogTerms *terms, const DogIrInstruction *pack) {
    DogTerm *whole = dog_terms_new(terms, (DogTermKey){.op = DOG_OP_PACK});
    for (uint32_t i = 1; i < pack->operand_count; i++) {
        const DogField *field = &pack->type->fields[i - 1];
        DogTermKey key = {DOG_TERM_PART, field->offset, .type = field->type, .left = whole};
        remember(terms, key, dog_terms_of(terms, pack->operands[i]));
    }
    dog_terms_assign(terms, pack->operands[0], whole);
}

static void visit_bind(DogTerms *terms, const DogIrInstruction *bind) {
    DogTerm *closure = dog_terms_new(terms, (DogTermKey){DOG_OP_BIND, .index = bind->index});
    closure->captures = DOG_NEW_ARRAY(terms->optimiser->scratch, DogTerm *, bind->operand_count);
    for (uint32_t i = 1; i < bind->operand_count; i++) {
        closure->captures[i - 1] = dog_terms_of(terms, bind->operands[i]);
    }
    dog_terms_assign(terms, bind->operands[0], closure);
}

// ---- Checks and branches ----

static void visit_length_check(DogTerms *terms, DogIrBlock *block, DogIrInstruction *check) {
    DogTermKey key =
        key_of(terms, check, DOG_OP_LENGTH_ARRAY, dog_aliases_of_length(check->type), 1);
    if (dog_terms_find(terms, key) == dog_terms_of(terms, check->operands[1])) {
        dog_ir_remove(block, check);
    }
}

static void visit_number_check(DogTerms *terms, DogIrBlock *block, DogIrInstruction *check) {
    const DogConstant *number = dog_terms_constant(terms, dog_terms_of(terms, check->operands[0]));
    if (number == NULL) return;
    if (check->op == DOG_OP_CHECK_STEP ? number->integer != 0 : number->integer >= 0) {
        dog_ir_remove(block, check);
    }
}

// A jump on `!x` is a jump on x with its ways swapped.
static void skip_negation(DogTerms *terms, DogIrBlock *block, const DogTerm *condition) {
    if (condition->key.op != DOG_OP_NOT_BOOL) return;
    if (!dog_terms_is_held(terms, condition->key.left, &dog_type_bool)) return;
    DogIrOperand *operands = block->last->operands;
    DogIrBlock *if_true = operands[1].block;
    operands[0] = condition->key.left->holder;
    operands[1].block = block->next;
    block->next = if_true;
}

static bool visit_branch(DogTerms *terms, DogIrBlock *block, DogIrInstruction *branch) {
    DogTerm *subject = dog_terms_of(terms, branch->operands[0]);
    const DogConstant *constant = dog_terms_constant(terms, subject);
    if (constant == NULL) {
        if (branch->op == DOG_OP_JUMP_IF) skip_negation(terms, block, subject);
        return false;
    }
    uint64_t label = (uint64_t)constant->integer - (branch->op == DOG_OP_JUMP_IF);
    if (label < branch->operand_count - 1) block->next = branch->operands[1 + label].block;
    dog_ir_remove(block, branch);
    return true;
}

// ---- Calls ----

static bool call_closure_directly(DogTerms *terms, DogIrBlock *block, DogIrInstruction *call) {
    enum { MOST_CAPTURES = 16 };
    DogIrProgram *program = terms->optimiser->program;
    uint32_t results = call->result_count;
    DogTerm *closure = dog_terms_of(terms, call->operands[results]);
    if (closure->key.op != DOG_OP_BIND) return false;
    const DogSignature *full =
        &program->functions.items[closure->key.index]->header.type->signature;
    uint32_t input_count = call->operand_count - results - 1;
    uint32_t capture_count = full->parameter_count - input_count;
    if (capture_count > MOST_CAPTURES) return false;
    for (uint32_t i = 0; i < capture_count; i++) {
        if (!dog_terms_is_held(terms, closure->captures[i], full->parameters[i])) return false;
    }
    DogIrInstruction *direct = dog_ir_new_instruction(program, DOG_OP_CALL, results,
                                                      results + full->parameter_count, call->line);
    direct->index = closure->key.index;
    direct->inlined = call->inlined;
    DogIrOperand *operand = direct->operands;
    for (uint32_t i = 0; i < results; i++) *operand++ = call->operands[i];
    for (uint32_t i = 0; i < capture_count; i++) *operand++ = closure->captures[i]->holder;
    for (uint32_t i = 0; i < input_count; i++) *operand++ = call->operands[results + 1 + i];
    dog_ir_insert(block, call, direct);
    dog_ir_remove(block, call);
    return true;
}

// Propagation gives a receiver the type of what was copied into it, which may be its class.
static bool call_method_directly(DogIrInstruction *call) {
    const DogType *receiver = call->operands[call->result_count].type;
    const char *name = call->type->methods[call->index].name;
    for (uint32_t i = 0; receiver->kind != DOG_TYPE_INTERFACE && i < receiver->method_count; i++) {
        if (strcmp(receiver->methods[i].name, name) != 0) continue;
        call->op = DOG_OP_CALL;
        call->type = NULL;
        call->index = receiver->methods[i].function;
        return true;
    }
    return false;
}

static void visit_unknown(DogTerms *terms, const DogIrInstruction *instruction) {
    dog_terms_forget_memory(terms, dog_aliases_changed(terms->optimiser, terms->uses, instruction));
    for (uint32_t i = 0, count = dog_ir_written_count(instruction); i < count; i++) {
        DogIrOperand result = instruction->operands[i];
        if (result.place == DOG_IR_VARIABLE) dog_terms_assign(terms, result, NULL);
    }
}

static bool visit_indirect_call(DogTerms *terms, DogIrBlock *block, DogIrInstruction *call) {
    bool is_direct = call->op == DOG_OP_CALL_VALUE ? call_closure_directly(terms, block, call)
                                                   : call_method_directly(call);
    terms->optimiser->has_new_calls |= is_direct;
    visit_unknown(terms, call);
    return is_direct;
}

static bool visit(DogTerms *terms, DogIrBlock *block, DogIrInstruction *instruction) {
    improve_operands(terms, instruction);
    DogAliases read;
    if (dog_aliases_is_expression(terms->optimiser, instruction, &read)) {
        visit_expression(terms, block, instruction, read);
        return false;
    }
    switch (instruction->op) {
    case DOG_OP_JUMP_IF:
    case DOG_OP_SWITCH: return visit_branch(terms, block, instruction);
    case DOG_OP_CALL_VALUE:
    case DOG_OP_CALL_METHOD: return visit_indirect_call(terms, block, instruction);
    case DOG_OP_MOVE:
        if (dog_ir_is_memory(instruction->operands[0])) {
            visit_store(terms, instruction);
        } else {
            visit_copy(terms, block, instruction);
        }
        break;
    case DOG_OP_SET_ARRAY: visit_store(terms, instruction); break;
    case DOG_OP_PACK: visit_pack(terms, instruction); break;
    case DOG_OP_BIND: visit_bind(terms, instruction); break;
    case DOG_OP_NEW:
        dog_terms_assign(terms, instruction->operands[0],
                         dog_terms_new(terms, (DogTermKey){.op = DOG_OP_NEW}));
        break;
    case DOG_OP_CHECK_ARRAY: visit_length_check(terms, block, instruction); break;
    case DOG_OP_CHECK_STEP:
    case DOG_OP_CHECK_COUNT: visit_number_check(terms, block, instruction); break;
    default: visit_unknown(terms, instruction); break;
    }
    return false;
}

bool dog_simplify_block(DogTerms *terms, DogIrBlock *block) {
    bool has_changed_flow = false;
    for (DogIrInstruction *at = block->first; at != NULL; at = at->next) {
        has_changed_flow |= visit(terms, block, at);
    }
    return has_changed_flow;
}
