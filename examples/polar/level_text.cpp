#include "polar/level_text.hpp"

#include "polar/level.hpp"

#include <array>
#include <charconv>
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

/// Drops a byte order mark. UTF-16, which Notepad and PowerShell write, is narrowed; since only comments may hold
/// anything but ASCII, one stand-in serves for every other character.
std::string decode(std::string_view bytes, std::string_view file) {
    if (bytes.starts_with("\xef\xbb\xbf")) return std::string(bytes.substr(3));
    const bool big_endian = bytes.starts_with("\xfe\xff");
    if (!big_endian && !bytes.starts_with("\xff\xfe")) return std::string(bytes);
    if (bytes.size() % 2 != 0) throw LevelError(file, 1, "the file is marked as UTF-16, but ends in half a character");
    std::string text;
    for (std::size_t i = 2; i < bytes.size(); i += 2) {
        const char high = bytes[big_endian ? i : i + 1];
        text += high == 0 ? bytes[big_endian ? i + 1 : i] : '\x80';
    }
    return text;
}

} // namespace

Statement::Statement(std::string_view file, int line, std::string_view text) : file_(file), line_(line) {
    bool in_word = false;
    for (std::size_t column = 0; column < text.size() && text[column] != '#'; ++column) {
        const char c = text[column];
        if (c == ' ' || c == '\t') {
            in_word = false;
            continue;
        }
        if (c < ' ' || c > '~')
            fail("column " + std::to_string(column + 1) + " holds a character that is not plain ASCII, such as a " +
                 "no-break space, a long dash, an accent or a control code; only a comment may");
        if (!in_word) words_.emplace_back();
        words_.back() += std::tolower(c, std::locale::classic());
        in_word = true;
    }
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
    if (text.size() > longest)
        fail(std::string(what) + " has " + std::to_string(text.size()) + " characters, but may have only " +
             std::to_string(longest));
    for (char& c : text) c = std::toupper(c, std::locale::classic());
    return text;
}

void Statement::finish() const {
    if (!done()) fail(in_quotes(words_[next_]) + " is one word too many for " + in_quotes(words_[0]));
}

void Statement::fail(std::string_view cause) const { throw LevelError(file_, line_, cause); }

std::vector<Statement> split_statements(std::string_view bytes, std::string_view file) {
    const std::string text = decode(bytes, file);
    std::vector<Statement> statements;
    std::string_view rest = text;
    for (int line = 1; !rest.empty(); ++line) {
        const std::size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
        Statement statement(file, line, rest.substr(0, end));
        if (!statement.done()) statements.push_back(std::move(statement));
        rest.remove_prefix(end);
        if (rest.starts_with('\r')) rest.remove_prefix(1);
        if (rest.starts_with('\n')) rest.remove_prefix(1);
    }
    return statements;
}

std::string in_quotes(std::string_view word) {
    constexpr std::size_t longest = 24;
    return std::string("'").append(word.substr(0, longest)).append(word.size() > longest ? "...'" : "'");
}

std::string spelled(float value) {
    std::array<char, 64> digits{};
    return {digits.data(),
            std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::fixed).ptr};
}

} // namespace polar
