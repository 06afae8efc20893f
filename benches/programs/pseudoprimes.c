/* Fermat pseudoprimes: exercises division by variables, and tail recursion.
   The argument is the last candidate. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t common_divisor(int64_t one, int64_t other)
{
    return other == 0 ? one : common_divisor(other, one % other);
}

static int64_t power(int64_t base, int64_t exponent, int64_t modulus)
{
    int64_t product = 1;
    while (exponent > 0) {
        if (exponent % 2 == 1)
            product = product * base % modulus;
        base = base * base % modulus;
        exponent /= 2;
    }
    return product;
}

static int is_prime(int64_t candidate)
{
    for (int64_t divisor = 2; divisor * divisor <= candidate; divisor++)
        if (candidate % divisor == 0)
            return 0;
    return 1;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    int64_t limit = atoll(argv[1]), liars = 0, shared = 0;
    for (int64_t candidate = 3; candidate <= limit; candidate++) {
        shared += common_divisor(candidate, 720720);
        if (power(2, candidate - 1, candidate) == 1 && !is_prime(candidate))
            liars++;
    }
    printf("%" PRId64 " pseudoprimes, checksum %" PRId64 "\n", liars, shared);
    return 0;
}
