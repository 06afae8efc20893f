/* Looks for triangles and distances in a social network: exercises a graph kept as a hash
   table of arrays under number keys, sets, and many small tables. The arguments are the
   number of people and the number of friendships. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int64_t *items;
    size_t length, capacity;
} List;

typedef struct {
    int64_t key;
    union {
        int64_t number;
        List *list;
    };
} Entry;

/* The entries lie in one dense array, and an open-addressed index holds their positions
   plus one. */
typedef struct {
    Entry *entries;
    uint32_t *index;
    size_t length, slots;
} Table;

static uint32_t seed = 20240607;

static int64_t random_below(uint32_t limit)
{
    seed = seed * 1664525 + 1013904223;
    return (seed >> 8) % limit;
}

static void append(List *list, int64_t item)
{
    if (list->length == list->capacity) {
        list->capacity = list->capacity ? list->capacity * 2 : 4;
        list->items = realloc(list->items, list->capacity * sizeof *list->items);
    }
    list->items[list->length++] = item;
}

/* The slot that holds a key, or the empty one where it would go. */
static uint32_t *slot_of(const Table *table, int64_t key)
{
    size_t slot = ((uint64_t)key * 0x9E3779B97F4A7C15u >> 40) & (table->slots - 1);
    while (table->index[slot] && table->entries[table->index[slot] - 1].key != key)
        slot = (slot + 1) & (table->slots - 1);
    return &table->index[slot];
}

static Entry *find(const Table *table, int64_t key)
{
    uint32_t position = table->slots ? *slot_of(table, key) : 0;
    return position ? &table->entries[position - 1] : NULL;
}

static Entry *find_or_add(Table *table, int64_t key)
{
    if (table->length == table->slots / 2) {
        table->slots = table->slots ? table->slots * 2 : 16;
        table->entries = realloc(table->entries, table->slots / 2 * sizeof *table->entries);
        free(table->index);
        table->index = calloc(table->slots, sizeof *table->index);
        for (size_t i = 0; i < table->length; i++)
            *slot_of(table, table->entries[i].key) = i + 1;
    }
    uint32_t *slot = slot_of(table, key);
    if (!*slot) {
        table->entries[table->length] = (Entry){.key = key};
        *slot = ++table->length;
    }
    return &table->entries[*slot - 1];
}

static void dispose(Table *table)
{
    free(table->entries);
    free(table->index);
}

/* People are known by sparse numbers. */
static int64_t person_number(int64_t rank)
{
    return rank * 7919 + 1000003;
}

static void befriend(Table *network, int64_t person, int64_t friend)
{
    Entry *entry = find_or_add(network, person);
    if (!entry->list)
        entry->list = calloc(1, sizeof(List));
    append(entry->list, friend);
}

/* How many ways lead from a person, by two friendships, to one of their own friends. */
static int64_t closed_paths(const Table *network, int64_t person)
{
    Table circle = {0};
    const List *friends = find(network, person)->list;
    for (size_t i = 0; i < friends->length; i++)
        find_or_add(&circle, friends->items[i]);
    int64_t found = 0;
    for (size_t i = 0; i < circle.length; i++) {
        const List *others = find(network, circle.entries[i].key)->list;
        for (size_t j = 0; j < others->length; j++)
            found += find(&circle, others->items[j]) != NULL;
    }
    dispose(&circle);
    return found;
}

static int64_t total_distance(const Table *network, int64_t origin)
{
    Table distances = {0};
    List queue = {0};
    find_or_add(&distances, origin);
    append(&queue, origin);
    for (size_t next = 0; next < queue.length; next++) {
        int64_t person = queue.items[next], further = find(&distances, person)->number + 1;
        const List *friends = find(network, person)->list;
        for (size_t i = 0; i < friends->length; i++) {
            if (!find(&distances, friends->items[i])) {
                find_or_add(&distances, friends->items[i])->number = further;
                append(&queue, friends->items[i]);
            }
        }
    }
    int64_t total = 0;
    for (size_t i = 0; i < distances.length; i++)
        total += distances.entries[i].number;
    dispose(&distances);
    free(queue.items);
    return total;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    int64_t people = atoll(argv[1]), paths = 0, distance = 0;
    Table network = {0};
    for (int64_t left = atoll(argv[2]); left > 0; left--) {
        /* Most friends live nearby. */
        int64_t rank = random_below(people), reach = 1 + random_below(40);
        if (random_below(10) == 0)
            reach = 1 + random_below(people - 1);
        int64_t one = person_number(rank), another = person_number((rank + reach) % people);
        befriend(&network, one, another);
        befriend(&network, another, one);
    }

    for (size_t i = 0; i < network.length; i++)
        paths += closed_paths(&network, network.entries[i].key);
    for (size_t rank = 0; rank < 5; rank++)
        distance += total_distance(&network, network.entries[rank].key);
    printf("%zu people, %" PRId64 " closed paths, distance %" PRId64 "\n", network.length, paths, distance);
    return 0;
}
