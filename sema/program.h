// sema/program.h: the checked program, which is all that code generation reads.
//
// Every name is resolved, every implicit conversion and default is a node, and the operands of a
// node already have the types that it takes. Nothing here is changed after checking, and a node
// may be shared. A pointer is NULL only where its comment says so. An `offset` is a byte offset
// into the source of the function's file, and is where an error there is reported.
//
// Long chains are flat (see DOG_EXPRESSION_CHAIN), so a walk recurses only as deeply as the source
// nests.
#ifndef DOG_SEMA_PROGRAM_H
#define DOG_SEMA_PROGRAM_H

#include "bytecode/builtin.h"
#include "bytecode/module.h"
#include "support/source.h"

typedef struct DogExpression DogExpression;
typedef struct DogStatement DogStatement;
typedef struct DogLocal DogLocal;
typedef struct DogCheckedFunction DogCheckedFunction;

typedef DOG_LIST(DogExpression *) DogExpressions;
typedef DOG_LIST(DogLocal *) DogLocals;

// A scope: the variables that its statements declare end with it.
typedef DOG_LIST(DogStatement *) DogBlock;

// ---- Variables ----

// A parameter, named output, capture or local variable of one function.
struct DogLocal {
    const char *name;    // "" where the source gave none
    const DogType *type; // of its value, even if that lives in a cell
    uint32_t index;      // in its function's `locals`
    uint32_t offset;
    DogPlace place;   // DOG_PLACE_OUTPUT for a named output, else DOG_PLACE_REGISTER
    uint32_t unit;    // of the code that declares it
    bool is_assigned; // after its declaration, in whole or in part, here or in a closure
    bool is_captured; // by a closure
    bool is_shared;   // out-of-line code names it, or makes a closure that captures it
    // If it is both captured and assigned, its register holds a cell of this type instead, made
    // anew each time the declaration runs. Otherwise NULL, and a closure captures a copy.
    const DogType *cell;
    DogLocal *outer; // for a capture, the variable of the enclosing function; else NULL
};

// ---- Expressions ----

