/* Rewrites a web server's log as a report of its slow requests: exercises splitting into
   words, searching, slicing, reading numbers and building a string. The argument is the
   least time, in milliseconds, that counts as slow. */
#include <ctype.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Cuts a line at its spaces, notes where the first few words start, and counts them all. */
static int split(char *line, char **words, int most)
{
    int count = 0;
    for (;;) {
        while (isspace((unsigned char)*line))
            *line++ = 0;
        if (!*line)
            return count;
        if (count < most)
            words[count] = line;
        count++;
        while (*line && !isspace((unsigned char)*line))
            line++;
    }
}

static bool ends_with(const char *text, size_t length, const char *ending)
{
    size_t size = strlen(ending);
    return length >= size && memcmp(text + length - size, ending, size) == 0;
}

static void put_section(FILE *report, const char *path)
{
    const char *ending = strchr(path + 1, '/');
    if (!ending)
        fputs("TOP", report);
    for (const char *place = path + 1; ending && place < ending; place++)
        putc_unlocked(toupper((unsigned char)*place), report);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    int64_t threshold = atoll(argv[1]), failures = 0, images = 0, sent = 0;
    char *line = NULL, *text = NULL;
    size_t capacity = 0, size = 0;
    FILE *report = open_memstream(&text, &size);

    /* A line is: address, time, method, path, status, size, and a duration that ends in "ms". */
    while (getline(&line, &capacity, stdin) > 0) {
        char *words[7];
        if (split(line, words, 7) != 7)
            continue;
        char *path = words[3];
        size_t length = strcspn(path, "?");
        path[length] = 0;
        images += ends_with(path, length, ".png") || ends_with(path, length, ".svg");
        failures += words[4][0] == '5';
        sent += strtoll(words[5], NULL, 10);
        int64_t taken = strtoll(words[6], NULL, 10);
        if (taken >= threshold && strcmp(words[2], "HEAD") != 0) {
            fprintf(report, "%.2sh ", words[1]);
            put_section(report, path);
            fprintf(report, " %s took %" PRId64 " from %s\n", path, taken, words[0]);
        }
    }

    fclose(report);
    fwrite(text, 1, size, stdout);
    printf("%" PRId64 " failures, %" PRId64 " images, %" PRId64 " bytes\n", failures, images, sent);
    free(text);
    free(line);
    return 0;
}
