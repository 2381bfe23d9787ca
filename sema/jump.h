// sema/jump.h: labels, jumps and out-of-line code.
#ifndef DOG_SEMA_JUMP_H
#define DOG_SEMA_JUMP_H

#include "sema/function.h"

// A block, an interrupt or an archived segment. A span is empty where there is no such thing.
struct DogPiece {
    const DogAstStatement *ast;
    DogStatement *statement;
    DogUnitKind kind; // of an archived segment, main flow until its exit says otherwise
    uint32_t index;   // in its body's `pieces`
    DogSpan first_exit, first_return, first_suspension;
    DogScope *scope;
    DogSymbol *newest_shared;
    bool is_damaged; // a segment whose end is faulty, so that its kind is in doubt
};

typedef struct DogLabelInfo {
    DogCheckedLabel checked;
    DogPiece *piece;  // that it is in, or names; NULL in the function's own flow
    bool names_piece; // it is the name of a block or an interrupt
    DogScope *scope;
    DogSymbol *newest_variable;
    uint32_t finally_depth;
    DogLoopInfo *loop; // that it labels, while that is in hand
} DogLabelInfo;

typedef struct DogJump {
    DogStatement *statement;
    DogAstName target;
    DogPiece *piece; // that it is in, or NULL
    uint32_t time;   // by the checker's clock
    uint32_t finally_depth;
    DogLabelInfo *label; // once it is resolved; NULL if the jump is faulty
} DogJump;

void dog_check_label(DogChecker *checker, DogAstName name, DogBlock *block);

// Checks a `goto`, `gosub` or `interrupt_into`, and returns whether it can complete.
bool dog_check_jump(DogChecker *checker, const DogAstStatement *ast, DogBlock *block);

void dog_check_piece(DogChecker *checker, const DogAstStatement *ast, DogBlock *block);

// `ret_far` or `interrupt_ret`.
void dog_check_piece_exit(DogChecker *checker, const DogAstStatement *ast, DogBlock *block);

// Checks that a `yield`, or a call that may yield, can stand here.
void dog_check_suspension(DogChecker *checker, DogSpan span);

// Returns false if a `return` cannot stand here.
bool dog_check_return_place(DogChecker *checker, DogSpan span);

// Returns false if `word`, which goes to a place inside `depth` finally blocks, would leave one.
bool dog_check_stays_in_finally(DogChecker *checker, uint32_t depth, DogSpan span,
                                const char *word);

// At the end of a body, resolves its jumps and groups its out-of-line code into units.
void dog_check_jumps(DogChecker *checker);

static inline bool dog_sema_is_present(DogSpan span) { return span.end != 0; }

#endif
