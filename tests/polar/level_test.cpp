#include "polar/playing.hpp"

#include <fstream>
#include <locale>

namespace {

using polar::Level;
using polar::read_level;

const std::filesystem::path sample_file = CAROM_SOURCE_DIR "/tests/compat/polar_v1.level";

std::string sample_text() { return to_text(polar::load_level(sample_file)); }

std::string replaced(const std::string& text, char from, std::string_view to) {
    std::string result;
    for (const char c : text) result += c == from ? to : std::string_view(&c, 1);
    return result;
}

template <class Read> std::string error_from(Read read) {
    try {
        read();
    } catch (const polar::LevelError& error) {
        return error.what();
    }
    return "no error";
}

void check_refused(const std::string& text, const std::string& start) {
    const std::string error = error_from([&] { return read_level(text, "a.level"); });
    CHECK(error.substr(0, start.size()) == start);
}

std::string repeated(std::string_view text, int times) {
    std::string result;
    for (int i = 0; i < times; ++i) result += text;
    return result;
}

std::string utf16_file(std::u16string_view text, bool big_endian) {
    std::string bytes = big_endian ? "\xfe\xff" : "\xff\xfe";
    for (const char16_t unit : text)
        for (const int shift : {big_endian ? 8 : 0, big_endian ? 0 : 8}) bytes += static_cast<char>(unit >> shift);
    return bytes;
}

Level level_with(const std::string& statement) { return test::level_of("hero 1 1\nstar 2 2\n" + statement); }

} // namespace

TEST_CASE("the version 1 sample still reads as it did") {
    const Level expected{.name = "VERSION ONE",
                         .hint = "EVERY KEYWORD, ONCE WITH ITS DEFAULTS AND ONCE WITHOUT.",
                         .arena = {24, 16},
                         .health = 5,
                         .goal = 2,
                         .hero = {2, 8},
                         .stars = {{6, 8}, {12.5f, 3.25f}, {20, 14}},
                         .walls = {{{10, 6}, {10, 12}}},
                         .mobs = {{{16, 8}, 0.7f, {0, 0}}, {{18, 4}, 1.25f, {-1.5f, 2}}},
                         .lasers = {{{4, 12}, {4, 16}, 0}, {{12, 12}, {18, 12}, -30}},
                         .turrets = {{{22, 2}, {90}, 2, 6}, {{22, 8}, {135, 180, -135}, 1.5f, 4}}};
    CHECK(polar::load_level(sample_file) == expected);
    CHECK(read_level(to_text(expected), "printed") == expected);
}

TEST_CASE("a level needs only a hero and a star") {
    CHECK(to_text(test::level_of("star 3 4\nstar +5. .5\nhero 1 2")) ==
          "polar 1\nname UNTITLED\narena 32 18\nhealth 3\ngoal 2\nhero 1 2\nstar 3 4\nstar 5 0.5\n");
}

TEST_CASE("settings may follow what they govern, and options come in any order") {
    CHECK(test::level_of("hero 50 50\nstar 2 2\nturret 9 9 speed 3 aim 1 2 every 4\narena 60 60") ==
          test::level_of("arena 60 60\nhero 50 50\nstar 2 2\nturret 9 9 aim 1 2 every 4 speed 3"));
}

TEST_CASE("however it was typed or saved, a level reads the same") {
    const std::string plain = sample_text();
    std::string upper = plain;
    std::string lower = plain;
    std::string little_endian = "\xff\xfe";
    std::string big_endian = "\xfe\xff";
    for (std::size_t i = 0; i < plain.size(); ++i) {
        upper[i] = std::toupper(plain[i], std::locale::classic());
        lower[i] = std::tolower(plain[i], std::locale::classic());
        little_endian += {plain[i], '\0'};
        big_endian += {'\0', plain[i]};
    }
    for (const std::string& text :
         {upper, lower, little_endian, big_endian, "\xef\xbb\xbf" + plain, "\n# title\n\n" + plain,
          plain.substr(0, plain.size() - 1), replaced(plain, '\n', "\r\n"), replaced(plain, '\n', "\r"),
          replaced(plain, '\n', " \t\n\n  "), replaced(plain, '\n', "# caf\xc3\xa9, 1,5\n"), replaced(plain, ' ', "\t"),
          replaced(plain, ' ', "   ")}) {
        CAPTURE(text);
        CHECK(to_text(read_level(text, "variant")) == plain);
    }
}

