# Tests and packages on all three systems. It has been checked with actionlint, and has not been run.
name: Test and package

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2022, macos-14]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: rustup toolchain install 1.95.0 --profile minimal -c clippy -c rustfmt && rustup default 1.95.0
      - name: Install NASM, for the TLS library
        if: runner.os == 'Windows'
        run: choco install --no-progress nasm && echo 'C:\Program Files\NASM' >>"$GITHUB_PATH"
      - name: Use the runner's Chrome, since Ubuntu's Chromium is a snap
        if: runner.os == 'Linux'
        run: echo "$CHROMEWEBDRIVER" >>"$GITHUB_PATH"
      - name: Lint and test
        run: CARGO_TARGET_DIR=target .ci/run
      - name: Package
        run: ./dev package
      - uses: actions/upload-artifact@v4
        with:
          name: dungeon-${{ matrix.os }}
          path: |
            target/package/*.tar.gz
            target/package/*.zip
          if-no-files-found: error
