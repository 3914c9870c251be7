/* The ranges of NVTX's payload extension, which may end a range that a plain call began, as NCCL's do. The payloads are
 * ignored. The extension's interface is spelt out here, since the program's NVTX may be later than the build's. */
#include "adapters/nvtx/ranges.h"
#include "loader/export.h"

enum { PAYLOAD_MODULE = 2 };
enum { PUSH_SLOT = 3, POP_SLOT, START_SLOT, END_SLOT };

typedef struct {
    size_t id, slot_count;
    intptr_t *slots;
} segment;

typedef struct {
    uint16_t nvtx_version, size, module, compatibility;
    size_t segment_count;
    const segment *segments;
} extension;

static const nvtxEventAttributes_t unnamed;

static int push(nvtxDomainHandle_t domain, const void *payloads, size_t count)
{
    (void)payloads, (void)count;
    return nl_nvtx_push(domain, &unnamed);
}

static int pop(nvtxDomainHandle_t domain, const void *payloads, size_t count)
{
    (void)payloads, (void)count;
    return nl_nvtx_pop(domain);
}

static nvtxRangeId_t start(nvtxDomainHandle_t domain, const void *payloads, size_t count)
{
    (void)payloads, (void)count;
    return nl_nvtx_start(domain, &unnamed);
}

static void end(nvtxDomainHandle_t domain, nvtxRangeId_t id, const void *payloads, size_t count)
{
    (void)payloads, (void)count;
    nl_nvtx_end(domain, id);
}

/* Called once for each extension in each executable or library. Slots that stay empty do nothing. */
NL_EXPORT int InitializeInjectionNvtxExtension(const extension *offer)
{
    if (offer->module == PAYLOAD_MODULE && offer->segment_count && offer->segments->slot_count > END_SLOT) {
        intptr_t *slots = offer->segments->slots;
        slots[PUSH_SLOT] = (intptr_t)push;
        slots[POP_SLOT] = (intptr_t)pop;
        slots[START_SLOT] = (intptr_t)start;
        slots[END_SLOT] = (intptr_t)end;
    }
    return 1;
}
