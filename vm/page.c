// vm/page.c: pages of equal cells and their sweeping, and the spare pages and blocks.
//
// A page's free cells are linked through their headers, in the order of their addresses. The whole
// list goes to the allocator at once, and counts as used until the page is next swept. Marks are in
// the objects, so nothing needs to find an object's page, and pages need no special alignment.
#include "vm/page.h"

#include "vm/array.h"
#include "vm/builder.h"
#include "vm/set.h"
#include "vm/table.h"

enum {
    // A class's pages double up to the full size, so that a small script takes little memory.
    FIRST_PAGE_SIZE = 512,
    PAGE_DOUBLINGS = 5,
    FULL_PAGE_SIZE = FIRST_PAGE_SIZE << PAGE_DOUBLINGS,

    BLOCK_GRAIN = 32,
    LARGEST_POOLED = DOG_BLOCK_CLASSES * BLOCK_GRAIN,

    UNITS_TO_FREE = 16,
    BYTES_FREED_A_UNIT = 128,
};

typedef struct DogPage {
    struct DogPage *next, *next_open;
    DogObject *free_cells;
    size_t size, cell_size;
    uint32_t cell_count, free_count;
    DogSlot cells[];
} DogPage;

void *dog_pages_resize_block(DogHeap *heap, void *block, size_t old_size, size_t new_size) {
    if (new_size > old_size) {
        if (new_size > DOG_LARGEST_BLOCK) return NULL;
        if (heap->bytes + (new_size - old_size) > heap->cap) return NULL;
    }
    void *resized = dog_allocator_resize(&heap->host, block, old_size, new_size);
    if (resized != NULL || new_size == 0) heap->bytes += new_size - old_size;
    return resized;
}

// Small blocks are rounded up, so that one can stand in for any other of its class.
static size_t held_size(size_t size) {
    return size > LARGEST_POOLED ? size : (size + BLOCK_GRAIN - 1) / BLOCK_GRAIN * BLOCK_GRAIN;
}

static void **spare_blocks_of(DogHeap *heap, size_t size) {
    return &heap->spare_blocks[size / BLOCK_GRAIN - 1];
}

static void *take_spare_block(DogHeap *heap, size_t size) {
    void **block = *spare_blocks_of(heap, size);
    *spare_blocks_of(heap, size) = *block;
    heap->spare_bytes -= size;
    return block;
}

// Under stress it is freed, so that a sanitiser sees any later use.
static void put_block_aside(DogHeap *heap, void **block, size_t size) {
    if (size > LARGEST_POOLED || heap->stress != DOG_STRESS_OFF) {
        dog_pages_resize_block(heap, block, size, 0);
        return;
    }
    *block = *spare_blocks_of(heap, size);
    *spare_blocks_of(heap, size) = block;
    heap->spare_bytes += size;
}

void *dog_pages_resize_pooled(DogHeap *heap, void *block, size_t old_size, size_t new_size) {
    size_t held = held_size(old_size), wanted = held_size(new_size);
    if (wanted == held) return block;
    if (wanted == 0) {
        put_block_aside(heap, block, held);
        return NULL;
    }
    if (wanted > LARGEST_POOLED || *spare_blocks_of(heap, wanted) == NULL) {
        return dog_pages_resize_block(heap, block, held, wanted);
    }
    void *resized = take_spare_block(heap, wanted);
    if (held != 0) {
        memcpy(resized, block, held < wanted ? held : wanted);
        put_block_aside(heap, block, held);
    }
    return resized;
}

// The inverse of dog_heap_size_class.
static size_t cell_size_of(size_t size_class) {
    if (size_class <= 16) return size_class * 8;
    if (size_class <= 28) return 128 + (size_class - 16) * 32;
    return 512 + (size_class - 28) * 128;
}

static DogObject *cell_at(DogPage *page, size_t index) {
    return (DogObject *)((char *)page->cells + index * page->cell_size);
}

