/* Loads libraries as Python does, and then prints what a barrier gives in each. The first argument is their folder. The
 * others are names, each after a letter: n binds it now, l lazily, g globally, and d lazily and deeply. */
#include <dlfcn.h>
#include <stdio.h>

enum { MOST = 8 };

int MPI_Barrier(void *comm) __attribute__((weak));

static void call_in_each(void **libraries, const char *name)
{
    for (; *libraries; libraries++) {
        void *function = dlsym(*libraries, name);
        if (function)
            printf("%s %d\n", name, (__extension__(int (*)(void)) function)());
    }
}

static int flags_for(char how)
{
    return how == 'l' ? RTLD_LAZY : how == 'd' ? RTLD_LAZY | RTLD_DEEPBIND : RTLD_NOW | (how == 'g' ? RTLD_GLOBAL : 0);
}

int main(int argc, char **argv)
{
    void *libraries[MOST + 1] = {0};
    puts(MPI_Barrier ? "there is an MPI" : "there is no MPI yet");
    for (int i = 0; i < argc - 2 && i < MOST; i++) {
        char path[4096], how = *argv[i + 2];
        snprintf(path, sizeof path, "%s/lib%s.so", argv[1], argv[i + 2] + 1);
        if (!(libraries[i] = dlopen(path, flags_for(how))))
            return fputs(dlerror(), stderr), 1;
        if (how == 'l') /* before MPI_Init makes any library global */
            call_in_each((void *[]){libraries[i], NULL}, "meet");
    }
    call_in_each(libraries, "start");
    call_in_each(libraries, "meet");
    call_in_each(libraries, "finish");
}
