// parser/ast.h: the syntax tree.
//
// Nodes live in the compile arena and mirror the text: parentheses are kept, nothing is folded,
// and every node has the span of all its text. A pointer is NULL only where its comment says so.
//
// Whatever can repeat without nesting is a flat list: operator chains, suffixes, casts, labels and
// `else if`. A walk therefore recurses over at most DOG_MAX_NESTING levels of nesting, each of
// which is at most one node for each level of precedence, and DOG_MAX_ARROWS closures or types.
//
// A file with syntax errors still gives a whole tree. An error node stands for text that has been
// reported already, so later stages accept it in silence.
#ifndef DOG_PARSER_AST_H
#define DOG_PARSER_AST_H

#include "support/name.h"
#include "support/source.h"

#define DOG_MAX_NESTING 200 // of brackets, prefix operators, `?:` and `??`
#define DOG_MAX_ARROWS 200  // `=>` and `->` inside each other, which are counted apart
#define DOG_MAX_CHAIN_LINKS 10000

typedef struct DogAstType DogAstType;
typedef struct DogAstExpression DogAstExpression;
typedef struct DogAstStatement DogAstStatement;
typedef struct DogAstDeclaration DogAstDeclaration;
typedef struct DogAstFunction DogAstFunction;

typedef DOG_LIST(DogAstType *) DogAstTypes;
typedef DOG_LIST(DogAstExpression *) DogAstExpressions;
typedef DOG_LIST(DogAstStatement *) DogAstStatements;
typedef DOG_LIST(DogAstDeclaration *) DogAstDeclarations;

// ---- Names ----

// `name` is NULL for `_`, and for a name that is left out, whose span is empty.
typedef struct DogAstName {
    const DogName *name;
    DogSpan span;
} DogAstName;

typedef DOG_LIST(DogAstName) DogAstNames;

// `name`, or `module.name`.
typedef struct DogAstQualified {
    DogAstName module, name;
} DogAstQualified;

typedef DOG_LIST(DogAstQualified) DogAstQualifieds;

// A variable, parameter or named output being declared.
typedef struct DogAstBinder {
    DogAstName name;
    DogAstType *type; // NULL if left out
} DogAstBinder;

typedef DOG_LIST(DogAstBinder) DogAstBinders;

// ---- Types ----

typedef struct DogAstYields {
    bool present;
    DogSpan span;
    DogAstType *type; // NULL for `yields` alone
} DogAstYields;

typedef struct DogAstFunctionType {
    DogAstTypes parameters;
    DogAstYields yields;
    DogAstTypes results;
} DogAstFunctionType;

typedef enum DogAstTypeKind {
    DOG_AST_TYPE_ERROR,
    DOG_AST_TYPE_NAMED,    // named
    DOG_AST_TYPE_ARRAY,    // inner
    DOG_AST_TYPE_TABLE,    // table
    DOG_AST_TYPE_OPTIONAL, // inner; a run of `?` is one node
    DOG_AST_TYPE_GROUP,    // inner, in parentheses
    DOG_AST_TYPE_FUNCTION, // function
} DogAstTypeKind;

struct DogAstType {
    DogAstTypeKind kind;
    DogSpan span;
    union {
        struct {
            DogAstQualified name;
            DogAstType *argument; // the T of `Coroutine[T]`, or NULL; any name may have one
        } named;
        struct {
            DogAstType *key, *value;
        } table;
        DogAstType *inner;
        DogAstFunctionType *function;
    };
};

// ---- Expressions ----

typedef enum DogOperator {
    DOG_OPERATOR_NONE, // of a plain assignment
    DOG_OPERATOR_NEGATE,
    DOG_OPERATOR_NOT,
    DOG_OPERATOR_COMPLEMENT,
    DOG_OPERATOR_MULTIPLY,
    DOG_OPERATOR_DIVIDE,
    DOG_OPERATOR_REMAINDER,
    DOG_OPERATOR_WRAPPING_MULTIPLY,
    DOG_OPERATOR_ADD,
    DOG_OPERATOR_SUBTRACT,
    DOG_OPERATOR_WRAPPING_ADD,
    DOG_OPERATOR_WRAPPING_SUBTRACT,
    DOG_OPERATOR_SHIFT_LEFT,
    DOG_OPERATOR_SHIFT_RIGHT,
    DOG_OPERATOR_SHIFT_RIGHT_UNSIGNED,
    DOG_OPERATOR_BIT_AND,
    DOG_OPERATOR_BIT_XOR,
    DOG_OPERATOR_BIT_OR,
    DOG_OPERATOR_EQUAL,
    DOG_OPERATOR_NOT_EQUAL,
    DOG_OPERATOR_LESS,
    DOG_OPERATOR_LESS_EQUAL,
    DOG_OPERATOR_GREATER,
    DOG_OPERATOR_GREATER_EQUAL,
    DOG_OPERATOR_AND,
    DOG_OPERATOR_OR,
} DogOperator;

