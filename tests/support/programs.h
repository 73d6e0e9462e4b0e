// The test programs, and the tests that each one runs.
#pragma once

namespace test {

enum class Program { kUnit, kCpu, kGpu, kApp };

/// The main function of a test program. The CPU and GPU programs link the same solver tests, and each of those tests
/// runs in exactly one of the two.
int run_program(Program program, int argc, char** argv);

} // namespace test
