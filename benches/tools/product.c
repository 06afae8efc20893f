/* The plain loop, in the order that goes along memory. */
#include <stdio.h>
#include <stdlib.h>

static double *filled(long side, long step) {
    double *made = malloc(side * side * sizeof *made);
    for (long place = 1; place <= side * side; place++)
        made[place - 1] = place * step % 101 / 101.0;
    return made;
}

int main(int argc, char **argv) {
    long side = argc > 1 ? atol(argv[1]) : 0;
    double *left = filled(side, 7), *right = filled(side, 13);
    double *result = calloc(side * side, sizeof *result);
    for (long row = 0; row < side; row++)
        for (long term = 0; term < side; term++) {
            double factor = left[row * side + term];
            for (long column = 0; column < side; column++)
                result[row * side + column] += factor * right[term * side + column];
        }
    double total = 0;
    for (long place = 0; place < side * side; place++)
        total += result[place];
    printf("%.6f\n", total);
}
