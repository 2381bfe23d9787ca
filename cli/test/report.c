// cli/test/report.c: whatever a test is called or prints, it cannot pass for a result in TAP.
//
// The stream is what version 14 of TAP describes. It says 13, which 14 lets harnesses accept,
// because Perl's prove refuses a later version.
#include "cli/test/report.h"

#include "cli/terminal.h"
#include "support/utf8.h"

static void put(const char *text) { dog_terminal_write(NULL, text, strlen(text)); }

static void put_count(const char *before, size_t count, const char *after) {
    char digits[sizeof "18446744073709551615"];
    snprintf(digits, sizeof digits, "%zu", count);
    put(before);
    put(digits);
    put(after);
}

// Some harnesses end a line at the last two.
static bool is_control(uint32_t point) {
    return point < ' ' || (point >= 0x7F && point <= 0x9F) || point == 0x2028 || point == 0x2029;
}

static bool put_code_point(DogCodePoint point) {
    char bytes[DOG_UTF8_MAX_BYTES];
    uint32_t value = is_control(point.value) && point.value != '\t' ? ' ' : point.value;
    return dog_terminal_write(NULL, bytes, dog_utf8_encode(value, bytes));
}

static void put_label(const DogTestReport *report, const char *label) {
    DogText text = dog_text_of(label);
    for (size_t at = 0; at < text.length;) {
        DogCodePoint point = dog_utf8_decode(text, at);
        if (report->is_tap && (point.value == '#' || point.value == '\\')) put("\\");
        put_code_point(point);
        at += point.length;
    }
}

// Sets each line apart from the results. Suits a DogOutput.
static bool put_remark(void *context, const char *bytes, size_t length) {
    DogTestReport *report = context;
    bool is_written = true;
    for (size_t at = 0; at < length && is_written;) {
        DogCodePoint point = dog_utf8_decode((DogText){bytes, length}, at);
        if (!report->is_in_remark) put(report->is_tap ? "# " : "      ");
        report->is_in_remark = point.value != '\n';
        is_written =
            report->is_in_remark ? put_code_point(point) : dog_terminal_write(NULL, "\n", 1);
        at += point.length;
    }
    return is_written;
}

static void end_line(DogTestReport *report) {
    dog_terminal_end_line();
    report->is_in_remark = false;
}

void dog_test_report_begin(const DogTestReport *report) {
    if (report->is_tap) put("TAP version 13\n");
}

DogOutput dog_test_report_output(DogTestReport *report) {
    return (DogOutput){report->is_tap ? put_remark : dog_terminal_write, report};
}

static size_t result_count(const DogTestReport *report) {
    return report->passed + report->failed + report->broken_files;
}

static void put_result(DogTestReport *report, bool has_passed, const char *path,
                       const char *description) {
    end_line(report);
    if (report->is_tap) {
        put_count(has_passed ? "ok " : "not ok ", result_count(report), " - ");
    } else {
        put(has_passed ? "ok    " : "FAIL  ");
    }
    put_label(report, path);
    put(": ");
    put_label(report, description);
    end_line(report);
}

void dog_test_report_result(DogTestReport *report, const char *path, const char *description,
                            const char *failure) {
    report->passed += failure == NULL;
    report->failed += failure != NULL;
    put_result(report, failure == NULL, path, description);
    if (failure != NULL) put_remark(report, failure, strlen(failure));
    end_line(report);
}

void dog_test_report_broken(DogTestReport *report, const char *path) {
    report->broken_files++;
    put_result(report, false, path, "cannot be tested");
}

static void put_summary(const DogTestReport *report) {
    if (result_count(report) + report->filtered_out == 0) {
        put("no tests found\n");
        return;
    }
    put_count("", report->passed, " passed");
    put_count(", ", report->failed, " failed");
    if (report->filtered_out > 0) put_count(", ", report->filtered_out, " filtered out");
    if (report->broken_files > 0) {
        put_count(", ", report->broken_files, report->broken_files == 1 ? " file" : " files");
        put(" with errors");
    }
    put("\n");
}

void dog_test_report_end(DogTestReport *report, bool was_interrupted) {
    end_line(report);
    if (report->is_tap && was_interrupted) {
        put("Bail out! Interrupted\n");
        return;
    }
    if (report->is_tap) {
        put_count("1..", result_count(report), "\n# ");
    } else if (result_count(report) > 0) {
        put("\n");
    }
    put_summary(report);
}
