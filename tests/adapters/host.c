/* Loads a library out of the global search's sight, as Python does, and calls the functions that are named. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    void *library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    for (int i = 2; i < argc; i++) {
        void *function = library ? dlsym(library, argv[i]) : NULL;
        if (!function)
            return fputs(dlerror(), stderr), 1;
        (__extension__(void (*)(void)) function)();
    }
    return 0;
}
