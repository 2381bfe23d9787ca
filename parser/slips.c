// parser/slips.c: each function knows one slip by the tokens around it. It returns the message, or
// NULL, and may move the span from the token that does not fit to a better place.
#include "parser/slips.h"

#include "support/suggest.h"

typedef struct Scene {
    DogParser *parser;
    const DogGrammarProbe *here;
    DogToken previous, token, next;
    DogSpan span;
} Scene;

static bool fits(const Scene *scene, DogTokenKind kind) {
    return dog_probe_accepts(scene->here, kind);
}

// The statement so far is one operand, such as `a` or `a.b[i]`.
static bool after_first_operand(const Scene *scene) {
    return fits(scene, DOG_TOKEN_COMPOUND_ASSIGN);
}

static DogText text_of(const Scene *scene, DogToken token) {
    return dog_source_slice(scene->parser->source, token.span);
}

static bool is_word(const Scene *scene, DogToken token, const char *word) {
    return dog_text_equal(text_of(scene, token), dog_text_of(word));
}

static bool spans_text(Scene *scene, DogToken first, DogToken last, const char *text) {
    DogSpan span = {first.span.start, last.span.end};
    if (span.end - span.start != strlen(text)) return false;
    if (!dog_text_equal(dog_source_slice(scene->parser->source, span), dog_text_of(text))) {
        return false;
    }
    scene->span = span;
    return true;
}

// Each of these is two of Dog's tokens, either of which may be the one that does not fit.
static const char *foreign_operator(Scene *scene) {
    static const char *const foreign[][2] = {
        {"++", "there is no '++'; write '+= 1' as a statement"},
        {"--", "there is no '--'; write '-= 1' as a statement"},
        {"**", "there is no '**'; import math and call 'math.pow'"},
        {"===", "there is no '==='; write '=='"},
        {"!==", "there is no '!=='; write '!='"},
        {"~=", "there is no '~='; write '!='"},
    };
    for (size_t i = 0; i < DOG_COUNT(foreign); i++) {
        if (spans_text(scene, scene->token, scene->next, foreign[i][0]) ||
            spans_text(scene, scene->previous, scene->token, foreign[i][0])) {
            return foreign[i][1];
        }
    }
    return NULL;
}

static const char *range_as_value(Scene *scene) {
    DogTokenKind kind = scene->token.kind;
    if (kind != DOG_TOKEN_DOT_DOT && kind != DOG_TOKEN_DOT_DOT_EQUAL) return NULL;
    if (!fits(scene, DOG_TOKEN_AND)) return NULL;
    return "a range stands only in a 'for' loop; '+' joins strings, and 'slice' takes a "
           "part";
}

static const char *c_style_for(Scene *scene) {
    bool after_for = scene->previous.kind == DOG_TOKEN_FOR &&
                     (scene->token.kind == DOG_TOKEN_LEFT_PAREN ||
                      scene->token.kind == DOG_TOKEN_VAR || scene->token.kind == DOG_TOKEN_LET);
    if (!after_for && !(scene->token.kind == DOG_TOKEN_ASSIGN && fits(scene, DOG_TOKEN_IN))) {
        return NULL;
    }
    return "a 'for' loop is written 'for i in 0..n { }' or 'for item in items { }'";
}

static const char *idle_operator(Scene *scene) {
    DogTokenKind kind = scene->token.kind;
    bool is_operator = (kind >= DOG_TOKEN_STAR && kind != DOG_TOKEN_EQUAL) ||
                       kind == DOG_TOKEN_AS || kind == DOG_TOKEN_QUESTION ||
                       kind == DOG_TOKEN_QUESTION_QUESTION;
    if (!is_operator || !after_first_operand(scene)) return NULL;
    return "only a call or an assignment can stand as a statement";
}

static const char *discard_as_value(Scene *scene) {
    if (scene->token.kind != DOG_TOKEN_UNDERSCORE || !fits(scene, DOG_TOKEN_INTEGER)) return NULL;
    return "'_' discards a value and cannot be read";
}