// How the operator is written, such as "+%".
const char *dog_operator_text(DogOperator op);

static inline bool dog_operator_is_shift(DogOperator op) {
    return op >= DOG_OPERATOR_SHIFT_LEFT && op <= DOG_OPERATOR_SHIFT_RIGHT_UNSIGNED;
}

static inline bool dog_operator_is_comparison(DogOperator op) {
    return op >= DOG_OPERATOR_EQUAL && op <= DOG_OPERATOR_GREATER_EQUAL;
}

// One operator of a chain, with its right operand.
typedef struct DogAstLink {
    DogOperator op;
    DogSpan op_span;
    DogAstExpression *operand;
} DogAstLink;

// One `as T`.
typedef struct DogAstCast {
    DogSpan keyword;
    DogAstType *type;
} DogAstCast;

typedef struct DogAstArgument {
    DogAstName name; // left out if the argument is positional
    DogAstExpression *value;
} DogAstArgument;

typedef DOG_LIST(DogAstArgument) DogAstArguments;

typedef enum DogAstSuffixKind {
    DOG_AST_SUFFIX_CALL,            // arguments
    DOG_AST_SUFFIX_INDEX,           // index
    DOG_AST_SUFFIX_MEMBER,          // member; left out in the unfinished `hero.`, already reported
    DOG_AST_SUFFIX_OPTIONAL_MEMBER, // member, after `?.`; likewise
    DOG_AST_SUFFIX_UNWRAP,
} DogAstSuffixKind;

typedef struct DogAstSuffix {
    DogAstSuffixKind kind;
    bool unfinished; // a call whose `)` is missing, so its arguments may be too few
    DogSpan span;    // starts at the bracket, the dot or the `!`
    union {
        DogAstArguments arguments;
        DogAstExpression *index;
        DogAstName member;
    };
} DogAstSuffix;

typedef struct DogAstPair {
    DogAstExpression *key, *value;
} DogAstPair;

typedef DOG_LIST(DogAstPair) DogAstPairs;

typedef enum DogAstExpressionKind {
    DOG_AST_ERROR,
    DOG_AST_NAME,    // name
    DOG_AST_DISCARD, // `_`, only as an assignment's target, perhaps in parentheses
    DOG_AST_SELF,
    DOG_AST_NIL,
    DOG_AST_BOOL,          // truth
    DOG_AST_INTEGER,       // integer; a `-` before it is a DOG_AST_UNARY
    DOG_AST_DOUBLE,        // real
    DOG_AST_STRING,        // string, with its escapes decoded
    DOG_AST_INTERPOLATION, // items: a DOG_AST_STRING, perhaps empty, at each even index
    DOG_AST_GROUP,         // inner, in parentheses
    DOG_AST_ARRAY,         // items, perhaps none
    DOG_AST_TABLE,         // pairs, perhaps none
    DOG_AST_REPEAT,        // repeat: `[value; count]`
    DOG_AST_CLOSURE,       // closure
    DOG_AST_POSTFIX,       // postfix
    DOG_AST_UNARY,         // unary; the operator is the span's first byte
    DOG_AST_SPAWN,         // inner: a DOG_AST_POSTFIX that ends in a call, or an error node
    DOG_AST_CAST,          // cast
    DOG_AST_BINARY,        // binary
    DOG_AST_COALESCE,      // coalesce: `value ?? fallback`
    DOG_AST_CONDITIONAL,   // conditional
} DogAstExpressionKind;

struct DogAstExpression {
    DogAstExpressionKind kind;
    DogSpan span;
    union {
        const DogName *name;
        bool truth;
        struct {
            DogUint128 magnitude;
            uint8_t radix; // 2, 8, 10 or 16; 10 for a character
        } integer;
        double real;
        DogText string; // may point into the source
        DogAstExpression *inner;
        DogAstExpressions items;
        DogAstPairs pairs;
        struct {
            DogAstExpression *value, *count;
        } repeat;
        DogAstFunction *closure;
        struct {
            DogAstExpression *base; // never itself a DOG_AST_POSTFIX
            DOG_LIST(DogAstSuffix) suffixes;
        } postfix;
        struct {
            DogOperator op;
            DogAstExpression *operand;
        } unary;
        struct {
            DogAstExpression *value;
            DOG_LIST(DogAstCast) casts;
        } cast;
        // Operators of one precedence, applied from left to right. A comparison has one link.
        struct {
            DogAstExpression *first;
            DOG_LIST(DogAstLink) links;
        } binary;
        struct {
            DogAstExpression *value, *fallback;
            DogSpan op_span;
        } coalesce;
        struct {
            DogAstExpression *condition, *if_true, *if_false;
            DogSpan op_span; // the `?`
        } conditional;
    };
};

