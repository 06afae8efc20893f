/* Cuts source code into tokens, a character at a time, and writes it out again without its
   spaces and comments: exercises short slices and comparisons with literals. The argument
   is a name to count. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *start;
    size_t length;
} Token;

static bool is_in_a_word(char code)
{
    return (code >= 'a' && code <= 'z') || code == '_' || (code >= '0' && code <= '9');
}

static bool is(Token token, const char *word)
{
    return token.length == strlen(word) && memcmp(token.start, word, token.length) == 0;
}

/* The array has room for a token a byte. */
static size_t tokens_of(const char *place, Token *tokens)
{
    size_t count = 0;
    while (*place && *place != '\n' && *place != '#') {
        const char *start = place++;
        if (*start == ' ')
            continue;
        if (is_in_a_word(*start)) {
            while (is_in_a_word(*place))
                place++;
        } else if (*place == '=' && strchr("<>=!", *start)) {
            place++;
        }
        tokens[count++] = (Token){start, place - start};
    }
    return count;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    int64_t keywords = 0, mentions = 0, depth = 0, deepest = 0, total = 0;
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t size; (size = getline(&line, &capacity, stdin)) > 0;) {
        Token *tokens = malloc(size * sizeof *tokens);
        char *packed = malloc(2 * size + 1), *end = packed;
        size_t count = tokens_of(line, tokens);
        for (size_t i = 0; i < count; i++) {
            Token token = tokens[i];
            memcpy(end, token.start, token.length);
            end += token.length;
            if (is(token, "if") || is(token, "while") || is(token, "return") || is(token, "let")) {
                keywords++;
                *end++ = ' ';
            } else if (is(token, argv[1])) {
                mentions++;
            } else if (is(token, "(")) {
                depth++;
                deepest = depth > deepest ? depth : deepest;
            } else if (is(token, ")")) {
                depth--;
            } else if (*token.start >= '0' && *token.start <= '9') {
                total += strtoll(token.start, NULL, 10);
            }
        }
        *end = 0;
        puts(packed);
        free(packed);
        free(tokens);
    }
    printf("%" PRId64 " keywords, %" PRId64 " mentions, depth %" PRId64 ", total %" PRId64 "\n", keywords, mentions,
           deepest, total);
    free(line);
    return 0;
}
