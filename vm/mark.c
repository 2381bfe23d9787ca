// vm/mark.c: finds the objects that were reachable when a cycle began.
//
// Marking an object gives it the heap's colour and puts it on the stack of greys; scanning it marks
// what it refers to. Nothing recurses, and marking cannot fail: if the stack cannot grow it forgets
// some greys, and they are found again by scanning every marked object.
#include "vm/mark.h"

#include "vm/array.h"
#include "vm/context.h"
#include "vm/page.h"
#include "vm/set.h"
#include "vm/table.h"
#include "vm/watch.h"

enum {
    SLICE_SLOTS = 256, // of an array or table, before what they refer to is scanned
    USUAL_UNITS = 16,  // for an object whose scan does not say what it took
};

static size_t size_of_greys(const DogHeap *heap) {
    return (size_t)(heap->greys_end - heap->greys) * sizeof(DogGrey);
}

__attribute__((cold)) static DOG_NO_INLINE void make_room_for_greys(DogHeap *heap) {
    bool is_first = heap->greys == heap->first_greys;
    size_t size = size_of_greys(heap);
    size_t count = size / sizeof(DogGrey);
    DogGrey *greys = is_first ? dog_pages_resize_block(heap, NULL, 0, 2 * size)
                              : dog_pages_resize_block(heap, heap->greys, size, 2 * size);
    if (greys == NULL) {
        // Keeping the newest lets a long list be followed to its end in one pass.
        heap->greys_top -= count / 2;
        memcpy(heap->greys, heap->greys_top, size / 2);
        heap->greys_lost = true;
        return;
    }
    if (is_first) memcpy(greys, heap->first_greys, size);
    heap->greys = greys;
    heap->greys_top = greys + count;
    heap->greys_end = greys + 2 * count;
}

DOG_INLINE void push_grey(DogHeap *heap, DogObject *object, size_t left) {
    if (DOG_UNLIKELY(heap->greys_top == heap->greys_end)) make_room_for_greys(heap);
    *heap->greys_top++ = (DogGrey){object, left};
}

DOG_INLINE void mark(DogHeap *heap, DogObject *object) {
    if (object == NULL || object->header & heap->colour) return;
    object->header ^= DOG_OBJECT_COLOURS;
    push_grey(heap, object, SIZE_MAX);
}

// Most strings refer to nothing, and need no turn on the stack.
DOG_INLINE void mark_string(DogHeap *heap, DogString *string) {
    if (string == NULL || string->object.header & heap->colour) return;
    string->object.header ^= DOG_OBJECT_COLOURS;
    if (DOG_UNLIKELY(string->is_view)) push_grey(heap, &string->object, SIZE_MAX);
}

DOG_INLINE void mark_value(DogHeap *heap, const DogLayout *layout, const DogSlot *slots) {
    const uint8_t *kinds = layout->slots;
    for (size_t i = 0, count = layout->slot_count; i < count; i++) {
        if (kinds[i] == DOG_SLOT_STRING) {
            mark_string(heap, slots[i].string);
        } else if (kinds[i] > DOG_SLOT_STRING && kinds[i] <= DOG_SLOT_FUNCTION) {
            mark(heap, slots[i].object);
        } else if (kinds[i] == DOG_SLOT_ANY_VALUE) {
            const DogType *type = slots[i - 1].type;
            if (type != NULL && (dog_type_is_boxed(type) || type->value.has_references)) {
                mark(heap, slots[i].object);
            }
        }
    }
}

void dog_heap_mark(DogVm *vm, const void *object) {
    mark(&vm->heap, (DogSlot){.address = object}.object);
}

void dog_heap_mark_values(DogVm *vm, const DogLayout *layout, const DogSlot *slots, size_t count) {
    if (!layout->has_references) return;
    if (layout->slot_count == 1 && layout->slots[0] == DOG_SLOT_STRING) {
        for (size_t i = 0; i < count; i++) mark_string(&vm->heap, slots[i].string);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        mark_value(&vm->heap, layout, slots + i * layout->slot_count);
    }
}

void dog_heap_mark_entries(DogVm *vm, const DogTable *table, size_t from, size_t to) {
    const DogType *type = dog_object_type(&table->object);
    const DogLayout *keys = &type->key->value, *values = &type->element->value;
    for (size_t position = from; position < to; position++) {
        const DogSlot *key = dog_table_key_at(table, (int64_t)position);
        if (key == NULL) continue;
        if (table->key_kind == DOG_KEY_STRING) {
            mark_string(&vm->heap, key->string);
        } else if (keys->has_references) {
            mark_value(&vm->heap, keys, key);
        }
        if (values->has_references) mark_value(&vm->heap, values, key + table->key_slots);
    }
}

void dog_heap_scan_coroutine(DogVm *vm, DogCoroutine *coroutine) {
    if (coroutine->scanned == vm->heap.colour) return;
    coroutine->scanned = (uint8_t)vm->heap.colour;
    dog_coroutine_mark(vm, coroutine);
}

// Takes the last slice of the positions that are left, and leaves the rest for later.
static size_t split_slice(DogHeap *heap, DogGrey *grey, size_t length, size_t width) {
    if (grey->left > length) grey->left = length;
    size_t count = (heap->stress == DOG_STRESS_OFF ? SLICE_SLOTS / width : 0) + 1;
    if (count >= grey->left) return 0;
    push_grey(heap, grey->object, grey->left - count);
    return grey->left - count;
}

