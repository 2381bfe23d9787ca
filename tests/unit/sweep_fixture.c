// tests/unit/sweep_fixture.c: see the header.
#include "tests/unit/sweep_fixture.h"

#include "vm/vm.h"

enum {
    FIRST_BUDGET = 1 << 20,
    MOST_UNDER_STRESS = 500, // requests; with a collection at each, the time grows as their cube
};

// The heap collects and asks again when it is refused, so two refusals are unlike one.
static const size_t refusal_counts[] = {1, 2, SIZE_MAX / 2};

typedef enum HeapKind {
    USUAL_HEAP,            // asks for pages
    STRESSED_HEAP_AT_REST, // asks for each object
    STRESSED_HEAP,         // and collects each time too
} HeapKind;

typedef struct Outcome {
    DogStatus status;
    char output[sizeof((Host *)NULL)->output];
} Outcome;

typedef struct Trial {
    Host *host;
    const Sweep *sweep;
    HeapKind heap;
    uint64_t max_steps;
    Outcome proper;
} Trial;

static void make_vm(const Trial *trial) {
    Host *host = trial->host;
    DogConfig config = trial->sweep->config;
    config.max_steps = trial->max_steps;
    config.stress_collector = trial->heap != USUAL_HEAP;
    host->program = NULL;
    host_restart(host, config);
    if (host->vm != NULL && trial->heap == STRESSED_HEAP_AT_REST) {
        host->vm->heap.stress_delay = SIZE_MAX;
    }
}

static Outcome perform(const Trial *trial) {
    Host *host = trial->host;
    host->output[0] = '\0';
    Outcome outcome = {.status = DOG_OUT_OF_MEMORY};
    if (host->vm != NULL) outcome.status = trial->sweep->work(host, trial->sweep->subject);
    memcpy(outcome.output, host->output, sizeof outcome.output);
    return outcome;
}

// Makes a VM and does the work, refusing `count` requests from the one numbered `first`.
static Outcome start(const Trial *trial, size_t first, size_t count) {
    Ledger *ledger = &trial->host->ledger;
    ledger->requests = 0;
    ledger->first_refused = first;
    ledger->last_refused = first + count - 1;
    make_vm(trial);
    return perform(trial);
}

static size_t count_requests(Trial *trial) {
    trial->proper = start(trial, 1, 0);
    return trial->host->ledger.requests;
}

static bool is_start_of(const Outcome *outcome, const Outcome *proper) {
    return dog_text_starts_with(dog_text_of(proper->output), outcome->output);
}

static bool is_same(const Outcome *outcome, const Outcome *proper) {
    return outcome->status == proper->status && strcmp(outcome->output, proper->output) == 0;
}

static void expect(const Trial *trial, bool holds, const char *claim, const Outcome *outcome) {
    if (holds) return;
    const Host *host = trial->host;
    fail_msg("%s %s, on heap %d with refusals from request %zu. It gave status %d: %s\n%s",
             trial->sweep->name, claim, trial->heap, host->ledger.first_refused, outcome->status,
             host->vm == NULL ? "" : dog_message(host->vm), outcome->output);
}

static void recover(const Trial *trial) {
    Host *host = trial->host;
    if (host->vm != NULL) {
        while (!dog_collect_step(host->vm, 1)) continue;
        dog_collect(host->vm);
    }
    host->ledger.last_refused = 0;
    if (host->vm == NULL) make_vm(trial);
    // The variables may be half changed, so only the safety of this run is known.
    if (host->program != NULL) (void)dog_run_main(host->vm, host->program, NULL);
    Outcome outcome = perform(trial);
    expect(trial, is_same(&outcome, &trial->proper), "must work afterwards", &outcome);
}

static void refuse(const Trial *trial, size_t first, size_t count) {
    const Host *host = trial->host;
    Outcome outcome = start(trial, first, count);
    if (is_same(&outcome, &trial->proper)) return;
    // A collection that a refusal forces costs steps, so a budget may run out sooner.
    if (outcome.status != DOG_OUT_OF_STEPS) {
        expect(trial, outcome.status == DOG_OUT_OF_MEMORY, "must do as it would have", &outcome);
        bool is_explained = host->vm == NULL || strstr(dog_message(host->vm), "memory") != NULL;
        expect(trial, is_explained, "must say that memory ran out", &outcome);
    }
    expect(trial, is_start_of(&outcome, &trial->proper), "must stop there", &outcome);
    recover(trial);
}

// Halves the step budget until the work makes few enough requests. Returns whether it had to.
static bool shorten(Trial *trial) {
    size_t most = trial->sweep->most_requests;
    bool is_cut_short = false;
    while (most != 0 && trial->max_steps != 1 && count_requests(trial) > most) {
        trial->max_steps = trial->max_steps == 0 ? FIRST_BUDGET : trial->max_steps / 2;
        is_cut_short = true;
    }
    return is_cut_short;
}

static void sweep_heap(Host *host, const Sweep *sweep, HeapKind heap, SweepResult *result) {
    Trial trial = {host, sweep, heap, .max_steps = sweep->config.max_steps};
    result->is_cut_short |= shorten(&trial);
    if (heap == STRESSED_HEAP_AT_REST && count_requests(&trial) <= MOST_UNDER_STRESS) {
        trial.heap = STRESSED_HEAP;
    }
    size_t requests = count_requests(&trial);
    for (size_t first = 1; first <= requests; first++) {
        for (size_t i = 0; i < DOG_COUNT(refusal_counts); i++, result->runs++) {
            refuse(&trial, first, refusal_counts[i]);
        }
    }
}

SweepResult sweep_allocations(Host *host, const Sweep *sweep) {
    SweepResult result = {};
    sweep_heap(host, sweep, STRESSED_HEAP_AT_REST, &result);
    sweep_heap(host, sweep, USUAL_HEAP, &result);
    host->ledger.last_refused = 0;
    host_restart(host, sweep->config);
    return result;
}

void assert_survives_refusals(Host *host, Work *work, DogConfig config, const char *expected) {
    Sweep sweep = {.name = "The work", .work = work, .config = config};
    Trial trial = {.host = host, .sweep = &sweep};
    count_requests(&trial);
    assert_ok(host, trial.proper.status);
    assert_string_equal(trial.proper.output, expected);
    sweep_allocations(host, &sweep);
}

DogStatus defined_once(DogStatus status) { return status == DOG_MISUSE ? DOG_OK : status; }
