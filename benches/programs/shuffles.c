/* Insertion sort, then pancake flips: exercises short loops that move elements about.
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

static void insertion_sort(int64_t *items, int64_t amount)
{
    for (int64_t position = 1; position < amount; position++) {
        int64_t held = items[position], hole = position;
        for (; hole > 0 && items[hole - 1] > held; hole--)
            items[hole] = items[hole - 1];
        items[hole] = held;
    }
}

static int64_t flips(int64_t *cards)
{
    int64_t count = 0;
    for (; cards[0] != 1; count++) {
        for (int64_t low = 0, high = cards[0] - 1; low < high; low++, high--) {
            int64_t held = cards[low];
            cards[low] = cards[high];
            cards[high] = held;
        }
    }
    return count;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    int64_t amount = atoll(argv[1]), total = 0;
    int64_t *samples = malloc(amount * sizeof *samples);
    for (int64_t i = 0; i < amount; i++)
        samples[i] = next_random();
    insertion_sort(samples, amount);

    int64_t cards[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    for (int64_t round = 0; round < amount * 40; round++) {
        int64_t chosen = next_random() % 12;
        cards[0] = cards[chosen];
        cards[chosen] = 1;
        total += flips(cards);
    }
    printf("median %" PRId64 ", %" PRId64 " flips\n", samples[amount / 2 - 1], total);
    return 0;
}
