name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  build:
    name: ${{ matrix.script }} on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        # The .deb runs on the C library that it was built with, or a later one.
        system: [ubuntu-22.04, macos-latest, windows-latest]
        script: [test, package]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
          cache: npm
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup update stable && rustup default stable
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ matrix.system }}-${{ matrix.script }}
      - run: npm run ${{ matrix.script }}
      - if: matrix.script == 'package'
        uses: actions/upload-artifact@v4
        with:
          name: installer-${{ runner.os }}
          if-no-files-found: error
          path: |
            target/release/bundle/deb/*.deb
            target/release/bundle/dmg/*.dmg
            target/release/bundle/nsis/*.exe
      - if: failure() && matrix.script == 'test'
        uses: actions/upload-artifact@v4
        with:
          name: test-results-${{ runner.os }}
          if-no-files-found: ignore
          path: test-results
