#include "profile/builder.h"

#include <stdlib.h>
#include <string.h>

#include "profile/path.h"

bool nl_builder_start(nl_builder *builder)
{
    *builder = (nl_builder){.profile = nl_profile_new()};
    return builder->profile;
}

uint32_t nl_builder_name(nl_builder *builder, nl_kind kind, const char *text, const char *category)
{
    nl_profile *profile = builder->profile;
    uint64_t hash = nl_path_hash(NL_HASH_START, kind, text);
    for (nl_search search = nl_lookup_start(&builder->names, hash); nl_lookup_next(&builder->names, &search);) {
        nl_name *name = &profile->names.items[search.item];
        if (name->kind == kind && strcmp(nl_text_of(profile, name->text), text) == 0) {
            if (!name->category && *category)
                *name = nl_profile_make_name(profile, kind, text, category);
            return search.item;
        }
    }
    if (!NL_RESERVE(&profile->names, 1) || !nl_lookup_add(&builder->names, hash, profile->names.count)) {
        profile->names.failed = true;
        return NL_NONE;
    }
    profile->names.items[profile->names.count] = nl_profile_make_name(profile, kind, text, category);
    return profile->names.count++;
}

uint32_t nl_builder_node(nl_builder *builder, uint32_t parent, uint32_t name)
{
    nl_profile *profile = builder->profile;
    if (name == NL_NONE)
        return NL_NONE;
    uint64_t pair = (uint64_t)parent << 32 | name;
    for (nl_search search = nl_lookup_start(&builder->paths, pair); nl_lookup_next(&builder->paths, &search);)
        if (profile->nodes.items[search.item].parent == parent && profile->nodes.items[search.item].name == name)
            return search.item;
    if (!NL_RESERVE(&profile->nodes, 1) || !nl_lookup_add(&builder->paths, pair, profile->nodes.count)) {
        profile->nodes.failed = true;
        return NL_NONE;
    }
    nl_node *nodes = profile->nodes.items, *node = &nodes[profile->nodes.count];
    *node = (nl_node){.name = name, .parent = parent};
    node->depth = parent == NL_NONE ? 0 : nodes[parent].depth + 1;
    node->hash = nl_path_hash(parent == NL_NONE ? NL_HASH_START : nodes[parent].hash, nl_node_kind(profile, node),
                              nl_node_name(profile, node));
    return profile->nodes.count++;
}

typedef struct {
    nl_name name;
    uint32_t was;
    const char *text;
} sortable_name;

static int compare_names(const void *left, const void *right)
{
    const sortable_name *a = left, *b = right;
    return a->name.kind != b->name.kind ? NL_COMPARE(a->name.kind, b->name.kind) : strcmp(a->text, b->text);
}

static bool sort_names(nl_profile *profile, uint32_t *moved_to)
{
    uint32_t count = profile->names.count;
    sortable_name *sorted = nl_zeroed(count, sizeof *sorted);
    bool done = sorted;
    if (done) {
        for (uint32_t i = 0; i < count; i++)
            sorted[i] = (sortable_name){
                .name = profile->names.items[i], .was = i, .text = nl_text_of(profile, profile->names.items[i].text)};
        nl_sort(sorted, count, sizeof *sorted, compare_names);
        for (uint32_t i = 0; i < count; i++) {
            profile->names.items[i] = sorted[i].name;
            moved_to[sorted[i].was] = i;
        }
        NL_EACH (nl_node, node, profile->nodes.items, profile->nodes.count)
            node->name = moved_to[node->name];
    }
    free(sorted);
    return done;
}

/* All that ordering needs of a node, which is large. */
typedef struct {
    uint32_t parent, name, size;
    uint32_t filled; /* the size of the children placed so far */
    uint32_t position, same_name;
} outline;

/* Finds each node's depth-first position in linear time. `first_with_name` is scratch for each name. */
static void find_positions(const nl_profile *profile, outline *tree, uint32_t *first_with_name)
{
    uint32_t count = profile->nodes.count;
    for (uint32_t i = 0; i < count; i++)
        tree[i] = (outline){.parent = profile->nodes.items[i].parent, .name = profile->nodes.items[i].name, .size = 1};
    for (uint32_t i = count - 1; i > 0; i--) { /* a parent comes before its children */
        tree[tree[i].parent].size += tree[i].size;
        tree[i].same_name = first_with_name[tree[i].name];
        first_with_name[tree[i].name] = i;
    }
    for (uint32_t name = 0; name < profile->names.count; name++) {
        for (uint32_t i = first_with_name[name]; i; i = tree[i].same_name) {
            tree[i].position = 1 + tree[tree[i].parent].filled;
            tree[tree[i].parent].filled += tree[i].size;
        }
    }
    for (uint32_t i = 1; i < count; i++)
        tree[i].position += tree[tree[i].parent].position;
}

static bool sort_nodes(nl_profile *profile)
{
    outline *tree = nl_zeroed(profile->nodes.count, sizeof *tree);
    uint32_t *first_with_name = nl_zeroed(profile->names.count, sizeof *first_with_name);
    bool done = tree && first_with_name;
    if (done) {
        find_positions(profile, tree, first_with_name);
        nl_node *nodes = profile->nodes.items;
        for (uint32_t i = 0; i < profile->nodes.count; i++) {
            for (uint32_t to; (to = tree[i].position) != i;) {
                nl_node displaced = nodes[to];
                nodes[to] = nodes[i];
                nodes[i] = displaced;
                tree[i].position = tree[to].position;
                tree[to].position = to;
            }
        }
        nl_profile_link(profile);
    }
    free(tree);
    free(first_with_name);
    return done;
}

uint32_t *nl_builder_sort(nl_builder *builder)
{
    nl_profile *profile = builder->profile;
    uint32_t *new_name = nl_zeroed(profile->names.count, sizeof *new_name);
    if (new_name && sort_names(profile, new_name) && sort_nodes(profile))
        return new_name;
    free(new_name);
    return NULL;
}

void nl_builder_abandon(nl_builder *builder)
{
    nestlog_profile_free(builder->profile);
    free(builder->names.slots);
    free(builder->paths.slots);
    *builder = (nl_builder){0};
}