// The expression inside any parentheses.
const DogAstExpression *dog_ast_ungroup(const DogAstExpression *expression);

// Whether it is a postfix expression that ends in a call.
bool dog_ast_is_call(const DogAstExpression *expression);

// ---- Statements ----

// Statements in braces. The closing brace is the span's last byte.
typedef struct DogAstScope {
    DogSpan span;
    DogAstStatements statements;
} DogAstScope;

// A function, method, closure, prototype or extern.
struct DogAstFunction {
    DogSpan span;
    DogAstName name;          // left out for a closure
    DogAstBinders parameters; // the parser lets any of them leave out its type
    DogAstYields yields;
    DogAstTypes results;      // unnamed outputs
    DogAstBinders outputs;    // named outputs; there are never both
    DogAstScope *body;        // NULL for a `=>` closure, a prototype and an extern
    DogAstExpression *result; // the body of a `=>` closure, else NULL
};

// `let`, `var` or `const`. A `const` has one binder and one value.
typedef struct DogAstVariables {
    DogAstBinders binders;
    DogAstExpressions values; // none for `var x: T;`
    DogAstScope *otherwise;   // of a local `let ... else`, whatever the counts; else NULL
} DogAstVariables;

// `value`, or `let binder = value`.
typedef struct DogAstCondition {
    DogAstBinder *binder; // NULL for a plain condition
    DogAstExpression *value;
} DogAstCondition;

typedef struct DogAstBranch {
    DogAstCondition condition;
    DogAstScope *body;
} DogAstBranch;

typedef struct DogAstFor {
    DogAstNames names;      // one or two
    DogAstExpression *from; // the range's start, or what is looped over
    DogAstExpression *to;   // NULL unless it is a range
    DogAstExpression *step; // NULL without `by`
    bool inclusive;         // `..=`
    DogSpan range_span;     // the `..` or `..=`
    DogAstScope *body;
} DogAstFor;

typedef struct DogAstArm {
    DogSpan span;               // of the patterns, or the `_`
    DogAstExpressions patterns; // none for `_`
    DogAstStatement *body;
} DogAstArm;

typedef DOG_LIST(DogAstArm) DogAstArms;

typedef struct DogAstCatch {
    DogSpan keyword;
    DogAstName name;
    DogAstQualifieds kinds; // none for a catch-all
    DogAstScope *body;
} DogAstCatch;

typedef DOG_LIST(DogAstCatch) DogAstCatches;

typedef enum DogAstStatementKind {
    DOG_AST_STATEMENT_ERROR, // may have declared names, and may or may not complete
    DOG_AST_CONST,           // variables
    DOG_AST_LET,             // variables
    DOG_AST_VAR,             // variables
    DOG_AST_INJECT,          // inject
    DOG_AST_LOCAL_FUNCTION,  // function
    DOG_AST_SCOPE,           // scope
    DOG_AST_EVALUATE,        // value; the parser does not require it to be a call
    DOG_AST_ASSIGN,          // assign
    DOG_AST_IF,              // choice
    DOG_AST_WHILE,           // loop
    DOG_AST_FOR,             // each
    DOG_AST_MATCH,           // match
    DOG_AST_TRY,             // attempt
    DOG_AST_BREAK,           // jump; the target may be left out
    DOG_AST_CONTINUE,        // jump; likewise
    DOG_AST_RETURN,          // values, perhaps none
    DOG_AST_THROW,           // value
    DOG_AST_YIELD,           // value, or NULL
    DOG_AST_GOTO,            // jump
    DOG_AST_GOSUB,           // jump
    DOG_AST_INTERRUPT_INTO,  // jump
    DOG_AST_RET_FAR,
    DOG_AST_INTERRUPT_RET,
    DOG_AST_PROVIDE, // provide
    // Out-of-line code stands only directly in a function's body, and has no labels.
    DOG_AST_BLOCK,     // out_of_line
    DOG_AST_INTERRUPT, // out_of_line
    DOG_AST_ARCHIVED,  // out_of_line; the name is left out
} DogAstStatementKind;

