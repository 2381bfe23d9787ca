// parser/repair.c: tries a few likely edits, and keeps the one after which the most tokens parse.
//
// This is Burke and Fisher's method, limited to edits that people really need, since a wild one
// would only move the error into a later stage.
#include "parser/repair.h"

#include "parser/braces.h"

enum {
    TRIAL_TOKENS = 24, // how far ahead an edit is tried
    CONVINCING = 3,    // how many tokens must parse after one that is a guess
};

// Stands for the token's kind in a repair that drops it.
#define DROPPED DOG_TOKEN_STRAY

typedef struct Repair {
    DogInsertions insertions;
    DogTokenKind kind; // what the token becomes
    uint32_t score;    // 0 if there is no repair
} Repair;

// ---- Choosing ----

// Counts the tokens that parse after the repair, starting with the one that did not fit.
static uint32_t trial(const DogParser *parser, const DogGrammarProbe *here, const Repair *repair) {
    DogGrammarProbe probe = *here;
    for (uint32_t i = 0; i < repair->insertions.count; i++) {
        if (!dog_probe_shift(&probe, repair->insertions.kinds[i])) return 0;
    }
    DogLexer ahead = parser->lexer;
    DogTokenKind kind = repair->kind;
    for (uint32_t count = 0; count < TRIAL_TOKENS; count++, kind = dog_parser_peek(&ahead).kind) {
        if (kind != DROPPED && !dog_probe_shift(&probe, kind)) return count;
        if (kind == DOG_TOKEN_END) break;
    }
    return TRIAL_TOKENS;
}

// Of equal repairs, the first that is considered wins.
static void consider(const DogParser *parser, const DogGrammarProbe *here, Repair repair,
                     Repair *best) {
    repair.score = trial(parser, here, &repair);
    if (repair.score >= CONVINCING && repair.score > best->score) *best = repair;
}

static bool follows_a_break(DogToken token) {
    return token.line_breaks != 0 || token.kind == DOG_TOKEN_END ||
           token.kind == DOG_TOKEN_RIGHT_BRACE;
}

static bool is_plausible(const DogParser *parser, const DogGrammarProbe *probe, DogTokenKind kind,
                         bool is_first) {
    DogToken token = parser->token;
    switch (kind) {
    case DOG_TOKEN_SEMICOLON:
        if (follows_a_break(token)) return true;
        // Within a line, `a b` is not two statements; `f() g()` and `x = 1 return` are.
        return is_first &&
               (dog_token_is_reserved(token.kind) ||
                (dog_token_is_name(token.kind) && !dog_token_is_name(parser->previous.kind)));
    case DOG_TOKEN_MISSING_SCOPE:
        return token.line_breaks != 0 ? token.indentation <= parser->statement_indentation
                                      : follows_a_break(token);
    case DOG_TOKEN_MISSING_OPERAND: // never a whole statement
        return !dog_probe_accepts(probe, DOG_TOKEN_RIGHT_BRACE) &&
               !dog_probe_wants_declaration(probe);
    default: return true;
    }
}

// Adds the next token of those that finish what is open. Returns false if none does.
static bool extend_ending(const DogParser *parser, DogGrammarProbe *probe,
                          DogInsertions *insertions) {
    static const DogTokenKind endings[] = {
        DOG_TOKEN_RIGHT_PAREN,    DOG_TOKEN_RIGHT_BRACKET, DOG_TOKEN_SEMICOLON,
        DOG_TOKEN_MISSING_MEMBER, DOG_TOKEN_MISSING_SCOPE, DOG_TOKEN_MISSING_OPERAND,
    };
    if (insertions->count == DOG_MAX_INSERTIONS) return false;
    for (size_t i = 0; i < DOG_COUNT(endings); i++) {
        if (dog_probe_accepts(probe, endings[i]) &&
            is_plausible(parser, probe, endings[i], insertions->count == 0)) {
            insertions->kinds[insertions->count++] = endings[i];
            return dog_probe_shift(probe, endings[i]);
        }
    }
    return false;
}

// Finishes unfinished code: `print(hero.` takes a member, a `)` and a `;`.
static void consider_ending(DogParser *parser, const DogGrammarProbe *here, Repair *best) {
    Repair repair = {.kind = parser->token.kind};
    DogGrammarProbe probe = *here;
    while (repair.score == 0) {
        if (!extend_ending(parser, &probe, &repair.insertions)) return;
        bool scope_ends =
            dog_probe_accepts(&probe, DOG_TOKEN_RIGHT_BRACE) && dog_braces_left_open(parser);
        repair.score = scope_ends ? TRIAL_TOKENS : trial(parser, here, &repair);
    }
    bool is_likely = follows_a_break(parser->token) || repair.kind == DOG_TOKEN_SEMICOLON;
    if ((is_likely || repair.score >= CONVINCING) && repair.score > best->score) *best = repair;
}

