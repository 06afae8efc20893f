/* Ackermann's and Takeuchi's functions and the towers of Hanoi: exercises nested and tail
   recursion. The argument scales all three. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t ackermann(int64_t m, int64_t n)
{
    if (m == 0)
        return n + 1;
    if (n == 0)
        return ackermann(m - 1, 1);
    return ackermann(m - 1, ackermann(m, n - 1));
}

static int64_t takeuchi(int64_t x, int64_t y, int64_t z)
{
    if (y >= x)
        return z;
    return takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y));
}

static int64_t moves = 0;

static void hanoi(int64_t discs, int64_t source, int64_t target)
{
    if (discs == 0)
        return;
    int64_t spare = 6 - source - target;
    hanoi(discs - 1, source, spare);
    moves += target;
    hanoi(discs - 1, spare, target);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    int64_t scale = atoll(argv[1]);
    int64_t grown = ackermann(3, scale), chosen = takeuchi(scale * 3, scale * 2, scale);
    hanoi(scale + 15, 1, 3);
    printf("%" PRId64 " %" PRId64 " %" PRId64 "\n", grown, chosen, moves);
    return 0;
}