TEST_CASE("a name and a hint take any text, in UTF-8 or UTF-16") {
    const Level level = polar::load_level(CAROM_SOURCE_DIR "/tests/compat/polar_v1_unicode.level");
    CHECK(level.name == "CAF\u00e9");
    CHECK(level.hint == "DON\u2019T STOP\u00a0! CAFE\u0301 \u661f \U0001f31f");
    CHECK(read_level(to_text(level), "printed") == level);
    CHECK(read_level("\xef\xbb\xbf" + to_text(level), "marked") == level);
    const std::u16string text = u"polar 1\r\nNAME\tCaf\u00e9\r\nhero 4 9\r\nstar 16 9\r\n"
                                u"hint Don\u2019t stop\u00a0! Cafe\u0301 \u661f \U0001f31f";
    for (const bool big_endian : {false, true}) {
        CHECK(read_level(utf16_file(text, big_endian), "wide") == level);
        // Half of each of these is the byte of a line end or of #.
        CHECK(
            read_level(utf16_file(u"polar 1\nhero 1 1\nstar 2 2\nname \u010a\u0d0a\u2323", big_endian), "wide").name ==
            "\u010a\u0d0a\u2323");
    }
}

TEST_CASE("the length of a name or a hint is in characters as a reader counts them") {
    for (const std::string character :
         {"\u00e9", "E\u0301", "E\u0323\u0302", "\u00a0", "\u661f", "\u304b\u3099", "\U0001f31f", "\u2764\ufe0f",
          "1\ufe0f\u20e3", "\U0001f44d\U0001f3fd", "\U0001f1eb\U0001f1f7", "\U0001f469\u200d\U0001f680"}) {
        CAPTURE(character);
        const Level level = level_with("name " + repeated(character, 30) + "\nhint " + repeated(character, 80));
        CHECK(level.name == repeated(character, 30));
        CHECK(level.hint == repeated(character, 80));
        CHECK(read_level(to_text(level), "printed") == level);
        check_refused("polar 1\nname " + repeated(character, 31), "a.level:2: the name has 31 characters");
        check_refused("polar 1\nhint " + repeated(character, 81), "a.level:2: the hint has 81 characters");
    }
    check_refused("polar 1\nname e" + repeated("\u0301", 30 * 16), "a.level:2: the name has 31 characters");
}

TEST_CASE("broken text is refused in a name or a hint, and passed over in a comment") {
    // Windows-1252 three times, then UTF-8 that is cut short, overlong, a surrogate, and past the last code point.
    for (const std::string bytes :
         {"\xe9", "\xe9 noir", "\x92t", "\xf0\x9f\x8c", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80"}) {
        CAPTURE(bytes);
        check_refused("polar 1\nname \u661fe\u0301" + bytes,
                      "a.level:2: the name is not valid UTF-8 at column 8, as happens in an encoding such as "
                      "Windows-1252; save the file as UTF-8");
        check_refused("polar 1\nhint " + bytes + "# note", "a.level:2: the hint is not valid UTF-8 at column 6");
        CHECK(level_with("name \u00e9#" + bytes).name == "\u00e9");
    }
    for (const char16_t half : {u'\xd83c', u'\xdf1f'}) {
        const std::u16string start = u"polar 1\nhero 1 1\nstar 2 2\nname \u00e9";
        for (const char16_t* const rest : {u"", u"x\n"}) {
            check_refused(utf16_file(start + half + rest, false),
                          "a.level:4: the file is marked as UTF-16, but column 7 holds half a character");
            CHECK(read_level(utf16_file(start + u'#' + half + rest, false), "wide").name == "\u00e9");
        }
    }
}

TEST_CASE("a locale with a decimal comma changes nothing") {
    struct Comma : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        char do_thousands_sep() const override { return '.'; }
        std::string do_grouping() const override { return "\3"; }
    };
    const std::string plain = sample_text();
    const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Comma));
    std::string abroad;
    const std::string error = error_from([&] { abroad = sample_text(); });
    std::locale::global(before);
    CHECK(error == "no error");
    CHECK(abroad == plain);
}

