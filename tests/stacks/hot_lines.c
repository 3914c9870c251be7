/* A program with a few hot lines: in a function, in the C library, and in an event. */
#include <nestlog/record.h>
#include <string.h>

#include "spin.h"

static char buffers[2][1 << 22];

__attribute__((noinline)) static void relax(void)
{
    /* <b>&"</script> */
    SPIN(0.4); /* in a function */
}

__attribute__((noinline)) static void shuffle(void)
{
    for (double end = thread_seconds() + 0.2; thread_seconds() < end; ((volatile char *)*buffers)[0]++)
        memcpy(buffers[1], buffers[0], sizeof *buffers - (((volatile char *)buffers[1])[0] & 1)); /* in a runtime */
}

int main(void)
{
    relax();
    shuffle();
    {
        NESTLOG_SCOPE("marked");
        SPIN(0.2); /* in an event */
    }
    return 0;
}