// A node evaluates its operands from first to last, once each, unless its comment says otherwise.
// They are called a, b, c... here, and the words before a colon are the node's other members.
typedef enum DogExpressionKind {
    DOG_EXPRESSION_CONSTANT, // constant: also the nil of an optional or any

    // Each operand in turn; the value is the last one's. Every operand but the first holds one
    // PREVIOUS, as the very first thing that it evaluates, for the value of the operand before it.
    DOG_EXPRESSION_CHAIN,
    DOG_EXPRESSION_PREVIOUS,
    DOG_EXPRESSION_RESULT, // index: that result of a DogValues' call

    // These can also be targets: see DogTarget.
    DOG_EXPRESSION_LOCAL,         // local
    DOG_EXPRESSION_FILE_VARIABLE, // variable
    DOG_EXPRESSION_FIELD,         // member: of the class or props object a
    DOG_EXPRESSION_ELEMENT,       // a[b], of an array
    DOG_EXPRESSION_ENTRY,         // a[b], of a table
    DOG_EXPRESSION_PART, // slot: the field, at any depth, that starts at this slot of the struct a
    // Only a target. call: a[b] of a property set; storing c calls this built-in with (a, b, c).
    DOG_EXPRESSION_NAMED_PROPERTY,

    // operation: on a, or on a and b. DOG_OP_GET_STRING and DOG_OP_CONCAT are among these. The type
    // that DOG_OP_EQ and DOG_OP_NE take is a's, and that of DOG_OP_INT_TO_ENUM is the node's.
    DOG_EXPRESSION_OPERATION,
    DOG_EXPRESSION_AND,         // two or more bools, up to the first that is false
    DOG_EXPRESSION_OR,          // two or more bools, up to the first that is true
    DOG_EXPRESSION_CONDITIONAL, // a ? b : c

    DOG_EXPRESSION_RETYPE, // a, whose slots are a valid value of the node's type (dog_type_fits)
    DOG_EXPRESSION_WRAP,   // a, of type T, as a T?
    DOG_EXPRESSION_TO_ANY, // a, of any type but `any`
    DOG_EXPRESSION_CAST,   // `a as T`, where a is an any and the node's type is T?
    DOG_EXPRESSION_IS_NIL, // a is an optional or any, as in the next three
    DOG_EXPRESSION_UNWRAP, // a!; of an any, it gives an any
    // `a ?? b`. b has the node's type, which is either a's own or a's content.
    DOG_EXPRESSION_COALESCE,
    // `a?.step`. Gives nil if a is nil. Otherwise gives b, which has the node's type and holds one
    // PREVIOUS, evaluated first, for a's content. Both have no type if b is a call with no result.
    DOG_EXPRESSION_IF_PRESENT,

    DOG_EXPRESSION_ARRAY,  // [a, b...], perhaps empty
    DOG_EXPRESSION_REPEAT, // [b; a]: checks the count a, then evaluates b that many times
    DOG_EXPRESSION_TABLE,  // [a: b, c: d...], perhaps empty
    // fields: a new struct, class or props value. Operand i is for field number fields[i]. There is
    // one for each field but the `table` properties; defaults and initialisers follow the
    // arguments.
    DOG_EXPRESSION_CONSTRUCT,
    DOG_EXPRESSION_NEW_ERROR, // error_kind: an Error with the message a

    // function: a value that calls it. There are no operands, or for `a.method` the receiver.
    DOG_EXPRESSION_FUNCTION,
    DOG_EXPRESSION_INTERFACE_METHOD, // index: a value that calls that method of the interface a
    DOG_EXPRESSION_EXTERN,           // import: a value that calls the extern function
    // function: a closure. For each capture it binds the register of `outer`: the value or the
    // cell. If `function` is the running function, it binds that one's own captures again.
    DOG_EXPRESSION_CLOSURE,

    // Calls. `call.signature` is the function type called, and the operands are its arguments.
    // The node has a type only if there is exactly one result.
    //
    // call.function: a method's receiver is the first argument. A function with captures is called
    // in this way only by itself, and is first passed its captures, which the signature leaves out.
    DOG_EXPRESSION_CALL,
    DOG_EXPRESSION_CALL_VALUE,     // a(b...); the signature is a's type
    DOG_EXPRESSION_CALL_INTERFACE, // call.method: of the interface a; the signature leaves a out
    DOG_EXPRESSION_CALL_EXTERN,    // call.import
    // call.builtin: any row, intrinsics too, but for watch, bypass and unbypass. The receiver is
    // the first argument, and a `...` has become the types of the values given. For abs, min, max
    // and math.sqrt, call.op is the operation; for clamp it is the min, and call.inner_op the max.
    DOG_EXPRESSION_CALL_BUILTIN,

    // A coroutine for a, which is a CALL, CALL_VALUE or CALL_INTERFACE: only a's operands run now.
    DOG_EXPRESSION_SPAWN,
    // A Watch with the watcher b on a, which is a FIELD or FILE_VARIABLE and is located, not read.
    DOG_EXPRESSION_WATCH,
    DOG_EXPRESSION_BYPASS,   // error_kind
    DOG_EXPRESSION_UNBYPASS, // error_kind
} DogExpressionKind;

typedef struct DogCall {
    const DogType *signature;
    union {
        const DogCheckedFunction *function;
        uint32_t method; // an index of the interface's methods
        const DogImport *import;
        DogBuiltinId builtin;
    };
    DogOp op, inner_op;
} DogCall;

struct DogExpression {
    DogExpressionKind kind;
    uint32_t offset;
    const DogType *type; // NULL if it gives no value, or several
    uint32_t operand_count;
    uint32_t height; // no path down from here has more nodes
    DogExpression **operands;
    union {
        const DogConstant *constant;
        uint32_t index, slot;
        DogLocal *local;
        // A field of that file's `variables`. Its place is DOG_PLACE_FILE.
        struct {
            uint32_t file, field;
        } variable;
        struct {
            const DogField *field;
            DogPlace place; // DOG_PLACE_BOUND if a is the function's own receiver, else THROUGH
        } member;
        struct {
            DogOp op;
            bool is_swapped; // a is still evaluated first, but the operation takes (b, a)
        } operation;
        const uint32_t *fields;
        const DogType *error_kind;
        const DogCheckedFunction *function;
        const DogImport *import;
        DogCall call;
    };
};

