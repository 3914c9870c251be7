/* A table is one kind of data in a profile, and its file says all that can happen to it. The transforms, the writer and
 * the reader know only this interface. docs/architecture.md says how to add one.
 *
 * A table that has nothing to do in `fold`, `gather`, `cut`, `drop`, `renumber` or `finish` leaves that hook NULL.
 *
 * Running out of memory marks the array that could not grow, and the caller checks the profile once. */
#pragma once

#include "io/read_values.h"
#include "io/write_values.h"
#include "snapshot/decode/decoded.h"
#include "tables/numbering.h"

/* A node of a profile from which another is being made. */
typedef struct {
    const nl_profile *profile;
    const nl_node *node;                   /* all zero if the profile lacks the path */
    const uint32_t *new_name, *new_metric; /* their indices in the new profile; NULL if they are the same */
} nl_source;

/* A source that has nothing. */
extern const nl_source nl_no_source;

static inline uint32_t nl_new_name(const nl_source *source, uint32_t name)
{
    return source->new_name ? source->new_name[name] : name;
}

static inline uint32_t nl_new_metric(const nl_source *source, uint32_t metric)
{
    return source->new_metric ? source->new_metric[metric] : metric;
}

/* Data of each node. `node` is in `out`, and the table's fields in it start as zero. */
typedef struct {
    /* Fills all nodes of the decoded recording's builder. */
    void (*snapshot)(nl_decoded *decoded);

    /* From the same path on different ranks. A copy is a merge in which `b` lacks the path. */
    void (*merge)(nl_profile *out, nl_node *node, const nl_source *a, const nl_source *b);

    /* `node` is of the kind NL_OTHER, and stands for the `hidden` nodes of `from`, which are siblings. A table that
     * has `gather` needs none. */
    void (*fold)(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *hidden);

    /* `node` takes the place of these nodes of `from`, but not of those below them, and drops what it had. It is for
     * the tables that a function has, and that stay when its time goes back to its event. */
    void (*gather)(nl_profile *out, nl_node *node, const nl_profile *from, const nl_indices *nodes);

    /* The part of one rank, whose rows were kept. A node's turn comes after its children's. */
    void (*cut)(nl_profile *out, nl_node *node, const nl_source *source, int32_t rank);

    /* Leaves of these ranks only their part in what is of all ranks. A merge follows, which closes the gaps. */
    void (*drop)(nl_profile *profile, nl_ranks ranks);

    /* Moves every rank and every set of ranks. */
    void (*renumber)(nl_profile *profile, const nl_numbering *plan);

    /* After a builder's names have been sorted: moves those that the table holds, and puts it in order. */
    void (*finish)(nl_profile *profile, const uint32_t *new_name);

    /* Into the open <node>. */
    void (*write)(nl_xml *xml, const nl_profile *profile, const nl_node *node);

    /* For the reader, ending with {0}. A table that is held in attributes lists <node> itself. */
    const nl_element *elements;
} nl_node_table;

/* Data of the whole run. The same, without a node; it stays whole when paths are hidden. */
typedef struct {
    void (*snapshot)(nl_decoded *decoded);
    void (*merge)(nl_profile *out, const nl_source *a, const nl_source *b);
    void (*cut)(nl_profile *out, const nl_source *source, int32_t rank);
    void (*drop)(nl_profile *profile, nl_ranks ranks);
    void (*renumber)(nl_profile *profile, const nl_numbering *plan);
    void (*finish)(nl_profile *profile, const uint32_t *new_name);
    void (*write)(nl_xml *xml, const nl_profile *profile);
    const nl_element *elements;
} nl_run_table;

/* A set of each source, as one in `out`. */
static inline nl_span nl_unite(nl_profile *out, const nl_source *a, nl_span in_a, const nl_source *b, nl_span in_b)
{
    return nl_ranks_union(&out->ranges, nl_ranks_of(a->profile, in_a), nl_ranks_of(b->profile, in_b));
}
