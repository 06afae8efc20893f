/* Breadth-first search of a maze: exercises functions that share global buffers and a queue.
   The argument is the number of searches. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed = 20240607;

static int64_t next_random(void)
{
    seed = (seed * 1664525 + 1013904223) & 0xFFFFFFFF;
    return seed >> 8;
}

enum { SIDE = 400, AREA = SIDE * SIDE };

static unsigned char walls[AREA], visited[AREA];
static int64_t queue[AREA], tail;

static void visit(int64_t place)
{
    if (!walls[place] && !visited[place]) {
        visited[place] = 1;
        queue[tail++] = place;
    }
}

static int64_t flood(int64_t origin)
{
    for (int64_t place = 0; place < AREA; place++)
        visited[place] = 0;
    tail = 0;
    visit(origin);
    for (int64_t head = 0; head < tail; head++) {
        int64_t place = queue[head], column = place % SIDE;
        if (column > 0)
            visit(place - 1);
        if (column < SIDE - 1)
            visit(place + 1);
        if (place >= SIDE)
            visit(place - SIDE);
        if (place + SIDE < AREA)
            visit(place + SIDE);
    }
    return tail;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    for (int64_t place = 0; place < AREA; place++)
        walls[place] = next_random() >> 22 == 0;
    int64_t rounds = atoll(argv[1]), total = 0;
    for (int64_t round = 0; round < rounds; round++)
        total += flood(next_random() % AREA);
    printf("%" PRId64 " places reached\n", total);
    return 0;
}
