// codegen/terms.h: what is known about variables and memory at one point of a function.
//
// A DogTerm stands for a value that the running function computes, and two values with the same
// term are equal. An expression's value is found by its operation, its inputs' values and the
// version of the memory that it reads. Everything that holds only in a part of the function is a
// DogFact, and can be taken back.
#ifndef DOG_CODEGEN_TERMS_H
#define DOG_CODEGEN_TERMS_H

#include "codegen/pass.h"

typedef struct DogTerm DogTerm;

// A key's `op` is a DogOp, or one of these.
enum { DOG_TERM_UNKNOWN = DOG_OP_COUNT, DOG_TERM_CONSTANT, DOG_TERM_PART };

typedef struct DogTermKey {
    uint32_t op, index, version;
    const DogType *type;
    DogTerm *left, *right;
} DogTermKey;

typedef struct DogFact {
    DogTerm *value;
    uint32_t time;
} DogFact;

struct DogTerm {
    DogTermKey key;
    DogFact equal;       // a value to use in its place: what was stored, or a test's outcome
    DogIrOperand holder; // where it was last known to be: see dog_terms_is_held
    DogTerm **captures;  // of a closure
    DogTerm *chain;
};

typedef struct DogTermChange {
    DogFact *fact;
    DogFact before;
} DogTermChange;

typedef struct DogTerms {
    DogOptimiser *optimiser;
    const DogIrUses *uses;
    DogTerm **buckets;
    uint32_t bucket_mask;
    uint32_t clock;
    DogFact *variables;
    DogFact variables_forgotten;    // when all that have several writes last were
    DogFact memory[64], all_memory; // when each kind last changed, and when all did
    DOG_LIST(DogTermChange) changes;
} DogTerms;

void dog_terms_init(DogTerms *terms, DogOptimiser *optimiser, const DogIrUses *uses);

// Takes back all but the first `count` of `changes`.
void dog_terms_rewind(DogTerms *terms, uint32_t count);

// Makes a value that equals no other.
DogTerm *dog_terms_new(DogTerms *terms, DogTermKey key);

// Returns the value with this key, which is made if need be.
DogTerm *dog_terms_find(DogTerms *terms, DogTermKey key);

// The value of a constant, a variable or a part of one.
DogTerm *dog_terms_of(DogTerms *terms, DogIrOperand operand);

// Whether its holder has it now, and can stand where a `type` is wanted.
bool dog_terms_is_held(DogTerms *terms, DogTerm *value, const DogType *type);

// Whether the operand is a whole variable that is known to have this value already.
bool dog_terms_has(DogTerms *terms, DogIrOperand operand, const DogTerm *value);

void dog_terms_equate(DogTerms *terms, DogTerm *value, DogTerm *equal);

// Records a write to a variable or a part. `value` is NULL if it is unknown.
void dog_terms_assign(DogTerms *terms, DogIrOperand target, DogTerm *value);

void dog_terms_forget_variables(DogTerms *terms);
void dog_terms_forget_memory(DogTerms *terms, DogAliases changed);
uint32_t dog_terms_version(const DogTerms *terms, DogAliases read);

// The constant that a value is, or NULL. It moves when the program gains a constant.
static inline const DogConstant *dog_terms_constant(const DogTerms *terms, const DogTerm *value) {
    if (value == NULL || value->key.op != DOG_TERM_CONSTANT) return NULL;
    return &terms->optimiser->program->constants.items[value->key.index];
}

#endif
