/* The game of life on a torus: exercises short nested loops, small calls and modulo.
   The argument is half the number of generations. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed = 20240607;

static int64_t next_random(void)
{
    seed = (seed * 1664525 + 1013904223) & 0xFFFFFFFF;
    return seed >> 8;
}

enum { SIDE = 200, AREA = SIDE * SIDE };

static int64_t cell(const unsigned char *board, int64_t row, int64_t column)
{
    return board[(row + SIDE) % SIDE * SIDE + (column + SIDE) % SIDE];
}

static void advance(const unsigned char *board, unsigned char *following)
{
    for (int64_t row = 0; row < SIDE; row++) {
        for (int64_t column = 0; column < SIDE; column++) {
            int64_t near = 0;
            for (int64_t down = -1; down <= 1; down++)
                for (int64_t across = -1; across <= 1; across++)
                    near += cell(board, row + down, column + across);
            int64_t here = row * SIDE + column;
            following[here] = near == 3 ? 1 : near == 4 ? board[here] : 0;
        }
    }
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    int64_t rounds = atoll(argv[1]), population = 0;
    unsigned char *board = malloc(AREA), *spare = malloc(AREA);
    for (int64_t i = 0; i < AREA; i++)
        board[i] = next_random() >> 23;
    for (int64_t round = 0; round < rounds; round++) {
        advance(board, spare);
        advance(spare, board);
    }
    for (int64_t i = 0; i < AREA; i++)
        population += board[i];
    printf("%" PRId64 " alive\n", population);
    return 0;
}
