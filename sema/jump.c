// sema/jump.c: where control may go inside one function.
//
// A jump may name a label that comes later, and an archived segment's kind is known only at its
// end. So jumps are recorded as they are met, and judged when the body has been checked.
#include "sema/jump.h"

#include "sema/index.h"
#include "sema/node.h"
#include "sema/scope.h"
#include "sema/statement.h"
#include "sema/unit.h"
#include "sema/warning.h"

static const char *kind_text(DogUnitKind kind) {
    if (kind == DOG_UNIT_MAIN) return "main flow";
    return kind == DOG_UNIT_BLOCK ? "block code" : "interrupt code";
}

static DogUnitKind kind_of(const DogPiece *piece) {
    return piece == NULL ? DOG_UNIT_MAIN : piece->kind;
}

static void keep_first(DogSpan *first, DogSpan span) {
    if (!dog_sema_is_present(*first)) *first = span;
}

// Variables declared from here on are not sure to have values when out-of-line code runs.
static void end_sharing(DogChecker *checker, DogSpan span, const char *what) {
    DogBody *body = checker->body;
    if (body->piece != NULL || body->sharing_ender != NULL) return;
    body->sharing_ender = what;
    body->sharing_end = span;
}

static void report_leaving_finally(DogChecker *checker, DogSpan span, const char *word) {
    dog_sema_error(checker, span, "'%s' cannot leave a 'finally' block", word);
    dog_sema_advise(checker, "a 'finally' runs to its end or throws; move this after the 'try'");
}

bool dog_check_stays_in_finally(DogChecker *checker, uint32_t depth, DogSpan span,
                                const char *word) {
    if (checker->body->finally_depth == depth) return true;
    report_leaving_finally(checker, span, word);
    return false;
}

void dog_check_suspension(DogChecker *checker, DogSpan span) {
    DogBody *body = checker->body;
    end_sharing(checker, span, "suspension");
    if (body->finally_depth > 0) {
        dog_sema_error(checker, span, "cannot suspend inside a 'finally' block");
    } else if (body->piece != NULL) {
        keep_first(&body->piece->first_suspension, span);
    }
}

bool dog_check_return_place(DogChecker *checker, DogSpan span) {
    DogPiece *piece = checker->body->piece;
    if (!dog_check_stays_in_finally(checker, 0, span, "return")) return false;
    if (piece != NULL) keep_first(&piece->first_return, span);
    return kind_of(piece) == DOG_UNIT_MAIN;
}

static DogLabelInfo *add_label(DogChecker *checker, DogAstName name, DogBlock *block) {
    DogBody *body = checker->body;
    DogCheckedFunction *function = body->routine->function;
    DogLabelInfo *label = DOG_NEW(checker->arena, DogLabelInfo);
    *label = (DogLabelInfo){
        .checked = {.name = dog_sema_name_text(name),
                    .index = function->labels.count,
                    .try_depth = body->try_depth},
        .piece = body->piece,
        .scope = checker->scope,
        .newest_variable = body->newest_variable,
        .finally_depth = body->finally_depth,
    };
    DOG_PUSH(checker->arena, &function->labels, &label->checked);
    DogSymbol *symbol = dog_symbol_new(checker, DOG_SYMBOL_LABEL, name);
    symbol->label = label;
    dog_namespace_add(checker, &body->labels, symbol);
    dog_node_statement(checker, block, DOG_STATEMENT_LABEL, name.span.start)->label =
        &label->checked;
    return label;
}

void dog_check_label(DogChecker *checker, DogAstName name, DogBlock *block) {
    end_sharing(checker, name.span, "label");
    add_label(checker, name, block);
}

static void add_jump(DogChecker *checker, DogStatementKind kind, uint32_t offset, DogAstName target,
                     DogBlock *block) {
    DogBody *body = checker->body;
    DOG_PUSH(checker->arena, &body->jumps,
             (DogJump){.statement = dog_node_statement(checker, block, kind, offset),
                       .target = target,
                       .piece = body->piece,
                       .time = ++checker->clock,
                       .finally_depth = body->finally_depth});
}

