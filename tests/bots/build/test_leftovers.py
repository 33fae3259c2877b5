"""An author builds, edits the source and submits the folder. The edit must be what plays."""

import subprocess

import pytest

from hansa.bots import BuildFailed
from hansa.bots.build.leftovers import find_leftovers
from hansa.bots.intake.selection import select_all
from hansa.bots.intake.source import UNLIMITED
from hansa.bots.intake.tree import DiskFolder
from tests.bots.support import build, new_library, output_of, write_folder

MAIN = "int puts(const char *); const char *word(void); int main(void) { puts(word()); }"
WORD = 'const char *word(void) { return "OLD"; }'
C = {"main.c": MAIN, "word.c": WORD}
LINK = "\n\tcc -o $@ $^\n"
OBJECT = b"\x7fELF" + bytes(60)
PROJECTS = {
    "make": ("make", "./bot", C | {"Makefile": "bot: main.o word.o" + LINK}),
    "make-no-inputs": ("make", "./bot", C | {"Makefile": "bot:\n\tcc -o bot *.c"}),
    "make-generated-header": (
        "make -C src",
        "src/bot",
        {
            "src/main.c": f'#include "word.h"\n{MAIN}',
            "src/word.txt": WORD,
            "src/Makefile": "H = word.h\nbot: main.c $(H)\n\tcc -o $@ $<\n%.h: %.txt\n\tcp $< $@",
        },
    ),
    "make-dependency-files": (
        "make",
        "./bot",
        C
        | {
            "word.c": f'#include "word.h"\n{WORD}',
            "word.h": "",
            "Makefile": f"bot: obj/main.o obj/word.o{LINK}-include obj/*.d\n"
            "obj/%.o: %.c\n\tcc -MMD -c $(CURDIR)/$< -o $@",
            "obj/.DS_Store": "",
        },
    ),
    "cmake": (
        "mkdir out && cd out && cmake .. && make",
        "out/bot",
        C | {"CMakeLists.txt": "project(b C)\nadd_executable(bot main.c word.c)"},
    ),
    "script": ("test bot -nt word.c || cc -o bot *.c", "./bot", C),
    "javac": (
        "javac Main.java",
        "java Main",
        {
            "Main.java": "class Main { public static void main(String[] a) "
            "{ System.out.print(Word.get()); } }",
            "Word.java": 'class Word { static String get() { return "OLD"; } }',
        },
    ),
}


def built_by_its_author(tmp_path, command, run, files):
    manifest = f"build = '{command}'\nrun = '{run}'"
    folder = write_folder(tmp_path / "author", files | {"bot.toml": manifest})
    subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True)
    return folder


def on_the_arena(tmp_path, folder):
    library = new_library(tmp_path)
    key = library.take(folder).content_hash
    folder.rename(tmp_path / "elsewhere")
    return output_of(library.build(key, sandboxed=True, network=False, planner=True))


@pytest.mark.parametrize("project", PROJECTS)
def test_the_edited_source_plays(tmp_path, project):
    command, run, files = PROJECTS[project]
    folder = built_by_its_author(tmp_path, command, run, files)
    write_folder(folder, {name: text.replace("OLD", "NEW") for name, text in files.items()})

    assert on_the_arena(tmp_path, folder) == "NEW"


@pytest.mark.parametrize("project", ["make", "make-no-inputs"])
def test_a_source_that_no_longer_compiles_does_not_fall_back_on_old_code(tmp_path, project):
    folder = built_by_its_author(tmp_path, *PROJECTS[project])
    write_folder(folder, {"word.c": "broken"})

    with pytest.raises(BuildFailed, match="broken"):
        on_the_arena(tmp_path, folder)


def test_make_does_not_trust_old_objects_when_it_is_called_by_run(tmp_path):
    folder = built_by_its_author(tmp_path, *PROJECTS["make"])
    edits = {"word.c": WORD.replace("OLD", "NEW"), "bot.toml": "run = 'make -s && ./bot'"}

    assert on_the_arena(tmp_path, write_folder(folder, edits)) == "NEW"


def test_the_object_of_a_renamed_source_is_not_linked(tmp_path):
    folder = built_by_its_author(tmp_path, "cc -c *.c && cc -o bot *.o", "./bot", C)
    (folder / "word.c").unlink()
    write_folder(folder, {"renamed.c": WORD.replace("OLD", "NEW")})

    assert on_the_arena(tmp_path, folder) == "NEW"


def test_an_object_that_is_shipped_without_its_source_is_linked(tmp_path):
    folder = built_by_its_author(tmp_path, *PROJECTS["make"])
    (folder / "word.c").unlink()

    assert on_the_arena(tmp_path, folder) == "OLD"


