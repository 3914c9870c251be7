# UNTRIED: this recipe has never been run through Spack.
#
# Copy it to packages/nestlog/package.py in a Spack repository of your own. It names no download, so build it from a
# checkout, in that folder:
#
#     spack dev-build nestlog@0.3.0
from spack.package import conflicts, depends_on, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Nestlog(CMakePackage):
    """A profiler for MPI programs that tells where the time went, and who waited for whom."""

    version("0.3.0")

    variant("shared", default=True, description="Build shared libraries, which the adapters need")
    variant("fortran", default=True, description="Build the Fortran module")
    variant("stacks", default=True, description="Sample functions")
    variant("zlib", default=True, description="Read and write .gz files")
    variant("python", default=False, description="Build the Python package")
    variant("petsc", default=False, description="Build the adapter for PETSc")
    variant("nvtx", default=False, description="Build the adapter for NVTX, with CUDA's header")
    variant("papi", default=False, description="Read hardware counters through PAPI")

    for part in "stacks", "python", "petsc", "nvtx":
        conflicts(f"+{part}", when="~shared")

    depends_on("c", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("cmake@3.21:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("python@3:", type="build")
    depends_on("libxml2")
    depends_on("mpi@3:")
    depends_on("libunwind", when="+stacks")
    depends_on("elfutils", when="+shared")
    depends_on("zlib-api", when="+zlib")
    depends_on("python@3.9:", type=("build", "run"), when="+python")
    depends_on("petsc@3.18:+shared", type="build", when="+petsc")
    depends_on("cuda", type="build", when="+nvtx")
    depends_on("papi", when="+papi")

    def cmake_args(self):
        spec = self.spec
        return [
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            *(self.define_from_variant(f"NESTLOG_{part.upper()}", part)
              for part in ("fortran", "stacks", "zlib", "python", "papi")),
            self.define("NESTLOG_PETSC_DIRS", spec["petsc"].prefix if spec.satisfies("+petsc") else ""),
            self.define("NVTX_INCLUDE_DIR", spec["cuda"].prefix.include if spec.satisfies("+nvtx") else False),
            self.define("NESTLOG_FIND_MPIS", False),
            self.define("NESTLOG_EXAMPLES", False),
            self.define("BUILD_TESTING", False),
        ]
