// api/handle.c: the table of handles.
#include "api/handle.h"

#include "api/extern.h"

enum {
    FIRST_CAPACITY = 16,
    LARGEST_KEPT_STORAGE = 1024, // in an unused handle
};

static bool grow_table(DogHandles *handles, const DogAllocator *allocator) {
    if (handles->capacity > UINT32_MAX / 2) return false;
    uint32_t capacity = handles->capacity == 0 ? FIRST_CAPACITY : handles->capacity * 2;
    DogHandle **items = dog_allocator_resize(
        allocator, handles->items, handles->capacity * sizeof *items, capacity * sizeof *items);
    if (items == NULL) return false;
    handles->items = items;
    handles->capacity = capacity;
    return true;
}

static DogHandle *take(DogVm *vm) {
    DogHandles *handles = &dog_host(vm)->handles;
    const DogAllocator *allocator = &dog_host(vm)->config.allocator;
    DogHandle *handle = handles->unused;
    if (handle != NULL) {
        handles->unused = handle->next;
        return handle;
    }
    if (handles->count == handles->capacity && !grow_table(handles, allocator)) return NULL;
    handle = dog_allocator_take(allocator, sizeof *handle);
    if (handle == NULL) return NULL;
    *handle = (DogHandle){.storage = dog_buffer_new(*allocator), .index = handles->count};
    handles->items[handles->count++] = handle;
    return handle;
}

static void leave_scope(DogHandle *handle) {
    if (handle->link == NULL) return;
    *handle->link = handle->next;
    if (handle->next != NULL) handle->next->link = handle->link;
    handle->link = NULL;
}

static void recycle(DogVm *vm, DogHandle *handle) {
    leave_scope(handle);
    if (handle->storage.capacity > LARGEST_KEPT_STORAGE || handle->storage.failed) {
        dog_buffer_free(&handle->storage);
        handle->storage = dog_host_buffer(vm);
    }
    handle->storage.length = 0;
    handle->stamp = 0;
    handle->type = NULL;
    handle->plain = NULL;
    handle->ready = NULL;
    handle->layout.has_references = false;
    handle->next = dog_host(vm)->handles.unused;
    dog_host(vm)->handles.unused = handle;
}

// The slots are zero.
static DogHandle *take_with_slots(DogVm *vm, size_t slot_count) {
    DogHandle *handle = take(vm);
    if (handle == NULL) return NULL;
    handle->reference.bits = 0;
    handle->slots = &handle->reference;
    if (slot_count <= 1) return handle;
    dog_buffer_repeat(&handle->storage, 0, slot_count * sizeof(DogSlot));
    if (handle->storage.failed) {
        recycle(vm, handle);
        return NULL;
    }
    handle->slots = (DogSlot *)handle->storage.bytes;
    return handle;
}

static DogValue hand_over(DogVm *vm, DogHandle *handle, DogKind kind) {
    DogHostScope *scope = dog_host(vm)->scope;
    if (scope != NULL) {
        handle->next = scope->handles;
        if (handle->next != NULL) handle->next->link = &handle->next;
        handle->link = &scope->handles;
        scope->handles = handle;
    }
    handle->stamp = ++dog_host(vm)->handles.last_stamp;
    return (DogValue){.kind = kind, .private_index = handle->index, .private_stamp = handle->stamp};
}

bool dog_handle_give(DogVm *vm, const DogType *type, const DogSlot *slots, DogValue *value) {
    DogHandle *handle = take_with_slots(vm, type->value.slot_count);
    if (handle == NULL) return false;
    dog_slots_copy(handle->slots, slots, type->value.slot_count);
    handle->type = type;
    handle->layout = type->value;
    if (type->kind == DOG_TYPE_FUNCTION && slots->closure->bound_slots == 0 &&
        dog_plain_shape(&type->signature, &handle->shape)) {
        handle->plain = slots->closure->routine;
    }
    *value = hand_over(vm, handle, DOG_OBJECT);
    value->as.pointer = type->kind == DOG_TYPE_EXTERN ? dog_extern_pointer(slots->object) : NULL;
    return true;
}

// The host gets a copy, because a script's string need not be followed by a NUL.
bool dog_handle_give_string(DogVm *vm, DogText text, DogValue *value) {
    DogHandle *handle = take(vm);
    if (handle == NULL) return false;
    dog_buffer_add(&handle->storage, text);
    const char *bytes = dog_buffer_string(&handle->storage);
    if (handle->storage.failed) {
        recycle(vm, handle);
        return false;
    }
    *value = hand_over(vm, handle, DOG_STRING);
    value->as.string.bytes = bytes;
    value->as.string.length = text.length;
    return true;
}

