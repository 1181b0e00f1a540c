"""Builds the single file and the installer for this system, into dist/."""

import argparse
import shutil
import sys
from pathlib import Path

from freeze import freeze
from icons import draw_icons
from installer import build_installer
from project import BUILD, DIST


def main() -> None:
    parser = argparse.ArgumentParser(prog="packaging/build", description=__doc__)
    parser.add_argument("--only", choices=["single-file", "installer"], help="build just this")
    parser.add_argument(
        "--template", type=Path, metavar="FOLDER", help="a local copy of Briefcase's template"
    )
    parser.add_argument("--identity", help="sign the macOS or Windows installer with this certificate")
    args = parser.parse_args()
    if args.template and not (args.template / "cookiecutter.json").is_file():
        parser.error(f"{args.template} is not a Briefcase template: it has no cookiecutter.json")

    # Whatever a failed build left could end up in this one.
    shutil.rmtree(BUILD, ignore_errors=True)
    DIST.mkdir(exist_ok=True)
    draw_icons()
    built = freeze(single_file=args.only != "installer", folder=args.only != "single-file")
    if args.only != "single-file":
        built.append(build_installer(args.template, args.identity))
    for path in built:
        print(f"Built {path} ({path.stat().st_size / 1e6:.0f} MB)", file=sys.stderr)


if __name__ == "__main__":
    main()
