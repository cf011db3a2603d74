#include "polar/level_text.hpp"

#include "polar/level.hpp"
#include "window/unicode.hpp"

#include <array>
#include <iomanip>
#include <locale>
#include <sstream>

namespace polar {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// An optional sign, then digits with at most one point among them.
bool is_decimal(std::string_view word) {
    if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
    const auto digits = std::count_if(word.begin(), word.end(), is_digit);
    const auto points = std::count(word.begin(), word.end(), '.');
    return digits > 0 && points <= 1 && digits + points == std::ssize(word);
}

bool is_control(char32_t c) { return (c < ' ' && c != '\t') || (c >= 0x7f && c <= 0x9f); }

std::string column_after(std::u32string_view before) {
    return "column " + std::to_string(window::characters(before).size() + 1);
}

/// Lines end in LF, CRLF or CR. They come without their comments, which are never decoded and so may hold anything.
template <class Char> std::vector<std::basic_string_view<Char>> split_lines(std::basic_string_view<Char> rest) {
    constexpr std::array<Char, 2> ends{'\r', '\n'};
    std::vector<std::basic_string_view<Char>> lines;
    while (!rest.empty()) {
        const auto line = rest.substr(0, rest.find_first_of(ends.data(), 0, ends.size()));
        lines.push_back(line.substr(0, line.find(Char{'#'})));
        rest.remove_prefix(line.size());
        for (const Char end : ends)
            if (rest.starts_with(end)) rest.remove_prefix(1);
    }
    return lines;
}

/// The lines of a file as UTF-8, with no byte order mark. Notepad and PowerShell write UTF-16.
std::vector<std::string> read_lines(std::string_view bytes, std::string_view file) {
    const bool big_endian = bytes.starts_with("\xfe\xff");
    if (!big_endian && !bytes.starts_with("\xff\xfe")) {
        const auto lines = split_lines(bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0));
        return {lines.begin(), lines.end()};
    }
    if (bytes.size() % 2 != 0) throw LevelError(file, 1, "the file is marked as UTF-16, but ends in half a character");
    std::u16string units;
    for (std::size_t i = 2; i < bytes.size(); i += 2) {
        const auto high = static_cast<unsigned char>(bytes[big_endian ? i : i + 1]);
        const auto low = static_cast<unsigned char>(bytes[big_endian ? i + 1 : i]);
        units += static_cast<char16_t>(high << 8 | low);
    }
    std::vector<std::string> lines;
    for (const std::u16string_view line : split_lines<char16_t>(units)) {
        auto [text, whole] = window::to_utf8(line);
        if (!whole)
            throw LevelError(file, static_cast<int>(lines.size()) + 1,
                             "the file is marked as UTF-16, but " + column_after(window::from_utf8(text).text) +
                                 " holds half a character");
        lines.push_back(std::move(text));
    }
    return lines;
}

} // namespace

Statement::Statement(std::string_view file, int line, std::string_view text) : file_(file), line_(line) {
    bool in_word = false;
    for (const char c : text) {
        if (c == ' ' || c == '\t') {
            in_word = false;
            continue;
        }
        if (!in_word) words_.emplace_back();
        words_.back() += std::tolower(c, std::locale::classic());
        in_word = true;
    }
    if (!done() && (words_[0] == "name" || words_[0] == "hint")) {
        check_free_text(text);
    } else {
        check_ascii(text);
    }
}

void Statement::check_ascii(std::string_view text) const {
    for (std::size_t column = 0; column < text.size(); ++column) {
        const char c = text[column];
        if (c != '\t' && (c < ' ' || c > '~'))
            fail("column " + std::to_string(column + 1) + " holds a character that is not plain ASCII, such as a " +
                 "no-break space, a long dash, an accent or a control code; only a comment may");
    }
}

void Statement::check_free_text(std::string_view text) const {
    const auto [decoded, whole] = window::from_utf8(text);
    const auto control = std::find_if(decoded.begin(), decoded.end(), is_control);
    if (!whole)
        fail("the " + words_[0] + " is not valid UTF-8 at " + column_after(decoded) +
             ", as happens in an encoding such as Windows-1252; save the file as UTF-8");
    if (control != decoded.end())
        fail(column_after(std::u32string(decoded.begin(), control)) + " holds a control code, which a " + words_[0] +
             " may not");
}

bool Statement::number_is_next() const { return !done() && !std::isalpha(words_[next_][0], std::locale::classic()); }

std::string Statement::word(std::string_view what) {
    if (done()) fail(std::string(what) + " is missing");
    return words_[next_++];
}

float Statement::number(std::string_view what, float low, float high) {
    const std::string text = word(what);
    const std::string subject = std::string(what) + " is " + in_quotes(text);
    if (text.find(',') != std::string::npos)
        fail(subject + ", with a comma; write decimals with a point, as in 1.5, and put spaces between numbers");
    if (!is_decimal(text)) fail(subject + ", which is not a plain number such as 12 or -1.5");

    // A stream, because not every standard library has from_chars for floats.
    std::istringstream stream(text);
    stream.imbue(std::locale::classic());
    float value = 0;
    if (!(stream >> value) || value < low || value > high)
        fail(subject + ", but must be from " + spelled(low) + " to " + spelled(high));
    return value;
}

int Statement::whole_number(std::string_view what, int low, int high) {
    const float value = number(what, static_cast<float>(low), static_cast<float>(high));
    if (value != std::floor(value)) fail(std::string(what) + " is " + spelled(value) + ", but must be a whole number");
    return static_cast<int>(value);
}

std::string Statement::rest_as_text(std::string_view what, std::size_t longest) {
    std::string text = word(what);
    while (!done()) text.append(" ").append(word(what));
    const std::size_t count = window::characters(text).size();
    if (count > longest)
        fail(std::string(what) + " has " + std::to_string(count) + " characters, but may have only " +
             std::to_string(longest));
    for (char& c : text) c = std::toupper(c, std::locale::classic());
    return text;
}

void Statement::finish() const {
    if (!done()) fail(in_quotes(words_[next_]) + " is one word too many for " + in_quotes(words_[0]));
}

void Statement::fail(std::string_view cause) const { throw LevelError(file_, line_, cause); }

std::vector<Statement> split_statements(std::string_view bytes, std::string_view file) {
    std::vector<Statement> statements;
    int line = 0;
    for (const std::string& text : read_lines(bytes, file)) {
        Statement statement(file, ++line, text);
        if (!statement.done()) statements.push_back(std::move(statement));
    }
    return statements;
}

std::string in_quotes(std::string_view word) {
    constexpr std::size_t longest = 24;
    return std::string("'").append(word.substr(0, longest)).append(word.size() > longest ? "...'" : "'");
}

// The fewest decimals that read back as the same float. Emscripten's standard library has no to_chars for floats.
std::string spelled(float value) {
    constexpr int most_decimals = 46; // they tell the smallest floats apart
    for (int decimals = 0;; ++decimals) {
        std::stringstream stream;
        stream.imbue(std::locale::classic());
        stream << std::fixed << std::setprecision(decimals) << value;
        float read_back = 0;
        stream >> read_back;
        if (read_back == value || decimals == most_decimals) return stream.str();
    }
}

} // namespace polar
