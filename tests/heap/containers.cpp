// Each function keeps a known amount. It prints whose allocator it has.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <new>
#include <string>
#include <vector>

constexpr std::size_t MIB = 1 << 20;

struct alignas(128) Wide {
    char bytes[3 * MIB];
};

void *volatile kept;

void array()
{
    kept = new char[MIB];
}

void vector()
{
    kept = (new std::vector<char>(2 * MIB))->data();
}

void aligned()
{
    kept = new Wide;
}

void text()
{
    kept = new std::string(4 * MIB - 1, 'x');
}

void in_c()
{
    kept = std::malloc(5 * MIB);
}

void given_back()
{
    delete new Wide;
    delete[] new (std::nothrow) char[MIB];
    std::string temporary(2 * MIB - 1, 'x');
    try {
        kept = ::operator new (std::size_t{1} << 62);
    } catch (const std::bad_alloc &) {
        std::puts("caught");
    }
}

int main()
{
    array();
    vector();
    aligned();
    text();
    in_c();
    given_back();
    Dl_info allocator;
    std::puts(dladdr(dlsym(RTLD_DEFAULT, "malloc"), &allocator) ? allocator.dli_fname : "");
}
