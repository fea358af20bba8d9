#include "lib/ops/task.h"

#include "lib/core/error.h"
#include "lib/ops/selection.h"

namespace mdaccel {
namespace {

// Tasks are written anew on every step, so they start with room for what is usual.
constexpr std::size_t usual_operations = 6;
constexpr std::size_t usual_code_bytes = 240;

void append_element(std::string& code, const char* array, std::size_t index) {
  code.append(array).append(1, '[').append(std::to_string(index)) += ']';
}

}  // namespace

Task::Task(Context& context, int group_bits) : context_(&context) {
  operations_.reserve(usual_operations);
  if (group_bits != 0) ops::select_groups(*this, group_bits);
}

void Task::evaluate(const Value& value) {
  if (value.is_known() || results_.count(value.node()) > 0) return;
  const Value::Node& node = *value.node();
  for (const Value& operand : node.operands) evaluate(operand);
  if (node.prepare) node.prepare(*this);
  const std::size_t result = results_.size();
  write("v[" + std::to_string(result) + "]", node);
  results_[value.node()] = result;
}

void Task::reduce(const Value& value, bool finds_maximum) {
  evaluate(value);
  write("@[0]", {"%0", {value}}, {1, finds_maximum});
}

void Task::store(const Value& value, const OwnArray& array, int width, int column) {
  evaluate(value);
  write("#[(int64)atom.host_index * " + std::to_string(width) + " + " + std::to_string(column) + "]", {"%0", {value}},
        {}, array);
}

void Task::assign(const Value& value, const void* member, bool is_floating) {
  check_order(is_floating, "a position in fixed point is known to the host");
  {
    // The value may add operations with parameters of their own.
    const Temporarily<std::string> keeps_assignments(assignments_, {});
    evaluate(value);
  }
  const auto offset = static_cast<const char*>(member) - static_cast<const char*>(filled_);
  assignments_.append("*(accum*)((char*)&$ + ").append(std::to_string(offset)) += ") = ";
  append_element(assignments_, "v", results_.at(value.node()));
  assignments_ += "; ";
}

void Task::write(const std::string& target, const Value::Node& node, Reduction reduction, OwnArray array) {
  if (node.array != nullptr) array = {*node.array, Access::read};
  if (node.table != nullptr) array = node.table;
  if (operations_.empty() || !operations_.back().is_code() || array.exists() || reduction.count > 0)
    add({"kernels/ops/values/values.h", "", 0, 0, reduction, std::move(array)});
  Operation& operation = operations_.back();
  operation.reads |= node.reads;
  const NumberFormat& format = context_->format();
  std::string& code = operation.code;
  if (code.empty()) code.reserve(usual_code_bytes);
  code.append(target) += " = ";
  std::string_view rest = node.code;
  for (std::size_t at = rest.find('%'); at != std::string_view::npos; at = rest.find('%')) {
    const Value& operand = node.operands.at(rest[at + 1] - '0');
    code += rest.substr(0, at);
    rest.remove_prefix(at + 2);
    if (operand.is_known()) {
      append_element(code, "$", operation.parameters.size() / format.accum_bytes());
      format.append_accum(operation.parameters, operand.number());
    } else {
      append_element(code, "v", results_.at(operand.node()));
    }
  }
  code.append(rest) += "; ";
}

}  // namespace mdaccel