static size_t scan_array(DogVm *vm, DogGrey grey) {
    const DogArray *array = (const DogArray *)grey.object;
    const DogLayout *layout = &dog_array_element(array)->value;
    if (!layout->has_references) return 1;
    size_t from = split_slice(&vm->heap, &grey, array->length, layout->slot_count);
    dog_heap_mark_values(vm, layout, array->slots + from * layout->slot_count, grey.left - from);
    return 1 + (grey.left - from) * layout->slot_count;
}

static size_t scan_table(DogVm *vm, DogGrey grey) {
    const DogTable *table = (const DogTable *)grey.object;
    dog_heap_mark(vm, table->owner);
    if (!dog_table_has_references(table)) return 1;
    size_t from = split_slice(&vm->heap, &grey, table->used, table->entry_slots);
    dog_heap_mark_entries(vm, table, from, grey.left);
    return 1 + (grey.left - from) * table->entry_slots;
}

static size_t scan_closure(DogVm *vm, const DogClosure *closure) {
    const DogType *const *parameter = closure->routine->type->signature.parameters;
    for (size_t slot = 0; slot < closure->bound_slots; parameter++) {
        mark_value(&vm->heap, &(*parameter)->value, closure->bound + slot);
        slot += (*parameter)->value.slot_count;
    }
    return 1 + closure->bound_slots;
}

DOG_INLINE size_t scan_record(DogHeap *heap, const DogLayout *layout, const DogRecord *record) {
    if (!layout->has_references) return 1;
    mark_value(heap, layout, record->fields);
    return 1 + layout->slot_count;
}

// Returns the units that it took.
DOG_INLINE size_t scan(DogVm *vm, DogGrey grey) {
    DogSlot slot = {.object = grey.object};
    const DogType *type = dog_object_type(grey.object);
    if (DOG_LIKELY(type->kind == DOG_TYPE_CLASS || type->kind == DOG_TYPE_CELL)) {
        return scan_record(&vm->heap, &type->body, slot.record);
    }
    switch (type->kind) {
    case DOG_TYPE_STRUCT: return scan_record(&vm->heap, &type->value, slot.record);
    case DOG_TYPE_ARRAY: return scan_array(vm, grey);
    case DOG_TYPE_TABLE: return scan_table(vm, grey);
    case DOG_TYPE_FUNCTION: return scan_closure(vm, slot.closure);
    case DOG_TYPE_STRING:
        if (slot.string->is_view) mark(&vm->heap, slot.string->tail[0].object);
        return 1;
    case DOG_TYPE_ERROR:
        dog_heap_mark(vm, slot.error->message);
        dog_heap_mark(vm, slot.error->explanation);
        dog_heap_mark(vm, slot.error->sites);
        return USUAL_UNITS;
    case DOG_TYPE_COROUTINE: dog_heap_scan_coroutine(vm, slot.coroutine); return USUAL_UNITS;
    case DOG_TYPE_WATCH: dog_watch_mark(vm, slot.watch); return USUAL_UNITS;
    case DOG_TYPE_PROPS:
    case DOG_TYPE_VARIABLES: dog_set_mark(vm, slot.set); return USUAL_UNITS + type->body.slot_count;
    default:
        if (type == &dog_type_context) dog_context_mark(vm, slot.context);
        return 1;
    }
}

static void mark_running_stacks(DogVm *vm) {
    for (DogRun *run = vm->run; run != NULL; run = run->resumer) {
        if (run->resumer == NULL) {
            dog_run_mark(vm, run);
        } else {
            DogCoroutine *coroutine = dog_run_coroutine(run);
            dog_heap_mark(vm, coroutine);
            dog_heap_scan_coroutine(vm, coroutine);
        }
    }
}

static void mark_variables(DogVm *vm) {
    for (const DogProgram *program = vm->programs; program != NULL; program = program->older) {
        for (uint32_t i = 0; i < program->module->file_count; i++) {
            dog_heap_mark(vm, program->variables[i]);
        }
    }
}

void dog_mark_begin(DogVm *vm) {
    DogHeap *heap = &vm->heap;
    heap->colour ^= DOG_OBJECT_COLOURS;
    heap->marking = true;
    mark_running_stacks(vm);
    for (const DogRoot *root = heap->roots; root != NULL; root = root->older) {
        dog_heap_mark_values(vm, root->layout, root->slots, root->count);
    }
    dog_heap_mark(vm, vm->error);
    dog_heap_mark(vm, vm->host_context);
    mark_variables(vm);
    if (heap->mark_host_roots != NULL) heap->mark_host_roots(vm);
}

int64_t dog_mark_greys(DogVm *vm, int64_t units) {
    DogHeap *heap = &vm->heap;
    while (units > 0 && heap->greys_top != heap->greys) {
        units -= (int64_t)scan(vm, *--heap->greys_top);
    }
    return units;
}

static void scan_again(void *context, DogObject *object) {
    DogVm *vm = context;
    push_grey(&vm->heap, object, SIZE_MAX);
    dog_mark_greys(vm, INT64_MAX);
}

int64_t dog_mark_advance(DogVm *vm, int64_t units) {
    units = dog_mark_greys(vm, units);
    while (units > 0 && vm->heap.greys_lost) {
        vm->heap.greys_lost = false;
        dog_pages_visit_marked(&vm->heap, scan_again, vm);
    }
    return units;
}

void dog_mark_end(DogHeap *heap) {
    if (heap->greys != NULL && heap->greys != heap->first_greys) {
        dog_pages_resize_block(heap, heap->greys, size_of_greys(heap), 0);
    }
    heap->greys = heap->greys_top = heap->first_greys;
    heap->greys_end = heap->first_greys + DOG_FIRST_GREYS;
    heap->marking = false;
}
