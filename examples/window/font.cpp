// A single-stroke font, so that the examples need no font file and no text library.

#include "window/font.hpp"

#include <array>
#include <string_view>

namespace window {
namespace {

// The character, then where the pen goes. A point is two hex digits, x and y, in tenths of a cap height. A point after
// ~ is a corner that the pen rounds on its way to the next one, and | lifts the pen.
constexpr auto outlines = std::to_array<std::string_view>({
    "  ",
    "! 00 06|0a 0a",
    "\" 00 02|20 22",
    "# 30 1a|60 4a|03 73|07 77",
    "$ 62 ~51 31 ~01 03 ~05 35 ~65 67 ~69 39 ~19 08|30 3a",
    "% 70 1a|01 ~00 10 ~30 32 ~33 23 ~03 01|58 ~57 67 ~87 89 ~8a 7a ~5a 58",
    "& 7a 23 ~12 12 ~10 30 ~50 52 ~53 34 ~05 07 ~0a 3a ~6a 76",
    "' 00 02",
    "( 20 ~02 05 06 ~09 2b",
    ") 00 ~22 25 26 ~29 0b",
    "* 20 24|01 43|41 03",
    "+ 33 39|06 66",
    ", 1a 0c",
    "- 06 46",
    ". 0a 0a",
    "/ 50 0a",
    "0 04 ~00 30 ~60 64 66 ~6a 3a ~0a 06 04",
    "1 02 30 3a",
    "2 02 ~10 30 ~60 63 ~64 55 0a 6a",
    "3 00 60 24 34 ~64 67 ~6a 3a ~1a 09",
    "4 40 07 77|54 5a",
    "5 60 10 04 34 ~64 67 ~6a 3a ~1a 09",
    "6 50 40 ~00 05 07 ~0a 3a ~6a 67 ~64 34 ~04 07",
    "7 00 60 2a",
    "8 34 ~14 12 ~10 30 ~50 52 ~54 34 ~04 07 ~0a 3a ~6a 67 ~64 34",
    "9 1a 2a ~6a 65 63 ~60 30 ~00 03 ~06 36 ~66 63",
    ": 04 04|0a 0a",
    "; 14 14|1a 0c",
    "< 52 06 5a",
    "= 04 64|08 68",
    "> 02 56 0a",
    "? 01 ~10 30 ~50 52 ~54 35 ~25 27|2a 2a",
    "@ 66 ~64 44 ~34 36 ~38 48 ~68 66 ~68 78 ~98 95 ~91 51 ~01 06 ~0b 5b 7b",
    "A 0a 40 8a|27 67",
    "B 04 34 ~64 62 ~60 30 00 0a 4a ~7a 77 ~74 44 34",
    "C 81 ~70 50 ~00 05 ~0a 5a ~7a 89",
    "D 00 0a 3a ~8a 85 ~80 30 00",
    "E 60 00 0a 6a|05 55",
    "F 60 00 0a|05 55",
    "G 81 ~70 50 ~00 05 ~0a 5a ~9a 95 55",
    "H 00 0a|70 7a|05 75",
    "I 00 0a",
    "J 50 57 ~5a 2a ~0a 08",
    "K 00 0a|60 06|24 7a",
    "L 00 0a 6a",
    "M 0a 00 47 80 8a",
    "N 0a 00 7a 70",
    "O 05 ~00 50 ~a0 a5 ~aa 5a ~0a 05",
    "P 0a 00 40 ~70 73 ~76 46 06",
    "Q 05 ~00 50 ~a0 a5 ~aa 5a ~0a 05|67 aa",
    "R 0a 00 40 ~70 73 ~76 46 06|46 7a",
    "S 61 ~50 30 ~00 02 ~04 35 ~66 68 ~6a 3a ~1a 09",
    "T 00 80|40 4a",
    "U 00 06 ~0a 4a ~8a 86 80",
    "V 00 4a 80",
    "W 00 3a 61 9a c0",
    "X 00 7a|70 0a",
    "Y 00 45 80|45 4a",
    "Z 00 70 0a 7a",
    "[ 20 00 0b 2b",
    "\\ 00 5a",
    "] 00 20 2b 0b",
    "^ 03 20 43",
    "_ 0b 6b",
    "` 00 12",
    "a 63 6a|66 ~63 33 ~03 06 07 ~0a 3a ~6a 67",
    "b 00 0a|06 ~03 33 ~63 66 67 ~6a 3a ~0a 07",
    "c 54 ~43 33 ~03 06 07 ~0a 3a ~4a 59",
    "d 60 6a|66 ~63 33 ~03 06 07 ~0a 3a ~6a 67",
    "e 06 66 ~63 33 ~03 06 07 ~0a 3a ~5a 69",
    "f 40 30 ~10 12 1a|03 43",
    "g 63 6a ~6d 3d ~2d 1c|66 ~63 33 ~03 06 ~09 39 ~69 66",
    "h 00 0a|06 ~03 33 ~63 66 6a",
    "i 03 0a|00 00",
    "j 23 2b ~2d 0d|20 20",
    "k 00 0a|53 07|26 5a",
    "l 00 08 ~0a 1a",
    "m 03 0a|05 ~03 23 ~43 45 4a|45 ~43 63 ~83 85 8a",
    "n 03 0a|06 ~03 33 ~63 66 6a",
    "o 06 ~03 33 ~63 66 67 ~6a 3a ~0a 07 06",
    "p 03 0d|06 ~03 33 ~63 66 67 ~6a 3a ~0a 07",
    "q 63 6d|66 ~63 33 ~03 06 07 ~0a 3a ~6a 67",
    "r 03 0a|06 ~03 33 43",
    "s 54 ~43 23 ~03 05 ~06 26 ~57 58 ~5a 3a ~1a 09",
    "t 11 18 ~1a 3a 4a|03 43",
    "u 63 6a|03 07 ~0a 3a ~6a 67",
    "v 03 3a 63",
    "w 03 2a 54 8a a3",
    "x 03 6a|63 0a",
    "y 03 3a|63 2c ~1d 0d",
    "z 03 53 0a 5a",
    "{ 30 ~10 12 ~15 05 ~15 19 ~1b 3b",
    "| 00 0b",
    "} 00 ~20 22 ~25 35 ~25 29 ~2b 0b",
    "~ 06 ~15 25 46 ~56 65",
});

float tenths(char digit) { return static_cast<float>(digit <= '9' ? digit - '0' : digit - 'a' + 10) / 10; }

/// A quarter of the ellipse that leaves `from` toward the corner and arrives at `to` from it.
void add_arc(std::vector<Stroke>& strokes, Vec from, Vec corner, Vec to) {
    constexpr int pieces = 8;
    Vec last = from;
    for (int i = 1; i <= pieces; ++i) {
        const Vec turn = heading(pi / 2 * static_cast<float>(i) / pieces);
        const Vec next = from + (corner - from) * turn.y + (to - corner) * (1 - turn.x);
        strokes.push_back({last, next});
        last = next;
    }
}

Glyph trace(std::string_view outline) {
    Glyph shape{.strokes = {}, .width = outline.front() == ' ' ? 0.25f : 0.0f};
    std::size_t at = 2;
    const auto take_point = [&] {
        const Vec point{tenths(outline[at]), tenths(outline[at + 1])};
        at += 3;
        shape.width = std::max(shape.width, point.x);
        return point;
    };
    Vec pen;
    while (at < outline.size()) {
        const Vec from = pen;
        if (at == 2 || outline[at - 1] == '|') {
            pen = take_point();
        } else if (outline[at] == '~') {
            ++at;
            const Vec corner = take_point();
            pen = take_point();
            add_arc(shape.strokes, from, corner, pen);
        } else {
            pen = take_point();
            shape.strokes.push_back({from, pen});
        }
    }
    return shape;
}

/// The plain space, the no-break ones, and those of other widths.
bool is_space(char32_t c) {
    return c == ' ' || c == 0xa0 || (c >= 0x2000 && c <= 0x200a) || c == 0x202f || c == 0x3000;
}

} // namespace

const Glyph& glyph(std::u32string_view character) {
    static const auto glyphs = [] {
        std::array<Glyph, outlines.size()> traced;
        std::transform(outlines.begin(), outlines.end(), traced.begin(), trace);
        return traced;
    }();
    static const Glyph box = trace("? 00 60 6a 0a 00");
    if (character.size() != 1) return box;
    const char32_t letter = is_space(character.front()) ? U' ' : character.front();
    return letter >= ' ' && letter <= '~' ? glyphs[letter - U' '] : box;
}

} // namespace window
