/* From NVTX's messages to the names of events. */
#pragma once

#include <nestlog/record.h>
#include <wchar.h>

#define NVTX_NO_IMPL /* the types alone */
#include <nvtx3/nvToolsExt.h>

enum { NL_NVTX_NAME_BYTES = 1024 };

/* UTF-8, cut to fit between two characters. */
typedef struct {
    char text[NL_NVTX_NAME_BYTES];
    size_t length;
} nl_nvtx_name;

/* One of `narrow` and `wide` is the text. Handles are never freed, and equal domains get the same one. */
nvtxDomainHandle_t nl_nvtx_domain(const char *narrow, const wchar_t *wide);
nvtxStringHandle_t nl_nvtx_string(const char *narrow, const wchar_t *wide);

/* Appends the range's message, after "DOMAIN:" unless the domain is the default one. */
void nl_nvtx_name_range(nl_nvtx_name *name, nvtxDomainHandle_t domain, const nvtxEventAttributes_t *range);

void nl_nvtx_name_append(nl_nvtx_name *name, const char *text);