static const char *word_for_operator(Scene *scene) {
    if (!fits(scene, DOG_TOKEN_AND)) return NULL;
    if (is_word(scene, scene->token, "and")) return "there is no 'and'; write '&&'";
    return is_word(scene, scene->token, "or") ? "there is no 'or'; write '||'" : NULL;
}

static const char *trailing_question(Scene *scene) {
    DogTokenKind kind = scene->token.kind;
    bool ends_expression = kind == DOG_TOKEN_SEMICOLON || kind == DOG_TOKEN_RIGHT_PAREN ||
                           kind == DOG_TOKEN_COMMA || kind == DOG_TOKEN_LEFT_BRACE;
    if (scene->previous.kind != DOG_TOKEN_QUESTION || !ends_expression) return NULL;
    if (!fits(scene, DOG_TOKEN_INTEGER)) return NULL;
    scene->span = scene->previous.span;
    return "this '?' starts a conditional; '!' unwraps, and the type after 'as' takes no '?'";
}

static const char *literal_in_braces(Scene *scene) {
    if (scene->token.kind != DOG_TOKEN_LEFT_BRACE || scene->previous.kind != DOG_TOKEN_ASSIGN) {
        return NULL;
    }
    return "arrays and tables are written in square brackets, like [1, 2] and [\"a\": 1]";
}

static const char *statement_as_value(Scene *scene) {
    // After a line's end, it is more likely that the line before is unfinished.
    if (scene->token.line_breaks != 0 || !fits(scene, DOG_TOKEN_INTEGER)) return NULL;
    if (dog_token_is_punctuation(scene->next.kind) && scene->next.kind != DOG_TOKEN_LEFT_PAREN)
        return NULL;
    if (scene->token.kind == DOG_TOKEN_IF)
        return "'if' is a statement and has no value; write 'condition ? a : b'";
    if (scene->token.kind != DOG_TOKEN_MATCH) return NULL;
    return "'match' is a statement and has no value; assign or return in each arm";
}

static const char *misplaced_arrow(Scene *scene) {
    if (scene->token.kind != DOG_TOKEN_FAT_ARROW || scene->parser->depth == 0) return NULL;
    if (fits(scene, DOG_TOKEN_YIELDS)) {
        return "only a closure has a '=>' body, and beside an operator it needs parentheses";
    }
    // `a => f(), b =>` reads as a list of targets until here.
    bool in_targets = fits(scene, DOG_TOKEN_ASSIGN) && fits(scene, DOG_TOKEN_BANG);
    if (!in_targets || after_first_operand(scene)) return NULL;
    return "the 'match' arm before this one must end in ';', not ','";
}

static const char *nested_declaration(Scene *scene) {
    DogTokenKind kind = scene->token.kind;
    bool declares = kind == DOG_TOKEN_CLASS || kind == DOG_TOKEN_STRUCT || kind == DOG_TOKEN_ENUM ||
                    kind == DOG_TOKEN_INTERFACE || kind == DOG_TOKEN_IMPORT;
    if (!declares || !dog_token_is_name(scene->next.kind) || !fits(scene, DOG_TOKEN_RIGHT_BRACE)) {
        return NULL;
    }
    return "types and imports are declared at the top level of a module, outside any braces";
}

static const char *misplaced_pub(Scene *scene) {
    if (scene->token.kind != DOG_TOKEN_PUB || scene->parser->depth == 0) return NULL;
    if (!fits(scene, DOG_TOKEN_RIGHT_BRACE) || scene->next.kind == DOG_TOKEN_COLON) return NULL;
    return "'pub' stands only before a module's declarations, and shows a type with its members";
}

static const char *type_before_name(Scene *scene) {
    static const char *const types[] = {"bool",   "double", "float", "int",
                                        "int128", "string", "void"};
    bool in_module = dog_probe_wants_declaration(scene->here);
    DogToken type = in_module ? scene->token : scene->previous;
    DogToken name = in_module ? scene->next : scene->token;
    if (!dog_token_is_name(name.kind) || name.line_breaks != 0) return NULL;
    if (!in_module && !fits(scene, DOG_TOKEN_COLON)) return NULL;
    for (size_t i = 0; i < DOG_COUNT(types); i++) {
        if (!is_word(scene, type, types[i])) continue;
        scene->span = type.span;
        return "a type follows its name, as in 'var n: int' or 'fn f(n: int) -> int'";
    }
    return NULL;
}

