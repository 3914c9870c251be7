/* A program with NVTX ranges that has never heard of nestlog. With an argument it starts MPI, inside its first range.
 * It prints what the pushes and pops of two domains return. */
#include <mpi.h>
#include <nvtx3/nvToolsExt.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#if __has_include(<nvtx3/nvToolsExtPayload.h>)
#include <nvtx3/nvToolsExtPayload.h>
#endif

static int push(nvtxDomainHandle_t domain, int type, nvtxMessageValue_t message)
{
    nvtxEventAttributes_t range = {NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE, .messageType = type,
                                   .message = message};
    return nvtxDomainRangePushEx(domain, &range);
}

static void *work(void *started)
{
    nvtxRangePushA("worker");
    nvtxRangePushA("kernel");
    nvtxRangePop();
    nvtxRangeEnd(*(nvtxRangeId_t *)started);
    nvtxRangePop();
    return NULL;
}

static void spell(void)
{
    char changing[2000] = "one";
    nvtxRangePushA(changing);
    nvtxRangePop();
    memcpy(changing, "two", 4);
    nvtxRangePushA(changing);
    nvtxRangePop();
    for (int i = 0; i < 900; i++)
        memcpy(changing + 2 * i, "\u00e9", 3);
    nvtxRangePushA(changing);
    nvtxRangePop();
    nvtxRangePushW(L"gr\u00f6\u00dfe \u20ac\U0001F600");
    nvtxRangePop();
    nvtxRangePushA(NULL);
    nvtxRangePop();
}

static void interleave(void)
{
    nvtxDomainHandle_t a = nvtxDomainCreateA("a"), b = nvtxDomainCreateW(L"b");
    printf("%d", push(a, NVTX_MESSAGE_TYPE_ASCII, (nvtxMessageValue_t){.ascii = "x"}));
    nvtxMessageValue_t y = {.registered = nvtxDomainRegisterStringA(b, "y")};
    printf(" %d", push(b, NVTX_MESSAGE_TYPE_REGISTERED, y));
    printf(" %d", nvtxDomainRangePop(nvtxDomainCreateA("a")));
    printf(" %d", push(b, NVTX_MESSAGE_TYPE_UNICODE, (nvtxMessageValue_t){.unicode = L"z"}));
    for (int i = 0; i < 3; i++)
        printf(" %d", nvtxDomainRangePop(b));
    printf("\n");
}

/* As NCCL does. */
static int pop_with_payloads(void)
{
#ifdef NVTX_EXT_PAYLOAD_MODULEID
    nvtxDomainHandle_t domain = nvtxDomainCreateA("NCCL");
    push(domain, NVTX_MESSAGE_TYPE_ASCII, (nvtxMessageValue_t){.ascii = "init"});
    nvtxRangePushPayload(domain, NULL, 0);
    nvtxDomainRangePop(domain);
    nvtxRangePopPayload(domain, NULL, 0);
    nvtxRangePushA("after");
    return nvtxRangePop();
#else
    return 77;
#endif
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "payloads") == 0)
        return pop_with_payloads();
    nvtxRangePushA("main");
    if (argc > 1) {
        MPI_Init(NULL, &argv);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    for (int i = 0; i < 3; i++) {
        nvtxRangePushA("step");
        nvtxRangePop();
    }
    nvtxRangePop();
    spell();
    interleave();

    pthread_t worker;
    nvtxRangeId_t started = nvtxRangeStartA("copy");
    nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL); /* so that the total is not nothing */
    pthread_create(&worker, NULL, work, &started);
    pthread_join(worker, NULL);
    return argc > 1 ? MPI_Finalize() : 0;
}
