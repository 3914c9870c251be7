/* Waits for a GPU at each begin and end, so that kernels count in the event that launched them. */
#pragma once

typedef enum { NL_NO_GPU, NL_CUDA, NL_HIP, NL_GPUS } nl_gpu;
extern const char *const nl_gpu_words[NL_GPUS];

/* From when the program has started that runtime. The program's own fence stays, if it has set one. */
void nl_fence_with(nl_gpu gpu);
