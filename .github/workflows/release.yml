name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The program needs a C library as new as its builder's, so build on the oldest Linux.
          - os: ubuntu-24.04
            name: linux-x86_64
            program: dist/phonoscope/phonoscope
            pack: tar -czf ../release/phonoscope-linux-x86_64.tar.gz phonoscope
          - os: macos-latest
            name: macos-arm64
            program: dist/Phonoscope.app/Contents/MacOS/phonoscope
            pack: ditto -c -k --keepParent Phonoscope.app ../release/phonoscope-macos-arm64.zip
          - os: windows-latest
            name: windows-x86_64
            program: dist/phonoscope/phonoscope.exe
            pack: 7z a ../release/phonoscope-windows-x86_64.zip phonoscope
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          # On 3.11, an exception in a method that Qt calls can crash the process.
          python-version: "3.12"
      - name: Run the tests
        run: python run.py test
      - name: Build
        run: |
          python -m pip install . pyinstaller
          pyinstaller --noconfirm build.spec
      - name: Self-test the standalone program
        if: runner.os != 'Linux'
        run: ${{ matrix.program }} self-test --screenshots screenshots
      - name: Self-test the standalone program on a virtual screen
        if: runner.os == 'Linux'
        run: xvfb-run -a ${{ matrix.program }} self-test --screenshots screenshots
      - name: Pack
        run: mkdir release && cd dist && ${{ matrix.pack }}
      - uses: actions/upload-artifact@v7
        with:
          name: program-${{ matrix.name }}
          path: release/
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: screenshots-${{ matrix.name }}
          path: screenshots/

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v8
        with:
          pattern: program-*
          merge-multiple: true
          path: release
      - name: Build the wheel
        run: pipx run build --outdir release
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" release/* --draft --generate-notes
