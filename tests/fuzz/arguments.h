// Makes up the arguments of any function of the C API, from their types.
#pragma once

#include <ooze/ooze.h>

#include <array>
#include <cmath>
#include <cstring>
#include <tuple>

#include "fuzz/dice.h"

namespace fuzz {

/// Mostly within 2 of zero.
inline double any_number(Dice& dice) {
    constexpr std::array kOdd = {1e-30, 1e-6, 30.0, -30.0, 1e6, -1e9, 3e38, double(INFINITY), double(NAN)};
    const uint32_t roll = dice.below(256);
    return roll >= 256 - kOdd.size() ? kOdd[255 - roll] : (roll % 2 == 0 ? 1 : -1) * (roll / 128.0);
}

/// An argument, with room for what it points to.
template <class T>
struct Argument {
    explicit Argument(Dice& dice) {
        if constexpr (requires { value.generation; })
            value = {dice.below(3), 1 + dice.below(9) / 7};
        else if constexpr (std::is_floating_point_v<T>)
            value = T(any_number(dice));
        else if constexpr (std::is_same_v<T, size_t>)
            value = dice.below(4); // of a struct, or of a path
        else
            value = T(dice.below(12)) - 1;
    }
    T get() { return value; }

    T value;
};

template <class T>
struct Argument<T*> {
    explicit Argument(Dice& dice) : is_null(dice.below(32) == 31) {
        if constexpr (std::is_floating_point_v<T> && std::is_const_v<T>) {
            for (size_t i = 0; i < 4; ++i) values[i] = T(any_number(dice));
        }
    }
    T* get() { return is_null ? nullptr : values.data(); }

    bool is_null;
    std::array<std::remove_const_t<T>, 9> values{};
};

template <auto kFunction>
OozeResult call_with_any(OozeWorld* world, Dice& dice) {
    return [&]<class... Types>(OozeResult (*)(OozeWorld*, Types...)) {
        return std::apply([&](auto&&... given) { return kFunction(world, given.get()...); },
                          std::tuple<Argument<Types>...>{Argument<Types>(dice)...});
    }(kFunction);
}

/// Sets a few of a definition's settings, each to an end of its range or to any number.
inline void vary(OozeDefKind kind, void* def, Dice& dice) {
    uint32_t count = 0;
    while (ooze_setting(kind, count) != nullptr) ++count;
    for (uint32_t left = dice.below(8); left > 0; --left) {
        const OozeSetting& setting = *ooze_setting(kind, dice.below(count));
        const uint32_t element = dice.below(setting.count), roll = dice.below(16);
        const double number = roll == 15 ? setting.max : roll == 14 ? setting.min : any_number(dice);
        const auto put = [&](auto value) {
            std::memcpy(static_cast<char*>(def) + setting.offset + element * sizeof value, &value, sizeof value);
        };
        if (setting.type == OOZE_SETTING_DOUBLE)
            put(number);
        else if (setting.type == OOZE_SETTING_FLOAT)
            put(float(number));
        else
            put(int32_t(std::abs(number) < 5e8 ? number * (roll >= 14 ? 1 : 4) : -1));
    }
}

} // namespace fuzz
