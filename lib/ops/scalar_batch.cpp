#include "lib/ops/scalar_batch.h"

#include <array>
#include <tuple>

#include "lib/ops/generated_calls.h"

namespace mdaccel {
namespace {

using Inputs = std::array<const Buffer*, MOST_SUM_INPUTS>;

std::string joined(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text += word;
  return text;
}

void launch_one_block(geryon::Kernel& kernel, const KernelParams& params, const Buffer& results, const Inputs& inputs) {
  std::apply([&](const auto*... input) { kernel({1}, params, results, *input...); }, inputs);
}

}  // namespace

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
    if (earlier.scope != operation.scope && context_.ranks().drivers() > 1) return false;
  }
  return operations_.size() < MOST_SCALAR_OPERATIONS && bytes <= most_parameter_bytes && inputs <= MOST_SUM_INPUTS &&
         columns <= most_columns;
}

int ScalarBatch::sum_count() const {
  int count = 0;
  for (const ScalarOperation& operation : operations_) count += operation.sum_count();
  return count;
}

bool ScalarBatch::needs_other_ranks() const {
  return context_.ranks().drivers() > 1 && operations_.front().scope == SumsOver::all_ranks && sum_count() > 0;
}

void ScalarBatch::define_inputs(geryon::Defines& defines) const {
  using std::to_string;
  std::string& inputs = defines["SCALAR_INPUTS"];
  int column = 0;
  int input_index = 0;
  unsigned maxima = 0;
  for (const ScalarOperation& operation : operations_) {
    for (const SumInput& input : operation.inputs) {
      const std::string index = to_string(input_index++);
      maxima |= input.maxima << (column + input.target);
      inputs += joined({"add_rows(sums, ", to_string(column + input.target), ", ", to_string(input.first), ", ",
                        to_string(input.count), ", input", index, ", params.launch.rows[", index, "]); "});
    }
    column += operation.sum_count();
  }
  defines["SUM_COUNT"] = to_string(column);
  defines["MAXIMA"] = to_string(maxima) + "u";
}

std::vector<std::string> ScalarBatch::define_calls(geryon::Defines& defines) const {
  using std::to_string;
  std::string& members = defines["SCALAR_PARAMS"];
  std::string& calls = defines["SCALAR_CALLS"];
  std::string& declarations = defines["FOR_EACH_STATE(X)"];
  std::vector<std::string> files{"kernels/ops/scene.h"};
  std::vector<const Scalars*> states;
  int column = 0;
  for (const ScalarOperation& operation : operations_) {
    place_in<std::string>(files, operation.file);
    const std::size_t known = states.size();
    const std::string state = to_string(place_in(states, operation.state));
    if (states.size() > known) declarations += joined({"X(", operation.state_type, ", ", state, ") "});
    calls += joined({"scene.sums = totals + ", to_string(column), "; CALL_ON(", to_string(operation.threads), ", ",
                     operation.function, "("});
    if (!operation.parameters.empty())
      calls += joined({"params.", declare_member(members, parameter_type_of(operation.function)), ", "});
    calls += joined({"&state", state, ", scene)) "});
    column += operation.sum_count();
  }
  defines["CHANGES_BOX"] =
      std::any_of(operations_.begin(), operations_.end(), std::mem_fn(&ScalarOperation::changes_box)) ? "1" : "0";
  files.emplace_back("kernels/ops/update_scalars.cl");
  return files;
}

void ScalarBatch::launch() {
  const Buffer none;
  Inputs inputs{};
  inputs.fill(&none);
  std::string signature;
  std::vector<const Scalars*> states;
  std::vector<int> rows;
  for (const ScalarOperation& operation : operations_) {
    signature.append(operation.function) +=
        {static_cast<char>('A' + place_in(states, operation.state)), operation.changes_box() ? '+' : ' '};
    for (const SumInput& input : operation.inputs) {
      const BlockSums::Rows found = input.launch != nullptr ? input.launch->for_one_block() : BlockSums::Rows{none, 0};
      inputs.at(rows.size()) = &found.values;
      rows.push_back(found.rows);
      for (const int number : {input.first, input.count, input.target}) signature += static_cast<char>('0' + number);
      if (input.maxima != 0) signature += '^' + std::to_string(input.maxima);
    }
    if (operation.changes_box()) packed_.box_has_moved();
  }
  const auto launch_params = [&] {
    return context_.format().params<ScalarLaunch>([&](auto& launch) {
      for (std::size_t k = 0; k < states.size(); ++k) launch.offsets[k] = states[k]->offset();
      std::copy(rows.begin(), rows.end(), launch.rows);
      launch.slot = context_.status().slot();
    });
  };

  const bool joins_ranks = needs_other_ranks();
  if (joins_ranks) {
    const std::size_t bytes = sum_count() * context_.format().accum_bytes();
    context_.device().reserve(of_ranks_.own, bytes);
    const auto recipe = [&](geryon::Defines& defines) {
      define_inputs(defines);
      return std::vector<std::string>{"kernels/ops/sum_for_ranks.cl"};
    };
    launch_one_block(context_.generated_kernel("sum_for_ranks", signature, recipe), launch_params(), of_ranks_.own,
                     inputs);
    context_.transport().gather_from_all(of_ranks_.own, bytes, of_ranks_.all);
    inputs.front() = &of_ranks_.all;
    rows = {context_.ranks().size()};
    signature += " of ranks";
  }

  KernelParams params = launch_params();
  for (const ScalarOperation& operation : operations_) append_member(params, operation.parameters);
  const auto recipe = [&](geryon::Defines& defines) {
    define_inputs(defines);
    if (joins_ranks) defines["SCALAR_INPUTS"] = "add_ranks(sums, input0, params.launch.rows[0]);";
    return define_calls(defines);
  };
  launch_one_block(context_.generated_kernel("update_scalars", signature, recipe), params,
                   context_.status().for_writing(), inputs);
}

}  // namespace mdaccel
