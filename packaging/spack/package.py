# UNTRIED: this recipe has never been run through Spack.
#
# Copy it to packages/nestlog/package.py in a Spack repository of your own. It names no download, so build it from a
# checkout, in that folder:
#
#     spack dev-build nestlog@0.1.0
from spack.package import depends_on, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Nestlog(CMakePackage):
    """An instrumenting profiler for MPI programs."""

    version("0.1.0")

    variant("shared", default=True, description="Build shared libraries, which the adapters need")
    variant("fortran", default=True, description="Build the Fortran module")
    variant("stacks", default=True, description="Sample functions")
    variant("papi", default=False, description="Read hardware counters through PAPI")

    depends_on("c", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("cmake@3.21:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("python@3:", type="build")
    depends_on("libxml2")
    depends_on("mpi@3:")
    depends_on("libunwind", when="+stacks")
    depends_on("elfutils", when="+stacks")
    depends_on("papi", when="+papi")

    def cmake_args(self):
        return [
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define_from_variant("NESTLOG_FORTRAN", "fortran"),
            self.define_from_variant("NESTLOG_PAPI", "papi"),
            self.define_from_variant("NESTLOG_STACKS", "stacks"),
            self.define("NESTLOG_FIND_MPIS", False),
            self.define("NESTLOG_EXAMPLES", False),
            self.define("BUILD_TESTING", False),
        ]
