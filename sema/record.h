// sema/record.h: structs, classes, props types and interfaces.
#ifndef DOG_SEMA_RECORD_H
#define DOG_SEMA_RECORD_H

#include "sema/symbol.h"

struct DogRecordInfo {
    DogSymbol *symbol;
    DogType *type;
    const DogAstDeclaration *ast;
    DogField *fields; // the type's own, once it is laid out
    uint32_t field_count;
    DogSymbols field_symbols;
    DogProgress layout;
    uint32_t fields_visited; // while it waits for the structs inside it to be laid out
    bool is_damaged;         // a member was lost to an error
    bool has_default;
    DogCheckedFunction *default_function; // made when it is first needed
};

// These are done for every record of a file in turn, before the next is done for any.
void dog_record_declare_members(DogChecker *checker, DogRecordInfo *record);
void dog_record_lay_out(DogChecker *checker, DogRecordInfo *record);
void dog_record_check_interfaces(DogChecker *checker, const DogRecordInfo *record);

// Lays out a record or a file's variables, and reports one that is too large at `span`.
bool dog_check_layout(DogChecker *checker, DogType *type, DogField *fields, uint32_t count,
                      DogSpan span);

#endif
