#include "lammps/core/host/formulas/formula.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <utility>

#include "lammps/core/host/formulas/formula_claims.h"
#include "lib/core/temporarily.h"

namespace mdaccel::lammps {
namespace {

struct BinaryOperator {
  std::string_view symbol;
  int precedence;
};

// All of them group from the left, and the unary ones bind tighter still. A symbol comes before any that it starts
// with.
constexpr std::array<BinaryOperator, 15> binary_operators{{{"||", 1},
                                                           {"|^", 1},
                                                           {"&&", 2},
                                                           {"==", 3},
                                                           {"!=", 3},
                                                           {"<=", 4},
                                                           {">=", 4},
                                                           {"<", 4},
                                                           {">", 4},
                                                           {"+", 5},
                                                           {"-", 5},
                                                           {"*", 6},
                                                           {"/", 6},
                                                           {"%", 6},
                                                           {"^", 7}}};

// Reads a formula by precedence climbing. After a failure it is at the end of the text, so that every loop stops.
class FormulaParser {
 public:
  explicit FormulaParser(std::string_view text) : text_(text) {}

  std::optional<Term> whole() {
    Term term = expression(0);
    return has_failed_ || at_ != text_.size() ? std::nullopt : std::optional(std::move(term));
  }

 private:
  int next() const { return at_ < text_.size() ? static_cast<unsigned char>(text_[at_]) : 0; }

  void require(bool holds) {
    if (holds) return;
    has_failed_ = true;
    at_ = text_.size();
  }

  bool take(std::string_view symbol) {
    const bool is_there = text_.substr(at_, symbol.size()) == symbol;
    if (is_there) at_ += symbol.size();
    return is_there;
  }

  void skip_spaces() {
    while (std::isspace(next()) != 0) ++at_;
  }

  std::string take_name() {
    const std::size_t start = at_;
    while (std::isalnum(next()) != 0 || next() == '_') ++at_;
    return std::string(text_.substr(start, at_ - start));
  }

  Term new_term(Term::Form form, std::string_view name = {}) {
    require(++terms_ <= most_terms);
    return {form, 0, std::string(name), {}, {}, at_, at_};
  }

  // Reads on while operators bind tighter than `precedence`.
  Term expression(int precedence) {
    Term left = operand();
    for (skip_spaces();; skip_spaces()) {
      const auto* const found = std::find_if(binary_operators.begin(), binary_operators.end(), [&](const auto& one) {
        return text_.substr(at_, one.symbol.size()) == one.symbol;
      });
      if (found == binary_operators.end() || found->precedence <= precedence) return left;
      take(found->symbol);
      Term operation = new_term(Term::Form::operation, found->symbol);
      operation.operands.push_back(std::move(left));
      operation.operands.push_back(expression(found->precedence));
      left = std::move(operation);
    }
  }

  Term operand() {
    const Temporarily deeper(depth_, depth_ + 1);
    require(depth_ <= deepest_nesting);
    skip_spaces();
    if (take("(")) {
      Term inner = expression(0);
      require(take(")"));
      return inner;
    }
    if (const bool negates = take("-"); negates || take("!")) {
      Term operation = new_term(Term::Form::operation, negates ? "unary -" : "!");
      operation.operands.push_back(operand());
      return operation;
    }
    Term term = std::isalpha(next()) != 0 ? name_or_call() : number();
    term.end = at_;
    return term;
  }

  Term number() {
    Term term = new_term(Term::Form::number);
    const auto [end, failure] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), term.number);
    at_ = end - text_.data();
    require(failure == std::errc() && (term.number == 0 || std::isnormal(term.number)));
    return term;
  }

  Term name_or_call() {
    Term term = new_term(Term::Form::name);
    term.name = take_name();
    while (take("[")) {
      term.words.push_back(take_name());
      require(take("]"));
    }
    if (!term.words.empty() || !take("(")) return term;
    term.form = Term::Form::call;
    const bool takes_formulas = claims::math_functions().count(term.name) > 0;
    for (bool has_more = true; has_more; has_more = take(",")) {
      takes_formulas ? term.operands.push_back(expression(0)) : term.words.push_back(word());
    }
    require(take(")"));
    return term;
  }

  std::string word() {
    skip_spaces();
    const std::size_t start = std::exchange(at_, std::min(text_.find_first_of("(), \t\r\n", at_), text_.size()));
    std::string text(text_.substr(start, at_ - start));
    skip_spaces();
    return text;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t terms_ = 0;
  int depth_ = 0;
  bool has_failed_ = false;
};

}  // namespace

std::optional<Term> parse_formula(std::string_view text) { return FormulaParser(text).whole(); }

}  // namespace mdaccel::lammps
