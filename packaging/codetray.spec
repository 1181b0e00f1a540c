# PyInstaller's recipe. One analysis feeds the single file and the folder that installers wrap.
# ruff: noqa: E402, F821 (PyInstaller defines the capitalised names)

import secrets
import sys
from pathlib import Path

sys.path.insert(0, SPECPATH)

import contents
import macos_signing
import windows_signing
from codetray.system.installation import LAUNCHER, LIBRARIES_PREFIX
from notices import write_notices
from project import ICONS, LICENSES, NAME, SYSTEM, VERSION, app_settings

found = Analysis(
    ["entry.py"],
    datas=contents.data_files(),
    hiddenimports=contents.HIDDEN_IMPORTS,
    excludes=contents.EXCLUDED_MODULES,
    runtime_hooks=[str(Path(SPECPATH, "qt_on_demand.py"))] if SYSTEM == "linux" else [],
)
binaries = contents.in_use([*found.binaries, *contents.private_copies(found.binaries)])
write_notices(source for _, source, _ in binaries)
binaries = windows_signing.signed_libraries([contents.stripped(one) for one in binaries])
modules = PYZ(found.pure)
datas = [
    *contents.in_use(found.datas),
    (LICENSES.name, str(LICENSES), "DATA"),
    ("modules.pyz", modules.name, "DATA"),
]
start = [("modules_beside", str(Path(SPECPATH, "modules_beside.py")), "PYSOURCE")], PYZ([]), found.scripts
icon = {"windows": str(ICONS / f"{NAME}.ico"), "macOS": str(ICONS / f"{NAME}.icns")}.get(SYSTEM)

if "single-file" in sys.argv:
    # One program is both app and command line, so on Windows it hides a console that only it is using.
    options = {"icon": icon, "hide_console": "hide-early", **macos_signing.program_options()}
    # Each build's libraries get a folder of their own, so an update takes nothing from a running process.
    libraries = f"{LIBRARIES_PREFIX}{VERSION}-{secrets.token_hex(4)}"
    launcher = EXE(*start, exclude_binaries=True, name=NAME, contents_directory=libraries, **options)
    windows_signing.sign(launcher.name)
    carried = [(f"{LAUNCHER}/{libraries}", launcher.name, "DATA")]
    EXE(*start, binaries, datas, carried, name="single-file", **options)

if "folder" in sys.argv:
    settings = app_settings(SYSTEM)
    consoles = {NAME: SYSTEM != "macOS"}
    if SYSTEM == "windows":
        consoles[settings["external_package_executable_path"].removesuffix(".exe")] = False
    programs = [
        EXE(*start, exclude_binaries=True, name=name, icon=icon, console=console)
        for name, console in consoles.items()
    ]
    folder = COLLECT(*programs, binaries, datas, name=NAME)
    if SYSTEM == "macOS":
        BUNDLE(
            folder,
            name=f"{settings['formal_name']}.app",
            icon=icon,
            bundle_identifier=settings["identifier"],
            version=VERSION,
            info_plist=settings["info"],
        )
