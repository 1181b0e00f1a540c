# Makes a Wine prefix with Windows' Python, git and make, all from packages. packaging/wine reads this file.
# The files in this folder make up for gaps in Wine 8, so that the app need not.

install_debian_packages() {
    missing=''
    for package in wine wine64 fonts-wine fonts-dejavu-core xvfb rsync make dpkg-dev \
        gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev; do
        dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    [ "$(id -u)" = 0 ] || fail "Some packages are missing. Install them with: sudo apt-get install$missing"
    apt-get update -qq
    # shellcheck disable=SC2086
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends $missing
}

make_prefix() {
    wine wineboot --init
    wine winecfg -v win10
    # A desktop of this name has a taskbar with a tray.
    wine reg add 'HKCU\Software\Wine\Explorer' /v Desktop /d shell /f
    wine reg add 'HKCU\Software\Wine\Explorer\Desktops' /v shell /d 1280x860 /f
    cp /usr/share/wine/fonts/*.ttf /usr/share/fonts/truetype/dejavu/*.ttf "$drive/windows/Fonts/"
    # Wine would link these folders to those of the real home.
    find "$drive/users" -type l -delete
    for library in bcryptprimitives dxgi icuuc mscms; do
        x86_64-w64-mingw32-gcc -shared -O2 -o "$drive/windows/system32/$library.dll" \
            "$root/packaging/under_wine/$library.c"
    done
}

install_python() {
    command -v micromamba >/dev/null || fail "packaging/wine needs micromamba, to get Python for Windows."
    CONDA_OVERRIDE_WIN=10 HOME="$scratch" MAMBA_ROOT_PREFIX="$scratch" micromamba create --yes --quiet --always-copy \
        --prefix "$drive/python" --platform win-64 --override-channels --channel conda-forge python=3.12 m2w64-make
    cd "$drive/python"
    cp LICENSE_PYTHON.txt LICENSE.txt # The name that python.org's Python has for it.
    rm -r conda-meta # Or PyInstaller warns of it a hundred times.
    cp Library/mingw-w64/bin/mingw32-make.exe "$drive/tools/make.exe"
    # Wine's own C library lacks functions that numpy imports.
    cp ucrtbase.dll "$drive/windows/system32/"
    # These two call functions that Wine does not have. Python does without both.
    rm DLLs/_wmi.pyd
    sed -i 's/hasattr(_winapi, "CopyFile2")/False/' Lib/shutil.py
}

install_git() {
    # It takes minutes to build, so it outlasts the prefix.
    built=$cache/git-$(cat "$root"/packaging/under_wine/*git* | sha256sum | cut -c1-12).exe
    [ -e "$built" ] || "$root/packaging/under_wine/build-git" "$built"
    for name in git git-upload-pack git-receive-pack; do cp "$built" "$drive/tools/$name.exe"; done
    x86_64-w64-mingw32-gcc -municode -O2 -o "$drive/tools/sh.exe" "$root/packaging/under_wine/sh.c"
}

prepare() {
    recipe=$(cat "$root"/packaging/under_wine/* | sha256sum)
    [ "$(cat "$WINEPREFIX/recipe" 2>/dev/null)" != "$recipe" ] || return 0
    echo "Setting up Wine (a few minutes the first time)..." >&2
    wineserver --kill || true
    rm -rf "$WINEPREFIX"
    mkdir -p "$drive/tools"
    for step in make_prefix install_python install_git; do
        scratch=$(mktemp -d)
        (cd "$scratch"; "$step")
        rm -rf "$scratch"
    done
    wineserver --wait
    echo "$recipe" >"$WINEPREFIX/recipe"
}
