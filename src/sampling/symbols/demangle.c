#include "sampling/symbols/demangle.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "loader/on_demand.h"

static bool starts(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* The caller frees it. NULL if it is no name of C++. */
static char *demangle(const char *symbol)
{
    static char *(*function)(const char *symbol, char *buffer, size_t *length, int *status);
    if (!starts(symbol, "_Z"))
        return NULL;
    void *library = function ? NULL : nl_library_open("libstdc++.so.6", "__cxa_demangle", NL_SHARED_COPY);
    if (library)
        function = __extension__(__typeof__(function)) dlsym(library, "__cxa_demangle");
    return function ? function(symbol, NULL, NULL, &(int){0}) : NULL;
}

/* The length of "operator" and its signs or the space after it, if that starts here. */
static size_t operator_at(const char *text, const char *at)
{
    size_t length = strlen("operator");
    if (!starts(at, "operator") || (at > text && (isalnum((unsigned char)at[-1]) || at[-1] == '_')))
        return 0;
    if (starts(at + length, "()"))
        return length + 2;
    if (at[length] == ' ') /* new, or a conversion */
        return length + strcspn(at + length, "(");
    length += strspn(at + length, "<>=+-*/%&|^~!,[]");
    return length + starts(at + length, " <");
}

/* Past the bracket that closes the one here. */
static const char *after_brackets(const char *at)
{
    char opening = *at, closing = opening == '(' ? ')' : (char)(opening + 2); /* < [ { */
    for (int depth = 0; *at;) {
        depth += (*at == opening) - (*at == closing);
        at++;
        if (!depth)
            break;
    }
    return at;
}

static void add_without_signature(nl_string *name, const char *text)
{
    uint32_t start = name->count;
    for (const char *at = text, *next; *at; at = next) {
        size_t length = operator_at(text, at);
        next = length ? at + length : strchr("(<[{", *at) ? after_brackets(at) : at + 1;
        if (*at == '(' && !starts(at, "(anonymous namespace)")) {
            while (starts(next, " const") || starts(next, " volatile") || starts(next, " &"))
                next += 1 + strcspn(next + 1, " :");
        } else if (*at == ' ') { /* what came before was the return type */
            nl_string_cut(name, start);
        } else if (!starts(at, "[abi:")) {
            nl_string_add_bytes(name, at, (size_t)(next - at));
        }
    }
}

/* How gfortran, Intel's compilers and Flang spell a module's procedure. */
static bool add_module_procedure(nl_string *name, const char *symbol)
{
    static const struct {
        const char *before, *between, *after;
    } spellings[] = {{"__", "_MOD_", ""}, {"", "_mp_", "_"}, {"_QM", "P", ""}};
    NL_EACH (const __typeof__(*spellings), spelling, spellings, NL_COUNT(spellings)) {
        const char *module = starts(symbol, spelling->before) ? symbol + strlen(spelling->before) : "";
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
    char *stem = strndup(symbol, strcspn(symbol, ".@")), *demangled = stem ? demangle(stem) : NULL;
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
