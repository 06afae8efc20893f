/* The square of a matrix held as a list of rows: exercises reading through nested lists.
   The argument is the side. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed = 20240607;

static int64_t next_random(void)
{
    seed = (seed * 1664525 + 1013904223) & 0xFFFFFFFF;
    return seed >> 8;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    int64_t side = atoll(argv[1]), checksum = 0;
    int64_t **rows = malloc(side * sizeof *rows);
    for (int64_t row = 0; row < side; row++) {
        rows[row] = malloc(side * sizeof **rows);
        for (int64_t column = 0; column < side; column++)
            rows[row][column] = next_random() % 100;
    }
    for (int64_t one = 0; one < side; one++) {
        for (int64_t other = 0; other < side; other++) {
            int64_t sum = 0;
            for (int64_t k = 0; k < side; k++)
                sum += rows[one][k] * rows[k][other];
            checksum = (checksum * 31 + sum) & 0xFFFFFFFF;
        }
    }
    printf("checksum %" PRId64 "\n", checksum);
    return 0;
}
