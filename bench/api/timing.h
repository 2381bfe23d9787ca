// What the hosts of the API benchmark share. Each prints "operation<tab>nanoseconds" lines.
#ifndef BENCH_API_TIMING_H
#define BENCH_API_TIMING_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CALLS = 5000000, STATES = 5000 };

// Times `operation`, which does its work `count` times and returns how often that came out right.
static void measure(const char *name, long long (*operation)(void *state, int count), void *state,
                    int count) {
    clock_t start = clock();
    long long done = operation(state, count);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    if (done != count) {
        fprintf(stderr, "%s gave %lld, not %d\n", name, done, count);
        exit(EXIT_FAILURE);
    }
    printf("%s\t%f\n", name, seconds * 1e9 / count);
}

#endif