static void divide_into_cells(DogPage *page, size_t cell_size) {
    page->cell_size = cell_size;
    page->cell_count = page->free_count = (uint32_t)((page->size - sizeof *page) / cell_size);
    char *first = (char *)page->cells;
    char *last = (char *)cell_at(page, page->cell_count - 1);
    for (char *cell = first; cell != last; cell += cell_size) {
        ((DogObject *)cell)->header = (uintptr_t)(cell + cell_size);
    }
    ((DogObject *)last)->header = 0;
    page->free_cells = (DogObject *)first;
}

static DogPage *new_page(DogHeap *heap, size_t size, size_t cell_size) {
    DogPage *page = dog_pages_resize_block(heap, NULL, 0, size);
    if (page == NULL) return NULL;
    heap->page_count++;
    page->size = size;
    divide_into_cells(page, cell_size);
    return page;
}

static void free_page(DogHeap *heap, DogPage *page) {
    heap->page_count--;
    dog_pages_resize_block(heap, page, page->size, 0);
}

static DogPage *take_spare_page(DogHeap *heap) {
    DogPage *page = heap->spare_pages;
    heap->spare_pages = page->next;
    heap->spare_bytes -= page->size;
    return page;
}

static DogPage *empty_page(DogHeap *heap, uint32_t size_class, size_t object_size) {
    if (size_class == DOG_LARGE_CLASS) {
        return new_page(heap, sizeof(DogPage) + object_size, object_size);
    }
    size_t cell_size = cell_size_of(size_class);
    if (heap->spare_pages != NULL) {
        DogPage *page = take_spare_page(heap);
        if (page->cell_size != cell_size) divide_into_cells(page, cell_size);
        return page;
    }
    size_t size = (size_t)FIRST_PAGE_SIZE << heap->doublings[size_class];
    while (size < sizeof(DogPage) + cell_size) size *= 2;
    if (heap->doublings[size_class] < PAGE_DOUBLINGS) heap->doublings[size_class]++;
    return new_page(heap, size, cell_size);
}

DogObject *dog_pages_take_cell(DogHeap *heap, uint32_t size_class, size_t size) {
    DogPageLists *lists = &heap->pages[size_class];
    DogPage *page = lists->open;
    if (page != NULL) {
        lists->open = page->next_open;
    } else {
        page = empty_page(heap, size_class, size);
        if (page == NULL) return NULL;
        page->next = lists->swept;
        lists->swept = page;
    }
    heap->used += page->free_count * page->cell_size;
    heap->debt += page->free_count * page->cell_size;
    page->free_count = 0;
    heap->free_cells[size_class] = (DogSlot){.bits = page->free_cells->header}.object;
    return page->free_cells;
}

void dog_pages_begin_sweep(DogHeap *heap) {
    for (uint32_t size_class = 0; size_class < DOG_SIZE_CLASSES; size_class++) {
        heap->pages[size_class] = (DogPageLists){.unswept = heap->pages[size_class].swept};
        heap->free_cells[size_class] = NULL;
    }
}

// Other dead objects may be gone already, so no release follows a reference.
static void release(DogVm *vm, DogObject *object) {
    DogSlot dead = {.object = object};
    switch (dog_object_type(object)->kind) {
    case DOG_TYPE_ARRAY: dog_array_release(vm, dead.array); break;
    case DOG_TYPE_TABLE: dog_table_release(vm, dead.table); break;
    case DOG_TYPE_BUILDER: dog_builder_release(vm, dog_builder_of(dead)); break;
    case DOG_TYPE_COROUTINE: dog_coroutine_release(vm, dead.coroutine); break;
    case DOG_TYPE_PROPS:
    case DOG_TYPE_VARIABLES: dog_set_release(vm, dead.set); break;
    default: vm->heap.finalise_extern(vm, object); break;
    }
}

// Links all unmarked cells as the page's free list. Returns how many owners were among them.
static size_t free_unmarked_cells(DogVm *vm, DogPage *page) {
    uintptr_t colour = vm->heap.colour;
    size_t cell_size = page->cell_size;
    size_t owners = 0;
    uint32_t free_count = 0;
    DogObject *free_cells = NULL;
    for (char *end = (char *)cell_at(page, page->cell_count); end != (char *)page->cells;) {
        end -= cell_size;
        DogObject *cell = (DogObject *)end;
        if (cell->header & colour) continue;
        if (DOG_UNLIKELY(cell->header & DOG_OBJECT_OWNER)) {
            release(vm, cell);
            owners++;
        }
        cell->header = (uintptr_t)free_cells;
        free_cells = cell;
        free_count++;
    }
    vm->heap.used -= (free_count - page->free_count) * cell_size;
    page->free_cells = free_cells;
    page->free_count = free_count;
    return owners;
}