static void consider_insertions(const DogParser *parser, const DogGrammarProbe *here,
                                Repair *best) {
    // At the start of a statement these would make a label or a list of targets out of anything.
    if (dog_probe_accepts(here, DOG_TOKEN_COMPOUND_ASSIGN)) return;
    DogTokenKind kind = parser->token.kind;
    bool after_value = dog_probe_accepts(here, DOG_TOKEN_PLUS);
    Repair comma = {.insertions = {{DOG_TOKEN_COMMA}, 1}, .kind = kind};
    Repair colon = {.insertions = {{DOG_TOKEN_COLON}, 1}, .kind = kind};
    consider(parser, here, after_value ? comma : colon, best);
    consider(parser, here, after_value ? colon : comma, best);
    consider(parser, here, (Repair){.insertions = {{DOG_TOKEN_ARROW}, 1}, .kind = kind}, best);
    consider(parser, here, (Repair){.insertions = {{DOG_TOKEN_ASSIGN}, 1}, .kind = kind}, best);
}

static void consider_replacements(const DogParser *parser, const DogGrammarProbe *here,
                                  Repair *best) {
    static const DogTokenKind confusions[][2] = {
        {DOG_TOKEN_ASSIGN, DOG_TOKEN_EQUAL},
        {DOG_TOKEN_EQUAL, DOG_TOKEN_ASSIGN},
        {DOG_TOKEN_COLON, DOG_TOKEN_ARROW},
        {DOG_TOKEN_COLON, DOG_TOKEN_FAT_ARROW},
        {DOG_TOKEN_COLON, DOG_TOKEN_SEMICOLON},
        {DOG_TOKEN_ARROW, DOG_TOKEN_FAT_ARROW},
        {DOG_TOKEN_FAT_ARROW, DOG_TOKEN_ARROW},
        {DOG_TOKEN_COMMA, DOG_TOKEN_SEMICOLON},
        {DOG_TOKEN_SEMICOLON, DOG_TOKEN_COMMA},
        {DOG_TOKEN_RIGHT_PAREN, DOG_TOKEN_RIGHT_BRACKET},
        {DOG_TOKEN_RIGHT_BRACKET, DOG_TOKEN_RIGHT_PAREN},
        {DOG_TOKEN_SEMICOLON, DROPPED},
        {DOG_TOKEN_COMMA, DROPPED},
        {DOG_TOKEN_RIGHT_PAREN, DROPPED},
        {DOG_TOKEN_RIGHT_BRACKET, DROPPED},
    };
    if (parser->token.kind == DOG_TOKEN_RIGHT_BRACE && parser->depth == 0) {
        consider(parser, here, (Repair){.kind = DROPPED}, best);
    }
    for (size_t i = 0; i < DOG_COUNT(confusions); i++) {
        if (confusions[i][0] != parser->token.kind) continue;
        consider(parser, here, (Repair){.kind = confusions[i][1]}, best);
    }
}

static Repair best_repair(DogParser *parser, const DogGrammarProbe *here) {
    Repair best = {.kind = parser->token.kind};
    Repair as_name = {.kind = DOG_TOKEN_NAME};
    bool is_reserved = dog_token_is_reserved(parser->token.kind);
    // A keyword that starts a line most likely starts a statement too.
    if (is_reserved && parser->token.line_breaks == 0) consider(parser, here, as_name, &best);
    consider_ending(parser, here, &best);
    if (is_reserved) consider(parser, here, as_name, &best);
    consider_replacements(parser, here, &best);
    consider_insertions(parser, here, &best);
    return best;
}

// ---- Reporting ----

// Names the tokens that could end or go on with what is open; operators would only be noise.
static const char *describe_punctuation(DogParser *parser, const DogGrammarProbe *here) {
    static const DogTokenKind kinds[] = {
        DOG_TOKEN_LEFT_PAREN,    DOG_TOKEN_COLON,       DOG_TOKEN_ASSIGN,    DOG_TOKEN_IN,
        DOG_TOKEN_FAT_ARROW,     DOG_TOKEN_ARROW,       DOG_TOKEN_COMMA,     DOG_TOKEN_RIGHT_PAREN,
        DOG_TOKEN_RIGHT_BRACKET, DOG_TOKEN_STRING_TAIL, DOG_TOKEN_SEMICOLON, DOG_TOKEN_LEFT_BRACE,
        DOG_TOKEN_RIGHT_BRACE,   DOG_TOKEN_STRING,      DOG_TOKEN_FN,        DOG_TOKEN_CLASS,
    };
    bool after_operand = dog_probe_accepts(here, DOG_TOKEN_BANG);
    const char *list = NULL;
    const char *last = NULL;
    for (size_t i = after_operand ? 1 : 0; i < DOG_COUNT(kinds); i++) {
        if (!dog_probe_accepts(here, kinds[i])) continue;
        if (last != NULL) {
            list = list == NULL ? last : dog_arena_format(parser->arena, "%s, %s", list, last);
        }
        last = dog_token_description(kinds[i]);
    }
    return list == NULL ? last : dog_arena_format(parser->arena, "%s or %s", list, last);
}

