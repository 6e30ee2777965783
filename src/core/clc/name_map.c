#include "core/clc/name_map.h"

#include <string.h>

/* A hash trie: two bits of the hash choose each child. Unlike the tables of search.h, it needs
 * neither a size in advance nor a call to free it. */
struct name_node {
    struct name_map children[4];
    const char *name;
    const void *value;
};

static struct name_map *find(const struct name_map *map, const char *name)
{
    for (uint64_t hash = str_hash(0, name, strlen(name));
         map->root && !str_equal(map->root->name, name); hash >>= 2)
        map = &map->root->children[hash & 3];
    return (struct name_map *)map;
}

void *name_map_get(const struct name_map *map, const char *name)
{
    const struct name_node *node = find(map, name)->root;
    return node ? (void *)node->value : NULL;
}

void name_map_set(struct pool *pool, struct name_map *map, const char *name, const void *value)
{
    map = find(map, name);
    if (!map->root)
        map->root = pool_alloc(pool, 1, sizeof *map->root);
    map->root->name = name;
    map->root->value = value;
}

bool name_map_add(struct pool *pool, struct name_map *map, const char *name, const void *value)
{
    bool is_new = !name_map_get(map, name);
    if (is_new)
        name_map_set(pool, map, name, value);
    return is_new;
}
