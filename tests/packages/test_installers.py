"""What the installers are told, for all three systems. `.ci/run` also builds and tries the single file."""

import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

import debian
import icons
import installer
import project
from codetray import __version__
from tests.support.systems import lacking


@pytest.mark.parametrize("system", installer.FORMATS)
def test_briefcase_gets_its_settings_from_briefcase_toml(system):
    settings = installer.pyproject(system, Path("/frozen"), Path("/template"))["tool"]["briefcase"]
    app = settings["app"]["codetray"]
    assert (settings["version"], settings["license"]) == (__version__, "MIT")
    assert (app["external_package_path"], app[system]["template"]) == (
        str(Path("/frozen")),
        str(Path("/template")),
    )
    assert "version" not in project.briefcase_settings()
    assert app["formal_name"] == project.app_settings(system)["formal_name"] == "Codetray"


def test_macos_gets_a_menu_bar_app_and_windows_a_program_with_no_console():
    assert project.app_settings("macOS")["info"]["LSUIElement"] is True
    assert project.app_settings("windows")["external_package_executable_path"] == "codetray-app.exe"


def test_the_macos_app_states_its_oldest_system():
    settings = project.app_settings("macOS")
    assert settings["info"]["LSMinimumSystemVersion"] == settings["min_os_version"] == project.OLDEST_MACOS
    notes = (project.ROOT / "packaging/release-notes.md").read_text(encoding="utf-8")
    assert f"macOS {project.OLDEST_MACOS.removesuffix('.0')} or newer" in notes


def test_the_macos_app_moves_into_the_only_folder_where_briefcase_can_sign_it(tmp_path, monkeypatch):
    (tmp_path / "frozen/Codetray.app/Contents").mkdir(parents=True)
    (tmp_path / "briefcase").mkdir()
    monkeypatch.setattr(installer, "FROZEN", tmp_path / "frozen")
    monkeypatch.setattr(installer, "_WORK", tmp_path / "briefcase")
    assert installer.lay_out("macOS") == tmp_path / "briefcase/Codetray.app"
    assert (tmp_path / "briefcase/Codetray.app/Contents").is_dir()


def test_a_system_python_that_briefcase_cannot_use_stops_the_build(tmp_path, monkeypatch):
    monkeypatch.setattr(installer, "SYSTEM_PYTHON", Path(sys.executable))
    installer.check_system_python()
    monkeypatch.setattr(installer, "OLDEST_PYTHON", (3, 99))
    with pytest.raises(
        SystemExit, match=rf"3\.99 or newer, and it is 3\.{sys.version_info.minor}: .*single-file"
    ):
        installer.check_system_python()
    monkeypatch.setattr(installer, "SYSTEM_PYTHON", tmp_path / "python3")
    with pytest.raises(SystemExit, match="it is missing"):
        installer.check_system_python()


@lacking(shutil.which("dpkg-query"), "Only Debian's family has dpkg")
def test_a_user_is_told_which_packages_briefcase_lacks(monkeypatch):
    monkeypatch.setattr(debian, "_BRIEFCASE_NEEDS", ["dpkg"])
    monkeypatch.setattr(debian, "app_settings", lambda _: {"system_runtime_requires": ["libc6", "no-such"]})
    monkeypatch.setattr(debian.os, "geteuid", lambda: 1000)
    with pytest.raises(SystemExit, match=r"sudo apt-get install --yes --no-install-recommends no-such$"):
        debian.install_build_packages()


def test_signing_is_optional():
    assert installer.arguments("macOS", None)[-1] == "--adhoc-sign"
    assert installer.arguments("windows", "AB12")[-2:] == ["--identity", "AB12"]


def test_the_debian_package_needs_no_python():
    control = (
        "Package: codetray\nHomepage: https://a.invalid\nDepends: libc6 (>=2.36), libpython3.11, libgl1\n"
    )
    assert debian.amended(control, 5).splitlines() == [
        "Package: codetray",
        "Depends: libc6 (>=2.36), libgl1",
        "Recommends: git, xdg-utils",
        "Installed-Size: 5",
    ]


def test_the_menu_entry_and_appstream_data_agree():
    settings = project.app_settings("linux")
    component = ElementTree.fromstring(debian.metainfo(settings))
    assert component.findtext("launchable") == f"{component.findtext('id')}.desktop"
    assert component.find("releases/release").get("version") == __version__
    assert "Exec=codetray open %f\n" in debian.desktop_entry(settings)


def test_icons_are_drawn_for_every_system(tmp_path, monkeypatch):
    monkeypatch.setattr(icons, "ICONS", tmp_path)
    icons.draw_icons()
    for name, size in (("codetray.ico", 256), ("codetray.icns", 1024), ("codetray-16.png", 16)):
        with Image.open(tmp_path / name) as image:
            assert image.size == (size, size)
            assert image.convert("RGBA").getpixel((size // 2, size // 2))[3] == 255
