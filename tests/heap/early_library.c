/* Its constructor allocates, and keeps the address of free. */
#include <stdio.h>
#include <stdlib.h>

static void *volatile table;
static void (*volatile deleter)(void *);

__attribute__((constructor)) static void build_table(void)
{
    table = malloc(16 << 20);
    deleter = free;
}

void free_by_pointer(void)
{
    deleter(malloc(1 << 20));
    puts(deleter == free ? "the same" : "another");
}
