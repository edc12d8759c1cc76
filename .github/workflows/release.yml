# This workflow has never been run; actionlint passes it. docs/installing.md says what has been tested, and where.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  EVOGUI_PLATFORMS: /tmp/evogui-platforms

jobs:
  # The Windows download is built under Wine, as on a developer's computer.
  build:
    strategy:
      matrix:
        include:
          - { name: linux, system: linux, os: ubuntu-22.04 }
          - { name: windows, system: windows, os: ubuntu-24.04 }
          - { name: macos-arm64, system: macos, os: macos-15 }
          - { name: macos-x86_64, system: macos, os: macos-15-intel }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Check that the tag names this version
        run: grep --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" pyproject.toml
      - name: Build as root
        if: runner.os == 'Linux'
        run: sudo env "PATH=$PATH" "EVOGUI_PLATFORMS=$EVOGUI_PLATFORMS" python packaging/build.py ${{ matrix.system }}
      - name: Build
        if: runner.os == 'macOS'
        run: python packaging/build.py macos
      - uses: actions/upload-artifact@v4
        with:
          name: download-${{ matrix.name }}
          path: dist/evogui-*
          if-no-files-found: error

  smoke-linux:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: download-linux
          path: dist
      - run: sudo env "EVOGUI_PLATFORMS=$EVOGUI_PLATFORMS" python3 packaging/smoke.py dist/evogui-*
      - uses: actions/upload-artifact@v4
        with:
          name: smoke-linux
          path: dist/smoke

  # On the real systems. Each also finishes the run that Linux began.
  smoke:
    needs: smoke-linux
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: windows, os: windows-latest }
          - { name: macos-arm64, os: macos-15 }
          - { name: macos-x86_64, os: macos-15-intel }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v4
        with:
          name: download-${{ matrix.name }}
          path: dist
      - uses: actions/download-artifact@v4
        with:
          name: smoke-linux
          path: dist/smoke
      - run: python packaging/smoke.py dist/evogui-*
        shell: bash
      - uses: actions/upload-artifact@v4
        with:
          name: smoke-${{ matrix.name }}
          path: dist/smoke

  # A draft, so that someone looks at the screenshots before students see it.
  draft:
    needs: smoke
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: download-*
          merge-multiple: true
      - run: |
          sha256sum evogui-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes evogui-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
