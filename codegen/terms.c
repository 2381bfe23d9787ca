// codegen/terms.c: the table of values, and the facts that tie variables and memory to them.
//
// The table is never rewound. An expression from another branch is still in it, but its holder is
// not known to have it, so it is computed again.
#include "codegen/terms.h"

#include "codegen/aliases.h"
#include "support/hash.h"

void dog_terms_init(DogTerms *terms, DogOptimiser *optimiser, const DogIrUses *uses) {
    uint32_t variable_count = optimiser->function->variables.count;
    size_t size = 2 * (size_t)optimiser->function->block_count;
    for (uint32_t i = 0; i < variable_count; i++) size += uses[i].reads + uses[i].writes;
    uint32_t bucket_count = 16;
    while (bucket_count < size / 2) bucket_count *= 2;
    *terms = (DogTerms){
        .optimiser = optimiser,
        .uses = uses,
        .buckets = DOG_NEW_ARRAY(optimiser->scratch, DogTerm *, bucket_count),
        .bucket_mask = bucket_count - 1,
        .variables = DOG_NEW_ARRAY(optimiser->scratch, DogFact, variable_count),
    };
}

static void set_fact(DogTerms *terms, DogFact *fact, DogTerm *value) {
    DOG_PUSH(terms->optimiser->scratch, &terms->changes, (DogTermChange){fact, *fact});
    *fact = (DogFact){value, ++terms->clock};
}

void dog_terms_rewind(DogTerms *terms, uint32_t count) {
    while (terms->changes.count > count) {
        DogTermChange change = terms->changes.items[--terms->changes.count];
        *change.fact = change.before;
    }
}

// ---- The table ----

DogTerm *dog_terms_new(DogTerms *terms, DogTermKey key) {
    DogTerm *value = DOG_NEW(terms->optimiser->scratch, DogTerm);
    value->key = key;
    return value;
}

static bool same_key(const DogTermKey *a, const DogTermKey *b) {
    return a->op == b->op && a->index == b->index && a->version == b->version &&
           a->type == b->type && a->left == b->left && a->right == b->right;
}

// A stored value may later be tested, so a chain has at most two links.
static DogTerm *resolve(DogTerm *value) {
    while (value != NULL && value->equal.value != NULL) value = value->equal.value;
    return value;
}

DogTerm *dog_terms_find(DogTerms *terms, DogTermKey key) {
    uint64_t hash = dog_hash_word((uintptr_t)key.left, (uint64_t)key.version << 32 | key.index);
    hash = dog_hash_word(hash + key.op + (uintptr_t)key.type, (uintptr_t)key.right);
    DogTerm **bucket = &terms->buckets[hash & terms->bucket_mask];
    for (DogTerm *value = *bucket; value != NULL; value = value->chain) {
        if (same_key(&value->key, &key)) return resolve(value);
    }
    DogTerm *value = dog_terms_new(terms, key);
    value->chain = *bucket;
    *bucket = value;
    return value;
}

void dog_terms_equate(DogTerms *terms, DogTerm *value, DogTerm *equal) {
    if (value != equal && value->key.op != DOG_TERM_CONSTANT) {
        set_fact(terms, &value->equal, equal);
    }
}

// ---- Variables ----

// A variable with one write keeps its value wherever that write dominates.
static DogTerm *known_value(const DogTerms *terms, uint32_t variable) {
    DogFact fact = terms->variables[variable];
    bool is_stale = fact.time < terms->variables_forgotten.time && terms->uses[variable].writes > 1;
    return is_stale ? NULL : resolve(fact.value);
}

static DogTerm *part_of(DogTerms *terms, DogTerm *whole, DogIrOperand operand) {
    if (whole == NULL || dog_ir_is_whole(terms->optimiser->function, operand)) return whole;
    return dog_terms_find(
        terms, (DogTermKey){DOG_TERM_PART, operand.offset, .type = operand.type, .left = whole});
}

static bool holder_has_it(DogTerms *terms, const DogTerm *value) {
    DogIrOperand holder = value->holder;
    if (holder.type == NULL) return false;
    return holder.place == DOG_IR_CONSTANT ||
           part_of(terms, known_value(terms, holder.index), holder) == value;
}

bool dog_terms_is_held(DogTerms *terms, DogTerm *value, const DogType *type) {
    return holder_has_it(terms, value) &&
           (value->holder.type == type || dog_type_fits(value->holder.type, type));
}

bool dog_terms_has(DogTerms *terms, DogIrOperand operand, const DogTerm *value) {
    return dog_ir_is_whole(terms->optimiser->function, operand) &&
           known_value(terms, operand.index) == value;
}

// An output is slow to read, so it is never a holder.
static void offer_holder(DogTerms *terms, DogTerm *value, DogIrOperand holder) {
    if (dog_ir_same_operand(value->holder, holder) || holder_has_it(terms, value)) return;
    if (!dog_ir_is_output(terms->optimiser->function, holder.index)) value->holder = holder;
}

DogTerm *dog_terms_of(DogTerms *terms, DogIrOperand operand) {
    if (operand.place == DOG_IR_CONSTANT) {
        DogTerm *constant =
            dog_terms_find(terms, (DogTermKey){DOG_TERM_CONSTANT, .index = operand.index});
        operand.type = dog_terms_constant(terms, constant)->type;
        constant->holder = operand;
        return constant;
    }
    DogTerm *whole = known_value(terms, operand.index);
    if (whole == NULL) {
        whole = dog_terms_new(terms, (DogTermKey){.op = DOG_TERM_UNKNOWN});
        if (dog_pass_is_volatile(terms->optimiser->function, operand.index)) return whole;
        set_fact(terms, &terms->variables[operand.index], whole);
    }
    DogTerm *value = part_of(terms, whole, operand);
    offer_holder(terms, value, operand);
    return value;
}

void dog_terms_assign(DogTerms *terms, DogIrOperand target, DogTerm *value) {
    const DogIrFunction *function = terms->optimiser->function;
    if (!dog_ir_is_whole(function, target) || dog_pass_is_volatile(function, target.index)) {
        value = NULL;
    }
    DogFact *fact = &terms->variables[target.index];
    if (value == NULL && fact->value == NULL) return;
    set_fact(terms, fact, value);
    if (value != NULL) offer_holder(terms, value, target);
}

void dog_terms_forget_variables(DogTerms *terms) {
    set_fact(terms, &terms->variables_forgotten, NULL);
}

// ---- Memory ----

void dog_terms_forget_memory(DogTerms *terms, DogAliases changed) {
    if (changed == DOG_ALIASES_ALL) {
        set_fact(terms, &terms->all_memory, NULL);
        return;
    }
    for (; changed != 0; changed &= changed - 1) {
        set_fact(terms, &terms->memory[__builtin_ctzll(changed)], NULL);
    }
}

uint32_t dog_terms_version(const DogTerms *terms, DogAliases read) {
    uint32_t version = read == 0 ? 0 : terms->all_memory.time;
    for (; read != 0; read &= read - 1) {
        uint32_t time = terms->memory[__builtin_ctzll(read)].time;
        if (time > version) version = time;
    }
    return version;
}