bool dog_check_jump(DogChecker *checker, const DogAstStatement *ast, DogBlock *block) {
    DogSpan word = dog_sema_first_word(checker, ast);
    end_sharing(checker, word, "jump");
    if (ast->kind == DOG_AST_GOTO) {
        add_jump(checker, DOG_STATEMENT_GOTO, word.start, ast->jump.target, block);
        return false;
    }
    bool is_gosub = ast->kind == DOG_AST_GOSUB;
    bool has_then = ast->jump.then.name != NULL;
    if (dog_check_stays_in_finally(checker, 0, word, is_gosub ? "gosub" : "interrupt_into")) {
        add_jump(checker, is_gosub ? DOG_STATEMENT_GOSUB : DOG_STATEMENT_INTERRUPT_INTO, word.start,
                 ast->jump.target, block);
        if (has_then) add_jump(checker, DOG_STATEMENT_GOTO, word.start, ast->jump.then, block);
    }
    return !has_then;
}

// ---- Out-of-line code ----

static const char *exit_word(DogUnitKind kind) {
    return kind == DOG_UNIT_BLOCK ? "ret_far" : "interrupt_ret";
}

static void add_exit(DogChecker *checker, DogUnitKind kind, uint32_t offset, DogBlock *block) {
    dog_node_statement(checker, block,
                       kind == DOG_UNIT_BLOCK ? DOG_STATEMENT_RET_FAR : DOG_STATEMENT_INTERRUPT_RET,
                       offset);
}

void dog_check_piece_exit(DogChecker *checker, const DogAstStatement *ast, DogBlock *block) {
    DogUnitKind kind = ast->kind == DOG_AST_RET_FAR ? DOG_UNIT_BLOCK : DOG_UNIT_INTERRUPT;
    DogSpan word = dog_sema_first_word(checker, ast);
    DogPiece *piece = checker->body->piece;
    if (piece == NULL) {
        dog_sema_error(checker, word, "'%s' can stand only in %s or an 'archived' segment",
                       exit_word(kind), kind == DOG_UNIT_BLOCK ? "a 'block'" : "an 'interrupt'");
        dog_sema_advise(checker, "'return' leaves a function");
        return;
    }
    if (piece->kind == DOG_UNIT_MAIN) {
        piece->kind = kind;
        piece->first_exit = word;
    }
    if (piece->kind != kind) {
        dog_sema_error(checker, word, "'%s' cannot stand in %s, which leaves by '%s'",
                       exit_word(kind), kind_text(piece->kind), exit_word(piece->kind));
        if (dog_sema_is_present(piece->first_exit)) {
            dog_sema_note(checker, piece->first_exit, "this makes the segment %s",
                          kind_text(piece->kind));
        }
    } else if (dog_check_stays_in_finally(checker, 0, word, exit_word(kind))) {
        add_exit(checker, kind, word.start, block);
    }
}

static void check_piece_rules(DogChecker *checker, const DogPiece *piece) {
    if (piece->kind != DOG_UNIT_MAIN && dog_sema_is_present(piece->first_return)) {
        dog_sema_error(checker, piece->first_return, "%s cannot 'return'; only main flow can",
                       kind_text(piece->kind));
        dog_sema_advise(checker, "leave it with '%s', and return from where it was entered",
                        exit_word(piece->kind));
    }
    if (piece->kind == DOG_UNIT_INTERRUPT && dog_sema_is_present(piece->first_suspension)) {
        dog_sema_error(checker, piece->first_suspension, "interrupt code cannot suspend");
        dog_sema_advise(
            checker, "it may run while its coroutine is already suspended; use a 'block' instead");
    }
}

