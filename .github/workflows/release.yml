# Builds the single file and the installer on each system. A tag also drafts a release with them.
# Signing happens only where its secrets are set; docs/packaging.md lists them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      SIGN_MACOS: ${{ secrets.MACOS_CERTIFICATE != '' }}
      SIGN_WINDOWS: ${{ secrets.WINDOWS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Check the tag against the version
        if: github.ref_type == 'tag'
        run: grep -qxF "__version__ = \"${GITHUB_REF_NAME#v}\"" app/codetray/__init__.py

      - name: Install system packages
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends build-essential python3-dev python3-venv \
            libegl1 libgl1 libfontconfig1 libdbus-1-3 libglib2.0-0 libxkbcommon-x11-0 libxcb-cursor0 \
            libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 x11-utils xvfb

      - name: Import the macOS certificate
        if: runner.os == 'macOS' && env.SIGN_MACOS == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
          TEAM: ${{ secrets.APPLE_TEAM_ID }}
        run: |
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/certificate.p12"
          security create-keychain -p "$PASSWORD" build.keychain
          security default-keychain -s build.keychain
          security set-keychain-settings -t 7200 build.keychain
          security unlock-keychain -p "$PASSWORD" build.keychain
          security import "$RUNNER_TEMP/certificate.p12" -k build.keychain -P "$PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -s -k "$PASSWORD" build.keychain
          xcrun notarytool store-credentials "briefcase-macOS-$TEAM" \
            --apple-id "$APPLE_ID" --password "$APPLE_PASSWORD" --team-id "$TEAM"
          echo "IDENTITY=$(security find-identity -v -p codesigning build.keychain | awk 'NR == 1 {print $2}')" >>"$GITHUB_ENV"

      - name: Import the Windows certificate
        if: runner.os == 'Windows' && env.SIGN_WINDOWS == 'true'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $file = "$env:RUNNER_TEMP\certificate.pfx"
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $imported = Import-PfxCertificate $file -CertStoreLocation Cert:\CurrentUser\My -Password $password
          Add-Content $env:GITHUB_ENV "IDENTITY=$($imported.Thumbprint)"

      - name: Build
        run: packaging/build ${IDENTITY:+--identity "$IDENTITY"}

      - name: Smoke test
        if: runner.os == 'Linux'
        run: packaging/smoke dist/codetray-*-linux-*

      - name: Index and search
        if: runner.os != 'Linux'
        run: |
          program=$(find dist -name 'codetray-*' -type f ! -iname '*.dmg' ! -iname '*.msi')
          export CODETRAY_HOME="$RUNNER_TEMP/home" HF_HUB_OFFLINE=1
          "$program" index app/codetray/jobs
          "$program" search "which job runs next" --json | grep '"semantic": true'
          "$program" quit

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ runner.os }}
          path: dist/*

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          (cd dist && sha256sum -- * >../SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft \
            --notes "$(cat packaging/release-notes.md)" --generate-notes dist/* SHA256SUMS
