/* Power iteration on a matrix given by a formula: exercises casts and float division in small
   functions. The argument is the matrix's order. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static double entry(int64_t row, int64_t column)
{
    int64_t sum = row + column;
    return 1.0 / (double)((sum - 2) * (sum - 1) / 2 + row);
}

static void product(const double *vector, double *image, int64_t order, int transposed)
{
    for (int64_t row = 1; row <= order; row++) {
        double sum = 0.0;
        for (int64_t column = 1; column <= order; column++)
            sum += (transposed ? entry(column, row) : entry(row, column)) * vector[column - 1];
        image[row - 1] = sum;
    }
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    int64_t order = atoll(argv[1]);
    double *vector = malloc(order * sizeof *vector), *halfway = malloc(order * sizeof *halfway);
    for (int64_t i = 0; i < order; i++)
        vector[i] = 1.0;
    for (int round = 0; round < 10; round++) {
        product(vector, halfway, order, 0);
        product(halfway, vector, order, 1);
    }
    double total = 0.0;
    for (int64_t i = 0; i < order; i++)
        total += vector[i];
    printf("%.3f\n", total);
    return 0;
}
