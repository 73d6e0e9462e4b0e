name: Build
on: [push, pull_request]
permissions:
  contents: read

jobs:
  library:
    name: The library with ${{ matrix.compiler }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: windows-latest, compiler: MSVC}
          - {os: macos-latest, compiler: Apple Clang}
          - {os: ubuntu-latest, compiler: GCC}
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Install glslc
        run: |
          case $RUNNER_OS in
          Linux) sudo apt-get update && sudo apt-get install --yes glslc ;;
          macOS) brew install shaderc ;;
          Windows) echo "CMAKE_TOOLCHAIN_FILE=$VCPKG_INSTALLATION_ROOT/scripts/buildsystems/vcpkg.cmake" >>"$GITHUB_ENV" ;;
          esac
      - run: cmake --preset library -DOOZE_BUILD_PACKAGE_CHECK=ON
      - run: cmake --build --preset library --parallel 3
      - run: ctest --test-dir build/library --build-config Release --output-on-failure --no-tests=error

  tests:
    name: Every test on Debian
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: scripts/test
      - run: scripts/test-web
