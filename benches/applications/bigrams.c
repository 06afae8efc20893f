/* Learns which word follows which on standard input, and then predicts: exercises words as
   keys, a hash table of hash tables, and a table under keys that are put together. The
   argument is how often a pair must come to be counted as a phrase. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Table Table;

typedef struct {
    char *key;
    uint64_t hash;
    union {
        int64_t count;
        Table *table;
    };
} Entry;

/* The entries lie in one dense array, and an open-addressed index holds their positions
   plus one. */
struct Table {
    Entry *entries;
    uint32_t *index;
    size_t length, slots;
};

static uint64_t hash_of(const char *key)
{
    uint64_t hash = 14695981039346656037u;
    while (*key)
        hash = (hash ^ (unsigned char)*key++) * 1099511628211u;
    return hash ^ (hash >> 32);
}

/* The slot that holds a key, or the empty one where it would go. */
static uint32_t *slot_of(const Table *table, const char *key, uint64_t hash)
{
    size_t slot = hash & (table->slots - 1);
    for (; table->index[slot]; slot = (slot + 1) & (table->slots - 1)) {
        const Entry *entry = &table->entries[table->index[slot] - 1];
        if (entry->hash == hash && strcmp(entry->key, key) == 0)
            break;
    }
    return &table->index[slot];
}

static Entry *find_or_add(Table *table, const char *key)
{
    if (table->length == table->slots / 2) {
        table->slots = table->slots ? table->slots * 2 : 8;
        table->entries = realloc(table->entries, table->slots / 2 * sizeof *table->entries);
        free(table->index);
        table->index = calloc(table->slots, sizeof *table->index);
        for (size_t i = 0; i < table->length; i++)
            *slot_of(table, table->entries[i].key, table->entries[i].hash) = i + 1;
    }
    uint64_t hash = hash_of(key);
    uint32_t *slot = slot_of(table, key, hash);
    if (!*slot) {
        table->entries[table->length] = (Entry){.key = strdup(key), .hash = hash};
        *slot = ++table->length;
    }
    return &table->entries[*slot - 1];
}

/* Two words with a space between, good until the next call. */
static const char *joined(const char *first, const char *second)
{
    static char *both;
    static size_t capacity;
    size_t split = strlen(first), size = split + strlen(second) + 2;
    if (size > capacity)
        both = realloc(both, capacity = size * 2);
    memcpy(both, first, split);
    both[split] = ' ';
    memcpy(both + split + 1, second, size - split - 1);
    return both;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    int64_t threshold = atoll(argv[1]), phrases = 0, mutual = 0, checksum = 0;
    Table followers = {0}, pairs = {0};
    char *line = NULL;
    size_t capacity = 0;

    while (getline(&line, &capacity, stdin) > 0) {
        const char *previous = "^";
        for (char *word = strtok(line, " \t\r\n"); word; word = strtok(NULL, " \t\r\n")) {
            Entry *entry = find_or_add(&followers, previous);
            if (!entry->table)
                entry->table = calloc(1, sizeof(Table));
            find_or_add(entry->table, word)->count++;
            find_or_add(&pairs, joined(previous, word))->count++;
            previous = word;
        }
    }

    for (size_t i = 0; i < pairs.length; i++)
        phrases += pairs.entries[i].count >= threshold;
    for (size_t i = 0; i < followers.length; i++) {
        const Entry *word = &followers.entries[i];
        int64_t highest = 0;
        for (size_t j = 0; j < word->table->length; j++) {
            const Entry *follower = &word->table->entries[j];
            const char *reversed = joined(follower->key, word->key);
            mutual += *slot_of(&pairs, reversed, hash_of(reversed)) != 0;
            if (follower->count > highest)
                highest = follower->count;
        }
        checksum = (checksum * 31 + highest) & 0xFFFFFFFF;
    }

    printf("%zu words, %zu pairs, %" PRId64 " phrases, %" PRId64 " mutual, checksum %" PRId64 "\n", followers.length,
           pairs.length, phrases, mutual, checksum);
    free(line);
    return 0;
}
