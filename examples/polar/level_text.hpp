// The spelling of a level file: encodings, line ends, comments, words and numbers. Nothing here depends on the locale.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace polar {

/// One line that says something, taken word by word. Whatever is wrong with it is thrown as a LevelError.
/// It is ASCII, but for the words after `name` or `hint`, which are UTF-8.
class Statement {
public:
    Statement(std::string_view file, int line, std::string_view text);

    [[nodiscard]] int line() const { return line_; }
    [[nodiscard]] bool done() const { return next_ == words_.size(); }
    [[nodiscard]] bool number_is_next() const;

    /// `what` names the value in an error. Words come in lower case, and text in capitals, as far as ASCII goes.
    std::string word(std::string_view what);
    float number(std::string_view what, float low, float high);
    int whole_number(std::string_view what, int low, int high);
    std::string rest_as_text(std::string_view what, std::size_t longest);
    void finish() const;

    [[noreturn]] void fail(std::string_view cause) const;

private:
    void check_ascii(std::string_view text) const;
    void check_free_text(std::string_view text) const;

    std::string_view file_;
    int line_;
    std::vector<std::string> words_;
    std::size_t next_ = 0;
};

/// The lines of a file that are neither blank nor only a comment. They refer to `file`, which must outlive them.
[[nodiscard]] std::vector<Statement> split_statements(std::string_view bytes, std::string_view file);

/// A word as an error shows it: in quotes, and cut short if it is long. It must be ASCII, so that the cut falls
/// between characters; no error quotes a name or a hint.
[[nodiscard]] std::string in_quotes(std::string_view word);

/// The shortest plain decimal that reads back as the same float.
[[nodiscard]] std::string spelled(float value);

} // namespace polar