TEST_CASE("a bad statement gets its file, line and cause") {
    const std::pair<std::string, std::string> cases[] = {
        {"star 1,5 2", "the star's x is '1,5', with a comma"},
        {"star 1, 2", "the star's x is '1,', with a comma"},
        {"star 1", "the star's y is missing"},
        {"star 1 2 3", "'3' is one word too many for 'star'"},
        {"star nan 2", "the star's x is 'nan', which is not a plain number"},
        {"star 1e1 2", "the star's x is '1e1', which is not a plain number"},
        {"star 1.2.3 2", "the star's x is '1.2.3', which is not a plain number"},
        {"star - 2", "the star's x is '-', which is not a plain number"},
        {"star 2 18", "the star's y is '18', but must be from 0.5 to 17.5"},
        {"star 2 " + std::string(400, '9'), "the star's y is '999999999999999999999999...', but must be from"},
        {"star\xc2\xa0 2 2", "column 5 holds a character that is not plain ASCII"},
        {std::string("star\0 2 2", 9), "column 5 holds a character that is not plain ASCII"},
        {"name\u00a0Caf\u00e9", "column 5 holds a character that is not plain ASCII"},
        {"nmae Caf\u00e9", "column 9 holds a character that is not plain ASCII"},
        {"star 2 " + repeated("\u00e9", 30), "column 8 holds a character that is not plain ASCII"},
        {"name \u00e9\x1b", "column 7 holds a control code, which a name may not"},
        {"name a\x7f", "column 7 holds a control code"},
        {std::string("name a\0b", 8), "column 7 holds a control code"},
        {"hint \U0001f31f\xc2\x85", "column 7 holds a control code, which a hint may not"},
        {"stra 1 2", "'stra' is not a keyword"},
        {"hero 2 2", "'hero' is given twice"},
        {"polar 1", "'polar' is given twice"},
        {"name", "the name is missing"},
        {"name " + std::string(31, 'x'), "the name has 31 characters, but may have only 30"},
        {"health 2.5", "health is 2.5, but must be a whole number"},
        {"health 0", "health is '0', but must be from 1 to 10"},
        {"goal 3", "the goal is 3 stars, but the level has only 2"},
        {"arena 4 4", "the arena's width is '4', but must be from 8 to 100"},
        {"wall 2 2 2 2", "the wall's ends must be at least 0.1 apart"},
        {"mob 2 2 size 1", "'size' is not an option here; a mob has radius and velocity"},
        {"mob 2 2 radius 1 radius 2", "'radius' is given twice"},
        {"mob 2 2 radius -1", "the mob's radius is '-1', but must be from 0.2 to 3"},
        {"laser 1 1 2 2 turn", "the laser's turn is missing"},
        {"turret 2 2", "a turret needs from 1 to 16 directions"},
        {"turret 2 2 aim 0 22,5", "the turret's aim is '22,5', with a comma"},
        {"turret 2 2 aim 0 every 0", "the time between shots is '0', but must be from 0.2 to 60"},
    };
    for (const auto& [statement, cause] : cases)
        check_refused("polar 1\r\n\r\n# note\r\nhero 1 1\r\nstar 3 3\r\n" + statement + "\r\nstar 4 4",
                      "a.level:6: " + cause);
}

TEST_CASE("a file that is not a whole version 1 level is refused") {
    check_refused("", "a.level:1: the file says nothing");
    check_refused("\nhero 1 1", "a.level:2: a level must begin with the line 'polar 1'");
    check_refused("polar 2\nportal 1 1", "a.level:1: this level has format version 2");
    check_refused("polar 1\nstar 1 1", "a.level:2: the level ends with no hero");
    check_refused("polar 1\nhero 1 1", "a.level:2: the level ends with no star");
    check_refused("\xff\xfep", "a.level:1: the file is marked as UTF-16");
}

TEST_CASE("the limits are exact") {
    std::string text = "polar 1\nhero 1 1\n";
    for (int things = 1; things < 500; ++things) text += "star 2 2\n";
    CHECK(read_level(text, "full").goal == 499);
    check_refused(text + "mob 3 3", "a.level:502: a level may place only 500 things");

    const std::filesystem::path file = "largest.level";
    text.resize(polar::largest_level_file, ' ');
    std::ofstream(file, std::ios::binary) << text;
    CHECK(polar::load_level(file).goal == 499);
    std::ofstream(file, std::ios::binary) << text << ' ';
    CHECK(error_from([&] { return polar::load_level(file); }) ==
          "largest.level: the file is over 1 MB, too large for a level");
    std::filesystem::remove(file);
}

TEST_CASE("a path that is no level file is named") {
    CHECK(error_from([] { return polar::load_level("absent.level"); }).starts_with("absent.level: "));
    CHECK(error_from([] { return polar::load_level("."); }) == ".: this is a folder, not a file");
    CHECK(error_from([] { return polar::load_levels("absent"); }).starts_with("absent: "));
}
