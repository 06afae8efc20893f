#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

double kit_1_area(double, double);
const char *kit_1_label(const char *, int64_t);
const char *kit_1_ordinal(int64_t);
const char *kit_1_many(PARAMETERS);
struct { int64_t result, failed; } kit_1_quotient(int64_t, int64_t);
struct { double result; int64_t failed; } kit_1_parsed(const char *);
struct { int64_t tag, contents, failed; } kit_1_either(bool);

int main(void) {
    printf("%.1f\n", kit_1_area(2, 1.5));
    puts(kit_1_label(kit_1_label("figs", 2), 3));
    printf("%" PRId64 "\n", kit_1_quotient(5000000000, -2).result);
    if (kit_1_quotient(7, 0).failed && !kit_1_quotient(7, 1).failed) puts("refused");
    printf("%.1f\n", kit_1_parsed("2.5").result);
    if (kit_1_parsed("x").failed && !kit_1_parsed("1").failed) puts("refused");
    printf("%" PRId64 "\n", kit_1_either(false).contents);
    puts(kit_1_ordinal(4));
    puts(kit_1_many(ARGUMENTS));
}
