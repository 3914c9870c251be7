#include "adapters/openmp/symbol_table.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char *bytes;
    size_t size;
} image;

/* NULL unless all of it is in the file. */
static const void *part_of(image file, uint64_t offset, uint64_t size)
{
    return offset <= file.size && size <= file.size - offset ? file.bytes + offset : NULL;
}

static char *find_in_table(image file, const ElfW(Shdr) * table, const ElfW(Shdr) * texts, uintptr_t address)
{
    const ElfW(Sym) *symbols = part_of(file, table->sh_offset, table->sh_size);
    const char *names = part_of(file, texts->sh_offset, texts->sh_size);
    for (size_t i = 0; symbols && names && i < table->sh_size / sizeof *symbols; i++) {
        const ElfW(Sym) *symbol = &symbols[i];
        if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && address - symbol->st_value < symbol->st_size &&
            symbol->st_name < texts->sh_size && names[symbol->st_name])
            return strndup(names + symbol->st_name, texts->sh_size - symbol->st_name);
    }
    return NULL;
}

static char *find_in_image(image file, uintptr_t address)
{
    const ElfW(Ehdr) *header = part_of(file, 0, sizeof *header);
    if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return NULL;
    const ElfW(Shdr) *sections = part_of(file, header->e_shoff, header->e_shnum * sizeof *sections);
    for (int i = 0; sections && i < header->e_shnum; i++)
        if (sections[i].sh_type == SHT_SYMTAB && sections[i].sh_link < header->e_shnum)
            return find_in_table(file, &sections[i], &sections[sections[i].sh_link], address);
    return NULL;
}

char *nl_function_in_file(const char *path, uintptr_t address)
{
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    struct stat status;
    image file = {.size = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0};
    file.bytes = mmap(NULL, file.size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (file.bytes == MAP_FAILED)
        return NULL;
    char *name = find_in_image(file, address);
    munmap(file.bytes, file.size);
    return name;
}