// ---- Statements ----

// Where an assignment stores. The root's operands are evaluated before the right side, and the
// element or entry is looked up at the store.
typedef struct DogTarget {
    // A LOCAL, FILE_VARIABLE, FIELD, ELEMENT, ENTRY or NAMED_PROPERTY; NULL for `_`.
    DogExpression *root;
    bool is_part;        // only a field of the struct there changes, so an ENTRY must exist
    uint32_t slot;       // where that field starts in the root's value; else 0
    const DogType *type; // of what is stored
} DogTarget;

// The right side of a declaration, an assignment or a return: one item for each place to fill.
// All are evaluated, in order, before any is stored.
typedef struct DogValues {
    // NULL, or a call with several results. It runs first, and item i is RESULT i, perhaps
    // converted.
    DogExpression *call;
    DogExpressions items;
} DogValues;

// Without a local, `value` is a bool. With one, `value` is an optional or any; the condition holds
// unless that is nil, and then declares the local with its content.
typedef struct DogCondition {
    DogExpression *value;
    DogLocal *local;
} DogCondition;

typedef struct DogBranch {
    DogCondition condition;
    DogBlock body;
} DogBranch;

typedef struct DogArm {
    DOG_LIST(const DogConstant *) patterns; // distinct within the match; none for `_`
    DogBlock body;
} DogArm;

typedef struct DogCatch {
    uint32_t offset;
    DOG_LIST(const DogType *) kinds; // none for a catch-all
    DogLocal *local;                 // the Error
    DogBlock body;
} DogCatch;

// A label, or the name of a block or an interrupt.
typedef struct DogCheckedLabel {
    const char *name;
    uint32_t index; // in its function's `labels`
    uint32_t unit;
    // How many try statements of its function are around it. A goto leaves all but that many of
    // those around itself. No jump enters a try statement or leaves a `finally`.
    uint32_t try_depth;
    bool is_entry;     // a gosub or interrupt_into names it, or it names a block or an interrupt
    bool is_interrupt; // it names an `interrupt`, so coroutine.interrupt(name) enters here
} DogCheckedLabel;

typedef enum DogStatementKind {
    DOG_STATEMENT_SCOPE,    // scope
    DOG_STATEMENT_EVALUATE, // value: its results are dropped
    DOG_STATEMENT_DECLARE,  // declare: makes fresh variables
    // branch: `let ... else`. The local lasts to the end of the enclosing block. The body runs if
    // the condition fails, and does not complete.
    DOG_STATEMENT_DECLARE_OR,
    DOG_STATEMENT_INJECT,     // local: declared from the pool, by its name and type
    DOG_STATEMENT_ASSIGN,     // assign
    DOG_STATEMENT_INITIALISE, // assign: gives whole FILE_VARIABLE targets their first values
    DOG_STATEMENT_UPDATE,     // update: target = op(target, value), at `offset`
    DOG_STATEMENT_IF,         // choice
    DOG_STATEMENT_WHILE,      // branch
    DOG_STATEMENT_RANGE,      // range
    DOG_STATEMENT_EACH,       // each
    DOG_STATEMENT_MATCH,      // match
    DOG_STATEMENT_TRY,        // attempt
    DOG_STATEMENT_BREAK,      // loop: an enclosing WHILE, RANGE or EACH
    DOG_STATEMENT_CONTINUE,   // loop
    // values: one for each result; or none, if there are no results or the outputs are named.
    DOG_STATEMENT_RETURN,
    DOG_STATEMENT_THROW,          // value: an Error
    DOG_STATEMENT_YIELD,          // value, or NULL
    DOG_STATEMENT_PROVIDE,        // provide
    DOG_STATEMENT_LABEL,          // label: marks this place
    DOG_STATEMENT_GOTO,           // label: in the same unit. A `then` has become one of these.
    DOG_STATEMENT_GOSUB,          // label: in a later unit
    DOG_STATEMENT_INTERRUPT_INTO, // label: in a later unit
    DOG_STATEMENT_RET_FAR,
    DOG_STATEMENT_INTERRUPT_RET,
    DOG_STATEMENT_OUT_OF_LINE, // piece: only directly in a function's body; normal flow skips it
} DogStatementKind;

