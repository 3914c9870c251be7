// Each kind of call that Kokkos tells a tool of, and a timer of Trilinos's, on a clock that the kernels drive. No MPI.
#include <Kokkos_Core.hpp>
#include <Teuchos_TimeMonitor.hpp>
#include <nestlog/record.h>

static uint64_t now_ns;

struct Edges {
};

struct Unlabelled {
    void operator()(int) const
    {
        now_ns += 1000;
    }
    void operator()(Edges, int) const
    {
        now_ns += 2000;
    }
};

static void run_kernels()
{
    Teuchos::TimeMonitor timer(*Teuchos::TimeMonitor::getNewCounter("timer"));
    int sum = 0;
    Kokkos::parallel_for("for", 3, [](int) { now_ns += 1; });
    Kokkos::parallel_reduce(
        "reduce", 3, [](int, int &) { now_ns += 10; }, sum);
    Kokkos::parallel_scan("scan", 3, [](int, int &, bool is_final) { now_ns += is_final ? 100 : 0; });
    Kokkos::parallel_for(1, Unlabelled());
    Kokkos::parallel_for(Kokkos::RangePolicy<Edges>(0, 1), Unlabelled());
}

static void hold(const char *region, size_t bytes)
{
    Kokkos::Profiling::pushRegion(region);
    Kokkos::View<char *> from("from", bytes), to("to", bytes);
    Kokkos::deep_copy(to, from);
    Kokkos::Profiling::popRegion();
}

int main(int argc, char **argv)
{
    nestlog_set_clock([](void *) { return now_ns; }, nullptr);
    Kokkos::Profiling::pushRegion("before Kokkos");
    Kokkos::initialize(argc, argv);
    Kokkos::Profiling::popRegion();
    hold("large", 4000);
    hold("small", 1000);
    run_kernels();
    Kokkos::finalize();
}
