/* The arithmetic of samples, and the names of functions. */
#include "support.h"

#include <stdlib.h>

#include "recorder/capture.h"
#include "sampling/symbols/demangle.h"
#include "sampling/symbols/symbolizer.h"
#include "sampling/unwind/cfi.h"
#include "transform/regroup.h"

static volatile int sink;

static void outer(void)
{
    sink = 1;
}

static void inner(void)
{
    sink = 2;
}

#define STACK(...) ((code *const[]){__VA_ARGS__, NULL})

/* Lines of "name time self thread-time", for the paths below the root. */
static void assert_tree(bool has_functions, const char *expected)
{
    nl_symbolizer symbolizer = {0};
    nl_recording sample = nl_capture_now();
    nl_symbolizer_add_all(&symbolizer, &sample);
    nl_profile *read = nl_capture_from(
        sample, (nl_snapshot_options){.keeps_rows = true, .symbols = &symbolizer.symbols}, &(nl_error){0});
    if (!has_functions)
        nl_replace_profile(&read, nl_without_functions(read), &(nl_error){0});
    nl_string text = {0};
    NL_EACH (const nl_node, node, read->nodes.items + 1, read->nodes.count - 1)
        nl_string_format(&text, "%*s%s %d %d %d\n", (int)node->depth - 1, "", nl_node_name(read, node),
                         (int)node->over_ranks[NL_TIME].sum, (int)node->over_ranks[NL_SELF].sum,
                         (int)node->over_ranks[NL_THREAD_TIME].sum);
    assert_string_equal(nl_string_text(&text), expected);
    free(text.items);
    nestlog_profile_free(read);
    nl_symbolizer_free(&symbolizer);
}

TEST(samples_take_their_time_from_the_events_self_time_and_the_rest_stays)
{
    begin_at(0, "solve");
    call("child", 0, 10);
    sample_here(20, STACK(outer, inner));
    sample_here(5, STACK(outer));
    sample_here(7, NULL);
    sample_here(3, (code *const[]){NULL});
    end_at(100, "solve");
    assert_tree(true, "solve 100 58 100\n child 10 10 10\n (not unwound) 7 7 7\n outer 25 5 25\n  inner 20 20 20\n");
    assert_tree(false, "solve 100 90 100\n child 10 10 10\n");
}

TEST(samples_that_exceed_the_self_time_are_scaled_down)
{
    begin_at(0, "solve");
    sample_here(300, STACK(inner));
    sample_here(100, STACK(outer));
    end_at(40, "solve");
    assert_tree(true, "solve 40 0 40\n inner 30 30 30\n outer 10 10 10\n");
}

TEST(a_thread_that_never_records_adds_thread_time_to_the_stage)
{
    begin_at(0, "[solve]");
    sample_at(nl_pair(NL_ANCHOR | NL_OUTSIDE_EVENTS | NL_NO_HANDLER | 3, (int32_t)nestlog_here()), 500,
              STACK(outer, inner));
    end_at(10, "[solve]");
    assert_tree(true, "solve 10 10 510\n outer 0 0 500\n  inner 0 0 500\n");
}

TEST(a_reset_forgets_samples)
{
    at(10);
    sample_here(5, STACK(outer));
    nestlog_reset();
    assert_tree(true, "");
    at(20);
    sample_here(2, STACK(inner));
    assert_tree(true, "inner 2 2 2\n");
}

/* Of a symbol and its name. */
static void assert_names(const char *const pairs[][2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        nl_string name = {0};
        nl_add_demangled(&name, pairs[i][0]);
        assert_string_equal(nl_string_text(&name), pairs[i][1]);
        free(name.items);
    }
}

TEST(names_are_those_of_the_source)
{
    static const char *const pairs[][2] = {
        {"_ZN9LAMMPS_NS9PairLJCut7computeEii", "LAMMPS_NS::PairLJCut::compute"},
        {"_ZNK4Grid4sizeEv.cold", "Grid::size"},
        {"_Z4axpyIdEvT_PS0_", "axpy<double>"},
        {"_ZN12_GLOBAL__N_14stepEv", "(anonymous namespace)::step"},
        {"_ZZ4mainENKUliE_clEi", "main::{lambda(int)#1}::operator()"},
        {"_ZlsRSoRK4Grid", "operator<<"},
        {"_Znwm", "operator new"},
        {"_ZNKSt8functionIFviEEclEi", "std::function<void (int)>::operator()"},
        {"_Z4nameB5cxx11v", "name"},
        {"__solver_MOD_smooth", "solver::smooth"},
        {"solver_mp_smooth_", "solver::smooth"},
        {"_QMsolverPsmooth", "solver::smooth"},
        {"dgemm_", "dgemm"},
        {"MAIN__", "MAIN__"},
        {"relax._omp_fn.0", "relax (OpenMP)"},
        {"sweep.constprop.0.isra.0", "sweep"},
        {"memcpy@@GLIBC_2.14", "memcpy"},
        {".hidden", ".hidden"},
    };
    assert_names(pairs, NL_COUNT(pairs));
}

