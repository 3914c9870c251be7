#include "profile/known_code.h"

#include <string.h>

#include "base/array.h"
#include "base/text.h"

/* In all lists, a word that ends in * stands for any text that starts with it, and one that starts with * too for any
 * that holds it. A ? stands for a space. A library's name is matched without its ".so" and version. */

typedef struct {
    nl_work work;
    const char *words;
} work_list;

#define C_RUNTIME \
    "libc libc-2* libm libm-2* libmvec libpthread* libdl libdl-2* librt ld-linux* ld-2* linux-vdso libgcc_s"
#define CXX_RUNTIME "libstdc++ libc++ libc++abi"
#define FORTRAN_RUNTIME \
    "libgfortran* libquadmath* libifcore* libifport libintlc libirc libimf libsvml libflang* libFortranRuntime libnvf"
#define MPI_RUNTIME                                                                                                 \
    "libmpi libmpi_* libmpich* libmpifort* libmpicxx libopen-pal libopen-rte libpmix mca_* libmca_* libucp libucs " \
    "libuct* libfabric libpsm* libinfinipath libcxi"
#define INTERPRETER "python python3 python3.* libpython3* libffi*"

static const char runtime_libraries[] = C_RUNTIME " " CXX_RUNTIME " " FORTRAN_RUNTIME " " MPI_RUNTIME " " INTERPRETER;

/* With their extension modules. A solver that is installed as a package is none. */
static const char runtime_packages[] =
    "numpy numpy.libs scipy scipy.libs pandas matplotlib h5py h5py.libs netCDF4 mpi4py petsc4py slepc4py cffi greenlet "
    "pytest _pytest pluggy nestlog";

/* These are compiled or linked into the program itself. */
static const char runtime_functions[] = "std::* __gnu_cxx::* __cxa_* operator?new* operator?delete* _gfortran_* "
                                        "fmt::* for_write_* for_read_*";

/* These count as runtimes too. */
static const work_list work_of_libraries[] = {
    {NL_MATHS, "libm libm-2* libmvec libimf libsvml libamdlibm libalm"},
    {NL_LINEAR_ALGEBRA, "libblas libcblas liblapack* libopenblas* libscipy_openblas* libblis* libflame libmkl_* "
                        "libsci_* libarmpl* libflexiblas libatlas libessl*"},
    {NL_FOURIER, "libfftw3*"},
    {NL_ALLOCATING, "libjemalloc libtcmalloc* libtbbmalloc* libmimalloc"},
    {NL_HANDLING_FILES, "libhdf5* libnetcdf* libpnetcdf libadios*"},
};

/* For the functions of runtimes only, and without the underscores and prefixes of their inner names. The first counts.
 */
static const work_list work_of_functions[] = {
    {NL_FORMATTING, "*printf* std::ostream::_M_insert* std::ostream::operator<< std::num_put* std::to_chars* "
                    "std::__cxx11::to_string fmt::* PyOS_double_to_string *.savetxt*"},
    {NL_PARSING, "*scanf* strtod* strtof* strtol* atof std::istream::_M_extract* std::istream::operator>> "
                 "std::num_get* std::from_chars* *.loadtxt* *.genfromtxt*"},
    {NL_WRITING, "write* iwrite* pwrite* fwrite* fput* putc* puts* fflush* fsync* fdatasync* std::ostream::* "
                 "std::__ostream_insert* gfortran_st_write* gfortran_transfer_real_write "
                 "gfortran_transfer_integer_write gfortran_transfer_array_write for_write_*"},
    {NL_READING, "read read_* read(* readv* iread* pread* fread* fget* getc* getline* getdelim* std::istream::* "
                 "std::getline* gfortran_st_read* gfortran_transfer_real gfortran_transfer_integer "
                 "gfortran_transfer_array for_read_*"},
    {NL_HANDLING_FILES, "open* fopen* creat creat64 close* fclose* mkdir* stat stat64 fstat* lstat* access unlink* "
                        "rename* readdir* lseek* fseek* ftruncate* gfortran_st_* "
                        "std::basic_ofstream* std::basic_ifstream* std::filesystem::*"},
    {NL_ALLOCATING, "malloc calloc realloc free cfree memalign posix_memalign aligned_alloc int_malloc int_free "
                    "munmap operator?new* operator?delete*"},
    {NL_COPYING, "memcpy* memmove* mempcpy* memset* std::__copy_m* gfortran_internal_pack gfortran_internal_unpack"},
};

