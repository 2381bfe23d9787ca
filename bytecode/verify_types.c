// bytecode/verify_types.c: the rules for types and their members.
//
// The reader has shown that no type is too deep and no record too wide or inside itself.
#include "bytecode/verifier.h"

// Keeps every sum of a call's slots, in bytes, well inside 32 bits.
enum { SIGNATURE_SLOT_LIMIT = 1 << 24 };

static void require_data(DogInspection *inspection, const DogType *part) {
    if (part == NULL || dog_type_is_data(part)) return;
    dog_refuse(inspection, "it cannot hold a %s", dog_inspection_spell(inspection, part));
}

static void verify_signature(DogInspection *inspection, const DogSignature *signature) {
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const DogType *type = signature->parameters[i];
        if (type->kind == DOG_TYPE_CELL || (type->kind == DOG_TYPE_VARIABLES && i == 0)) continue;
        require_data(inspection, type);
    }
    for (uint32_t i = 0; i < signature->result_count; i++) {
        require_data(inspection, signature->results[i]);
    }
    require_data(inspection, signature->yield_type);
    if (dog_type_count_slots(signature->parameters, signature->parameter_count) >
            SIGNATURE_SLOT_LIMIT ||
        dog_type_count_slots(signature->results, signature->result_count) > DOG_SLOT_LIMIT) {
        dog_refuse(inspection, "its parameters or results need too many slots");
    }
}

static void verify_composed(DogInspection *inspection, const DogType *type) {
    if (type->kind == DOG_TYPE_FUNCTION) verify_signature(inspection, &type->signature);
    require_data(inspection, type->element);
    if (type->kind == DOG_TYPE_TABLE && !dog_type_is_key(type->key)) {
        dog_refuse(inspection, "%s cannot be a key", dog_inspection_spell(inspection, type->key));
    }
}

// Returns the signature of a function that is bound to the type, or NULL if it is no such function.
static const DogSignature *bound_signature(const DogModule *module, uint32_t index,
                                           DogFunctionKind kind, const DogType *type) {
    if (index >= module->function_count || module->functions[index].kind != kind) return NULL;
    const DogSignature *signature = &module->functions[index].type->signature;
    return signature->parameter_count > 0 && signature->parameters[0] == type ? signature : NULL;
}

static void verify_field(DogInspection *inspection, const DogType *type, const DogField *field) {
    require_data(inspection, field->type);
    if (field->is_table && (type->kind != DOG_TYPE_PROPS || field->type->kind != DOG_TYPE_TABLE)) {
        dog_refuse(inspection, "'%s' cannot be a table property", field->name);
    }
    if (field->is_let && type->kind != DOG_TYPE_VARIABLES) {
        dog_refuse(inspection, "'%s' cannot be a let", field->name);
    }
    for (uint32_t i = 0; i < field->handler_count; i++) {
        const DogSignature *signature =
            bound_signature(inspection->module, field->handlers[i], DOG_FUNCTION_HANDLER, type);
        if (!dog_type_is_set(type) || signature == NULL ||
            !dog_signature_hears(signature, 1, field)) {
            dog_refuse(inspection, "function %u cannot be a handler of '%s'", field->handlers[i],
                       field->name);
        }
    }
}

static void verify_method(DogInspection *inspection, const DogType *type, const DogMethod *method) {
    const DogSignature *declared = &method->signature->signature;
    if (method->signature->kind != DOG_TYPE_FUNCTION) {
        dog_refuse(inspection, "method '%s' does not have a function type", method->name);
    }
    if (type->kind == DOG_TYPE_INTERFACE && method->function == DOG_NONE) return;
    dog_inspection_spend(inspection, (uint64_t)declared->parameter_count + declared->result_count);
    const DogSignature *actual =
        bound_signature(inspection->module, method->function, DOG_FUNCTION_METHOD, type);
    if (type->kind == DOG_TYPE_INTERFACE || actual == NULL ||
        actual->parameter_count != declared->parameter_count + 1 ||
        !dog_signature_ends_with(actual, declared)) {
        dog_refuse(inspection, "function %u cannot be its method '%s'", method->function,
                   method->name);
    }
}

