#include "unwind/rule.h"

const char *nl_rules_start(void)
{
    return "this nestlog has no unwinder, which takes a shared build on x86-64 with libunwind and elfutils' libdw";
}

nl_rule nl_rule_learn(const nl_library *library, uintptr_t address)
{
    (void)library, (void)address;
    return (nl_rule){0};
}
