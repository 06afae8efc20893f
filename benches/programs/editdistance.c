/* Edit distance: exercises a dynamic programme over two buffers and a list of numbers.
   The argument is the length of both strings. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed = 20240607;

static int64_t next_random(void)
{
    seed = (seed * 1664525 + 1013904223) & 0xFFFFFFFF;
    return seed >> 8;
}

static char *random_letters(int64_t amount)
{
    char *letters = malloc(amount);
    for (int64_t i = 0; i < amount; i++)
        letters[i] = 97 + (next_random() >> 22);
    return letters;
}

static int64_t least(int64_t one, int64_t other)
{
    return one < other ? one : other;
}

static int64_t distance(const char *one, const char *other, int64_t size)
{
    int64_t *costs = malloc((size + 1) * sizeof *costs);
    for (int64_t column = 0; column <= size; column++)
        costs[column] = column;
    for (int64_t row = 1; row <= size; row++) {
        int64_t diagonal = costs[0];
        costs[0] = row;
        for (int64_t column = 1; column <= size; column++) {
            int64_t above = costs[column];
            int64_t best = diagonal + (one[row - 1] != other[column - 1]);
            costs[column] = least(least(best, above + 1), costs[column - 1] + 1);
            diagonal = above;
        }
    }
    return costs[size];
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    int64_t amount = atoll(argv[1]);
    char *before = random_letters(amount), *after = random_letters(amount);
    printf("%" PRId64 " edits\n", distance(before, after, amount));
    return 0;
}
