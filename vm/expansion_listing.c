// vm/expansion_listing.c: steps, with their modes, operands and fusion.
#include "vm/expansion_listing.h"

#include <inttypes.h>

#include "bytecode/listing.h"
#include "vm/code_map.h"
#include "vm/handlers.h"
#include "vm/vm.h"

enum { OPERAND_COLUMN = 40, ORIGIN_COLUMN = 68 };

static const char legend[] =
    "Steps are family.modes. The modes say where the result, the left and the right operand are:\n"
    "r a slot (S0 is R0), x the accumulator, y the double before it, k a constant, f a field,\n"
    "o the outputs, j a jump forward, b a jump back, n nothing. One handler runs each step\n"
    "together with those after it that are marked +.\n";

static void pad(DogBuffer *out, size_t line_start, size_t column) {
    size_t width = out->length - line_start;
    dog_buffer_repeat(out, ' ', width < column ? column - width : 1);
}

static void write_slot(DogBuffer *out, int32_t offset) {
    dog_buffer_format(out, "S%d ", (offset - (int)sizeof(DogFrame)) / (int)sizeof(DogSlot));
}

static void write_operand(DogBuffer *out, const DogCode *code, const DogStep *step, DogMode mode,
                          int32_t operand) {
    if (mode == DOG_MODE_n || mode == DOG_MODE_o) return;
    if (mode == DOG_MODE_j || mode == DOG_MODE_b) {
        dog_buffer_format(out, "->%d ", (int)(step - code->steps) + operand / (int)sizeof(DogStep));
    } else if ((mode == DOG_MODE_r || mode == DOG_MODE_f) && operand >= (int)sizeof(DogFrame)) {
        write_slot(out, operand);
        if (mode == DOG_MODE_f) dog_buffer_format(out, "+%d ", step->d);
    } else {
        // A constant may be an address, which no output shows. Its instruction gives its value.
        dog_buffer_format(out, "%c ", (char)mode);
    }
}

static void write_operands(DogBuffer *out, const DogCode *code, const DogStep *step,
                           DogStepShape shape) {
    // A call has its inputs in `c` and `d`.
    bool is_call = shape.family == DOG_FAMILY_call || shape.family == DOG_FAMILY_call_value;
    if (shape.family == DOG_FAMILY_copy) shape.result = DOG_MODE_r;
    if (shape.family == DOG_FAMILY_jump_table) shape.result = DOG_MODE_n;
    write_operand(out, code, step, (DogMode)shape.result, step->a);
    write_operand(out, code, step, (DogMode)shape.left, is_call ? step->c : step->b);
    write_operand(out, code, step, (DogMode)shape.right, is_call ? step->d : step->c);
}

// How many steps the handler of this one runs.
static uint32_t fused_length(const DogCode *code, uint32_t at) {
    for (uint32_t length = DOG_LONGEST_FUSION; length > 1; length--) {
        if (at + length <= code->map->step_count &&
            dog_fused_handler(code->map->kinds + at, length) == code->steps[at].handler) {
            return length;
        }
    }
    return 1;
}

static bool *find_targets(const DogCode *code, const DogListedInstruction *listed,
                          DogArena *arena) {
    const DogCodeMap *map = code->map;
    bool *is_target = DOG_NEW_ARRAY(arena, bool, (size_t)map->step_count + 1);
    for (uint32_t i = 0; i < code->routine->function->instruction_count; i++) {
        if (listed[i].label != NULL) is_target[map->starts[i]] = true;
    }
    return is_target;
}

static void write_code(DogBuffer *out, const DogCode *code, DogArena *arena) {
    const DogRoutine *routine = code->routine;
    const DogCodeMap *map = code->map;
    const DogListedInstruction *listed =
        dog_listing_describe(routine->program->module, routine->function, arena);
    const bool *is_target = find_targets(code, listed, arena);
    dog_buffer_add_byte(out, '\n');
    dog_listing_write_signature(routine->function, out);
    dog_buffer_format(out, "\n  %" PRIu32 " steps; a frame takes %" PRIu32 " bytes\n",
                      map->step_count, code->size);
    uint32_t fused_end = 0;
    for (uint32_t i = 0; i < map->step_count; i++) {
        bool is_fused = i < fused_end && !is_target[i];
        if (!is_fused) fused_end = i + fused_length(code, i);
        DogStepShape shape = dog_step_shapes[map->kinds[i]];
        size_t line = out->length;
        dog_buffer_format(out, "%6" PRIu32 " %c %s.%c%c%c", i, is_fused ? '+' : ' ',
                          dog_family_name((DogFamily)shape.family), shape.result, shape.left,
                          shape.right);
        pad(out, line, OPERAND_COLUMN);
        write_operands(out, code, &code->steps[i], shape);
        if (i == 0 || map->origins[i] != map->origins[i - 1]) {
            const DogListedInstruction *origin = &listed[map->origins[i]];
            pad(out, line, ORIGIN_COLUMN);
            dog_buffer_format(out, "; %s %s", origin->name, origin->operands);
        }
        while (out->length > line && out->bytes[out->length - 1] == ' ') out->length--;
        dog_buffer_add_byte(out, '\n');
    }
}

typedef struct Job {
    DogBuffer *out;
    const DogCode *code;
    DogArena arena;
} Job;

static void run_job(void *context) {
    Job *job = context;
    write_code(job->out, job->code, &job->arena);
}

DogStatus dog_expansion_list(DogVm *vm, DogProgram *program, const bool *is_chosen,
                             DogBuffer *out) {
    Job job = {.out = out};
    dog_arena_init(&job.arena, vm->allocator);
    dog_buffer_add_string(out, legend);
    for (uint32_t i = 0; i < program->module->function_count; i++) {
        if (dog_function_is_linked(&program->module->functions[i])) continue;
        if (is_chosen != NULL && !is_chosen[i]) continue;
        job.code = dog_routine_code(vm, &program->routines[i]);
        bool written = job.code != NULL && dog_arena_protect(&job.arena, run_job, &job);
        dog_arena_free(&job.arena);
        if (!written) return DOG_OUT_OF_MEMORY;
    }
    return out->failed ? DOG_OUT_OF_MEMORY : DOG_OK;
}
