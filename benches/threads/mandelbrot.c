#include <stdio.h>

enum { SIDE = 1600, LIMIT = 400 };

static long points_inside(long row) {
    double imaginary = row * 2.0 / SIDE - 1.0;
    long inside = 0;
    for (long column = 0; column < SIDE; column++) {
        double real = column * 2.0 / SIDE - 1.5, x = 0, y = 0;
        long steps = 0;
        for (; steps < LIMIT && x * x + y * y <= 4.0; steps++) {
            double next = x * x - y * y + real;
            y = 2.0 * x * y + imaginary;
            x = next;
        }
        inside += steps == LIMIT;
    }
    return inside;
}

int main(void) {
    static long counts[SIDE];
#pragma omp parallel for schedule(dynamic)
    for (long row = 0; row < SIDE; row++) counts[row] = points_inside(row);
    long sum = 0;
    for (long row = 0; row < SIDE; row++) sum = (sum * 31 + counts[row]) % 1000000007;
    printf("%ld\n", sum);
}
