#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "arch/entry_point.h"
#include "base/error.h"
#include "loader/on_demand.h"
#include "profile/classify.h"
#include "sampling/symbols/elf_file.h"

/* clang-format off */
#define FUNCTIONS(X) \
    X(dwarf_attr_integrate) X(dwarf_begin) X(dwarf_child) X(dwarf_end) X(dwarf_filesrc) X(dwarf_formstring) \
    X(dwarf_formudata) X(dwarf_getelf) X(dwarf_getsrc_die) X(dwarf_getsrcfiles) X(dwarf_haspc) X(dwarf_lineno) \
    X(dwarf_linesrc) X(dwarf_siblingof) X(dwarf_tag) X(dwelf_elf_gnu_build_id) X(dwfl_begin) \
    X(dwfl_build_id_find_debuginfo) X(dwfl_end) X(dwfl_module_addrdie) X(dwfl_module_addrinfo) X(dwfl_module_build_id) \
    X(dwfl_module_getelf) X(dwfl_module_getsym_info) X(dwfl_module_getsymtab) \
    X(dwfl_report_elf) X(dwfl_report_end) X(elf_begin) X(elf_end) X(elf_getdata) \
    X(elf_getshdrstrndx) X(elf_nextscn) X(elf_strptr) X(elf_version) X(gelf_getehdr) X(gelf_getshdr)
/* clang-format on */

NL_ON_DEMAND(dw, NL_DW_SONAME, NL_SHARED_COPY, FUNCTIONS)

typedef struct {
    uint64_t start, size;
    const char *name;
    bool is_local;
} symbol;

struct nl_elf_file {
    Dwfl *session;
    Dwfl_Module *module;
    NL_ARRAY(symbol) symbols; /* sorted, since elfutils would look at every one for each address */
};

/* --- Files --- */

static int open_regular(const char *path)
{
    struct stat status;
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0 || (fstat(file, &status) == 0 && S_ISREG(status.st_mode)))
        return file;
    close(file);
    return -1;
}

static bool is_of_same_build(Dwfl_Module *module, int file)
{
    const unsigned char *wanted;
    const void *found;
    Dwarf *debug = dw.dwarf_begin(file, DWARF_C_READ);
    int length = dw.dwfl_module_build_id(module, &wanted, &(GElf_Addr){0});
    bool is_same = debug && dw.dwelf_elf_gnu_build_id(dw.dwarf_getelf(debug), &found) == length &&
                   (length <= 0 || memcmp(wanted, found, (size_t)length) == 0);
    dw.dwarf_end(debug);
    return is_same;
}

/* By build id, and then by the name in .gnu_debuglink. The usual callback would also ask debuginfod servers. */
static int find_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base, const char *path,
                           const char *link, GElf_Word checksum, char **found_path)
{
    static const struct {
        const char *before_folder, *after_folder;
    } places[] = {{"", ""}, {"", "/.debug"}, {"/usr/lib/debug", ""}};
    int file = dw.dwfl_build_id_find_debuginfo(module, data, name, base, path, link, checksum, found_path);
    const char *slash = link && path ? strrchr(path, '/') : NULL;
    for (size_t i = 0; file < 0 && slash && i < NL_COUNT(places); i++) {
        char candidate[PATH_MAX];
        snprintf(candidate, sizeof candidate, "%s%.*s%s/%s", places[i].before_folder, (int)(slash - path), path,
                 places[i].after_folder, link);
        if ((file = open_regular(candidate)) >= 0 && is_of_same_build(module, file)) {
            *found_path = strdup(candidate);
        } else if (file >= 0) {
            close(file);
            file = -1;
        }
    }
    return file;
}

static bool has_build_id(Dwfl_Module *module, const char *digits)
{
    const unsigned char *bytes;
    dw.dwfl_module_getelf(module, &(GElf_Addr){0});
    int length = dw.dwfl_module_build_id(module, &bytes, &(GElf_Addr){0});
    for (int i = 0; i < length && *digits != '-' && *digits != ' '; i++, digits += 2) {
        char pair[3];
        snprintf(pair, sizeof pair, "%02x", bytes[i]);
        if (strncmp(pair, digits, 2) != 0)
            return false;
    }
    return *digits == '-' || *digits == ' ';
}

/* --- Symbols --- */

/* Of several names for one function, the one that a programmer would use comes last. */
static int compare_symbols(const void *left, const void *right)
{
    const symbol *a = left, *b = right;
    if (a->start != b->start)
        return NL_COMPARE(a->start, b->start);
    int orders[] = {NL_COMPARE(a->size > 0, b->size > 0), b->is_local - a->is_local,
                    NL_COMPARE(strspn(b->name, "_"), strspn(a->name, "_")),
                    NL_COMPARE(strlen(b->name), strlen(a->name))};
    for (size_t i = 0; i < NL_COUNT(orders); i++)
        if (orders[i])
            return orders[i];
    return strcmp(b->name, a->name);
}

