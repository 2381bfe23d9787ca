// tests/unit/api_locale_test.c: a host's locale changes nothing. CTest supplies de_DE.
#include <locale.h>

#include "tests/unit/api_fixture.h"

static void numbers_keep_their_point_under_a_decimal_comma(void **state) {
    Host *host = *state;
    assert_non_null(setlocale(LC_ALL, "de_DE"));
    assert_string_equal(localeconv()->decimal_point, ",");
    host_load(host,
              "import json;"
              "pub fn f() {"
              "    print(1.5, \"2.25\".to_double(), \"2,25\".to_double(), \"\\xE4\".upper()[0]);"
              "    print(format(\"%.2f %.1e %g\", 1234.5, 0.25, 0.5));"
              "    print(format(\"%.20f %9.1e %#g\", 0.5, 1.5e300, 2.0));"
              "    print(json.encode(json.parse(\"[0.125]\"))); }");
    assert_ok(host, host_run(host, "f"));
    assert_string_equal(host->output, "1.5 2.25 nil 228\n1234.50 2.5e-01 0.5\n"
                                      "0.50000000000000000000  1.5e+300 2.00000\n[0.125]\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        HOST_TEST(numbers_keep_their_point_under_a_decimal_comma),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
