#include "lib/ops/scalar_batch.h"

#include <array>

#include "lib/ops/generated_calls.h"

namespace mdaccel {

int ScalarOperation::sum_count() const {
  int count = 0;
  for (const SumInput& input : inputs) count = std::max(count, input.target + input.count);
  return count;
}

bool ScalarBatch::has_room_for(const ScalarOperation& operation) const {
  std::size_t bytes = operation.parameters.size() + 8;
  std::size_t inputs = operation.inputs.size();
  int columns = operation.sum_count();
  for (const ScalarOperation& earlier : operations_) {
    bytes += earlier.parameters.size() + 8;
    inputs += earlier.inputs.size();
    columns += earlier.sum_count();
  }
  return operations_.size() < MOST_SCALAR_OPERATIONS && bytes <= most_parameter_bytes && inputs <= MOST_SUM_INPUTS &&
         columns <= most_columns;
}

std::vector<std::string> ScalarBatch::write_kernel(geryon::Defines& defines) const {
  const auto join = [](const std::vector<std::string>& words) {
    std::string text;
    for (const std::string& word : words) text += word;
    return text;
  };
  using std::to_string;
  std::string& members = defines["SCALAR_PARAMS"];
  std::string& inputs = defines["SCALAR_INPUTS"];
  std::string& calls = defines["SCALAR_CALLS"];
  std::string& declarations = defines["FOR_EACH_STATE(X)"];
  std::vector<std::string> files{"kernels/ops/scene.h"};
  std::vector<const Scalars*> states;
  int column = 0;
  int input_index = 0;
  unsigned maxima = 0;
  for (const ScalarOperation& operation : operations_) {
    place_in<std::string>(files, operation.file);
    const std::size_t known = states.size();
    const std::string state = to_string(place_in(states, operation.state));
    if (states.size() > known) declarations += join({"X(", operation.state_type, ", ", state, ") "});
    for (const SumInput& input : operation.inputs) {
      const std::string index = to_string(input_index++);
      maxima |= input.maxima << (column + input.target);
      inputs += join({"add_rows(sums, ", to_string(column + input.target), ", ", to_string(input.first), ", ",
                      to_string(input.count), ", input", index, ", params.launch.rows[", index, "]); "});
    }
    calls += join({"scene.sums = totals + ", to_string(column), "; CALL_ON(", to_string(operation.threads), ", ",
                   operation.function, "("});
    if (!operation.parameters.empty())
      calls += join({"params.", declare_member(members, parameter_type_of(operation.function)), ", "});
    calls += join({"&state", state, ", scene)) "});
    column += operation.sum_count();
  }
  defines["SUM_COUNT"] = to_string(column);
  defines["MAXIMA"] = to_string(maxima) + "u";
  defines["CHANGES_BOX"] =
      std::any_of(operations_.begin(), operations_.end(), std::mem_fn(&ScalarOperation::changes_box)) ? "1" : "0";
  files.emplace_back("kernels/ops/update_scalars.cl");
  return files;
}

void ScalarBatch::launch() {
  const Buffer none;
  std::array<const Buffer*, MOST_SUM_INPUTS> in{};
  in.fill(&none);
  std::string signature;
  std::vector<const Scalars*> states;
  std::vector<int> rows;
  for (const ScalarOperation& operation : operations_) {
    signature.append(operation.function) +=
        {static_cast<char>('A' + place_in(states, operation.state)), operation.changes_box() ? '+' : ' '};
    for (const SumInput& input : operation.inputs) {
      const BlockSums::Rows found = input.launch != nullptr ? input.launch->for_one_block() : BlockSums::Rows{none, 0};
      in.at(rows.size()) = &found.values;
      rows.push_back(found.rows);
      for (const int number : {input.first, input.count, input.target}) signature += static_cast<char>('0' + number);
      if (input.maxima != 0) signature += '^' + std::to_string(input.maxima);
    }
    if (operation.changes_box()) packed_.box_has_moved();
  }
  KernelParams params = context_.format().params<ScalarLaunch>([&](auto& launch) {
    for (std::size_t k = 0; k < states.size(); ++k) launch.offsets[k] = states[k]->offset();
    std::copy(rows.begin(), rows.end(), launch.rows);
    launch.slot = context_.status().slot();
  });
  for (const ScalarOperation& operation : operations_) append_member(params, operation.parameters);
  context_.generated_kernel("update_scalars", signature,
                            [&](geryon::Defines& defines) { return write_kernel(defines); })(
      {1}, params, context_.status().for_writing(), *in[0], *in[1], *in[2], *in[3], *in[4], *in[5], *in[6], *in[7],
      *in[8], *in[9], *in[10], *in[11], *in[12], *in[13], *in[14], *in[15]);
}

}  // namespace mdaccel
