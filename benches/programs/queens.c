/* N queens: exercises backtracking over global lists. The argument is the side of the board. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t side, *columns, *rising, *falling;

static int64_t placements(int64_t row)
{
    if (row > side)
        return 1;
    int64_t found = 0;
    for (int64_t column = 1; column <= side; column++) {
        int64_t rise = row + column, fall = row - column + side;
        if (!columns[column] && !rising[rise] && !falling[fall]) {
            columns[column] = rising[rise] = falling[fall] = 1;
            found += placements(row + 1);
            columns[column] = rising[rise] = falling[fall] = 0;
        }
    }
    return found;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    side = atoll(argv[1]);
    columns = calloc(2 * side + 1, sizeof *columns);
    rising = calloc(2 * side + 1, sizeof *rising);
    falling = calloc(2 * side + 1, sizeof *falling);
    printf("%" PRId64 " ways\n", placements(1));
    return 0;
}
