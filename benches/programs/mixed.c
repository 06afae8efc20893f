/* A list of numbers, floats and texts: exercises tags, and counting references.
   The argument is the number of passes over it. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 100000 };

struct item {
    enum { NUMBER, FLOAT, TEXT } tag;
    union {
        int64_t number;
        double fraction;
        const char *text;
    };
};

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    struct item *items = malloc(COUNT * sizeof *items);
    int64_t seed = 20240607;
    for (int64_t i = 0; i < COUNT; i++) {
        seed = (seed * 1664525 + 1013904223) & 0xFFFFFFFF;
        int64_t drawn = seed >> 8;
        if (drawn % 3 == 0)
            items[i] = (struct item){NUMBER, .number = drawn};
        else if (drawn % 3 == 1)
            items[i] = (struct item){FLOAT, .fraction = 0.5};
        else
            items[i] = (struct item){TEXT, .text = "word"};
    }
    int64_t passes = atoll(argv[1]), sum = 0, words = 0;
    double share = 0.0;
    for (int64_t pass = 0; pass < passes; pass++) {
        for (int64_t i = 0; i < COUNT; i++) {
            if (items[i].tag == NUMBER)
                sum += items[i].number;
            else if (items[i].tag == FLOAT)
                share += items[i].fraction;
            else
                words++;
        }
    }
    printf("%" PRId64 " %.1f %" PRId64 "\n", sum, share, words);
    return 0;
}
