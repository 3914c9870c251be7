// Spends its time in templates of the standard library.
#include <algorithm>
#include <numeric>
#include <vector>

int main()
{
    std::vector<unsigned> values(1 << 20);
    unsigned seed = 1;
    for (int round = 0; round < 3; round++) {
        std::generate(values.begin(), values.end(), [&seed] { return seed = seed * 1664525 + 1013904223; });
        std::sort(values.begin(), values.end(), [](unsigned a, unsigned b) { return a > b; });
    }
    double sum = 0;
    for (int round = 0; round < 100; round++) {
#pragma omp parallel reduction(+ : sum)
        sum += std::accumulate(values.begin(), values.end(), 0.0); // in a region
    }
    return sum > 0 ? 0 : 1;
}