static void check_piece_body(DogChecker *checker, DogPiece *piece) {
    const DogAstStatement *ast = piece->ast;
    const DogAstScope *scope = ast->out_of_line.body;
    DogBlock *block = &piece->statement->piece.body;
    if (ast->kind != DOG_AST_ARCHIVED) {
        DogLabelInfo *label = add_label(checker, ast->out_of_line.name, block);
        label->names_piece = true;
        label->checked.is_entry = true;
        label->checked.is_interrupt = ast->kind == DOG_AST_INTERRUPT;
    }
    uint32_t count = scope->statements.count;
    piece->is_damaged =
        count > 0 && scope->statements.items[count - 1]->kind == DOG_AST_STATEMENT_ERROR;
    if (!dog_check_statements(checker, &scope->statements, block)) return;
    if (ast->kind != DOG_AST_ARCHIVED) {
        add_exit(checker, piece->kind, scope->span.end - 1, block);
        return;
    }
    piece->is_damaged = true;
    dog_sema_error(checker, dog_sema_first_word(checker, ast),
                   "an 'archived' segment must not complete");
    dog_sema_advise(checker,
                    "nothing follows it, so end it with 'ret_far', 'interrupt_ret', 'goto', "
                    "'return' or 'throw'");
}

void dog_check_piece(DogChecker *checker, const DogAstStatement *ast, DogBlock *block) {
    DogBody *body = checker->body;
    DogPiece *piece = DOG_NEW(checker->arena, DogPiece);
    piece->ast = ast;
    piece->index = body->pieces.count;
    piece->statement =
        dog_node_statement(checker, block, DOG_STATEMENT_OUT_OF_LINE, ast->span.start);
    piece->statement->piece.is_archived = ast->kind == DOG_AST_ARCHIVED;
    if (ast->kind == DOG_AST_BLOCK) piece->kind = DOG_UNIT_BLOCK;
    if (ast->kind == DOG_AST_INTERRUPT) piece->kind = DOG_UNIT_INTERRUPT;
    DOG_PUSH(checker->arena, &body->pieces, piece);

    dog_scope_open(checker, ast->out_of_line.body);
    piece->scope = checker->scope;
    piece->newest_shared = body->newest_shared;
    body->newest_variable = body->newest_shared;
    body->piece = piece;
    check_piece_body(checker, piece);
    body->piece = NULL;
    dog_scope_close(checker);
    check_piece_rules(checker, piece);
}

// ---- Resolving jumps ----

static bool is_directly_in_segment(const DogLabelInfo *label) {
    return label->piece != NULL && label->piece->ast->kind == DOG_AST_ARCHIVED &&
           label->scope == label->piece->scope;
}

// Checks that the label can be entered from outside the out-of-line code that it is in.
static bool check_entry(DogChecker *checker, const DogJump *jump, const DogSymbol *symbol) {
    const DogLabelInfo *label = symbol->label;
    const char *name = symbol->name->bytes;
    if (!label->names_piece && !is_directly_in_segment(label)) {
        dog_sema_error(checker, jump->target.span, "cannot jump into the braces that hold '%s'",
                       name);
        dog_symbol_note(checker, symbol);
        dog_sema_advise(
            checker, "from outside, only a label directly in an 'archived' segment can be reached");
        return false;
    }
    if (label->newest_variable == label->piece->newest_shared) return true;
    dog_sema_error(checker, jump->target.span,
                   "the segment cannot be entered at '%s', where its variable '%s' is in scope",
                   name, label->newest_variable->name->bytes);
    dog_symbol_note(checker, label->newest_variable);
    dog_sema_advise(checker,
                    "move the label above that declaration, or put the declaration in braces");
    return false;
}

static void advise_entering(DogChecker *checker, const DogSymbol *symbol) {
    static const char *const words[] = {"goto", "gosub", "interrupt_into"};
    dog_symbol_note(checker, symbol);
    dog_sema_advise(checker, "it is entered by '%s %s;'", words[kind_of(symbol->label->piece)],
                    symbol->name->bytes);
}