TEST(every_operator_has_its_own_name)
{
    static const char *const pairs[][2] = {
        {"_ZN1FmiIdEE3tmpI1VIT_EERKS4_S7_", "F::operator-<double>"},
        {"_ZN1FmlI1VIdEEE3tmpIS1_IT_EERKS5_S8_", "F::operator*<V<double> >"},
        {"_ZN1FdvId4MeshEE3tmpI1VIT_EERKS5_RKT0_", "F::operator/<double, Mesh>"},
        {"_ZN1AgtIiEEbT_", "A::operator><int>"},
        {"_ZN1AlsIiEERS_T_", "A::operator<< <int>"},
        {"_ZN1AssIiEEDaT_", "A::operator<=><int>"},
        {"_ZN1ApmIiEEiT_", "A::operator->*<int>"},
        {"_ZN1AixIiEEiT_", "A::operator[]<int>"},
        {"_ZNK1AclIiEEiT_", "A::operator()<int>"},
        {"_ZN1AnaIiEEPvmT_", "A::operator new[]<int>"},
        {"_ZdlPvm", "operator delete"},
        {"_ZNVK1AcvPKcEv", "A::operator char const*"},
        {"_ZN1AcvPFviEEv", "A::operator void (*)(int)"},
        {"_ZN10cooperator9operatorsEv", "cooperator::operators"},
    };
    assert_names(pairs, NL_COUNT(pairs));
}

TEST(a_name_starts_with_its_scope_whatever_the_function_returns)
{
    static const char *const pairs[][2] = {
        {"_Z3sumIiEDTqugtfp_fp0_plfp_fp0_ltfp_fp0_ET_S1_", "sum<int>"},        /* decltype(a > b ? a + b : a < b) */
        {"_Z3bigILi2EENSt9enable_ifIXaagtT_Li1EltT_Li9EEiE4typeEv", "big<2>"}, /* enable_if<(N > 1 && N < 9), int> */
        {"_Z4pickIiEPFviET_", "pick<int>"},                                    /* void (*)(int) */
        {"_Z3arrIiERA3_T_S0_", "arr<int>"},                                    /* int (&)[3] */
        {"_Z3tagB5cxx11IiET_v", "tag<int>"},
        {"_ZSt3maxIdERKT_S2_S2_", "std::max<double>"},
        {"_ZN12_GLOBAL__N_13hidINS_1HEEESt6vectorIT_SaIS3_EES3_",
         "(anonymous namespace)::hid<(anonymous namespace)::H>"},
        {"_ZThn8_N1D1cEv", "D::c"},
        {"_ZTv0_n24_NSdD1Ev", "std::basic_iostream<char, std::char_traits<char> >::~basic_iostream"},
        {"_ZTch0_v0_n24_N1D1cEv", "D::c"},
        {"_ZGTtNKSt9exception4whatEv", "std::exception::what"},
        {"_ZGVdN4v_sin", "_ZGVdN4v_sin"}, /* of the vector ABI, which is not C++ */
    };
    assert_names(pairs, NL_COUNT(pairs));
}

TEST(a_function_that_is_a_scope_has_no_parameters_either)
{
    static const char *const pairs[][2] = {
        {"_ZZNVKO1A1qEvENKUlvE_clEv", "A::q::{lambda()#1}::operator()"},
        {"_ZZNK1AcviEvENKUlvE_clEv", "A::operator int::{lambda()#1}::operator()"},
        {"_ZZNK1AclIiEEiT_ENKUlS1_E_clIiEEDaS1_", "A::operator()<int>::{lambda(auto:1)#1}::operator()<int>"},
        {"_ZZ4pickIiEPFviET_EN1L1fEi", "pick<int>::L::f"},
        {"_Z3runIZ5solvedEUliE_EvT_", "run<solve::{lambda(int)#1}>"},
    };
    assert_names(pairs, NL_COUNT(pairs));
}

int main(void)
{
    const char *lack = nl_cfi_start();
    if (lack)
        return puts(lack), 77;
    const struct CMUnitTest tests[] = {
        recording_test(samples_take_their_time_from_the_events_self_time_and_the_rest_stays),
        recording_test(samples_that_exceed_the_self_time_are_scaled_down),
        recording_test(a_thread_that_never_records_adds_thread_time_to_the_stage),
        recording_test(a_reset_forgets_samples),
        cmocka_unit_test(names_are_those_of_the_source),
        cmocka_unit_test(every_operator_has_its_own_name),
        cmocka_unit_test(a_name_starts_with_its_scope_whatever_the_function_returns),
        cmocka_unit_test(a_function_that_is_a_scope_has_no_parameters_either),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
