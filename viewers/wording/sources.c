#include "viewers/wording/sources.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/hot_code.h"
#include "base/text.h"
#include "profile/query.h"
#include "tables/lines.h"
#include "viewers/wording/units.h"

#define MANY_UNNAMED 0.2 /* of the time of all threads outside MPI */
#define MANY_LINELESS 0.05
enum { MOST_LIBRARIES = 4 };

static double *lack_of(nl_library_time *library, bool is_of_names)
{
    return is_of_names ? &library->unnamed_ns : &library->lineless_ns;
}

/* Those that have a tenth of it, the largest first. */
static void add_libraries(nl_string *line, nl_library_times *libraries, bool is_of_names, double lack_ns)
{
    for (int count = 0; count < MOST_LIBRARIES; count++) {
        nl_library_time *most = libraries->items;
        NL_EACH (nl_library_time, library, libraries->items, libraries->count)
            most = *lack_of(library, is_of_names) > *lack_of(most, is_of_names) ? library : most;
        if (count && *lack_of(most, is_of_names) < lack_ns / 10)
            return;
        nl_string_add(line, count ? ", " : "");
        nl_text_show(line, basename(most->path), 60);
        *lack_of(most, is_of_names) = 0;
    }
}

/* False if the lack is too small to mention. */
static bool add_lack(nl_string *line, const nl_profile *profile, bool is_of_names)
{
    const nl_node *root = profile->nodes.items;
    nl_library_times libraries = nl_library_times_of(profile);
    double lack_ns = 0, all_ns = nl_node_mean(profile, root, NL_THREAD_TIME) - nl_node_mean(profile, root, NL_TIME) +
                                 nl_node_mean(profile, root, NL_OUTSIDE_MPI);
    NL_EACH (nl_library_time, library, libraries.items, libraries.count)
        lack_ns += *lack_of(library, is_of_names);
    bool is_much = lack_ns > (is_of_names ? MANY_UNNAMED : MANY_LINELESS) * all_ns;
    if (is_much) {
        nl_add_percent(line, lack_ns / all_ns);
        nl_string_format(line, " of the work %s, for lack of %s in ",
                         is_of_names ? "is in functions without a name" : "has no line",
                         is_of_names ? "symbols" : "debug information");
        add_libraries(line, &libraries, is_of_names, lack_ns);
    }
    line->failed |= libraries.failed;
    free(libraries.items);
    return is_much;
}

#define CURE "get the debug files of that build and run nestlog symbolize FILE --debug-dir DIR -o OUTPUTS"

void nl_add_lack_of_names(nl_string *lines, const nl_profile *profile)
{
    if (add_lack(lines, profile, true))
        nl_string_add(lines, "; run a build that is not stripped, or " CURE "\n");
}

void nl_add_lack_of_lines(nl_string *line, const nl_profile *profile)
{
    if (!nl_lines_know_self(profile))
        nl_string_add(line, "This profile is older, and knows the hot lines only of functions that call no others. ");
    if (add_lack(line, profile, false))
        nl_string_add(line, ". Compile with -g (and -gdwarf-aranges for Clang), or " CURE ". ");
}

const char *nl_source_caveat(const nl_source_file *source)
{
    if (!source->path.count)
        return "was not found";
    return source->state == NL_CHANGED ? "has changed since the build, so these may be the wrong lines"
           : source->state == NL_NEWER_THAN_BUILD
               ? "has been changed or copied since the build, so these may be the wrong lines"
               : "";
}
