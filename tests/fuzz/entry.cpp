// What libFuzzer calls. OOZE_FUZZ_TARGET picks the target.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "fuzz/targets.h"

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static const char* const name = std::getenv("OOZE_FUZZ_TARGET");
    for (const fuzz::Target& target : fuzz::kTargets) {
        if (name == nullptr || std::string_view(name) != target.name) continue;
        target.run({reinterpret_cast<const char*>(data), size});
        return 0;
    }
    std::abort();
}
