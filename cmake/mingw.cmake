# A toolchain file: builds for 64-bit Windows with Debian's MinGW.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
# GCC does not align Windows's stack for AVX, so the assembler must turn aligned moves into unaligned ones.
set(CMAKE_CXX_FLAGS_INIT -Wa,-muse-unaligned-vector-move)
