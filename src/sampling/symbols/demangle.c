#include "sampling/symbols/demangle.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "loader/on_demand.h"

typedef char *demangler(const char *symbol, char *buffer, size_t *length, int *status);
enum { DEMANGLER_LACKS_MEMORY = -1 };

/* NULL if there is no libstdc++. */
static demangler *find_demangler(void)
{
    static demangler *function;
    void *library = function ? NULL : nl_library_open("libstdc++.so.6", "__cxa_demangle", NL_SHARED_COPY);
    if (library)
        function = __extension__(demangler *) dlsym(library, "__cxa_demangle");
    return function;
}

/* A symbol is the function's name and then its types, and the name alone is a symbol too, as of a variable. So we
 * demangle the shortest start that is one. In the text of the whole, a return type may stand on both sides of the name
 * and hold any expression, so only a parser of C++ could find the name there.
 *
 * The caller frees it. NULL if it is no symbol of C++. */
static char *demangle_name(char *symbol, bool *lacks_memory)
{
    demangler *demangle = nl_text_starts(symbol, "_Z") ? find_demangler() : NULL;
    bool ends_in_e =
        nl_text_starts(symbol, "_ZN") || nl_text_starts(symbol, "_ZZ"); /* as scopes and template arguments do */
    for (char *end = symbol + 1; demangle && *end++;) {
        char next = *end;
        if (next && ends_in_e && end[-1] != 'E')
            continue;
        int status = 0;
        *end = '\0';
        char *text = demangle(symbol, NULL, NULL, &status);
        *end = next;
        *lacks_memory |= status == DEMANGLER_LACKS_MEMORY;
        bool goes_on = next == 'I' || next == 'B'; /* with template arguments, or an ABI tag */
        if (text && !goes_on)
            return text;
        ends_in_e |= text && next == 'I';
        free(text);
    }
    return NULL;
}

/* Past those of a member function. */
static const char *after_qualifiers(const char *at)
{
    static const char *const qualifiers[] = {" const", " volatile", " restrict", " &&", " &"};
    for (size_t i = 0; i < NL_COUNT(qualifiers); i++)
        at += nl_text_starts(at, qualifiers[i]) ? strlen(qualifiers[i]) : 0;
    return at;
}

static const char *after_parentheses(const char *at)
{
    int depth = 0;
    do
        depth += (*at == '(') - (*at == ')');
    while (*++at && depth);
    return at;
}

/* Past what starts here and is no part of the name: an ABI tag, the qualifiers at the end, or the parameters of a
 * function that is the scope of a lambda or a class. */
static const char *after_signature(const char *text, const char *at)
{
    if (nl_text_starts(at, "[abi:") && strchr(at, ']'))
        return strchr(at, ']') + 1;
    if (*at == ' ' && !*after_qualifiers(at))
        return after_qualifiers(at);
    bool follows_a_name = at > text && at[-1] != ' '; /* unlike in "decltype (x)::type" */
    if (*at != '(' || !follows_a_name || nl_text_starts(at, "(anonymous namespace)"))
        return at;
    const char *end = after_qualifiers(after_parentheses(at));
    return nl_text_starts(end, "::") ? end : at;
}

/* A thunk or a clone goes by the function that it stands for. */
static const char *after_stand_in(const char *text)
{
    static const char *const kinds[] = {"virtual thunk to ", "non-virtual thunk to ", "covariant return thunk to ",
                                        "transaction clone for "};
    for (size_t i = 0; i < NL_COUNT(kinds); i++)
        if (nl_text_starts(text, kinds[i]))
            return text + strlen(kinds[i]);
    return text;
}

static void add_without_signature(nl_string *name, const char *text)
{
    for (const char *at = after_stand_in(text); *at;) {
        const char *end = after_signature(text, at);
        if (end == at)
            nl_string_add_char(name, *end++);
        at = end;
    }
}

/* How gfortran, Intel's compilers and Flang spell a module's procedure. */
static bool add_module_procedure(nl_string *name, const char *symbol)
{
    static const struct {
        const char *before, *between, *after;
    } spellings[] = {{"__", "_MOD_", ""}, {"", "_mp_", "_"}, {"_QM", "P", ""}};
    NL_EACH (const __typeof__(*spellings), spelling, spellings, NL_COUNT(spellings)) {
        const char *module = nl_text_starts(symbol, spelling->before) ? symbol + strlen(spelling->before) : "";
        const char *between = strstr(module, spelling->between);
        const char *procedure = between ? between + strlen(spelling->between) : "";
        int length = (int)strlen(procedure) - (int)strlen(spelling->after);
        if (length > 0 && strcmp(procedure + length, spelling->after) == 0) {
            nl_string_format(name, "%.*s::%.*s", (int)(between - module), module, length, procedure);
            return true;
        }
    }
    return false;
}

static bool is_fortran_external(const char *symbol)
{
    size_t length = strlen(symbol);
    return length > 1 && symbol[length - 1] == '_' && symbol[length - 2] != '_' && islower((unsigned char)*symbol) &&
           strspn(symbol, "abcdefghijklmnopqrstuvwxyz0123456789_") == length;
}

void nl_add_demangled(nl_string *name, const char *symbol)
{
    uint32_t start = name->count;
    char *stem = strndup(symbol, strcspn(symbol, ".@")), *demangled = stem ? demangle_name(stem, &name->failed) : NULL;
    name->failed |= !stem;
    if (demangled)
        add_without_signature(name, demangled);
    else if (stem && !add_module_procedure(name, stem))
        nl_string_add_bytes(name, stem, strlen(stem) - is_fortran_external(stem));
    if (name->count == start)
        nl_string_add(name, symbol);
    else if (strstr(symbol, "._omp_fn.") || strstr(symbol, ".omp_outlined"))
        nl_string_add(name, " (OpenMP)");
    free(demangled);
    free(stem);
}
