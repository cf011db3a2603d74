"""A Conan 2 recipe. It packages the checkout that holds it, and downloads nothing."""

import re
from pathlib import Path

from conan import ConanFile
from conan.errors import ConanException
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, CMakeToolchain, cmake_layout
from conan.tools.files import copy, load, rmdir
from conan.tools.microsoft import is_msvc


class CaromRecipe(ConanFile):
    name = "carom"
    description = "2D physics for circles and lines"
    license = "MIT"
    topics = ("physics", "2d", "games", "header-only")

    settings = "os", "arch", "compiler", "build_type"
    options = {"compiled": [True, False]}
    options_description = {"compiled": "Adds the static library carom::compiled, which holds the step ready built"}
    default_options = {"compiled": False}

    @property
    def _checkout(self) -> Path:
        """The root of the checkout. It is known only until the recipe is exported to Conan's cache."""
        return Path(self.recipe_folder).parent.parent

    def set_version(self) -> None:
        header = self._checkout / "include" / "carom" / "version.hpp"
        if not header.is_file():
            raise ConanException("this recipe works only from packaging/conan in a checkout of carom")
        numbers = dict(re.findall(r"#define CAROM_VERSION_(\w+) +(\d+)", load(self, header)))
        self.version = "{MAJOR}.{MINOR}.{PATCH}".format(**numbers)

    def export_sources(self) -> None:
        for pattern in ("CMakeLists.txt", "LICENSE", "cmake/*", "include/*", "src/*"):
            copy(self, pattern, self._checkout, self.export_sources_folder)

    def configure(self) -> None:
        self.package_type = "static-library" if self.options.compiled else "header-library"

    def layout(self) -> None:
        cmake_layout(self)

    def validate(self) -> None:
        check_min_cppstd(self, 20)

    def package_id(self) -> None:
        if not self.info.options.compiled:
            self.info.clear()

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        toolchain.cache_variables["CAROM_BUILD_COMPILED"] = bool(self.options.compiled)
        for part in ("TESTS", "BENCH", "EXAMPLES"):
            toolchain.cache_variables[f"CAROM_BUILD_{part}"] = False
        toolchain.generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()
        package = Path(self.package_folder)
        copy(self, "LICENSE", self.source_folder, package / "licenses")
        for folder in ("share/doc", "share/pkgconfig", "lib/pkgconfig"):  # Conan writes .pc files of its own
            rmdir(self, package / folder)

    def package_info(self) -> None:
        # A CMake game gets carom's own package, so the targets are the same as by any other way.
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = ["share/cmake/carom"]

        # Other build systems get the library if there is one, and else the headers.
        self.cpp_info.bindirs = []
        if self.options.compiled:
            postfix = "d" if is_msvc(self) and self.settings.build_type == "Debug" else ""
            self.cpp_info.libs = [f"carom_compiled{postfix}"]
            self.cpp_info.defines = ["CAROM_COMPILED"]
        else:
            self.cpp_info.libdirs = []
