/* NVTX's two sorts of range. The signatures are those of its calls with a domain. */
#pragma once

#include "adapters/nvtx/names.h"

/* These return the range's level in its domain, from 0; or -1 for a pop with nothing to end. */
int nl_nvtx_push(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *range);
int nl_nvtx_pop(nvtxDomainHandle_t domain);

nvtxRangeId_t nl_nvtx_start(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *range);
void nl_nvtx_end(nvtxDomainHandle_t domain, nvtxRangeId_t id);