/* Not by dwfl_module_address_section, which unpacks all the debug information. */
static void read_contents(void *elf, uint64_t address, void *to, size_t bytes)
{
    for (Elf_Scn *section = NULL; (section = dw.elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!dw.gelf_getshdr(section, &header) || !(header.sh_flags & SHF_ALLOC) || header.sh_type == SHT_NOBITS)
            continue;
        uint64_t at = address - header.sh_addr;
        Elf_Data *data = at < header.sh_size ? dw.elf_getdata(section, NULL) : NULL;
        if (data && data->d_buf && at < data->d_size)
            memcpy(to, (const char *)data->d_buf + at, NL_MIN(bytes, data->d_size - at));
    }
}

static void add_main(nl_elf_file *file)
{
    GElf_Ehdr header;
    Elf *elf = dw.dwfl_module_getelf(file->module, &(GElf_Addr){0});
    if (!dw.gelf_getehdr(elf, &header))
        return;
    nl_executable program = {.read = read_contents, .file = elf, .entry = header.e_entry};
    uint64_t start = nl_main_address(header.e_machine, &program);
    if (start)
        NL_APPEND(&file->symbols, ((symbol){.start = start, .name = "main"}));
}

/* The C library chooses its memcpy or exp for the processor, and exports no symbol for the code that it chose. If it is
 * loaded here, the loader knows where that is; else this gives 0. */
static uint64_t chosen_code(const char *library, const char *name)
{
    bool is_runtime = nl_classify(NL_FUNCTION_KIND, "", library).category == NL_OF_RUNTIME;
    void *handle = is_runtime ? dlopen(library, RTLD_NOLOAD | RTLD_LAZY) : NULL;
    if (!handle)
        return 0;
    struct link_map *object;
    uintptr_t code = (uintptr_t)dlsym(handle, name);
    uint64_t offset = code && dlinfo(handle, RTLD_DI_LINKMAP, &object) == 0 ? code - object->l_addr : 0;
    dlclose(handle);
    return offset;
}

static void read_symbols(nl_elf_file *file, const char *path)
{
    add_main(file);
    for (int i = 1, count = dw.dwfl_module_getsymtab(file->module); i < count; i++) {
        GElf_Sym entry;
        GElf_Addr start;
        GElf_Word section;
        const char *name = dw.dwfl_module_getsym_info(file->module, i, &entry, &start, &section, NULL, NULL);
        if (!name || !*name || section == SHN_UNDEF)
            continue;
        if (GELF_ST_TYPE(entry.st_info) == STT_GNU_IFUNC && (start = chosen_code(path, name)))
            NL_APPEND(&file->symbols, ((symbol){.start = start, .name = name}));
        if (GELF_ST_TYPE(entry.st_info) == STT_FUNC)
            NL_APPEND(&file->symbols, ((symbol){.start = start,
                                                .size = entry.st_size,
                                                .name = name,
                                                .is_local = GELF_ST_BIND(entry.st_info) == STB_LOCAL}));
    }
    nl_sort(file->symbols.items, file->symbols.count, sizeof(symbol), compare_symbols);
}

/* Without its list of symbols. A debug file is looked for beside `real_path`. */
static nl_elf_file *open_file(const char *path, const char *real_path)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_debug_file};
    int descriptor = open_regular(path);
    if (descriptor < 0)
        return NULL;
    nl_elf_file *file = calloc(1, sizeof *file);
    if (file && (file->session = dw.dwfl_begin(&callbacks)))
        file->module = dw.dwfl_report_elf(file->session, real_path, real_path, descriptor, 0, true);
    if (!file || !file->module) /* else the module has taken the descriptor */
        close(descriptor);
    else if (dw.dwfl_report_end(file->session, NULL, NULL) == 0)
        return file;
    nl_elf_file_close(file);
    return NULL;
}

bool nl_has_elfutils(void)
{
    return load_dw();
}

static bool has_elfutils_or_warns(void)
{
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    if (load_dw())
        return true;
    if (!atomic_flag_test_and_set(&has_warned))
        nl_warn("functions have no names, since " NL_DW_SONAME " cannot be loaded");
    return false;
}

nl_elf_file *nl_elf_file_open(const nl_address *address)
{
    nl_elf_file *file =
        *address->library == '/' && has_elfutils_or_warns() ? open_file(address->library, address->library) : NULL;
    if (file && !has_build_id(file->module, address->build_id)) {
        nl_warn("the functions of %.400s have no names: it is no longer the build that ran", address->library);
        nl_elf_file_close(file);
        return NULL;
    }
    if (file)
        read_symbols(file, address->library);
    return file;
}

char *nl_elf_symbol_at(const char *path, uint64_t offset)
{
    char *real_path = realpath(path, NULL);
    nl_elf_file *file = load_dw() ? open_file(path, real_path ? real_path : path) : NULL;
    free(real_path);
    GElf_Off into;
    GElf_Sym entry;
    const char *name = file ? dw.dwfl_module_addrinfo(file->module, offset, &into, &entry, NULL, NULL, NULL) : NULL;
    char *copy = name && *name && into < entry.st_size ? strdup(name) : NULL;
    nl_elf_file_close(file);
    return copy;
}