static bool starts_with_word(const char *text, size_t text_length, const char *word, size_t length)
{
    size_t same = 0;
    while (same < NL_MIN(length, text_length) && text[same] == (word[same] == '?' ? ' ' : word[same]))
        same++;
    return same == length;
}

static bool matches_word(const char *text, size_t text_length, const char *word, size_t length)
{
    if (*word == '*')
        return memmem(text, text_length, word + 1, length - 2);
    if (word[length - 1] == '*')
        return starts_with_word(text, text_length, word, length - 1);
    return length == text_length && starts_with_word(text, text_length, word, length);
}

static bool is_listed(const char *text, size_t text_length, const char *words)
{
    while (*words) {
        size_t length = strcspn(words, " ");
        if (matches_word(text, text_length, words, length))
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

static nl_work find_work(const work_list *lists, size_t count, const char *text, size_t length)
{
    NL_EACH (const work_list, list, lists, count)
        if (is_listed(text, length, list->words))
            return list->work;
    return NL_OWN_WORK;
}

/* glibc calls its malloc __GI___libc_malloc, and its fwrite _IO_fwrite. A template's arguments are the user's words. */
static nl_work work_of_function(const char *name)
{
    static const char *const prefixes[] = {"GI_", "libc_", "IO_new_", "IO_"};
    name += strspn(name, "_");
    for (size_t i = 0; i < NL_COUNT(prefixes); i++) {
        name += nl_text_starts(name, prefixes[i]) ? strlen(prefixes[i]) : 0;
        name += strspn(name, "_");
    }
    const char *arguments = strstr(name, "operator") ? NULL : strchr(name, '<');
    return find_work(work_of_functions, NL_COUNT(work_of_functions), name,
                     arguments ? (size_t)(arguments - name) : strlen(name));
}

nl_work nl_work_of_file_call(const char *name)
{
    nl_work work = work_of_function(name);
    return nl_is_io(work) ? work : NL_HANDLING_FILES;
}

nl_span nl_python_package_of(const char *path)
{
    static const char *const folders[] = {"/site-packages/", "/dist-packages/"};
    for (size_t i = 0; i < NL_COUNT(folders); i++) {
        const char *folder = strstr(path, folders[i]), *name = folder ? folder + strlen(folders[i]) : NULL;
        if (name)
            return (nl_span){.first = (uint32_t)(name - path), .count = (uint32_t)strcspn(name, "/")};
    }
    return (nl_span){0};
}

/* An import is the choice of the program, whatever is imported. */
static bool is_pythons_runtime(const char *name, const char *library)
{
    nl_span package = nl_python_package_of(library);
    bool is_standard = strcmp(library, NL_STANDARD_LIBRARY) == 0 || strstr(library, "/lib-dynload/");
    return (is_standard || is_listed(library + package.first, package.count, runtime_packages)) &&
           !nl_text_starts(name, NL_IMPORT);
}

static size_t length_of_stem(const char *file)
{
    const char *ending = strstr(file, ".so");
    return ending ? (size_t)(ending - file) : strlen(file);
}

bool nl_is_c_runtime(const char *library)
{
    return is_listed(basename(library), length_of_stem(basename(library)), C_RUNTIME);
}

nl_meaning nl_classify_function(const char *name, const char *library)
{
    if (strcmp(name, NL_OWN_COST) == 0)
        return (nl_meaning){.category = NL_OF_NESTLOG};
    const char *file = basename(library);
    size_t length = length_of_stem(file);
    nl_meaning meaning = {.work = find_work(work_of_libraries, NL_COUNT(work_of_libraries), file, length)};
    bool is_unnamed = strstr(name, NL_BEFORE_OFFSET);
    if (meaning.work || is_listed(file, length, runtime_libraries) || is_pythons_runtime(name, library) ||
        is_listed(name, strlen(name), runtime_functions)) {
        meaning.category = NL_OF_RUNTIME;
        if (!meaning.work && !is_unnamed)
            meaning.work = work_of_function(name);
        if (is_unnamed && is_listed(file, length, FORTRAN_RUNTIME))
            meaning.call = NL_FORTRAN_HELPER;
        else if (meaning.work == NL_FORMATTING && is_listed(name, strlen(name), "*sprintf* *snprintf* *::to_*"))
            meaning.call = NL_FORMATS_IN_MEMORY;
    } else if (is_unnamed) {
        meaning.category = NL_UNNAMED;
    }
    return meaning;
}
