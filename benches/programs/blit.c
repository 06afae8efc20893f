/* Filling and copying a byte at a time: exercises loops that gcc hands to memset and memcpy.
   The argument is the number of rounds. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 100000 };

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    int64_t rounds = atoll(argv[1]), sum = 0;
    unsigned char *front = malloc(SIZE), *back = malloc(SIZE);
    for (int64_t round = 1; round <= rounds; round++) {
        for (int64_t i = 0; i < SIZE; i++)
            back[i] = round;
        back[round - 1] = 1;
        for (int64_t i = 0; i < SIZE; i++)
            front[i] = back[i];
        sum += front[round * 7 % 1000];
    }
    printf("%" PRId64 "\n", sum);
    return 0;
}
