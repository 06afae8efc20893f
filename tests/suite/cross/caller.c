#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

double kit_1_area(double, double);
const char *kit_1_label(const char *, int64_t);
const char *kit_1_ordinal(int64_t);
const char *kit_1_mixed(bool, const char *, const char *, int64_t, const char *, int64_t, bool, const char *);
const char *kit_1_many(PARAMETERS);
#ifdef __arm__
int64_t __attribute__((vector_size(16))) kit_1_quotient(int64_t, int64_t);
double __attribute__((vector_size(16))) kit_1_parsed(const char *);
#define RESULT(call) call[0]
#define FAILED(call) (call[1] != 0)
#else
struct { int64_t result, failed; } kit_1_quotient(int64_t, int64_t);
struct { double result; int64_t failed; } kit_1_parsed(const char *);
#define RESULT(call) call.result
#define FAILED(call) call.failed
#endif
struct { int64_t tag, contents, failed; } kit_1_either(bool);

int main(void) {
    printf("%.1f\n", kit_1_area(2, 1.5));
    puts(kit_1_label(kit_1_label("figs", 2), 3));
    printf("%" PRId64 "\n", RESULT(kit_1_quotient(5000000000, -2)));
    if (FAILED(kit_1_quotient(7, 0)) && !FAILED(kit_1_quotient(7, 1))) puts("refused");
    printf("%.1f\n", RESULT(kit_1_parsed("2.5")));
    if (FAILED(kit_1_parsed("x")) && !FAILED(kit_1_parsed("1"))) puts("refused");
    printf("%" PRId64 "\n", kit_1_either(false).contents);
    puts(kit_1_ordinal(4));
    puts(kit_1_mixed(true, "q", "r", -5000000000, "t", 6000000000, false, "w"));
    puts(kit_1_many(ARGUMENTS));
}
