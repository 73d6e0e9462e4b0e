#include "stage/ply_check.h"

#include <cstdint>
#include <map>
#include <sstream>
#include <vector>

#include "stage/errors.h"

namespace stage {
namespace {

/// In bytes.
struct Property {
    int count_size; ///< 0 unless it is a list
    int value_size;
};

struct Element {
    std::string name;
    uint64_t count = 0;
    std::vector<Property> properties;
};

struct Header {
    std::string format;
    std::vector<Element> elements;
};

int size_of(const std::string& type) {
    static const std::map<std::string, int> kSizes = {{"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},
                                                      {"short", 2}, {"ushort", 2},  {"int16", 2},  {"uint16", 2},
                                                      {"int", 4},   {"uint", 4},    {"int32", 4},  {"uint32", 4},
                                                      {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
    if (!kSizes.contains(type)) throw BadInput("it is broken: its header has a property of no known type");
    return kSizes.at(type);
}

Header read_header(std::istream& file) {
    Header header;
    for (std::string line; std::getline(file, line);) {
        std::istringstream words(line);
        std::string keyword, first, second, third;
        words >> keyword >> first >> second >> third;
        if (keyword == "end_header") return header;
        if (keyword == "format") header.format = first;
        if (keyword == "element") header.elements.push_back({first, std::strtoull(second.c_str(), nullptr, 10), {}});
        if (keyword != "property" || header.elements.empty()) continue;
        header.elements.back().properties.push_back(first == "list" ? Property{size_of(second), size_of(third)}
                                                                    : Property{0, size_of(first)});
    }
    throw BadInput("it is broken: it has no whole PLY header");
}

/// Meaningful only for a whole number.
uint64_t read_value(std::istream& file, const std::string& format, int size) {
    if (format == "ascii") {
        std::string word;
        file >> word;
        return std::strtoull(word.c_str(), nullptr, 10);
    }
    uint64_t value = 0;
    for (int i = 0; i < size; ++i)
        value |= uint64_t(file.get() & 255) << 8 * (format == "binary_big_endian" ? size - 1 - i : i);
    return value;
}

} // namespace

void require_whole_ply(const std::string& bytes) {
    std::istringstream file(bytes);
    const Header header = read_header(file);
    for (const Element& element : header.elements) {
        for (uint64_t i = 0; i < element.count; ++i) {
            for (const Property& property : element.properties) {
                uint64_t values = property.count_size > 0 ? read_value(file, header.format, property.count_size) : 1;
                for (; values > 0 && file; --values) read_value(file, header.format, property.value_size);
            }
            if (file && !element.properties.empty()) continue;
            throw BadInput("it is broken: it ends at " + element.name + " " + std::to_string(i + 1) + " of " +
                           std::to_string(element.count));
        }
    }
}

} // namespace stage
