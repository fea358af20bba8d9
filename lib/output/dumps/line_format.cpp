#include "lib/output/dumps/line_format.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <utility>

namespace mdaccel {
namespace {

using ArgumentType = LineFormat::Argument::Type;

constexpr std::size_t most_digits_of_a_size = 2;
// The largest double has 309 digits before the point, and a conversion asks for at most 99 after it.
constexpr std::size_t longest_conversion = 512;

constexpr std::array<double, 14> powers_of_ten{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13};
// A product below this is off by at most 6e-8, and so rounds as the exact one does unless it is that close to a tie.
constexpr int most_quick_digits = 9;
constexpr double least_distance_from_tie = 1e-6;
// Beyond this, %g prints an exponent.
constexpr int most_leading_zeros = 4;

std::string_view take_any_of(std::string_view& text, const char* letters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(taken.size());
  return taken;
}

int size_in(std::string_view digits) {
  int size = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), size);
  return size;
}

bool suits(ArgumentType type, std::string_view length, char letter) {
  const auto is_among = [letter](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
  if (type == ArgumentType::name) return length.empty() && letter == 's';
  if (type == ArgumentType::floating) return length.size() < 2 && is_among("aAeEfFgG");
  const bool is_big = length == "ll" || (length == "l" && sizeof(long) == sizeof(long long));
  return (type == ArgumentType::integer ? length.empty() : is_big) && is_among("diouxX");
}

// Prints what %f or %g would, if one multiplication is sure to give the digits. Returns null otherwise.
char* print_few_digits(double number, char letter, int precision, char* text) {
  const double size = std::abs(number);
  if (precision > most_quick_digits) return nullptr;
  int decimals = precision;
  if (letter == 'g') {
    if (precision == 0) return nullptr;
    decimals = 0;
    while (size != 0 && size * powers_of_ten[decimals] < powers_of_ten[precision - 1]) {
      if (++decimals == precision + most_leading_zeros) return nullptr;
    }
  }
  const double scaled = size * powers_of_ten[decimals];
  if (scaled + 1 >= powers_of_ten[letter == 'g' ? precision : most_quick_digits]) return nullptr;
  auto digits = static_cast<std::uint32_t>(scaled);
  const double excess = scaled - digits - 0.5;
  if (std::abs(excess) < least_distance_from_tie) return nullptr;
  if (excess > 0) ++digits;
  for (; letter == 'g' && decimals > 0 && digits % 10 == 0; digits /= 10) --decimals;

  if (std::signbit(number)) *text++ = '-';
  char* const first = text;
  for (int place = 0; place <= decimals || digits > 0; ++place, digits /= 10) {
    if (place == decimals && place > 0) *text++ = '.';
    *text++ = static_cast<char>('0' + digits % 10);
  }
  std::reverse(first, text);
  return text;
}

}  // namespace

bool LineFormat::append(std::string_view format, const std::vector<Argument>& arguments) {
  auto argument = arguments.begin();
  while (!format.empty()) {
    if (format[0] == '%' && format.substr(0, 2) != "%%") {
      if (argument == arguments.end() || !take_conversion(format, *argument++)) return false;
    } else {
      ending_ += format[0];
      format.remove_prefix(format[0] == '%' ? 2 : 1);
    }
  }
  return true;
}

bool LineFormat::take_conversion(std::string_view& format, const Argument& argument) {
  const char* const start = format.data();
  format.remove_prefix(1);
  const std::string_view flags = take_any_of(format, "-+ #0");
  const std::string_view width = take_any_of(format, "0123456789");
  const std::string_view point = take_any_of(format, ".");
  const std::string_view precision = take_any_of(format, "0123456789");
  std::string specification(start, format.data());
  const std::string_view length = take_any_of(format, "l");
  if (format.empty() || point.size() > 1 || std::max(width.size(), precision.size()) > most_digits_of_a_size ||
      !suits(argument.type, length, format[0]))
    return false;
  const char letter = format[0];
  format.remove_prefix(1);
  specification.append(argument.type == ArgumentType::big_integer ? "ll" : "") += letter;

  // A program that has LAMMPS as a library may have chosen another decimal point.
  const bool is_plain_floating =
      (letter == 'e' || letter == 'f' || letter == 'g') && std::string_view(std::localeconv()->decimal_point) == ".";
  const bool is_plain_integer = (letter == 'd' || letter == 'i') && point.empty();
  constexpr int default_precision = 6;
  Conversion& conversion =
      conversions_.emplace_back(Conversion{std::exchange(ending_, {}), argument, specification, letter, size_in(width),
                                           point.empty() ? default_precision : size_in(precision), flags == "-",
                                           (flags.empty() || flags == "-") && (is_plain_floating || is_plain_integer)});
  for (std::string& name : conversion.argument.names) {
    std::vector<char> text(name.size() + longest_conversion);
    std::snprintf(text.data(), text.size(), specification.c_str(), name.c_str());
    name = text.data();
  }
  return true;
}

char* LineFormat::Conversion::print_plainly(double number, char* text) const {
  char* const limit = text + longest_conversion;
  if (argument.type == ArgumentType::integer) return std::to_chars(text, limit, static_cast<int>(number)).ptr;
  if (argument.type == ArgumentType::big_integer) return std::to_chars(text, limit, static_cast<long long>(number)).ptr;
  if (!std::isfinite(number)) return nullptr;
  if (char* end = letter == 'e' ? nullptr : print_few_digits(number, letter, precision, text)) return end;
#ifdef __cpp_lib_to_chars
  using Form = std::chars_format;
  const Form form = letter == 'e' ? Form::scientific : letter == 'f' ? Form::fixed : Form::general;
  return std::to_chars(text, limit, number, form, precision).ptr;
#else
  return nullptr;
#endif
}

char* LineFormat::Conversion::print(double number, char* text) const {
  char* const end = is_plain ? print_plainly(number, text) : nullptr;
  if (end == nullptr) {
    const auto print_as = [&](auto value) {
      return text + std::snprintf(text, longest_conversion, specification.c_str(), value);
    };
    if (argument.type == ArgumentType::floating) return print_as(number);
    return argument.type == ArgumentType::integer ? print_as(static_cast<int>(number))
                                                  : print_as(static_cast<long long>(number));
  }
  if (end - text >= width) return end;
  if (is_left_aligned) {
    std::fill(end, text + width, ' ');
  } else {
    std::fill(text, std::copy_backward(text, end, text + width), ' ');
  }
  return text + width;
}

void LineFormat::print(const double* rows, std::size_t count, int width, std::string& text) const {
  std::size_t longest_line = ending_.size();
  for (const Conversion& conversion : conversions_) {
    longest_line += conversion.text_before.size() + longest_conversion;
    for (const std::string& name : conversion.argument.names) longest_line += name.size();
  }
  // The texts between numbers are too short for a call of memcpy.
  const auto put = [](const std::string& letters, char* end) {
    for (const char letter : letters) *end++ = letter;
    return end;
  };
  std::vector<char> line(longest_line);
  for (const double* row = rows; count > 0; --count, row += width) {
    char* end = line.data();
    for (const Conversion& conversion : conversions_) {
      const Argument& argument = conversion.argument;
      const double number = row[argument.column];
      end = put(conversion.text_before, end);
      end = argument.type == ArgumentType::name ? put(argument.names.at(static_cast<int>(number) - 1), end)
                                                : conversion.print(number, end);
    }
    text.append(line.data(), put(ending_, end) - line.data());
  }
}

}  // namespace mdaccel
