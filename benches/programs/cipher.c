/* Two ciphers and a histogram: exercises changing a buffer's bytes in place.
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

static void encipher(unsigned char *secret, int64_t size, int64_t shift)
{
    for (int64_t i = 0; i < size; i++)
        if (secret[i] >= 'a' && secret[i] <= 'z')
            secret[i] = (secret[i] - 'a' + shift) % 26 + 'a';
}

static void scramble(unsigned char *secret, int64_t size, int64_t mask)
{
    for (int64_t i = 0; i < size; i++)
        secret[i] ^= mask;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    int64_t rounds = atoll(argv[1]), size = 50000, tallies[256] = {0}, checksum = 0;
    unsigned char *secret = malloc(size);
    for (int64_t i = 0; i < size; i++)
        secret[i] = 96 + (next_random() >> 19);
    for (int64_t round = 1; round <= rounds; round++) {
        encipher(secret, size, round % 26);
        scramble(secret, size, round & 31);
        for (int64_t i = 0; i < size; i++)
            tallies[secret[i]]++;
    }
    for (int i = 0; i < 256; i++)
        checksum = (checksum * 31 + tallies[i]) & 0xFFFFFFFF;
    printf("checksum %" PRId64 "\n", checksum);
    return 0;
}