static void file_swept_page(DogHeap *heap, DogPageLists *lists, DogPage *page) {
    if (page->free_count < page->cell_count) {
        page->next = lists->swept;
        lists->swept = page;
        if (page->free_count == 0) return;
        page->next_open = lists->open;
        lists->open = page;
    } else if (page->size == FULL_PAGE_SIZE) {
        page->next = heap->spare_pages;
        heap->spare_pages = page;
        heap->spare_bytes += page->size;
    } else {
        free_page(heap, page);
    }
}

// Returns the units that it took.
static int64_t sweep_next_page(DogVm *vm, DogPageLists *lists) {
    DogHeap *heap = &vm->heap;
    DogPage *page = lists->unswept;
    lists->unswept = page->next;
    size_t used = heap->used;
    size_t bytes = heap->bytes;
    size_t units = page->cell_count + (1 + free_unmarked_cells(vm, page)) * UNITS_TO_FREE;
    file_swept_page(heap, lists, page);
    // What was freed may include cells handed out since the cycle began; a finaliser may allocate.
    size_t freed = heap->used < used ? used - heap->used : 0;
    heap->survivors -= freed < heap->survivors ? freed : heap->survivors;
    if (heap->bytes < bytes) units += (bytes - heap->bytes) / BYTES_FREED_A_UNIT;
    return (int64_t)units;
}

int64_t dog_pages_sweep(DogVm *vm, int64_t units) {
    for (uint32_t i = 0; i < DOG_SIZE_CLASSES && units > 0; i++) {
        DogPageLists *lists = &vm->heap.pages[(vm->heap.wanted_class + i) % DOG_SIZE_CLASSES];
        while (lists->unswept != NULL && units > 0) units -= sweep_next_page(vm, lists);
    }
    return units;
}

// Blocks go first, since any class can use a page.
int64_t dog_pages_trim(DogHeap *heap, size_t keep, int64_t units) {
    for (size_t size = LARGEST_POOLED; size > 0; size -= BLOCK_GRAIN) {
        while (heap->spare_bytes > keep && *spare_blocks_of(heap, size) != NULL && units > 0) {
            dog_pages_resize_block(heap, take_spare_block(heap, size), size, 0);
            units -= UNITS_TO_FREE;
        }
    }
    while (heap->spare_bytes > keep && heap->spare_pages != NULL && units > 0) {
        free_page(heap, take_spare_page(heap));
        units -= FULL_PAGE_SIZE / BYTES_FREED_A_UNIT;
    }
    return units;
}

static void visit_cells(DogPage *page, uintptr_t colours, DogObjectVisitor *visit, void *context) {
    for (; page != NULL; page = page->next) {
        for (size_t i = 0; i < page->cell_count; i++) {
            if (cell_at(page, i)->header & colours) visit(context, cell_at(page, i));
        }
    }
}

void dog_pages_visit_marked(DogHeap *heap, DogObjectVisitor *visit, void *context) {
    for (uint32_t size_class = 0; size_class < DOG_SIZE_CLASSES; size_class++) {
        visit_cells(heap->pages[size_class].swept, heap->colour, visit, context);
    }
}

// Until a sweep begins, even what is not marked is whole.
void dog_pages_visit_whole(DogHeap *heap, DogObjectVisitor *visit, void *context) {
    uintptr_t colours = heap->phase == DOG_HEAP_SWEEPING ? heap->colour : DOG_OBJECT_COLOURS;
    for (uint32_t size_class = 0; size_class < DOG_SIZE_CLASSES; size_class++) {
        visit_cells(heap->pages[size_class].unswept, colours, visit, context);
        visit_cells(heap->pages[size_class].swept, colours, visit, context);
    }
}
