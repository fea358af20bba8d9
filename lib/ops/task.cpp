#include "lib/ops/task.h"

#include "lib/core/error.h"
#include "lib/ops/selection.h"

namespace mdaccel {

Task::Task(Context& context, int group_bits) : context_(&context) {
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
  assignments_ +=
      "*(accum*)((char*)&$ + " + std::to_string(offset) + ") = v[" + std::to_string(results_.at(value.node())) + "]; ";
}

void Task::write(const std::string& target, const Value::Node& node, Reduction reduction, OwnArray array) {
  if (node.array != nullptr) array = {*node.array, Access::read};
  if (node.table != nullptr) array = node.table;
  if (operations_.empty() || !operations_.back().is_code() || array.exists() || reduction.count > 0)
    add({"kernels/ops/values/values.h", "", 0, 0, reduction, std::move(array)});
  Operation& operation = operations_.back();
  operation.reads |= node.reads;
  const NumberFormat& format = context_->format();
  const auto name_of_operand = [&](const Value& operand) {
    if (!operand.is_known()) return "v[" + std::to_string(results_.at(operand.node())) + "]";
    append(operation.parameters, format.accums({operand.number()}));
    return "$[" + std::to_string(operation.parameters.size() / format.accum_bytes() - 1) + "]";
  };
  operation.code.append(target) += " = ";
  for (const char* at = node.code; *at != 0; ++at) {
    *at == '%' ? operation.code += name_of_operand(node.operands.at(*++at - '0')) : operation.code += *at;
  }
  operation.code += "; ";
}

}  // namespace mdaccel
