# The tests and the golden hashes with each system's own compiler: g++, MSVC and Apple's clang.
# This workflow has never been run. `scripts/packages workflow` checks it with actionlint.
name: Build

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
  test:
    name: ${{ matrix.project.name }} on ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2022, macos-15]
        # The hashes are a job of their own, so that a test that fails to compile does not hide them.
        project:
          - {name: Tests, source: ., options: -DCAROM_BUILD_BENCH=OFF}
          - {name: Hashes, source: .github/hashes, options: ""}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      # Elsewhere CMake fetches doctest, and leaves out the tests whose library it does not find.
      - name: Install the libraries of the tests and the games
        if: runner.os == 'Linux' && matrix.project.name == 'Tests'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends doctest-dev libsdl2-dev libstb-dev libtbb-dev

      - name: Configure
        run: cmake -S "${{ matrix.project.source }}" -B build -DCMAKE_BUILD_TYPE=Release ${{ matrix.project.options }}

      - name: Build
        run: cmake --build build --config Release --parallel 3

      - name: Test
        run: ctest --test-dir build --build-config Release --parallel 3 --output-on-failure --no-tests=error