static void summarize_sections(Elf *elf, nl_elf_summary *summary)
{
    size_t names = 0;
    dw.elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = dw.elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name = dw.gelf_getshdr(section, &header) ? dw.elf_strptr(elf, names, header.sh_name) : NULL;
        summary->has_symbols |= name && header.sh_type == SHT_SYMTAB;
        summary->has_lines |= name && strstr(name, "debug_line");
    }
}

bool nl_elf_summarize(const char *path, nl_elf_summary *summary)
{
    *summary = (nl_elf_summary){0};
    int descriptor = load_dw() && dw.elf_version(EV_CURRENT) ? open_regular(path) : -1;
    if (descriptor < 0)
        return false;
    Elf *elf = dw.elf_begin(descriptor, ELF_C_READ, NULL);
    bool is_elf = dw.gelf_getehdr(elf, &(GElf_Ehdr){0});
    const void *build_id;
    ssize_t length = is_elf ? dw.dwelf_elf_gnu_build_id(elf, &build_id) : 0;
    for (ssize_t i = 0; i < NL_MIN(length, (ssize_t)sizeof summary->build_id / 2); i++)
        snprintf(summary->build_id + 2 * i, 3, "%02x", ((const unsigned char *)build_id)[i]);
    if (is_elf)
        summarize_sections(elf, summary);
    dw.elf_end(elf);
    close(descriptor);
    return is_elf;
}

void nl_elf_file_close(nl_elf_file *file)
{
    if (!file)
        return;
    dw.dwfl_end(file->session);
    free(file->symbols.items);
    free(file);
}

const char *nl_elf_file_symbol(const nl_elf_file *file, const nl_address *address)
{
    uint32_t low = 0, high = file->symbols.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (file->symbols.items[middle].start <= address->offset)
            low = middle + 1;
        else
            high = middle;
    }
    const symbol *before = low ? &file->symbols.items[low - 1] : NULL;
    return before && (address->offset - before->start < before->size || before->start == address->function)
               ? before->name
               : NULL;
}

/* --- Inlined functions, and lines --- */

static const char *text_of(Dwarf_Die *entry, unsigned attribute)
{
    return dw.dwarf_formstring(dw.dwarf_attr_integrate(entry, attribute, &(Dwarf_Attribute){0}));
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned attribute)
{
    Dwarf_Word number = 0;
    dw.dwarf_formudata(dw.dwarf_attr_integrate(entry, attribute, &(Dwarf_Attribute){0}), &number);
    return number;
}

/* The outermost scope below `parent` whose code has the address. It may lie inside one that has not, such as a module,
 * or the function that an OpenMP region was written in. */
/* NOLINTNEXTLINE(misc-no-recursion): `levels` bounds it */
static bool find_scope(Dwarf_Die *parent, Dwarf_Addr address, int levels, Dwarf_Die *found)
{
    Dwarf_Die child;
    for (int status = levels ? dw.dwarf_child(parent, &child) : 1; !status;
         status = dw.dwarf_siblingof(&child, &child)) {
        int tag = dw.dwarf_tag(&child);
        bool is_code = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block;
        if (is_code && dw.dwarf_haspc(&child, address) > 0) {
            *found = child;
            return true;
        }
        bool may_hold_code =
            tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || tag == DW_TAG_namespace || tag == DW_TAG_module;
        if (may_hold_code && find_scope(&child, address, levels - 1, found))
            return true;
    }
    return false;
}

int nl_elf_file_frames(const nl_elf_file *file, uint64_t offset, nl_source_frame frames[NL_MOST_INLINED],
                       const char **folder)
{
    enum { MOST_LEVELS = 16 };
    Dwarf_Addr bias = 0;
    Dwarf_Files *files;
    Dwarf_Die *unit = dw.dwfl_module_addrdie(file->module, offset, &bias);
    Dwarf_Line *line = unit ? dw.dwarf_getsrc_die(unit, offset - bias) : NULL;
    if (!line || dw.dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return 0;
    int count = 1, number = 0;
    *folder = text_of(unit, DW_AT_comp_dir);
    frames[0].function = NULL;
    for (Dwarf_Die scope = *unit, inner;
         count < NL_MOST_INLINED && find_scope(&scope, offset - bias, MOST_LEVELS, &inner); scope = inner) {
        const char *linked = text_of(&inner, DW_AT_linkage_name), *name = linked ? linked : text_of(&inner, DW_AT_name);
        if (dw.dwarf_tag(&inner) == DW_TAG_subprogram) {
            frames[0].function = name;
        } else if (dw.dwarf_tag(&inner) == DW_TAG_inlined_subroutine && name && *name) {
            frames[count - 1].file = dw.dwarf_filesrc(files, number_of(&inner, DW_AT_call_file), NULL, NULL);
            frames[count - 1].line = (uint32_t)number_of(&inner, DW_AT_call_line);
            frames[count++].function = name;
        }
    }
    dw.dwarf_lineno(line, &number);
    frames[count - 1].file = dw.dwarf_linesrc(line, NULL, NULL);
    frames[count - 1].line = (uint32_t)number;
    return count;
}
