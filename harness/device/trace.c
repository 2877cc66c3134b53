#include "trace.h"

#ifdef WITH_NVTX
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) ((void)(name))
#define nvtxRangePop() ((void)0)
#endif

void trace_begin(const char *name)
{
    nvtxRangePushA(name);
}

void trace_end(void)
{
    nvtxRangePop();
}
