#pragma once

#include <string>
#include <vector>

namespace bench {

std::vector<std::string> names();

/// `ooze bench`. With no name it runs all, but for the GPU's where there is only a software driver.
void run(const std::string& name, bool as_json);

} // namespace bench
