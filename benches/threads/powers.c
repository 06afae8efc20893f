#include <stdio.h>
#include <stdlib.h>

enum { PRIME = 1000000007, COUNT = 3000000 };

static long inverse(long base) {
    long product = 1;
    for (long exponent = PRIME - 2; exponent != 0; exponent /= 2) {
        if (exponent % 2) product = product * base % PRIME;
        base = base * base % PRIME;
    }
    return product;
}

int main(void) {
    long *bases = malloc(COUNT * sizeof *bases), *inverses = malloc(COUNT * sizeof *inverses), sum = 0;
    for (long n = 0; n < COUNT; n++) bases[n] = (n + 1) * 7;
#pragma omp parallel for
    for (long n = 0; n < COUNT; n++) inverses[n] = inverse(bases[n]);
    for (long n = 0; n < COUNT; n++) sum += inverses[n];
    printf("%ld\n", sum);
}
