/* Heat spreading over a plate: exercises a stencil on lists of floats, with five checked
   accesses a point. The argument is half the number of steps. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 120 };

static void relax(const double *plate, double *following)
{
    for (int64_t row = 1; row < SIDE - 1; row++) {
        for (int64_t column = 1; column < SIDE - 1; column++) {
            int64_t here = row * SIDE + column;
            following[here] =
                (plate[here - 1] + plate[here + 1] + plate[here - SIDE] + plate[here + SIDE]) * 0.25;
        }
    }
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    int64_t rounds = atoll(argv[1]);
    double *plate = malloc(SIDE * SIDE * sizeof *plate), *spare = malloc(SIDE * SIDE * sizeof *spare);
    for (int64_t i = 0; i < SIDE * SIDE; i++)
        plate[i] = spare[i] = i < SIDE ? 100.0 : 1.0;
    for (int64_t round = 0; round < rounds; round++) {
        relax(plate, spare);
        relax(spare, plate);
    }
    double total = 0.0;
    for (int64_t i = 0; i < SIDE * SIDE; i++)
        total += plate[i];
    printf("total %.4f\n", total);
    return 0;
}
