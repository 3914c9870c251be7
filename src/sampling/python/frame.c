/* Names a frame as nestlog/_functions.py names an event, and says whose code it is. */
#include "sampling/python/frame.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "profile/known_code.h"
#include "rawdata/address.h"
#include "sampling/python/line_table.h"

/* A worker that was not forked runs the main script again, under the second name. */
static bool is_in_main_script(const nl_python_code *code)
{
    return strcmp(code->data, "__main__") == 0 || strcmp(code->data, "__mp_main__") == 0;
}

static bool is_frozen(const nl_python_code *code)
{
    return nl_text_starts(nl_code_file(code), "<frozen ");
}

/* Its text has no file, as that of `python -c` or of a dataclass's methods. */
static bool is_generated(const nl_python_code *code)
{
    return *nl_code_file(code) == '<' && !is_frozen(code);
}

static bool is_standard(const nl_python_code *code)
{
    const char *file = nl_code_file(code);
    return is_frozen(code) || (!nl_python_package_of(file).count && fnmatch("*/lib*/python3.[0-9]*/*", file, 0) == 0);
}

bool nl_is_in_standard_library(uintptr_t word)
{
    return is_standard(nl_code_table_at(nl_python_frame_unpack(word).code));
}

static bool is_listed_by_user(const char *module)
{
    const char *setting = getenv("NESTLOG_PYTHON_MODULES");
    char list[4096], *rest = list;
    snprintf(list, sizeof list, "%s", setting ? setting : "");
    for (const char *pattern; (pattern = strsep(&rest, ", \t\r\n"));) {
        char submodules[sizeof list + 2];
        snprintf(submodules, sizeof submodules, "%s.*", pattern);
        if (*pattern && (fnmatch(pattern, module, 0) == 0 || fnmatch(submodules, module, 0) == 0))
            return true;
    }
    return false;
}

/* The script that pip makes for a package's command is no more the user's than the package is. Nor are the
 * special methods that a dataclass gets, whose text the user never sees. */
static bool is_users(const nl_python_code *code)
{
    const char *file = nl_code_file(code);
    if (is_generated(code))
        return is_in_main_script(code) && fnmatch("*__", code->data + code->name_at, 0) != 0;
    bool is_command = fnmatch("*/bin/*", file, 0) == 0 && !strpbrk(strstr(file, "/bin/") + strlen("/bin/"), "./");
    return !(is_command || is_standard(code) || nl_python_package_of(file).count) || is_listed_by_user(code->data);
}

/* A line end would end the field. */
static void add_field(nl_string *text, const char *field, size_t length)
{
    NL_EACH (const char, letter, field, length)
        nl_string_add_char(text, *letter == '\n' ? ' ' : *letter);
}

static void add_function(nl_string *text, const nl_python_code *code)
{
    static const char locals[] = "<locals>.";
    bool is_main = is_in_main_script(code), has_module = !is_main && *code->data && *code->data != '<';
    if (code->kind == NL_MODULE_CODE) {
        bool is_import = has_module && !is_generated(code);
        const char *name = is_main ? NL_MAIN_SCRIPT : is_import ? code->data : basename(nl_code_file(code));
        nl_string_add(text, is_import ? NL_IMPORT : "");
        add_field(text, name, strlen(name));
        return;
    }
    add_field(text, code->data, has_module ? strlen(code->data) : 0);
    nl_string_add(text, has_module ? "." : "");
    const char *name = code->data + code->name_at;
    for (const char *inner; (inner = strstr(name, locals)); name = inner + strlen(locals))
        add_field(text, name, (size_t)(inner - name));
    add_field(text, name, strlen(name));
}

/* The folder of an installed package, or the user's file. */
static void add_library(nl_string *text, const nl_python_code *code)
{
    nl_span package = nl_python_package_of(nl_code_file(code));
    if (is_standard(code))
        nl_string_add(text, NL_STANDARD_LIBRARY);
    else
        add_field(text, nl_code_file(code), package.count ? package.first + package.count : strlen(nl_code_file(code)));
}

static uint32_t line_of(const nl_python_code *code, uint32_t instruction)
{
    const char *table = code->data + code->lines_at, *end = (const char *)code + code->bytes;
    return code->first_line + (uint32_t)nl_python_line_offset(nl_python->minor, (const uint8_t *)table,
                                                              (size_t)(end - table), instruction);
}

void nl_add_python_address(nl_string *text, uintptr_t word)
{
    nl_python_frame frame = nl_python_frame_unpack(word);
    const nl_python_code *code = nl_code_table_at(frame.code);
    nl_string_format(text, NL_PYTHON_ADDRESS "%u %d ", line_of(code, frame.instruction), is_users(code));
    if (frame.function)
        add_function(text, nl_code_table_at(frame.function));
    nl_string_add_char(text, '\n');
    add_field(text, nl_code_file(code), strlen(nl_code_file(code)));
    nl_string_add_char(text, '\n');
    add_library(text, code);
}
