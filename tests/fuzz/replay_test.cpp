// The corpus holds the fuzzers' seeds, and every input that once found a fault.
#include <random>

#include "fuzz/targets.h"
#include "support/machine.h"

namespace {

TEST(Fuzzing, the_corpus_is_taken_or_refused_cleanly) {
    for (const fuzz::Target& target : fuzz::kTargets) {
        int count = 0;
        for (const auto& entry :
             std::filesystem::directory_iterator(test::source_folder() / "tests/fuzz/corpus" / target.name)) {
            EXPECT_NO_THROW(target.run(test::read_file(entry.path()))) << entry.path();
            ++count;
        }
        EXPECT_GT(count, 0) << target.name;
    }
}

TEST(Fuzzing, random_calls_succeed_or_blame_their_arguments) {
    for (uint32_t seed = 1; seed <= 100; ++seed) {
        std::mt19937 random(seed);
        std::string bytes(400, '\0');
        for (char& byte : bytes) byte = char(random());
        EXPECT_NO_THROW(fuzz::calls(bytes)) << seed;
    }
}

} // namespace
