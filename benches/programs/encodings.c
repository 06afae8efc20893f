/* Run lengths, hexadecimal and Adler's checksum: exercises building buffers a byte at a time.
   The argument is the number of rounds. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed = 20240607;

static int64_t next_random(void)
{
    seed = (seed * 1664525 + 1013904223) & 0xFFFFFFFF;
    return seed >> 8;
}

static int64_t packed(const unsigned char *plain, int64_t size, unsigned char *runs)
{
    int64_t written = 0;
    for (int64_t position = 0; position < size;) {
        int64_t run = 1;
        while (position + run < size && plain[position + run] == plain[position])
            run++;
        runs[written++] = run;
        runs[written++] = plain[position];
        position += run;
    }
    return written;
}

static unsigned char *encoded(const unsigned char *plain, int64_t size)
{
    unsigned char *coded = malloc(size * 2);
    for (int64_t i = 0; i < size; i++) {
        coded[2 * i] = "0123456789abcdef"[plain[i] >> 4];
        coded[2 * i + 1] = "0123456789abcdef"[plain[i] & 15];
    }
    return coded;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    int64_t rounds = atoll(argv[1]), size = 100000, low = 1, high = 0;
    unsigned char *plain = malloc(size);
    for (int64_t i = 0; i < size; i++)
        plain[i] = next_random() >> 22;
    for (int64_t round = 0; round < rounds; round++) {
        unsigned char *runs = malloc(2 * size);
        int64_t length = packed(plain, size, runs);
        unsigned char *coded = encoded(runs, length);
        for (int64_t i = 0; i < 2 * length; i++) {
            low = (low + coded[i]) % 65521;
            high = (high + low) % 65521;
        }
        free(runs);
        free(coded);
    }
    printf("adler %" PRId64 " %" PRId64 "\n", high, low);
    return 0;
}