// A name is stored once however often it is used, so reading one is work to be paid for.
static DogText paid_name(DogInspection *inspection, const char *name) {
    DogText text = dog_text_of(name);
    dog_inspection_spend(inspection, 8 + text.length);
    return text;
}

static void verify_interface(DogInspection *inspection, const DogMap *methods,
                             const DogType *interface) {
    const DogType *type = inspection->type;
    if (interface->kind != DOG_TYPE_INTERFACE ||
        (type->kind != DOG_TYPE_CLASS && type->kind != DOG_TYPE_PROPS)) {
        dog_refuse(inspection, "it cannot implement %s",
                   dog_inspection_spell(inspection, interface));
    }
    for (uint32_t i = 0; i < interface->method_count; i++) {
        const DogMethod *wanted = &interface->methods[i];
        const DogMapValue *found = dog_map_find_text(methods, paid_name(inspection, wanted->name));
        if (found == NULL || found->constant != wanted->signature) {
            dog_refuse(inspection, "it lacks the method '%s' of %s", wanted->name, interface->name);
        }
    }
}

static void verify_methods(DogInspection *inspection, DogArena *arena, const DogType *type) {
    DogMap methods = {};
    for (uint32_t i = 0; i < type->method_count; i++) {
        const DogMethod *method = &type->methods[i];
        verify_method(inspection, type, method);
        DogMapValue *entry =
            dog_map_enter_text(arena, &methods, paid_name(inspection, method->name));
        if (entry->constant != NULL) {
            dog_refuse(inspection, "two methods are named '%s'", method->name);
        }
        entry->constant = method->signature;
    }
    for (uint32_t i = 0; i < type->interface_count; i++) {
        verify_interface(inspection, &methods, type->interfaces[i]);
    }
    dog_arena_reset(arena);
}

static void verify_declared(DogInspection *inspection, DogArena *arena, const DogType *type) {
    DogTypeKind kind = type->kind;
    bool is_record = dog_type_is_record(type);
    bool has_methods = (is_record && kind != DOG_TYPE_VARIABLES) || kind == DOG_TYPE_INTERFACE;
    if (kind == DOG_TYPE_ENUM && type->field_count == 0) dog_refuse(inspection, "it has no names");
    if ((type->field_count > 0 && !is_record && kind != DOG_TYPE_ENUM) ||
        (type->method_count > 0 && !has_methods)) {
        dog_refuse(inspection, "it cannot have such members");
    }
    for (uint32_t i = 0; is_record && i < type->field_count; i++) {
        verify_field(inspection, type, &type->fields[i]);
    }
    verify_methods(inspection, arena, type);
}

// The module lists every struct after those inside it, and every other type after its element.
static void weigh_types(DogInspection *inspection) {
    const DogModule *module = inspection->module;
    uint32_t *weights = DOG_NEW_ARRAY(inspection->scratch, uint32_t, module->type_table.next_id);
    for (uint32_t i = 0; i < module->type_count; i++) {
        weights[module->types[i]->id] = module->types[i]->interface_count;
    }
    for (uint32_t i = 0; i < module->type_count; i++) {
        const DogType *type = module->types[i];
        if (type->element != NULL) weights[type->id] = weights[type->element->id];
        for (uint32_t f = 0; type->kind == DOG_TYPE_STRUCT && f < type->field_count; f++) {
            uint32_t weight = 1 + weights[dog_type_content(type->fields[f].type)->id];
            if (weight > weights[type->id]) weights[type->id] = weight;
        }
    }
    inspection->weights = weights;
}

void dog_verify_types(DogInspection *inspection) {
    const DogModule *module = inspection->module;
    DogArena *arena = dog_arena_child(inspection->scratch);
    for (uint32_t i = 0; i < module->type_count; i++) {
        const DogType *type = inspection->type = module->types[i];
        if (dog_type_is_declared(type)) {
            verify_declared(inspection, arena, type);
        } else {
            verify_composed(inspection, type);
        }
    }
    inspection->type = NULL;
    weigh_types(inspection);
}
