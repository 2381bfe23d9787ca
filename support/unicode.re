// support/unicode.re: Unicode's general categories, from re2c's tables.
//
// Each scanner here reads one UTF-32 unit, so re2c makes it a single binary search. The same
// classes matched as UTF-8 would take thousands of states.
#include "support/unicode.h"

/*!include:re2c "unicode_categories.re" */

/*!re2c
    re2c:encoding:utf32 = 1;
    re2c:encoding-policy = ignore;
    re2c:define:YYCTYPE = uint32_t;
    re2c:define:YYCURSOR = cursor;
    re2c:yyfill:enable = 0;
*/

DogUnicodeClass dog_unicode_class(uint32_t code_point) {
    const uint32_t *cursor = &code_point;
    /*!re2c
        L                 { return DOG_UNICODE_LETTER; }
        Nd                { return DOG_UNICODE_DIGIT; }
        Mc                { return DOG_UNICODE_SPACING_MARK; }
        Mn | Me           { return DOG_UNICODE_COMBINING_MARK; }
        Zs                { return DOG_UNICODE_SPACE; }
        Cc | Cf | Zl | Zp { return DOG_UNICODE_CONTROL; }
        *                 { return DOG_UNICODE_OTHER; }
    */
}

unsigned dog_unicode_width(uint32_t code_point) {
    if (dog_unicode_class(code_point) == DOG_UNICODE_COMBINING_MARK) return 0;
    const uint32_t *cursor = &code_point;
    /*!re2c
        hangul     = [\u1100-\u115F\uA960-\uA97F\uAC00-\uD7A3];
        cjk        = [\u2E80-\u303E\u3041-\u4DBF\u4E00-\uA4CF\uF900-\uFAFF]
                   | [\U00016FE0-\U0001B2FF\U0001F200-\U0001F265\U00020000-\U0003FFFD];
        full_width = [\u2329\u232A\uFE10-\uFE19\uFE30-\uFE6F\uFF01-\uFF60\uFFE0-\uFFE6];
        symbol     = [\u231A\u231B\u23E9-\u23EC\u23F0\u23F3\u25FD\u25FE\u2614\u2615\u2648-\u2653]
                   | [\u267F\u2693\u26A1\u26AA\u26AB\u26BD\u26BE\u26C4\u26C5\u26CE\u26D4\u26EA]
                   | [\u26F2\u26F3\u26F5\u26FA\u26FD\u2705\u270A\u270B\u2728\u274C\u274E]
                   | [\u2753-\u2755\u2757\u2795-\u2797\u27B0\u27BF\u2B1B\u2B1C\u2B50\u2B55];
        emoji      = [\U0001F004\U0001F0CF\U0001F18E\U0001F191-\U0001F19A\U0001F300-\U0001F64F]
                   | [\U0001F680-\U0001F6FF\U0001F7E0-\U0001F7F0\U0001F90C-\U0001F9FF]
                   | [\U0001FA70-\U0001FAFF];

        hangul | cjk | full_width | symbol | emoji { return 2; }
        *                                          { return 1; }
    */
}
