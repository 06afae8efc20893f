/* Merge sort that makes new lists at every level: exercises appending, allocation and release.
   The argument is how many numbers to sort. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed = 20240607;

static int64_t next_random(void)
{
    seed = (seed * 1664525 + 1013904223) & 0xFFFFFFFF;
    return seed >> 8;
}

static int64_t *merge_sorted(const int64_t *items, int64_t amount)
{
    int64_t *merged = malloc(amount * sizeof *merged);
    if (amount < 2) {
        merged[0] = items[0];
        return merged;
    }
    int64_t half = amount / 2, rest = amount - half;
    int64_t *front = malloc(half * sizeof *front), *back = malloc(rest * sizeof *back);
    for (int64_t i = 0; i < amount; i++) {
        if (i < half)
            front[i] = items[i];
        else
            back[i - half] = items[i];
    }
    int64_t *lefts = merge_sorted(front, half), *rights = merge_sorted(back, rest);
    for (int64_t i = 0, left = 0, right = 0; i < amount; i++) {
        if (right >= rest || (left < half && lefts[left] < rights[right]))
            merged[i] = lefts[left++];
        else
            merged[i] = rights[right++];
    }
    free(front);
    free(back);
    free(lefts);
    free(rights);
    return merged;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    int64_t wanted = atoll(argv[1]), checksum = 0;
    int64_t *samples = malloc(wanted * sizeof *samples);
    for (int64_t i = 0; i < wanted; i++)
        samples[i] = next_random();
    int64_t *ordered = merge_sorted(samples, wanted);
    for (int64_t i = 0; i < wanted; i++)
        checksum = (checksum * 31 + ordered[i]) & 0xFFFFFFFF;
    printf("checksum %" PRId64 "\n", checksum);
    return 0;
}
