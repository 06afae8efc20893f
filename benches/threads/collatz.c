#include <stdio.h>

static long longest_chain(long block) {
    long best = 0;
    for (long start = block * 1000 + 1; start <= block * 1000 + 1000; start++) {
        long steps = 0;
        for (long n = start; n != 1; steps++) n = n % 2 == 0 ? n / 2 : n * 3 + 1;
        if (steps > best) best = steps;
    }
    return best;
}

int main(void) {
    static long lengths[3000];
#pragma omp parallel for schedule(dynamic)
    for (long block = 0; block < 3000; block++) lengths[block] = longest_chain(block);
    long sum = 0;
    for (long block = 0; block < 3000; block++) sum = (sum * 31 + lengths[block]) % 1000000007;
    printf("%ld\n", sum);
}