struct DogStatement {
    DogStatementKind kind;
    uint32_t offset;
    union {
        DogBlock scope;
        DogExpression *value;
        DogLocal *local;
        DogBranch branch;
        DogValues values;
        const DogStatement *loop;
        const DogCheckedLabel *label;
        struct {
            DogLocals locals; // NULL for each `_`
            DogValues values;
        } declare;
        struct {
            DOG_LIST(DogTarget) targets;
            DogValues values;
        } assign;
        struct {
            DogTarget target; // read before `value` is evaluated; an ENTRY must exist both times
            DogOp op;
            DogExpression *value;
        } update;
        struct {
            DOG_LIST(DogBranch) branches;
            DogBlock otherwise;
        } choice;
        struct {
            DogLocal *local;
            DogExpression *from, *to, *step; // the step is NULL for 1
            bool is_inclusive;
            DogBlock body;
        } range;
        struct {
            DogExpression *subject; // an array, a table or a Coroutine[T]
            DogLocal *key;          // the position or the key; NULL if it is not wanted
            DogLocal *value;        // likewise
            DogBlock body;
        } each;
        struct {
            DogExpression *subject; // an int, string, bool or enum
            DOG_LIST(DogArm) arms;  // the last one takes every value that the others do not
        } match;
        struct {
            DogBlock body;
            DOG_LIST(DogCatch) catches;
            bool has_finally;
            DogBlock finally;
        } attempt;
        struct {
            const char *name;     // NULL for the unnamed entry of the value's type
            DogExpression *value; // an any, if there is a name
        } provide;
        // The body does not complete. That of a block or an interrupt starts with its LABEL.
        struct {
            bool is_archived;
            uint32_t unit;
            DogBlock body;
        } piece;
    };
};

// ---- Functions and files ----

struct DogCheckedFunction {
    const char *name; // "Type.name" for a method; a test's description
    DogFunctionKind kind;
    bool is_pub;
    bool is_linked; // a loaded program has it, and here it has no variables and no body
    uint32_t index; // in the program's `functions`, as in DogMethod and DogField
    uint32_t file, offset;
    const DogType *type; // takes all of `parameters`, each as its cell if it has one

    // A closure's captures come first, as does the receiver of a method or a handler. A handler
    // has all the parameters that DogField describes, whether or not the source names them.
    DogLocals parameters;
    uint32_t capture_count;
    DogLocals outputs; // if they are named; the body starts by declaring each with its default
    DogLocals locals;  // all of the above, and every other variable

    DogBlock body; // does not complete: a RETURN is appended where the source left it out
    DOG_LIST(DogCheckedLabel *) labels;
    uint32_t unit_count;      // at least 1: unit 0 is main flow
    const DogUnitKind *units; // gosub and interrupt_into lead only to later ones
};

typedef struct DogCheckedFile {
    const char *name; // as an import spells it: "ai.path"
    const char *path; // from its import root: "ai/path.dog"
    DogSource *source;
    const DogType *variables; // a DOG_TYPE_VARIABLES, laid out, with its handlers
    // A fn() of INITIALISE statements, in the order that the language gives; NULL if the file has
    // no variables. A variable that is used before its statement has run throws BadState.
    const DogCheckedFunction *initialiser;
    bool is_linked; // these two are as in a DogFile
    uint32_t outer;
} DogCheckedFile;

typedef struct DogCheckedProgram {
    DogTypeTable *types;
    DogArena *bodies; // holds the statements, expressions and locals, so that they can go early
    DOG_LIST(DogCheckedFile) files; // each after those it imports, so the entry file is last
    DOG_LIST(DogCheckedFunction *) functions;
    DOG_LIST(const DogImport *) externs; // every `extern fn`, called or not
    DOG_LIST(const DogType *) declared;  // every declared type and error kind, used or not
    const DogCheckedFunction *main;      // the entry file's, if it has a valid one; else NULL
    bool explains_asserts;               // a failed comparison leaves both its sides in the error
} DogCheckedProgram;

#endif
