// vm/frame_walk.c: from frames to the calls and variables of the source.
#include "vm/frame_walk.h"

#include "bytecode/instruction.h"
#include "bytecode/occupancy.h"
#include "vm/page.h"
#include "vm/vm.h"

bool dog_call_walk_next(DogCallWalk *walk) {
    if (walk->frame != NULL && dog_source_call_leave(&walk->call)) return true;
    DogFrame *frame = walk->next_frame;
    while (frame != NULL && frame->code->kind != DOG_CODE_SCRIPT) frame = frame->caller;
    if (frame == NULL) return false;
    walk->frame = frame;
    walk->next_frame = frame->caller;
    walk->instruction = dog_frame_instruction(frame);
    walk->call = dog_site_call(&(DogSite){frame->code->routine, walk->instruction, false});
    if (frame->step < frame->code->steps) { // it has not begun, so it is at its heading
        while (dog_source_call_leave(&walk->call)) {
        }
        walk->call.line = walk->call.function->line;
    }
    return true;
}

// The variables of the unit that entered out-of-line code keep their values meanwhile.
static bool is_alive(DogFrame *frame, const DogVariable *variable) {
    DogFramePosition position = dog_frame_position(frame);
    do {
        if (dog_variable_is_live(variable, position.instruction)) return true;
    } while (dog_frame_position_leave_unit(&position));
    return false;
}

// Once a call has begun, its results' slots belong to the callee.
static bool is_lent(const DogCallWalk *call, const DogVariable *variable) {
    const DogCode *code = call->frame->code;
    const DogInstruction *instruction = &code->routine->function->instructions[call->instruction];
    if (!dog_op_is_call(instruction->op) || instruction->op == DOG_OP_CALL_HOST ||
        instruction->result_count == 0 ||
        call->frame->step <
            code->steps + code->map->starts[call->instruction] + (code->map->writes != NULL)) {
        return false;
    }
    const DogSignature *callee =
        dog_instruction_callee(code->routine->program->module, instruction);
    DogOperand first = instruction->operands[0];
    uint64_t end = first.index + dog_type_count_slots(callee->results, callee->result_count);
    return variable->place == first.place && variable->slot < end &&
           variable->slot + variable->type->value.slot_count > first.index;
}

DogVariableWalk dog_frame_read_variable(DogFrame *frame, const DogVariable *variable) {
    DogVariableWalk found = {.variable = variable,
                             .type =
                                 dog_program_type(frame->code->routine->program, variable->type),
                             .slots = dog_frame_variable(frame, variable)};
    if (found.type->kind == DOG_TYPE_CELL) {
        found.type = found.type->element;
        found.slots = found.slots->record->fields;
    }
    return found;
}

bool dog_variable_walk_next(DogVariableWalk *walk, const DogCallWalk *call) {
    const DogCode *code = call->frame->code;
    const DogFunction *function = code->routine->function;
    for (uint32_t i = walk->next; i < function->variable_count; i++) {
        const DogVariable *variable = &function->variables[i];
        if (variable->name[0] == '\0' || variable->inlined != call->call.inlined ||
            !is_alive(call->frame, variable)) {
            continue;
        }
        bool is_in_frame = code->map->is_stored[i] &&
                           (code->links == NULL || dog_type_is_reference(variable->type));
        if (is_in_frame && !is_lent(call, variable)) {
            *walk = dog_frame_read_variable(call->frame, variable);
        } else {
            const DogType *type = dog_program_type(code->routine->program, variable->type);
            *walk = (DogVariableWalk){.variable = variable,
                                      .type = type->kind == DOG_TYPE_CELL ? type->element : type};
        }
        walk->next = i + 1;
        return true;
    }
    return false;
}

typedef struct Visitor {
    void (*visit)(void *context, DogCoroutine *coroutine);
    void *context;
} Visitor;

static void visit_object(void *context, DogObject *object) {
    const Visitor *visitor = context;
    DogCoroutine *coroutine = (DogSlot){.object = object}.coroutine;
    if (dog_object_type(object)->kind == DOG_TYPE_COROUTINE &&
        coroutine->state != DOG_COROUTINE_DONE) {
        visitor->visit(visitor->context, coroutine);
    }
}

void dog_vm_visit_coroutines(DogVm *vm, void (*visit)(void *context, DogCoroutine *coroutine),
                             void *context) {
    dog_pages_visit_whole(&vm->heap, visit_object, &(Visitor){visit, context});
}
