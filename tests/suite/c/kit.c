#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static __thread int started;
static void at_end(void) { puts("atexit"); }
__attribute__((constructor)) static void begin(void) { started = 7; atexit(at_end); }
__attribute__((destructor)) static void end(void) { puts("destructor"); }
int was_started(void) { return started; }

/* More of each class than any machine has registers for, with gaps for ARM to fill. */
void many(int a, long long b, float c, double d, float e, signed char f, long long g, unsigned h, double i, double j,
          double k, double l, double m, float n, double o, float p, short q, double r, bool s, const char *t, int u,
          long long v, float w, unsigned char x) {
    printf("%d %lld %g %g %g %d %lld %u %g %g %g %g %g %g %g %g %d %g %d %s %d %lld %g %d\n",
           a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x);
}

double total(double first, int count, ...) {
    va_list rest;
    va_start(rest, count);
    while (count--) first += va_arg(rest, double);
    va_end(rest);
    return first;
}

int misalignment(void) {
    volatile double local = 0;
    volatile uintptr_t address = (uintptr_t)&local;
    return address % 8;
}

bool is_greatest(unsigned n) { return n == 4294967295u; }
signed char low_byte(int n) { return n; }
unsigned short low_half(int n) { return n; }
unsigned inverted(unsigned n) { return ~n; }
uint64_t doubled(uint64_t n) { return 2 * n; }
size_t refuse(int code) { errno = code; return -1; }
float same(float x) { return x; }
bool rounds_alike(float ours, double exact) { float theirs = exact; return !memcmp(&ours, &theirs, 4); }
double widened(float x) { return x; }
void step(short *n, float *x, bool *flag, char **word) { --*n; *x *= 2; *flag = !*flag; *word = strdup("made"); }
void release(char *word) { printf("released %s\n", word); free(word); }
void shout(char *bytes, size_t size) { while (size--) bytes[size] -= 32; }
int spell(char *bytes) { memcpy(bytes, "abcdef", 6); return 4; }

int age_old(void) { return 1; }
int age_new(void) { return 2; }
__asm__(".symver age_old, age@OLD\n.symver age_new, age@@NEW");