// Scopes nest, so if the label's newest variable is in scope at the jump, all its others are too.
static bool check_skipped_variables(DogChecker *checker, const DogJump *jump,
                                    const DogLabelInfo *label) {
    const DogSymbol *variable = label->newest_variable;
    if (variable == NULL) return true;
    bool is_hidden = jump->piece != NULL && variable->is_unshared;
    if (!is_hidden && variable->declared_at < jump->time &&
        dog_scope_holds(variable->scope, jump->time)) {
        return true;
    }
    dog_sema_error(checker, jump->target.span, "this jump to '%s' skips the declaration of '%s'",
                   label->checked.name, variable->name->bytes);
    dog_symbol_note(checker, variable);
    dog_sema_advise(checker,
                    jump->piece == NULL
                        ? "move that above the jump, or put it in braces of its own"
                        : "move that among the variables that this out-of-line code shares, "
                          "or put it in braces of its own");
    return false;
}

static bool check_goto(DogChecker *checker, const DogJump *jump, const DogSymbol *symbol) {
    const DogLabelInfo *label = symbol->label;
    DogUnitKind from = kind_of(jump->piece);
    DogUnitKind to = kind_of(label->piece);
    if (label->names_piece) {
        dog_sema_error(checker, jump->target.span, "'goto' and 'then' cannot name %s",
                       to == DOG_UNIT_BLOCK ? "a 'block'" : "an 'interrupt'");
        advise_entering(checker, symbol);
        return false;
    }
    if (!dog_scope_holds(label->scope, jump->time) && !check_entry(checker, jump, symbol)) {
        return false;
    }
    if (from != to) {
        dog_sema_error(checker, jump->target.span, "cannot go from %s to '%s', which is %s",
                       kind_text(from), symbol->name->bytes, kind_text(to));
        if (to != DOG_UNIT_MAIN) {
            advise_entering(checker, symbol);
        } else {
            dog_sema_advise(checker,
                            "leave with '%s'; a 'then' where this code is entered chooses "
                            "the label to come back at",
                            exit_word(from));
        }
        return false;
    }
    if (jump->finally_depth != label->finally_depth) {
        report_leaving_finally(checker, jump->target.span, "goto");
        return false;
    }
    return check_skipped_variables(checker, jump, label);
}

static bool check_entering(DogChecker *checker, const DogJump *jump, const DogSymbol *symbol) {
    bool is_gosub = jump->statement->kind == DOG_STATEMENT_GOSUB;
    DogUnitKind wanted = is_gosub ? DOG_UNIT_BLOCK : DOG_UNIT_INTERRUPT;
    const DogPiece *piece = symbol->label->piece;
    if (piece != NULL && piece->is_damaged) return false;
    if (kind_of(piece) == wanted) return check_entry(checker, jump, symbol);
    dog_sema_error(checker, jump->target.span, "'%s' enters %s, but '%s' is %s",
                   is_gosub ? "gosub" : "interrupt_into", kind_text(wanted), symbol->name->bytes,
                   kind_text(kind_of(piece)));
    advise_entering(checker, symbol);
    return false;
}

static void resolve(DogChecker *checker, DogJump *jump) {
    const DogNamespace *labels = &checker->body->labels;
    const DogName *name = jump->target.name;
    dog_index_search(checker, jump->target.span, DOG_LOOKUP_LABEL, &labels->symbols);
    DogSymbol *symbol = dog_namespace_find(labels, name);
    if (symbol == NULL) {
        if (dog_ast_name_was_skipped(checker->file->ast, name)) return;
        dog_sema_error(checker, jump->target.span,
                       "this function has no label, block or interrupt named '%s'%s", name->bytes,
                       dog_namespace_suggest(checker, labels, name));
        return;
    }
    dog_symbol_use(checker, symbol, jump->target.span);
    bool is_goto = jump->statement->kind == DOG_STATEMENT_GOTO;
    if (!(is_goto ? check_goto(checker, jump, symbol) : check_entering(checker, jump, symbol))) {
        return;
    }
    jump->label = symbol->label;
    jump->label->checked.is_entry |= !is_goto;
    jump->statement->label = &jump->label->checked;
}

void dog_check_jumps(DogChecker *checker) {
    DogBody *body = checker->body;
    for (uint32_t i = 0; i < body->jumps.count; i++) resolve(checker, &body->jumps.items[i]);
    if (body->pieces.count > 0) dog_check_units(checker);
    dog_warn_about_pieces(checker);
}
