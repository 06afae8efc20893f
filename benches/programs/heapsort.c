/* Heapsort, then binary searches: exercises branches that depend on a list's elements.
   The argument is how many numbers to sort and to look for. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed = 20240607;

static int64_t next_random(void)
{
    seed = (seed * 1664525 + 1013904223) & 0xFFFFFFFF;
    return seed >> 8;
}

static void sift(int64_t *items, int64_t root, int64_t bound)
{
    int64_t held = items[root];
    while (root * 2 <= bound) {
        int64_t child = root * 2;
        if (child < bound && items[child] < items[child + 1])
            child++;
        if (held >= items[child])
            break;
        items[root] = items[child];
        root = child;
    }
    items[root] = held;
}

static int holds(const int64_t *items, int64_t high, int64_t wanted)
{
    int64_t low = 1;
    while (low <= high) {
        int64_t middle = (low + high) / 2;
        if (items[middle] == wanted)
            return 1;
        if (items[middle] < wanted)
            low = middle + 1;
        else
            high = middle - 1;
    }
    return 0;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    int64_t amount = atoll(argv[1]), hits = 0;
    int64_t *samples = malloc((amount + 1) * sizeof *samples);
    for (int64_t i = 1; i <= amount; i++)
        samples[i] = next_random();
    for (int64_t cursor = amount / 2; cursor > 0; cursor--)
        sift(samples, cursor, amount);
    for (int64_t cursor = amount; cursor > 1; cursor--) {
        int64_t top = samples[1];
        samples[1] = samples[cursor];
        samples[cursor] = top;
        sift(samples, 1, cursor - 1);
    }
    for (int64_t i = 0; i < amount; i++)
        hits += holds(samples, amount, next_random());
    printf("%" PRId64 " found\n", hits);
    return 0;
}
