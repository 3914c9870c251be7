#include "profile/short_name.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* A name is held against so many on each side of it in the profile's order, and keeps so much on each side of a
 * difference. */
enum { RIVALS = 8, WORD_REACH = 10, DOTS = 3 };

typedef struct {
    uint32_t at, depth; /* its first byte, and the brackets around it */
    uint32_t columns;
    bool is_kept;
} letter;

typedef struct {
    const char *text;
    NL_ARRAY(letter) letters;
    size_t room, columns; /* the second counts the letters that are kept, and the dots of each gap */
} shortening;

/* Adds the character, or the escape of one byte. Returns the columns taken. */
static uint32_t add_letter(nl_string *string, const char *text)
{
    char own[5] = {0};
    memcpy(own, text, NL_MAX(nl_text_printable(text), 1));
    return (uint32_t)nl_text_show(string, own, SIZE_MAX);
}

static bool opens(char first)
{
    return first == '<' || first == '(';
}

static bool closes(char first)
{
    return first == '>' || first == ')';
}

/* Counting from both ends leaves out a bracket that has no partner, as in operator<. */
static void find_depths(shortening *work)
{
    uint32_t depth = 0;
    NL_EACH (letter, own, work->letters.items, work->letters.count) {
        depth -= depth && closes(work->text[own->at]);
        own->depth = depth;
        depth += opens(work->text[own->at]);
    }
    depth = 0;
    for (uint32_t i = work->letters.count; i--;) {
        letter *own = &work->letters.items[i];
        depth -= depth && opens(work->text[own->at]);
        own->depth = NL_MIN(own->depth, depth);
        depth += closes(work->text[own->at]);
    }
}

/* False if there is no room for it. */
static bool keep(shortening *work, uint32_t index)
{
    letter *own = &work->letters.items[index];
    if (own->is_kept)
        return true;
    size_t gaps_beside = (index > 0 && !own[-1].is_kept) + (index + 1 < work->letters.count && !own[1].is_kept);
    size_t columns = work->columns + own->columns + DOTS * gaps_beside - DOTS;
    if (columns > work->room)
        return false;
    work->columns = columns;
    return own->is_kept = true;
}

static bool is_in_word(const shortening *work, uint32_t index)
{
    unsigned char first = (unsigned char)work->text[work->letters.items[index].at];
    return isalnum(first) || first == '_';
}

static void keep_word_at(shortening *work, uint32_t byte)
{
    uint32_t count = work->letters.count, middle = 0;
    while (middle + 1 < count && work->letters.items[middle + 1].at <= byte)
        middle++;
    keep(work, middle);
    for (uint32_t i = middle + 1; i < count && i <= middle + WORD_REACH && is_in_word(work, i) && keep(work, i);)
        i++;
    for (uint32_t i = middle; i > 0 && i + WORD_REACH > middle && is_in_word(work, i - 1) && keep(work, i - 1);)
        i--;
}

/* Keeps the letters at one depth: outside brackets from both ends, and else from the start. False once the room is used
 * up. */
static bool keep_depth(shortening *work, uint32_t depth)
{
    uint32_t first = 0, end = work->letters.count;
    for (bool takes_first = true; first < end;) {
        uint32_t index = takes_first ? first++ : --end;
        if (work->letters.items[index].depth != depth)
            continue;
        if (!keep(work, index))
            return false;
        takes_first = depth || !takes_first;
    }
    return true;
}

/* A gap that is no wider than its dots is written out. */
static size_t add_kept(nl_string *string, const shortening *work)
{
    const letter *letters = work->letters.items;
    size_t columns = 0;
    for (uint32_t first = 0, end = 0; first < work->letters.count; first = end) {
        size_t width = 0;
        for (; end < work->letters.count && letters[end].is_kept == letters[first].is_kept; end++)
            width += letters[end].columns;
        bool is_cut = !letters[first].is_kept && width > DOTS;
        nl_string_add(string, is_cut ? "..." : "");
        for (uint32_t i = first; !is_cut && i < end; i++)
            add_letter(string, work->text + letters[i].at);
        columns += is_cut ? DOTS : width;
    }
    return columns;
}

/* The words at the bytes in `differences` come before all else. */
static size_t shorten(nl_string *string, const char *text, size_t room, const uint32_t *differences, size_t count)
{
    shortening work = {.text = text, .room = room, .columns = DOTS};
    uint32_t start = string->count;
    for (const char *at = text; *at;) {
        bool is_plain = *at >= ' ' && *at <= '~'; /* as nearly all are, and measuring the others is slow */
        letter own = {.at = (uint32_t)(at - text), .columns = is_plain ? 1 : add_letter(string, at)};
        at += is_plain ? 1 : NL_MAX(nl_text_printable(at), 1);
        NL_APPEND(&work.letters, own);
    }
    nl_string_cut(string, start);
    find_depths(&work);
    for (size_t i = 0; i < count && work.letters.count; i++)
        keep_word_at(&work, differences[i]);
    for (uint32_t depth = 0; depth < room && keep_depth(&work, depth);)
        depth++;
    size_t columns = add_kept(string, &work);
    string->failed |= work.letters.failed;
    free(work.letters.items);
    return columns;
}

/* Where the name is, or would be, among the profile's names. */
static uint32_t place_of(const nl_profile *profile, nl_kind kind, const char *text)
{
    uint32_t first = 0, end = profile->names.count;
    while (first < end) {
        uint32_t middle = first + (end - first) / 2;
        const nl_name *name = &profile->names.items[middle];
        if (name->kind != kind ? name->kind < kind : strcmp(nl_text_of(profile, name->text), text) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* The first byte at which it differs from each of its rivals that would be shortened to `plain` too. */
static nl_indices find_differences(const nl_profile *profile, const char *name, const char *plain, size_t room)
{
    nl_indices differences = {0};
    nl_string other = {0};
    for (int kind = 0; kind < NL_KINDS; kind++) {
        uint32_t place = place_of(profile, (nl_kind)kind, name);
        for (uint32_t i = place - NL_MIN(place, RIVALS); i <= place + RIVALS && i < profile->names.count; i++) {
            const char *rival = nl_text_of(profile, profile->names.items[i].text);
            uint32_t shared = 0;
            while (name[shared] && name[shared] == rival[shared])
                shared++;
            if (!shared || name[shared] == rival[shared] || profile->names.items[i].kind != (nl_kind)kind)
                continue;
            nl_string_cut(&other, 0);
            shorten(&other, rival, room, NULL, 0);
            if (strcmp(nl_string_text(&other), plain) == 0)
                NL_APPEND(&differences, shared);
        }
    }
    differences.failed |= other.failed;
    free(other.items);
    return differences;
}

size_t nl_name_show(nl_string *string, const nl_profile *profile, const char *name, size_t max_columns)
{
    uint32_t start = string->count;
    size_t columns = nl_text_show(string, name, SIZE_MAX);
    if (columns <= max_columns)
        return columns;
    nl_string_cut(string, start);
    columns = shorten(string, name, max_columns, NULL, 0);
    nl_indices differences = find_differences(profile, name, nl_string_text(string) + start, max_columns);
    if (differences.count) {
        nl_string_cut(string, start);
        columns = shorten(string, name, max_columns, differences.items, differences.count);
    }
    string->failed |= differences.failed;
    free(differences.items);
    return columns;
}