static const char *describe_expected(DogParser *parser, const DogGrammarProbe *here) {
    if (dog_probe_wants_statement(here)) return "a statement";
    if (dog_probe_accepts(here, DOG_TOKEN_STRUCT)) return "a declaration";
    if (dog_probe_accepts(here, DOG_TOKEN_INTEGER)) return "an expression";
    if (dog_probe_accepts(here, DOG_TOKEN_MISSING_OPERAND)) return "a type";
    if (dog_probe_accepts(here, DOG_TOKEN_MISSING_MEMBER)) return "a member name";
    if (!dog_probe_accepts(here, DOG_TOKEN_NAME)) return describe_punctuation(parser, here);
    return dog_probe_accepts(here, DOG_TOKEN_FN) ? "a field or a function" : "a name";
}

static void note_opener(DogParser *parser, DogTokenKind closer) {
    if (closer != DOG_TOKEN_RIGHT_PAREN && closer != DOG_TOKEN_RIGHT_BRACKET) return;
    DogTokenKind opener =
        closer == DOG_TOKEN_RIGHT_PAREN ? DOG_TOKEN_LEFT_PAREN : DOG_TOKEN_LEFT_BRACKET;
    dog_diagnostics_note(parser->diagnostics, parser->source,
                         dog_parser_innermost(parser, opener)->span, "to close this %s",
                         dog_token_description(opener));
}

static void report_expected(DogParser *parser, const char *expected) {
    DogToken token = parser->token;
    dog_parser_misfit(parser, token.kind == DOG_TOKEN_END ? dog_parser_gap(parser) : token.span,
                      "expected %s, found %s", expected, dog_parser_describe(parser, token));
}

// What is missing follows the token's end, which for a piece of a string is unlike its start.
static const char *describe_previous(DogParser *parser) {
    switch (parser->previous.kind) {
    case DOG_TOKEN_STRING_HEAD:
    case DOG_TOKEN_STRING_MIDDLE: return "'${'";
    case DOG_TOKEN_STRING_TAIL: return "a string";
    default: return dog_parser_describe(parser, parser->previous);
    }
}

static void report_insertion(DogParser *parser, const DogGrammarProbe *here, DogTokenKind missing) {
    const char *expected = missing == DOG_TOKEN_MISSING_OPERAND ? describe_expected(parser, here)
                                                                : dog_token_description(missing);
    if (dog_parser_misfit(parser, dog_parser_gap(parser), "expected %s after %s, found %s",
                          expected, describe_previous(parser),
                          dog_parser_describe(parser, parser->token))) {
        note_opener(parser, missing);
    }
}

// Reports a word once, though each use of the variable that it names is as wrong.
static void report_reserved_word(DogParser *parser) {
    DogToken word = parser->token;
    if (parser->misused_words[word.kind]) return;
    parser->misused_words[word.kind] = true;
    dog_parser_misfit(parser, word.span, "%s is a reserved word and cannot be a name",
                      dog_token_description(word.kind));
}

static void report_replacement(DogParser *parser, DogTokenKind meant) {
    DogToken token = parser->token;
    const char *found = dog_token_description(token.kind);
    if (meant == DOG_TOKEN_NAME) {
        report_reserved_word(parser);
    } else if (meant == DROPPED) {
        dog_parser_misfit(parser, token.span, "unexpected %s; remove it", found);
    } else if (meant == DOG_TOKEN_EQUAL) {
        dog_parser_misfit(parser, token.span, "'=' assigns and has no value; did you mean '=='?");
    } else if (dog_parser_misfit(parser, token.span, "expected %s, found %s",
                                 dog_token_description(meant), found)) {
        note_opener(parser, meant);
    }
}

bool dog_repair_misfit(DogParser *parser, const DogGrammarProbe *here) {
    Repair repair = best_repair(parser, here);
    if (repair.score == 0) {
        report_expected(parser, describe_expected(parser, here));
        return false;
    }
    if (repair.insertions.count != 0) {
        report_insertion(parser, here, repair.insertions.kinds[0]);
    } else {
        report_replacement(parser, repair.kind);
    }
    parser->insertions = repair.insertions;
    parser->token.kind = repair.kind;
    if (repair.kind == DROPPED) dog_parser_advance(parser);
    return true;
}
