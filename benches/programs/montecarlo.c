/* Random darts and a bouncing ball: exercises a global generator, casts and branches on floats.
   The argument is the number of darts. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t seed = 20240607;

static int64_t next_random(void)
{
    seed = (seed * 1664525 + 1013904223) & 0xFFFFFFFF;
    return seed >> 8;
}

typedef struct {
    double place, speed;
} Particle;

static Particle stepped(Particle subject, double tick)
{
    subject.speed -= 9.8 * tick;
    subject.place += subject.speed * tick;
    if (subject.place < 0.0) {
        subject.place = 0.0 - subject.place;
        subject.speed *= -0.9;
    }
    return subject;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    int64_t throws = atoll(argv[1]), hits = 0;
    double highest = 0.0;
    Particle ball = {0.0, 0.0};
    for (int64_t throw = 1; throw <= throws; throw++) {
        double x = next_random() / 16777216.0;
        double y = next_random() / 16777216.0;
        if (x * x + y * y < 1.0)
            hits++;
        if (throw % 1000 == 0)
            ball.speed = x * 20.0;
        ball = stepped(ball, 0.01);
        if (ball.place > highest)
            highest = ball.place;
    }
    printf("%" PRId64 " hits, highest %.6f\n", hits, highest);
    return 0;
}
