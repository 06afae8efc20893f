/* Numbers to texts and back: exercises short-lived texts, casts and appending to a buffer.
   The argument is how many numbers to convert. */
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
    int64_t rounds = atoll(argv[1]), total = 0, characters = 0, size = 0;
    char digits[24], page[4096];
    for (int64_t round = 1; round <= rounds; round++) {
        sprintf(digits, "%" PRId64, next_random());
        total += atoll(digits);
        size += sprintf(page + size, "%" PRId64 "=%10s;", round, digits);
        if (size > 4000) {
            characters += size;
            size = 0;
        }
    }
    printf("%" PRId64 " %" PRId64 "\n", total, characters);
    return 0;
}