struct DogAstStatement {
    DogAstStatementKind kind;
    DogSpan span; // without the labels
    DogAstNames labels;
    union {
        DogAstVariables variables;
        DogAstBinder inject;
        DogAstFunction *function;
        DogAstScope *scope;
        DogAstExpression *value;
        DogAstExpressions values;
        struct {
            DogAstExpressions targets, values; // one of each if there is an operator
            DogOperator op;
            DogSpan op_span;
        } assign;
        struct {
            DOG_LIST(DogAstBranch) branches; // the `if`, then each `else if`
            DogAstScope *otherwise;          // or NULL
        } choice;
        DogAstBranch loop;
        DogAstFor *each;
        struct {
            DogAstExpression *subject;
            DogAstArms arms;
            bool damaged; // an arm was lost to a syntax error
        } match;
        struct {
            DogAstScope *body;
            DogAstCatches catches;
            DogAstScope *finally; // or NULL
        } attempt;
        struct {
            DogAstName target;
            DogAstName then; // may be left out
        } jump;
        struct {
            DogAstName name; // may be left out
            DogAstExpression *value;
        } provide;
        struct {
            DogAstName name;
            DogAstScope *body;
        } out_of_line;
    };
    bool is_loose; // it stands directly in a snippet
};

static inline bool dog_ast_is_out_of_line(const DogAstStatement *statement) {
    return statement->kind >= DOG_AST_BLOCK && statement->kind <= DOG_AST_ARCHIVED;
}

// The keyword that starts the statement or declaration at `span`.
DogSpan dog_ast_first_word(const DogSource *source, DogSpan span);

// ---- Declarations ----

typedef struct DogAstField {
    bool is_table;
    DogAstType *type;
    DogAstExpression *initialiser; // or NULL
} DogAstField;

// `on name(old, now)` or `on name[key](old, now)`.
typedef struct DogAstHandler {
    bool has_key;
    DogAstName key;
    DogAstNames parameters; // one or two
    DogAstScope *body;
} DogAstHandler;

// A struct, class, props type or interface. The parser lets in only the members that it may have:
// fields and functions; in a props type, tables and handlers too; in an interface, prototypes.
typedef struct DogAstRecord {
    DogAstQualifieds interfaces;
    DogAstDeclarations members;
} DogAstRecord;

typedef enum DogAstDeclarationKind {
    DOG_AST_DECLARATION_ERROR, // in a module or among members
    DOG_AST_DECLARE_CONST,     // variables
    DOG_AST_DECLARE_LET,       // variables
    DOG_AST_DECLARE_VAR,       // variables
    DOG_AST_DECLARE_FUNCTION,  // function
    DOG_AST_DECLARE_ENUM,      // enumerators, at least one
    DOG_AST_DECLARE_ERROR_KIND,
    DOG_AST_DECLARE_EXTERN_FUNCTION, // function
    DOG_AST_DECLARE_EXTERN_CLASS,
    DOG_AST_DECLARE_STRUCT,    // record
    DOG_AST_DECLARE_CLASS,     // record
    DOG_AST_DECLARE_PROPS,     // record
    DOG_AST_DECLARE_INTERFACE, // record
    DOG_AST_DECLARE_FIELD,     // field
    DOG_AST_DECLARE_HANDLER,   // handler
    DOG_AST_DECLARE_TEST,      // test
} DogAstDeclarationKind;

struct DogAstDeclaration {
    DogAstDeclarationKind kind;
    bool is_public;
    DogSpan span;
    DogAstName name; // a handler's is its property's; left out for variables, tests and errors
    union {
        DogAstVariables variables;
        DogAstFunction *function;
        DogAstNames enumerators;
        DogAstRecord record;
        DogAstField field;
        DogAstHandler handler;
        struct {
            DogText title;
            DogSpan title_span;
            DogAstScope *body;
        } test;
    };
};

typedef struct DogAstImport {
    DogSpan span;
    DogAstNames path;
    DogAstName alias; // may be left out
} DogAstImport;

typedef struct DogAstModule {
    DogSource *source;
    DOG_LIST(DogAstImport) imports;
    DogAstDeclarations declarations;
    // Of a snippet. Its variables are among the declarations, and a loose `var` that is otherwise
    // empty marks the place of each.
    DogAstStatements statements;
    bool has_errors;
    bool is_unfinished; // its first error is that the text ends too soon
    // The names in text that the parser gave up on. That text may have declared one, so finding
    // no declaration of it is not a new error. Ask with dog_ast_name_was_skipped.
    DogMap skipped_names;
} DogAstModule;

static inline bool dog_ast_name_was_skipped(const DogAstModule *module, const DogName *name) {
    return dog_map_find_word(&module->skipped_names, name->index) != NULL;
}

#endif
