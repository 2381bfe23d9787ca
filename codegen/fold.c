// codegen/fold.c: works out expressions whose value is known before they run.
#include "codegen/fold.h"

#include "bytecode/evaluate.h"

static DogTerm *value_of_integer(DogTerms *terms, const DogType *type, int64_t integer) {
    return dog_terms_of(terms, dog_ir_integer(terms->optimiser->program, type, integer));
}

DogTerm *dog_fold_truth(DogTerms *terms, bool truth) {
    return value_of_integer(terms, &dog_type_bool, truth);
}

// The remainder of doubles is the C library's, so it is left to the machine that runs the program.
static DogTerm *evaluate(DogTerms *terms, DogOp op, const DogConstant *left,
                         const DogConstant *right) {
    DogConstant result;
    if (op == DOG_OP_MOD_DOUBLE || dog_evaluate(op, left, right, &result) != DOG_FAULT_NONE) {
        return NULL;
    }
    return dog_terms_of(terms, dog_ir_constant(terms->optimiser->program, result));
}

static bool is_integer(const DogConstant *constant, int64_t integer) {
    return constant != NULL && constant->integer == integer;
}

// Whether `x op constant` is always x. Adding 0.0 is not so, for it makes -0.0 positive.
static bool is_neutral(DogOp op, const DogConstant *constant) {
    switch (op) {
    case DOG_OP_ADD_INT:
    case DOG_OP_SUB_INT:
    case DOG_OP_ADD_WRAP_INT:
    case DOG_OP_SUB_WRAP_INT:
    case DOG_OP_OR_INT:
    case DOG_OP_XOR_INT:
    case DOG_OP_SHL_INT:
    case DOG_OP_SHR_INT:
    case DOG_OP_USHR_INT:
    case DOG_OP_SUB_DOUBLE: return is_integer(constant, 0);
    case DOG_OP_MUL_INT:
    case DOG_OP_MUL_WRAP_INT:
    case DOG_OP_DIV_INT: return is_integer(constant, 1);
    case DOG_OP_AND_INT: return is_integer(constant, -1);
    case DOG_OP_MUL_DOUBLE: return constant != NULL && constant->real == 1.0;
    default: return false;
    }
}

static bool is_commutative(DogOp op) {
    return op == DOG_OP_ADD_INT || op == DOG_OP_MUL_INT || op == DOG_OP_ADD_WRAP_INT ||
           op == DOG_OP_MUL_WRAP_INT || op == DOG_OP_AND_INT || op == DOG_OP_OR_INT ||
           op == DOG_OP_XOR_INT || op == DOG_OP_MUL_DOUBLE;
}

static DogTerm *fold_arithmetic(DogTerms *terms, DogOp op, DogTerm *left, DogTerm *right) {
    const DogConstant *a = dog_terms_constant(terms, left);
    const DogConstant *b = dog_terms_constant(terms, right);
    if (a != NULL && (b != NULL || right == NULL)) return evaluate(terms, op, a, b);
    if (is_neutral(op, b)) return left;
    if (is_commutative(op) && is_neutral(op, a)) return right;
    if (op == DOG_OP_MUL_INT && (is_integer(a, 0) || is_integer(b, 0))) {
        return value_of_integer(terms, &dog_type_int, 0);
    }
    if (op == DOG_OP_NOT_BOOL && left->key.op == DOG_OP_NOT_BOOL) return left->key.left;
    if (left == right && op >= DOG_OP_EQ_INT && op <= DOG_OP_LE_INT) {
        return dog_fold_truth(terms, op == DOG_OP_EQ_INT || op == DOG_OP_LE_INT);
    }
    return NULL;
}

static DogTerm *fold_is_nil(DogTerms *terms, const DogType *type, const DogTerm *subject) {
    const DogConstant *constant = dog_terms_constant(terms, subject);
    if (constant != NULL) return dog_fold_truth(terms, dog_type_can_be_nil(constant->type));
    uint32_t op = subject->key.op;
    bool is_present = !dog_type_can_be_nil(type) || op == DOG_OP_WRAP || op == DOG_OP_NEW ||
                      op == DOG_OP_BIND ||
                      (subject->holder.type != NULL && !dog_type_can_be_nil(subject->holder.type));
    return is_present ? dog_fold_truth(terms, false) : NULL;
}

// A reference is its own optional, so it needs no unwrapping where its type shows it to be there.
static DogTerm *fold_unwrap(DogTerms *terms, const DogType *optional, DogTerm *subject) {
    if (optional->kind != DOG_TYPE_OPTIONAL) return NULL;
    if (subject->key.op == DOG_OP_WRAP) return subject->key.left;
    return dog_terms_is_held(terms, subject, optional->element) ? subject : NULL;
}

static DogTerm *fold_byte(DogTerms *terms, const DogConstant *text, const DogConstant *index) {
    if (text == NULL || index == NULL || (uint64_t)index->integer >= text->string.length) {
        return NULL;
    }
    return value_of_integer(terms, &dog_type_int, (uint8_t)text->string.bytes[index->integer]);
}

DogTerm *dog_fold(DogTerms *terms, const DogIrInstruction *instruction, DogTerm *left,
                  DogTerm *right) {
    const DogConstant *constant = dog_terms_constant(terms, left);
    switch (instruction->op) {
    case DOG_OP_IS_NIL: return fold_is_nil(terms, instruction->operands[1].type, left);
    case DOG_OP_UNWRAP: return fold_unwrap(terms, instruction->type, left);
    case DOG_OP_GET_STRING: return fold_byte(terms, constant, dog_terms_constant(terms, right));
    case DOG_OP_LENGTH_STRING:
        if (constant == NULL) return NULL;
        return value_of_integer(terms, &dog_type_int, (int64_t)constant->string.length);
    case DOG_OP_INT_TO_ENUM:
        if (constant == NULL || (uint64_t)constant->integer >= instruction->type->field_count) {
            return NULL;
        }
        return value_of_integer(terms, instruction->type, constant->integer);
    default: break;
    }
    DogForms forms = dog_operations[instruction->op].forms;
    if (forms == DOG_FORMS_MOVE || forms > DOG_FORMS_COMPARISON) return NULL;
    return fold_arithmetic(terms, instruction->op, left, right);
}

// Dividing by a power of two is multiplying by its reciprocal, when that is a normal double too.
void dog_fold_strength(DogIrProgram *program, DogIrInstruction *instruction) {
    if (instruction->op != DOG_OP_DIV_DOUBLE) return;
    DogIrOperand *divisor = &instruction->operands[2];
    if (divisor->place != DOG_IR_CONSTANT) return;
    DogConstant constant = program->constants.items[divisor->index];
    const uint64_t fraction_bits = (UINT64_C(1) << 52) - 1;
    if (((uint64_t)constant.integer & fraction_bits) != 0 || !isnormal(constant.real)) return;
    constant.real = 1.0 / constant.real;
    if (!isnormal(constant.real)) return;
    instruction->op = DOG_OP_MUL_DOUBLE;
    *divisor = dog_ir_constant(program, constant);
}
