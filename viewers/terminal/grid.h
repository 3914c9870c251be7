/* A table for a terminal: a name on the left, and columns of figures. When it is too wide it gives up its least
 * needed columns, and then shortens names. A column with nothing in it is left out. */
#pragma once

#include "viewers/options/view.h"

enum { NL_MAX_COLUMNS = 20 };

/* In characters. */
uint32_t nl_view_width(const nl_view *view);

typedef enum { NL_PLAIN, NL_BOLD, NL_DIM, NL_RED, NL_BLUE } nl_ink;

typedef struct {
    const char *title;
    int spare;      /* 0 stays; of the others the highest goes first */
    bool is_words;  /* set to the left */
    bool overhangs; /* a last column that needs little room, since it may run past the edge or holds paths */
} nl_column;

typedef struct {
    uint32_t start, column;
    nl_ink ink;
    /* A name is shortened once its column's width is known. It follows the cell's text, and `closing` follows it. */
    const char *name, *closing;
    uint32_t path; /* a node, plus one, whose path follows the cell's text, as far as it fits */
} nl_grid_cell;

typedef struct {
    const nl_column *columns; /* the first holds the names */
    uint32_t column_count;
    bool fits_screen;   /* paths are cut at the edge */
    bool has_functions; /* whose names are long, and get more of the room */
    nl_string text;
    NL_ARRAY(nl_grid_cell) cells;
} nl_grid;

/* Starts a cell, and returns the string to add its text to. Column 0 starts a row; the others follow in order. */
nl_string *nl_grid_cell_at(nl_grid *grid, uint32_t column, nl_ink ink);

/* Starts a row for one of the profile's names. */
void nl_grid_name(nl_grid *grid, uint32_t depth, nl_kind kind, const char *name);

/* The same for a function whose callers have been passed over. */
void nl_grid_name_after_gap(nl_grid *grid, uint32_t depth, const char *name);

/* The same for other text, which it copies. */
void nl_grid_label(nl_grid *grid, uint32_t depth, const char *label);

/* Starts a cell in a column that overhangs, with the path of a node of the view's profile after the text that is added.
 */
nl_string *nl_grid_path(nl_grid *grid, uint32_t column, uint32_t node);

/* A bar that is `fraction` full. */
void nl_add_bar(nl_string *string, double fraction);

/* Writes one paragraph, folded to the view's width. */
bool nl_note_write(const char *text, FILE *file, const nl_view *view);

/* Writes and frees it. False if out of memory. */
bool nl_grid_write(nl_grid *grid, FILE *file, const nl_view *view);

/* Writes prose, each of its lines folded to the view's width with `indent` before the later parts. Frees it. */
bool nl_prose_write(nl_string *prose, const char *indent, FILE *file, const nl_view *view);
