/* A stack machine: exercises a dispatch loop whose small helpers share global state.
   The argument is how many times the guest's loop runs. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static int64_t codes[] = {5, 1, 31, 3, 7, 2, 7, 1, 3, 3, 4, 6, 8, 0};
static uint64_t stack[8];
static int64_t depth;

static void push(uint64_t item)
{
    stack[depth++] = item;
}

static uint64_t pop(void)
{
    return stack[--depth];
}

static int64_t run_program(int64_t rounds)
{
    int64_t counter = 0;
    uint64_t held = 0, right;
    for (;;) {
        int64_t code = codes[counter++];
        if (code == 1) {
            push(codes[counter++]);
        } else if (code == 2) {
            right = pop();
            push(pop() + right);
        } else if (code == 3) {
            right = pop();
            push(pop() * right);
        } else if (code == 4) {
            right = pop();
            push(pop() ^ right);
        } else if (code == 5) {
            push(held);
        } else if (code == 6) {
            held = pop();
        } else if (code == 7) {
            push(rounds);
        } else if (code == 8) {
            if (--rounds > 0)
                counter = 0;
        } else if (code == 0) {
            return held;
        }
    }
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    printf("%" PRId64 "\n", run_program(atoll(argv[1])));
    return 0;
}
