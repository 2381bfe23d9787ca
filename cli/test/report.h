// cli/test/report.h: the results of tests on standard output, for a person or as TAP.
#ifndef DOG_CLI_TEST_REPORT_H
#define DOG_CLI_TEST_REPORT_H

#include "dog.h"
#include "support/base.h"

// Set `is_tap` and leave the rest zero.
typedef struct DogTestReport {
    bool is_tap;
    bool is_in_remark; // a line of a failure or of a test's output is open
    size_t passed, failed, filtered_out, broken_files;
} DogTestReport;

void dog_test_report_begin(const DogTestReport *report);

// Where a test's own output goes.
DogOutput dog_test_report_output(DogTestReport *report);

// `failure` says what went wrong, and is NULL for a test that passed.
void dog_test_report_result(DogTestReport *report, const char *path, const char *description,
                            const char *failure);

// Counts a path that cannot be read or compiled, once standard error has been told why.
void dog_test_report_broken(DogTestReport *report, const char *path);

void dog_test_report_end(DogTestReport *report, bool was_interrupted);

#endif
