/* The entry point that NVTX calls when NVTX_INJECTION64_PATH names this library, and its many forms of each call. */
#include "adapters/nvtx/ranges.h"
#include "base/debug.h"
#include "base/without.h"
#include "loader/export.h"

#define NARROW(text) (&(nvtxEventAttributes_t){.messageType = NVTX_MESSAGE_TYPE_ASCII, .message.ascii = text})
#define WIDE(text) (&(nvtxEventAttributes_t){.messageType = NVTX_MESSAGE_TYPE_UNICODE, .message.unicode = text})

static int push_ex(const nvtxEventAttributes_t *range)
{
    return nl_nvtx_push(NULL, range);
}

static int push_narrow(const char *text)
{
    return push_ex(NARROW(text));
}

static int push_wide(const wchar_t *text)
{
    return push_ex(WIDE(text));
}

static int pop(void)
{
    return nl_nvtx_pop(NULL);
}

static nvtxRangeId_t start_ex(const nvtxEventAttributes_t *range)
{
    return nl_nvtx_start(NULL, range);
}

static nvtxRangeId_t start_narrow(const char *text)
{
    return start_ex(NARROW(text));
}

static nvtxRangeId_t start_wide(const wchar_t *text)
{
    return start_ex(WIDE(text));
}

static void end(nvtxRangeId_t id)
{
    nl_nvtx_end(NULL, id);
}

static nvtxDomainHandle_t domain_narrow(const char *text)
{
    return nl_nvtx_domain(text, NULL);
}

static nvtxDomainHandle_t domain_wide(const wchar_t *text)
{
    return nl_nvtx_domain(NULL, text);
}

static nvtxStringHandle_t string_narrow(nvtxDomainHandle_t domain, const char *text)
{
    (void)domain;
    return nl_nvtx_string(text, NULL);
}

static nvtxStringHandle_t string_wide(nvtxDomainHandle_t domain, const wchar_t *text)
{
    (void)domain;
    return nl_nvtx_string(NULL, text);
}

#define CALLBACK(module, call, function)                                                    \
    {                                                                                       \
        NVTX_CB_MODULE_##module, NVTX_CBID_##module##_##call, (NvtxFunctionPointer)function \
    }

static const struct {
    NvtxCallbackModule module;
    unsigned slot;
    NvtxFunctionPointer function;
} callbacks[] = {
    CALLBACK(CORE, RangePushEx, push_ex),
    CALLBACK(CORE, RangePushA, push_narrow),
    CALLBACK(CORE, RangePushW, push_wide),
    CALLBACK(CORE, RangePop, pop),
    CALLBACK(CORE, RangeStartEx, start_ex),
    CALLBACK(CORE, RangeStartA, start_narrow),
    CALLBACK(CORE, RangeStartW, start_wide),
    CALLBACK(CORE, RangeEnd, end),
    CALLBACK(CORE2, DomainRangePushEx, nl_nvtx_push),
    CALLBACK(CORE2, DomainRangePop, nl_nvtx_pop),
    CALLBACK(CORE2, DomainRangeStartEx, nl_nvtx_start),
    CALLBACK(CORE2, DomainRangeEnd, nl_nvtx_end),
    CALLBACK(CORE2, DomainCreateA, domain_narrow),
    CALLBACK(CORE2, DomainCreateW, domain_wide),
    CALLBACK(CORE2, DomainRegisterStringA, string_narrow),
    CALLBACK(CORE2, DomainRegisterStringW, string_wide),
};

/* Called once by each executable or library that has NVTX compiled in. Returning 0 unloads us. */
NL_EXPORT int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_export_table)
{
    const NvtxExportTableCallbacks *exported = get_export_table(NVTX_ETID_CALLBACKS);
    if (nl_is_left_out(NL_ADAPTER_NVTX) || !exported || exported->struct_size < sizeof *exported)
        return 0;
    for (size_t i = 0; i < sizeof callbacks / sizeof *callbacks; i++) {
        NvtxFunctionTable slots = NULL;
        unsigned count = 0;
        if (exported->GetModuleFunctionTable(callbacks[i].module, &slots, &count) && callbacks[i].slot < count &&
            slots[callbacks[i].slot])
            *slots[callbacks[i].slot] = callbacks[i].function;
    }
    nl_debug("the NVTX adapter has attached");
    return 1;
}