static const char *keyword_meant_by(const Scene *scene, DogToken word) {
    static const char *const foreign[][2] = {
        {"def", "fn"},         {"fun", "fn"},        {"func", "fn"},        {"function", "fn"},
        {"elif", "else if"},   {"elsif", "else if"}, {"elseif", "else if"}, {"foreach", "for"},
        {"switch", "match"},   {"local", "var"},     {"public", "pub"},     {"export", "pub"},
        {"raise", "throw"},    {"except", "catch"},  {"use", "import"},     {"include", "import"},
        {"require", "import"},
    };
    for (size_t i = 0; i < DOG_COUNT(foreign); i++) {
        if (is_word(scene, word, foreign[i][0])) return foreign[i][1];
    }
    // In a record, a name close to a keyword is more likely a field's.
    bool in_module = dog_probe_wants_declaration(scene->here);
    if (!in_module && !after_first_operand(scene)) return NULL;
    DogSuggestion suggestion = dog_suggestion_for(text_of(scene, word));
    for (int kind = DOG_TOKEN_ARCHIVED; kind <= DOG_TOKEN_THEN; kind++) {
        if (in_module && !fits(scene, kind)) continue;
        dog_suggestion_consider(&suggestion, dog_text_of(dog_token_text(kind)));
    }
    return suggestion.best.bytes;
}

static const char *unknown_keyword(Scene *scene) {
    bool in_module = dog_probe_wants_declaration(scene->here);
    DogToken word = in_module ? scene->token : scene->previous;
    DogToken after = in_module ? scene->next : scene->token;
    bool is_first = in_module || (fits(scene, DOG_TOKEN_COLON) &&
                                  (word.line_breaks != 0 || after_first_operand(scene)));
    bool starts_more = !dog_token_is_punctuation(after.kind) || after.kind == DOG_TOKEN_LEFT_BRACE;
    if (word.kind != DOG_TOKEN_NAME || !is_first || !starts_more || after.line_breaks != 0) {
        return NULL;
    }
    const char *meant = keyword_meant_by(scene, word);
    if (meant == NULL) return NULL;
    scene->span = word.span;
    return dog_arena_format(scene->parser->arena, "%s is not a keyword; did you mean '%s'?",
                            dog_parser_describe(scene->parser, word), meant);
}

static const char *statement_in_module(Scene *scene) {
    DogTokenKind kind = scene->token.kind;
    DogTokenKind next = scene->next.kind;
    bool is_statement =
        kind == DOG_TOKEN_IF || kind == DOG_TOKEN_FOR || kind == DOG_TOKEN_WHILE ||
        kind == DOG_TOKEN_MATCH || kind == DOG_TOKEN_TRY ||
        (kind == DOG_TOKEN_NAME && (next == DOG_TOKEN_LEFT_PAREN || next == DOG_TOKEN_DOT ||
                                    next == DOG_TOKEN_ASSIGN || next == DOG_TOKEN_COMPOUND_ASSIGN));
    if (!is_statement || !dog_probe_wants_declaration(scene->here)) return NULL;
    return "expected a declaration; statements belong in a function, such as 'fn main() { }'";
}

bool dog_slips_report(DogParser *parser, const DogGrammarProbe *here) {
    static const char *(*const slips[])(Scene *) = {
        foreign_operator,    c_style_for,        idle_operator,     discard_as_value,
        word_for_operator,   trailing_question,  literal_in_braces, misplaced_arrow,
        nested_declaration,  misplaced_pub,      type_before_name,  unknown_keyword,
        statement_in_module, statement_as_value, range_as_value,
    };
    DogLexer ahead = parser->lexer;
    Scene scene = {
        parser, here, parser->previous, parser->token, dog_parser_peek(&ahead), parser->token.span};
    for (size_t i = 0; i < DOG_COUNT(slips); i++) {
        const char *message = slips[i](&scene);
        if (message == NULL) continue;
        dog_parser_misfit(parser, scene.span, "%s", message);
        return true;
    }
    return false;
}
