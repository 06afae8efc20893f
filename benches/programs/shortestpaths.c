/* Floyd and Warshall's shortest paths, then a knapsack: exercises tight loops that do little
   but read and compare elements. The argument is the number of towns. */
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
    int64_t towns = atoll(argv[1]), size = towns * 100, total = 0;
    int64_t *roads = malloc(towns * towns * sizeof *roads), *worths = calloc(size, sizeof *worths);
    for (int64_t i = 0; i < towns * towns; i++)
        roads[i] = 1 + next_random() % 1000;

    for (int64_t stop = 0; stop < towns; stop++) {
        for (int64_t origin = 0; origin < towns; origin++) {
            for (int64_t goal = 0; goal < towns; goal++) {
                int64_t detour = roads[origin * towns + stop] + roads[stop * towns + goal];
                if (detour < roads[origin * towns + goal])
                    roads[origin * towns + goal] = detour;
            }
        }
    }

    for (int64_t item = 0; item < towns * 4; item++) {
        int64_t weight = roads[item] * 17, worth = next_random();
        for (int64_t room = size - 1; room >= weight; room--)
            if (worths[room - weight] + worth > worths[room])
                worths[room] = worths[room - weight] + worth;
    }

    for (int64_t i = 0; i < towns * towns; i++)
        total += roads[i];
    printf("%" PRId64 " in all, best load %" PRId64 "\n", total, worths[size - 1]);
    return 0;
}
