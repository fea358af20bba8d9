#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mdaccel {

/// Prints rows of numbers as lines of text. The bytes are printf's, but the usual conversions are many times faster.
class LineFormat {
 public:
  /// Describes what printf would be given for one conversion.
  struct Argument {
    /// Says whether a number is passed as an int, a 64-bit integer or a double, or stands for one of the `names`.
    enum class Type { integer, big_integer, floating, name };

    int column;
    Type type;
    /// The number 1 stands for the first.
    std::vector<std::string> names = {};
  };

  /// Appends one of printf's formats to the line. Returns false, and is then of no use, unless each conversion has an
  /// argument of its type and at most two digits each of width and precision. Arguments may be left over.
  bool append(std::string_view format, const std::vector<Argument>& arguments = {});
  /// Appends a line to `text` for each of `count` rows of `width` numbers.
  void print(const double* rows, std::size_t count, int width, std::string& text) const;

 private:
  /// Holds one conversion, with the text that comes before it.
  struct Conversion {
    std::string text_before;
    Argument argument;
    /// This is the conversion as printf takes it.
    std::string specification;
    char letter;
    int width;
    int precision;
    bool is_left_aligned;
    /// This is true if it has no flag or other part that only printf knows.
    bool is_plain;

    /// Prints a number, and returns the end of the text.
    char* print(double number, char* text) const;
    /// Prints a number without padding, or returns null if that is left to printf.
    char* print_plainly(double number, char* text) const;
  };

  /// Takes the conversion at the start of `format` off it, and returns whether it suits the argument.
  bool take_conversion(std::string_view& format, const Argument& argument);

  std::vector<Conversion> conversions_;
  std::string ending_;
};

}  // namespace mdaccel
