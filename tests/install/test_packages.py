"""What CPack makes, unpacked in a folder."""
import shutil

from install.user import BUILD_TIMEOUT, CACHE, UserCase
from support.harness import BUILD


class Packages(UserCase):
    def pack(self, generator, pattern):
        self.run_here(CACHE["CMAKE_CPACK_COMMAND"], "--config", BUILD / "CPackConfig.cmake", "-G", generator,
                      "-B", self.folder / "packed", timeout=BUILD_TIMEOUT)
        return next((self.folder / "packed").glob(pattern))

    def test_programs_build_against_the_tarball(self):
        shutil.unpack_archive(self.pack("TGZ", "nestlog-*.tar.gz"), self.folder / "unpacked")
        self.prefix = next((self.folder / "unpacked").iterdir())
        self.check_pkg_config()
        self.check_cmake_package()
        self.check_command()

    def test_programs_build_against_the_debian_package(self):
        for tool in "dpkg-deb", "dpkg-shlibdeps", "file":
            if not shutil.which(tool):
                self.skipTest(f"{tool} is not installed")
        package = self.pack("DEB", "nestlog_*.deb")
        self.assertIn("libxml2", self.run_here("dpkg-deb", "--field", package, "Depends").stdout)
        self.run_here("dpkg-deb", "--extract", package, "unpacked")
        self.prefix = self.folder / "unpacked/usr"
        self.check_pkg_config()
        self.check_command()
