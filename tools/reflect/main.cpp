// The build's shader tool. It reads compiled shaders with SPIRV-Cross, and writes C++. See docs/kernels.md.
#include <cstdio>

#include "kernels.h"
#include "layouts.h"

int main(int count, char** values) try {
    const std::vector<std::string> arguments(values + 1, values + count);
    if (arguments.size() < 4 || (arguments[0] != "kernels" && arguments[0] != "layouts"))
        throw std::runtime_error("the arguments are: kernels|layouts BUILD_FOLDER SOURCE_ROOT SHADER...");
    const reflect::Path folder = arguments[1];
    const reflect::Path root = arguments[2];
    std::vector<reflect::ShaderFiles> shaders;
    for (const std::string& shader : std::span(arguments).subspan(3)) shaders.emplace_back(root / shader, folder);
    if (arguments[0] == "kernels") {
        reflect::write_kernels(shaders, folder);
    } else {
        reflect::write_layout_checks(shaders, root, folder / "layout_checks.cpp");
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "ooze_reflect: %s\n", error.what());
    return 1;
}
