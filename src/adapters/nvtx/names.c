#include "adapters/nvtx/names.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

struct nvtxDomainRegistration_st {
    nvtxDomainHandle_t next;
    nl_nvtx_name name;
};

static bool continues_character(char byte)
{
    return (byte & 0xC0) == 0x80;
}

void nl_nvtx_name_append(nl_nvtx_name *name, const char *text)
{
    size_t room = sizeof name->text - 1 - name->length, length = strnlen(text, room);
    while (length == room && length && continues_character(text[length]))
        room = --length;
    memcpy(name->text + name->length, text, length);
    name->length += length;
    name->text[name->length] = '\0';
}

/* Not by wcstombs, which goes by the program's locale. */
static void append_wide(nl_nvtx_name *name, const wchar_t *text)
{
    for (; *text; text++) {
        uint32_t code = (uint32_t)*text;
        if (code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
            code = 0xFFFD;
        int more = (code > 0x7F) + (code > 0x7FF) + (code > 0xFFFF);
        if (name->length + more + 1 >= sizeof name->text)
            return;
        char bytes[5] = {(char)("\x00\xC0\xE0\xF0"[more] | code >> 6 * more)};
        for (int i = 1; i <= more; i++)
            bytes[i] = (char)(0x80 | (code >> 6 * (more - i) & 0x3F));
        nl_nvtx_name_append(name, bytes);
    }
}

static nl_nvtx_name name_of(const char *narrow, const wchar_t *wide)
{
    nl_nvtx_name name = {0};
    if (narrow)
        nl_nvtx_name_append(&name, narrow);
    else if (wide)
        append_wide(&name, wide);
    return name;
}

/* It takes no lock, which a forked child could inherit. */
nvtxDomainHandle_t nl_nvtx_domain(const char *narrow, const wchar_t *wide)
{
    static _Atomic nvtxDomainHandle_t first;
    nvtxDomainHandle_t added = malloc(sizeof *added);
    if (!added)
        return NULL;
    *added = (struct nvtxDomainRegistration_st){.next = first, .name = name_of(narrow, wide)};
    do {
        for (nvtxDomainHandle_t known = added->next; known; known = known->next) {
            if (strcmp(known->name.text, added->name.text) == 0) {
                free(added);
                return known;
            }
        }
    } while (!atomic_compare_exchange_strong(&first, &added->next, added));
    return added;
}

nvtxStringHandle_t nl_nvtx_string(const char *narrow, const wchar_t *wide)
{
    nl_nvtx_name name = name_of(narrow, wide);
    return (nvtxStringHandle_t)strdup(name.text);
}

void nl_nvtx_name_range(nl_nvtx_name *name, nvtxDomainHandle_t domain, const nvtxEventAttributes_t *range)
{
    if (domain) {
        nl_nvtx_name_append(name, domain->name.text);
        nl_nvtx_name_append(name, ":");
    }
    size_t prefix = name->length;
    int32_t type = range && range->message.ascii ? range->messageType : NVTX_MESSAGE_UNKNOWN;
    if (type == NVTX_MESSAGE_TYPE_ASCII)
        nl_nvtx_name_append(name, range->message.ascii);
    else if (type == NVTX_MESSAGE_TYPE_UNICODE)
        append_wide(name, range->message.unicode);
    else if (type == NVTX_MESSAGE_TYPE_REGISTERED)
        nl_nvtx_name_append(name, (const char *)range->message.registered);
    if (name->length == prefix)
        nl_nvtx_name_append(name, "unnamed");
}