DogSlot *dog_handle_scratch(DogVm *vm, size_t slot_count) {
    DogHandle *handle = take_with_slots(vm, slot_count);
    if (handle == NULL) {
        dog_vm_halt(vm, DOG_OUT_OF_MEMORY);
        return NULL;
    }
    handle->next = dog_host(vm)->handles.temporaries;
    dog_host(vm)->handles.temporaries = handle;
    return handle->slots;
}

DogSlot *dog_handle_temporary(DogVm *vm, const DogLayout *layout) {
    DogSlot *slots = dog_handle_scratch(vm, layout->slot_count);
    if (slots != NULL) dog_host(vm)->handles.temporaries->layout = *layout;
    return slots;
}

bool dog_handle_pin(DogVm *vm, DogObject *object) {
    DogSlot *slot = dog_handle_temporary(vm, &dog_type_error.value);
    if (slot != NULL) slot->object = object;
    return slot != NULL;
}

void dog_handles_drop_temporaries(DogVm *vm, const DogHandle *mark) {
    DogHandles *handles = &dog_host(vm)->handles;
    while (handles->temporaries != mark) {
        DogHandle *newest = handles->temporaries;
        handles->temporaries = newest->next;
        recycle(vm, newest);
    }
}

void dog_handles_drop_scope(DogVm *vm, DogHostScope *scope) {
    while (scope->handles != NULL) recycle(vm, scope->handles);
}

void dog_handles_mark(DogVm *vm) {
    const DogHandles *handles = &dog_host(vm)->handles;
    for (uint32_t i = 0; i < handles->count; i++) {
        const DogHandle *handle = handles->items[i];
        if (!handle->layout.has_references) continue;
        dog_heap_mark_values(vm, &handle->layout, handle->slots, 1);
    }
}

void dog_handles_free(DogVm *vm) {
    DogHandles *handles = &dog_host(vm)->handles;
    const DogAllocator *allocator = &dog_host(vm)->config.allocator;
    for (uint32_t i = 0; i < handles->count; i++) {
        dog_buffer_free(&handles->items[i]->storage);
        dog_allocator_free(allocator, handles->items[i], sizeof(DogHandle));
    }
    dog_allocator_free(allocator, handles->items, handles->capacity * sizeof *handles->items);
    *handles = (DogHandles){};
}

static bool claims_a_handle(DogValue value) {
    return value.kind == DOG_OBJECT || (value.kind == DOG_STRING && value.private_stamp != 0);
}

DogStatus dog_release(DogVm *vm, DogValue value) {
    if (!claims_a_handle(value)) return DOG_OK;
    DogHandle *handle = dog_handle_find(vm, &value);
    if (handle == NULL) return dog_host_fail_value(vm, "the value", "a live handle", value);
    recycle(vm, handle);
    return DOG_OK;
}

DogStatus dog_keep(DogVm *vm, DogValue value, DogValue *kept) {
    if (kept == NULL) return dog_host_fail_null(vm, "kept");
    if (value.kind != DOG_OBJECT && value.kind != DOG_STRING) {
        *kept = value;
        return DOG_OK;
    }
    const DogHandle *handle = dog_handle_find(vm, &value);
    DogText text;
    bool given = false;
    if (handle != NULL && handle->type != NULL) {
        given = dog_handle_give(vm, handle->type, handle->slots, kept);
    } else if (dog_handle_text(vm, &value, &text)) {
        given = dog_handle_give_string(vm, text, kept);
    } else {
        return dog_host_fail_value(vm, "the value", "a live handle", value);
    }
    if (!given) return dog_host_fail_memory(vm);
    leave_scope(dog_host(vm)->handles.items[kept->private_index]);
    return DOG_OK;
}

bool dog_handle_text(const DogVm *vm, const DogValue *value, DogText *text) {
    if (value->kind != DOG_STRING) return false;
    if (value->private_stamp != 0 && dog_handle_find(vm, value) == NULL) return false;
    *text = (DogText){value->as.string.bytes, value->as.string.length};
    if (text->length == 0) text->bytes = "";
    return text->bytes != NULL;
}

bool dog_same(const DogVm *vm, DogValue a, DogValue b) {
    const DogHandle *first = dog_handle_find(vm, &a), *second = dog_handle_find(vm, &b);
    if (first == NULL || second == NULL || first->type == NULL) return false;
    if (first->type != second->type) return false;
    if (first->type->kind == DOG_TYPE_STRUCT) return first == second;
    return first->reference.object == second->reference.object;
}
