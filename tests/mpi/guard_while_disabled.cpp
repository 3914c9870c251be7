// A file that is disabled, in a program that is not.
#ifndef NESTLOG_DISABLE
#define NESTLOG_DISABLE
#endif
#include <nestlog.hpp>

void guard_while_disabled()
{
    nestlog::scope unseen("unseen");
}
