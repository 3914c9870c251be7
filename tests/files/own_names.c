/* As a library (-DLIBRARY), has a dprintf of its own. As a program at a fixed address, calls that, and takes the
 * addresses of functions that nestlog redirects. */
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

int dprintf(int level, const char *format, ...);

#ifdef LIBRARY
int dprintf(int level, const char *format, ...)
{
    return level + *format;
}
#else
int main(void)
{
    __typeof__(write) *volatile writes = write;
    __typeof__(sigaction) *volatile asks = sigaction;
    int file = open("a", O_WRONLY | O_CREAT, 0600);
    struct sigaction action;
    asks(SIGWINCH, NULL, &action);
    return write(file, "a", 1) + writes(file, "bc", 2) != 3 || action.sa_handler != SIG_DFL || dprintf(1, "a") != 'b';
}
#endif
