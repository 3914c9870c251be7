/* Counts primes, in a loop that gives the later threads more to do. It has no marks and no MPI. Try
 *
 *     OMP_NUM_THREADS=2 nestlog run --llvm-openmp -- ./uneven_threads
 *
 * and again with schedule(dynamic, 1000). */
#include <stdbool.h>
#include <stdio.h>

enum { LIMIT = 40000, PRIMES_BELOW_LIMIT = 4203 };

static bool is_prime(int number)
{
    for (int divisor = 2; divisor < number; divisor++)
        if (number % divisor == 0)
            return false;
    return true;
}

__attribute__((noinline)) static int count_primes(void)
{
    int count = 0;
#pragma omp parallel for schedule(static) reduction(+ : count)
    for (int number = 2; number < LIMIT; number++)
        count += is_prime(number);
    return count;
}

int main(void)
{
    int count = count_primes();
    printf("%d primes\n", count);
    return count != PRIMES_BELOW_LIMIT;
}