@pytest.mark.parametrize(
    ("command", "run", "files"),
    [
        ("true", "cat out/bot", {"out/CMakeCache.txt": "", "out/bot": "shipped"}),
        ("true", "tail -c 7 A.class", {"A.java": "", "A.class": b"\xca\xfe\xba\xbe\0shipped"}),
        ("true", "cat build/data", {"build/data": "shipped"}),
        ("cat mesh.obj a.d > out", "cat out", {"mesh.obj": "ship", "mesh.c": "", "a.d": "ped"}),
        ("make", "cat data", {"Makefile": "data:\n\tfalse", "data": "shipped"}),
        ("make", "cat a.h", {"Makefile": "a.h: a.y\n\tno-such-tool", "a.y": "", "a.h": "shipped"}),
    ],
)
def test_what_a_build_does_not_replace_is_still_there(tmp_path, command, run, files):
    manifest = f"build = '{command}'\nrun = '{run}'"

    assert output_of(build(tmp_path, files | {"bot.toml": manifest})) == "shipped"


def test_files_are_not_put_back_through_a_link_that_the_build_made(tmp_path):
    outside = write_folder(tmp_path / "outside", {})
    manifest = f"build = 'ln -s {outside} lib'\nrun = 'true'"

    build(tmp_path, {"bot.toml": manifest, "lib/extra.o": OBJECT})

    assert list(outside.iterdir()) == []


@pytest.mark.parametrize(
    ("project", "output"),
    [
        ("app/build.gradle.kts", "app/build/classes/java/main/Old.class"),
        ("Bot.csproj", "obj/project.assets.json"),
        ("Bot.csproj", "bin/Release/net9.0/Bot.dll"),
        ("tsconfig.json", "dist/tsconfig.tsbuildinfo"),
        ("package.json", "node_modules/.cache/babel/a.json"),
        ("setup.py", "build/lib/old.py"),
        ("meson.build", "out/meson-private/coredata.dat"),
        ("Cargo.toml", "out/.rustc_info.json"),
        ("CMakeLists.txt", "CMakeCache.txt"),
        ("build.zig", ".zig-cache/h/a.txt"),
        ("bot.h", "bot.h.gch"),
    ],
)
def test_the_output_of_other_tools_is_recognised(tmp_path, project, output):
    kept = [project, "bin/start.sh", "node_modules/a/build.gradle", "node_modules/a/build/a.js"]
    folder = write_folder(tmp_path, dict.fromkeys([*kept, output], ""))

    assert find_leftovers(select_all(DiskFolder(folder), UNLIMITED)).stale == {output}


def test_links_to_a_tools_output_are_left_out(tmp_path):
    folder = write_folder(tmp_path / "bot", {"bot.py": "", "data": ""})
    (folder / "bazel-bin").symlink_to(tmp_path / "cache")

    assert new_library(tmp_path).take(folder).files == 2


def test_a_space_in_the_arenas_path_does_not_break_a_makefile(tmp_path):
    files = {
        "bot.toml": "build = 'make'\nrun = 'cat a'",
        "Makefile": "a:\n\techo made > $(CURDIR)/a",
    }

    assert output_of(build(write_folder(tmp_path / "Cup (2026)", {}), files)) == "made"


def test_a_build_sees_the_same_times_whenever_it_runs(tmp_path):
    manifest = "build = 'echo __DATE__ __TIMESTAMP__ > a; date -ur b +%F >> out; cpp -P a >> out'"

    program = build(tmp_path, {"bot.toml": f"{manifest}\nrun = 'cat out'", "b": ""})

    assert output_of(program).startswith('2020-01-01\n"Jan  1 2020"')


@pytest.mark.parametrize(
    ("above", "command", "files"),
    [
        (
            {"Cargo.toml": "[workspace]"},
            "cargo metadata --offline --format-version 1",
            {"Cargo.toml": '[package]\nname = "b"', "src/main.rs": ""},
        ),
        ({"go.work": "go 1.21"}, "go list ./...", {"go.mod": "module b", "a.go": "package a"}),
        ({"package.json": '{"type": "module"}'}, "node a.js", {"a.js": "require('fs')"}),
        ({}, "! git rev-parse --git-dir", {}),
    ],
    ids=["cargo", "go", "node", "git"],
)
def test_a_project_around_the_arena_does_not_affect_a_build(tmp_path, above, command, files):
    subprocess.run(["git", "init", "-q", write_folder(tmp_path, above)], check=True)
    manifest = f"build = '{command}'\nrun = 'echo built'"

    assert output_of(build(tmp_path, files | {"bot.toml": manifest}, sandboxed=False)) == "built"
