"""Installs and packages the build, and uses it from outside the checkout in each supported way."""

import os
import shlex
import shutil
import unittest
from pathlib import Path

from harness import BUILD, CC, HELLO, ROOT, Case, run

FIRST_OUTPUT = "scoring Rex\n350\n"
GAME_OUTPUT = """\
*growl*
Fox: 12 -> 8 hp
*growl*
Rex: 20 -> 16 hp
*growl*
Fox: 8 -> 4 hp
*growl*
Rex: 16 -> 12 hp
Rex stands firm
*growl*
Fox: 4 -> 0 hp
Fox runs away
over after 3 frames
"""


class Packaging(Case):
    def setUp(self) -> None:
        super().setUp()
        self.embed = self.folder / "embed"
        shutil.copytree(ROOT / "examples/embed", self.embed)

    def install(self) -> Path:
        """The prefix is moved afterwards, as an unpacked tarball would be."""
        self.succeeds(run("cmake", "--install", BUILD, "--prefix", self.folder / "staged"))
        return (self.folder / "staged").rename(self.folder / "prefix")

    def build_with_cmake(self, source: Path, *options: str) -> Path:
        build = self.folder / "build"
        self.succeeds(run("cmake", "-S", source, "-B", build, *options))
        self.succeeds(run("cmake", "--build", build, "--parallel", str(os.cpu_count() or 1)))
        return build

    def check_hosts(self, folder: Path) -> None:
        self.assertEqual(self.succeeds(run(folder / "first")), FIRST_OUTPUT)
        self.assertEqual(self.succeeds(run(folder / "game", cwd=self.embed)), GAME_OUTPUT)

    def check_command(self, prefix: Path) -> None:
        script = self.write("hello.dog", HELLO)
        self.assertEqual(self.succeeds(run(prefix / "bin/dog", script, cwd=self.folder)), "woof\n")
        for name in "share/man/man1/dog.1", "share/bash-completion/completions/dog", "include/dog.h":
            self.assertTrue((prefix / name).is_file(), name)

    def symbols(self, library: Path, *options: str) -> set[str]:
        listing = self.succeeds(run("nm", "--defined-only", "--extern-only", *options, library))
        symbols = {words[2] for line in listing.splitlines() if len(words := line.split()) == 3}
        self.assertIn("dog_call", symbols)
        return symbols

    def test_find_package_finds_a_prefix_that_was_moved(self) -> None:
        prefix = self.install()
        self.check_command(prefix)
        self.check_hosts(self.build_with_cmake(self.embed, f"-DCMAKE_PREFIX_PATH={prefix}"))

    def test_the_installed_command_compiles_native_code(self) -> None:
        dog = self.install() / "bin/dog"
        script = self.write("hello.dog", HELLO)
        self.assertEqual(self.succeeds(run(dog, "run", "--native", script, env={"XDG_CACHE_HOME": str(self.folder)})),
                         "woof\n")
        self.succeeds(run(dog, "build", "--native", script))
        self.assertEqual(self.succeeds(run(self.folder / "hello")), "woof\n")

    def test_dog_add_module_links_a_script_in_and_follows_its_imports(self) -> None:
        shutil.copy(ROOT / "tests/packaging/native_host.c", self.folder)
        self.write("rules.dog", "import bonus; pub fn score(hits: int) -> int { return hits * bonus.each(); }")
        self.write("lib/bonus.dog", "pub fn each() -> int { return 10; }")
        self.write("CMakeLists.txt", """
            cmake_minimum_required(VERSION 4.4)
            project(host LANGUAGES C)
            find_package(dog REQUIRED)
            foreach(library runtime shared)
                add_executable(${library} native_host.c)
                target_compile_options(${library} PRIVATE -Wall -Wextra -Werror -ffast-math)
                target_link_libraries(${library} PRIVATE dog::${library})
                dog_add_module(${library} rules.dog IMPORT_PATHS lib STRIP)
            endforeach()
        """)
        build = self.build_with_cmake(self.folder, f"-DCMAKE_PREFIX_PATH={self.install()}")
        self.assertEqual([self.succeeds(run(build / host)) for host in ("runtime", "shared")], ["70\n", "70\n"])
        self.write("lib/bonus.dog", "pub fn each() -> int { return 11; }")
        self.succeeds(run("cmake", "--build", build))
        self.assertEqual(self.succeeds(run(build / "runtime")), "77\n")

    def test_pkg_config_links_the_shared_library(self) -> None:
        folder = next(self.install().rglob("dog.pc")).parent
        flags = self.succeeds(run("pkg-config", "--cflags", "--libs", "dog", env={"PKG_CONFIG_PATH": str(folder)}))
        for host in "first", "game":
            self.succeeds(run(CC, "-std=c99", "-pedantic-errors", self.embed / f"{host}.c", *shlex.split(flags),
                              f"-Wl,-rpath,{folder.parent}", "-o", self.folder / host))
        self.assertIn("libdog.so", self.succeeds(run("ldd", self.folder / "first")))
        self.check_hosts(self.folder)

    def test_fetch_content_builds_dog_inside_a_host_without_werror(self) -> None:
        origin = self.folder / "origin"
        for entry in ROOT.iterdir():
            if entry.is_dir() and not entry.name.startswith((".", "build", "tests", "editors", "node_modules")):
                shutil.copytree(entry, origin / entry.name)
        shutil.copy(ROOT / "CMakeLists.txt", origin)
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        for words in ["init", "-b", "main"], ["add", "."], [*identity, "commit", "-m", "Dog"]:
            self.succeeds(run("git", *words, cwd=origin))
        self.write("CMakeLists.txt", f"""
            cmake_minimum_required(VERSION 4.4)
            project(host LANGUAGES C)
            include(FetchContent)
            FetchContent_Declare(dog GIT_REPOSITORY {origin.as_uri()} GIT_TAG main)
            FetchContent_MakeAvailable(dog)
            add_subdirectory(embed)
        """)
        build = self.build_with_cmake(self.folder, "-DDOG_FUSION=OFF", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        self.check_hosts(build / "embed")
        self.assertNotIn("-Werror", (build / "compile_commands.json").read_text())

    def test_a_host_in_cpp_needs_only_the_runtime(self) -> None:
        prefix = self.install()
        source = self.write("a.dog", """
            extern fn half(x: double) -> double;
            pub fn twice(x: double) -> double { return half(half(x)); }
        """)
        self.succeeds(run(prefix / "bin/dog", "build", source))
        host, library = self.folder / "host", next(prefix.rglob("libdog-runtime.a"))
        self.succeeds(run("c++", "-std=c++11", "-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{prefix}/include",
                          ROOT / "tests/packaging/runtime_host.cpp", "-Wl,--whole-archive", library,
                          "-Wl,--no-whole-archive", "-o", host))
        self.assertEqual(self.succeeds(run(host, source.with_suffix(".dogc"))), "2.500000\n")
        self.assertNotIn("dog_compile", self.symbols(library))

    def test_only_dog_symbols_are_exported(self) -> None:
        self.assertEqual([name for name in self.symbols(BUILD / "libdog.a") if not name.startswith("dog_")], [])
        header = (BUILD / "include/dog_native.h").read_text()  # which holds dog.h too
        exported = self.symbols(BUILD / "libdog.so", "--dynamic")
        self.assertEqual([name for name in exported if f"{name}(" not in header], [])

    def pack(self, generator: str, pattern: str) -> Path:
        self.succeeds(run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, cwd=self.folder))
        return next(self.folder.glob(pattern))

    def test_the_tarball_runs_a_script(self) -> None:
        self.succeeds(run("tar", "xf", self.pack("TGZ", "dog-*.tar.gz"), cwd=self.folder))
        self.check_command(next(self.folder.glob("dog-*/bin")).parent)

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "only Debian's tools can make a .deb")
    def test_the_deb_runs_a_script(self) -> None:
        package = self.pack("DEB", "dog_*.deb")
        self.assertIn("libc6", self.succeeds(run("dpkg-deb", "--field", package, "Depends")))
        self.succeeds(run("dpkg-deb", "--extract", package, self.folder / "root"))
        self.check_command(self.folder / "root/usr")


if __name__ == "__main__":
    unittest.main()
