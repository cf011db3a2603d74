// Text beyond ASCII. Only a header, so that code with no window can use it too. Nothing here depends on the global
// locale.
#pragma once

#include <algorithm>
#include <array>
#include <cwchar>
#include <locale>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace window {

#ifdef __EMSCRIPTEN__ // Debian's build of its standard library has only the deprecated converters, which take char
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
using Utf8Unit = char;
#else
using Utf8Unit = char8_t;
#endif

/// Text in another encoding, as far as the source was valid.
template <class String> struct Converted {
    String text;
    bool whole = false;
};

[[nodiscard]] inline Converted<std::u32string> from_utf8(std::string_view bytes) {
    const std::basic_string<Utf8Unit> from(bytes.begin(), bytes.end());
    std::u32string to(from.size(), U'\0');
    std::mbstate_t state{};
    const Utf8Unit* read = from.data();
    char32_t* written = to.data();
    std::use_facet<std::codecvt<char32_t, Utf8Unit, std::mbstate_t>>(std::locale::classic())
        .in(state, from.data(), from.data() + from.size(), read, to.data(), to.data() + to.size(), written);
    // libstdc++ 12 lets surrogates through, though UTF-8 has none.
    char32_t* const end = std::find_if(to.data(), written, [](char32_t c) { return c >= 0xd800 && c <= 0xdfff; });
    return {{to.data(), end}, end == written && read == from.data() + from.size()};
}

[[nodiscard]] inline Converted<std::string> to_utf8(std::u16string_view from) {
    std::basic_string<Utf8Unit> to(3 * from.size(), Utf8Unit{});
    std::mbstate_t state{};
    const char16_t* read = from.data();
    Utf8Unit* written = to.data();
    std::use_facet<std::codecvt<char16_t, Utf8Unit, std::mbstate_t>>(std::locale::classic())
        .out(state, from.data(), from.data() + from.size(), read, to.data(), to.data() + to.size(), written);
    return {{to.data(), written}, read == from.data() + from.size()};
}

#ifdef __EMSCRIPTEN__
#pragma clang diagnostic pop
#endif

/// Whether a code point is part of the character before it. This is the common part of Unicode's rules for that.
[[nodiscard]] inline bool continues(std::u32string_view character, char32_t next) {
    constexpr std::size_t longest = 16; // more than any emoji; with it, a limit on characters is one on bytes too
    constexpr char32_t joiner = 0x200d;
    constexpr auto marks = std::to_array<std::pair<char32_t, char32_t>>({
        {0x0300, 0x036f},   // accents
        {0x200c, joiner},   // joiners
        {0x20d0, 0x20ff},   // marks on symbols, such as the keycap
        {0x3099, 0x309a},   // the voicing marks of kana
        {0xfe00, 0xfe0f},   // variation selectors
        {0x1f3fb, 0x1f3ff}, // skin tones
        {0xe0020, 0xe007f}, // tags, which spell the flags of regions
    });
    const auto is_half_a_flag = [](char32_t c) { return c >= 0x1f1e6 && c <= 0x1f1ff; };
    const auto may_be_emoji = [](char32_t c) { return (c >= 0x2190 && c <= 0x2bff) || (c >= 0x1f000 && c <= 0x1faff); };

    if (character.size() == longest) return false;
    if (character.back() == joiner && may_be_emoji(next)) return true;
    if (character.size() == 1 && is_half_a_flag(character.front()) && is_half_a_flag(next)) return true;
    return std::any_of(marks.begin(), marks.end(),
                       [&](const auto& range) { return next >= range.first && next <= range.second; });
}

/// Splits text into what a reader takes for characters: a letter with its accents is one, and so is an emoji.
[[nodiscard]] inline std::vector<std::u32string> characters(std::u32string_view text) {
    std::vector<std::u32string> result;
    for (const char32_t c : text) {
        if (result.empty() || !continues(result.back(), c)) result.emplace_back();
        result.back() += c;
    }
    return result;
}

/// The same for UTF-8, as far as it is valid.
[[nodiscard]] inline std::vector<std::u32string> characters(std::string_view bytes) {
    return characters(from_utf8(bytes).text);
}

} // namespace window
