#pragma once

#include <string>
#include <vector>

namespace bench {

std::vector<std::string> names();

/// `ooze bench`. An empty name runs every benchmark, except the GPU ones where there is only a software driver.
void run(const std::string& name, bool as_json);

} // namespace bench
