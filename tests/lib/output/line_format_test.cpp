#include "lib/output/dumps/line_format.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <limits>
#include <random>

namespace mdaccel::test {
namespace {

using Printed = LineFormat::Argument::Type;

template <typename Value>
void expect_bytes_of_printf(const char* format, Printed type, const std::vector<double>& numbers) {
  LineFormat line;
  ASSERT_TRUE(line.append(format, {{0, type}})) << format;
  for (const double number : numbers) {
    std::array<char, 600> expected{};
    std::snprintf(expected.data(), expected.size(), format, static_cast<Value>(number));
    std::string found;
    line.print(&number, 1, 1, found);
    ASSERT_EQ(found, expected.data()) << format << " of " << std::hexfloat << number;
  }
}

// Has numbers of all sizes, and those on and beside the ties and the powers of ten at which the digits change.
std::vector<double> awkward_numbers() {
  using Limits = std::numeric_limits<double>;
  std::vector<double> numbers{0, Limits::infinity(), Limits::quiet_NaN(), Limits::max(), Limits::denorm_min()};
  std::mt19937_64 random(20);
  for (int exponent = -12; exponent <= 12; ++exponent) {
    std::vector<double> digits{1, 1.5, 2.5, 9.5, 9.995, 9.999995, 9.9999995, 9.999999995, 1.000005, 1.0000005, 1.25};
    for (int k = 0; k < 60; ++k) {
      const double number = std::uniform_real_distribution(1.0, 10.0)(random);
      digits.insert(digits.end(), {number, (std::floor(number * 1e5) + 0.5) / 1e5});
    }
    for (const double mantissa : digits) {
      const double number = mantissa * std::pow(10.0, exponent);
      numbers.insert(numbers.end(), {number, std::nextafter(number, 0), std::nextafter(number, 1e300)});
    }
  }
  for (const double number : std::vector(numbers)) numbers.push_back(-number);
  return numbers;
}

TEST(LineFormats, PrintDoublesAsPrintfDoes) {
  const std::vector<double> numbers = awkward_numbers();
  for (const char* format : {"%g",       "%.0g",    "%.1g",     "%.3g",   "%.9g",
                             "%.10g",    "%20.15g", "%.17lg",   "%-12g|", "%f",
                             "%.f",      "%8.3f",   "%.9f",     "%.12f",  "%99.99f",
                             "%e",       "%.0e",    "%-25.16e", "%+g",    "% 010.4f",
                             "%#g",      "%G",      "%E",       "%a",     "100%% of %g%%\n",
                             "no number"})
    expect_bytes_of_printf<double>(format, Printed::floating, numbers);
}

TEST(LineFormats, PrintIntegersAsPrintfDoes) {
  const std::vector<double> numbers{0, 1, -1, 42, -512, 100000, 2147483647, -2147483648.0};
  for (const char* format : {"%d", "%i ", "%8d", "%-8d|", "%08d", "%+d", "%.4d", "%x", "%u"})
    expect_bytes_of_printf<int>(format, Printed::integer, numbers);
  for (const char* format : {"%lld", "%20lld", "%+lld"})
    expect_bytes_of_printf<long long>(format, Printed::big_integer, {0, -7, 5e15});
}

TEST(LineFormats, TakeColumnsAndNamesInTheOrderOfTheArguments) {
  const std::string long_name(700, 'C');
  LineFormat line;
  ASSERT_TRUE(line.append("%-3s:%g", {{1, Printed::name, {"H", long_name}}, {2, Printed::floating}}));
  ASSERT_TRUE(line.append(" %d\n", {{0, Printed::integer}, {1, Printed::integer}}));
  const std::vector<double> rows{7, 1, 0.5, 8, 2, -1.5};
  std::string text = "header\n";
  line.print(rows.data(), 2, 3, text);
  EXPECT_EQ(text, "header\nH  :0.5 7\n" + long_name + ":-1.5 8\n");
}

TEST(LineFormats, RefuseWhatDoesNotSuitTheArguments) {
  for (const char* format : {"%d", "%s", "%n", "%g %g", "%", "%*g", "%.*g", "%1$g", "%Lg", "%100g", "%.100g", "%..3g"})
    EXPECT_FALSE(LineFormat().append(format, {{0, Printed::floating}})) << format;
  for (const char* format : {"%g", "%ld", "%hd", "%s", "%n", "%c"})
    EXPECT_FALSE(LineFormat().append(format, {{0, Printed::integer}})) << format;
  EXPECT_FALSE(LineFormat().append("%d", {{0, Printed::big_integer}}));
  EXPECT_FALSE(LineFormat().append("%ls", {{0, Printed::name}}));
}

}  // namespace
}  // namespace mdaccel::test
