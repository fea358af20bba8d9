#include "lib/ops/task_queue.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "kernels/ops/records.h"
#include "lib/core/error.h"

namespace mdaccel {
namespace {

// OpenCL promises 1,024 bytes of arguments, and the kernel's pointers take some.
constexpr std::size_t most_parameter_bytes = 808;
constexpr int most_columns = 32;
constexpr std::size_t params_alignment = 8;

std::string camel_case(std::string_view name) {
  std::string result;
  for (std::size_t k = 0; k < name.size(); ++k) {
    if (name[k] != '_') result += k == 0 || name[k - 1] == '_' ? static_cast<char>(std::toupper(name[k])) : name[k];
  }
  return result;
}

// Returns the index of `value`, which is appended if it is new.
template <typename Value>
std::size_t place_in(std::vector<Value>& values, const Value& value) {
  const auto place = static_cast<std::size_t>(std::find(values.begin(), values.end(), value) - values.begin());
  if (place == values.size()) values.push_back(value);
  return place;
}

}  // namespace

double ReductionResult::on_this_rank(int index) const {
  if (launch_ == queue_->pending_sums_) queue_->flush();
  return launch_->result(first_ + index);
}

double ReductionResult::operator[](int index) const {
  Communicator& ranks = queue_->context_.ranks();
  if (ranks.size() == 1) return on_this_rank(index);
  if (over_ranks_.empty()) {
    const auto is_maximum = [&](int column) { return (maxima_ >> column & 1) != 0; };
    for (int column = 0; column < count_; ++column) over_ranks_.push_back(on_this_rank(column));
    for (int first = 0, end = 0; first < count_; first = end) {
      while (end < count_ && is_maximum(end) == is_maximum(first)) ++end;
      is_maximum(first) ? ranks.maximize(&over_ranks_[first], end - first)
                        : ranks.sum(&over_ranks_[first], end - first);
    }
  }
  return over_ranks_.at(index);
}

bool TaskQueue::Batch::add(const Task& task) {
  operations.push_back({nullptr, nullptr});
  signature += ';';
  for (const Operation& operation : task.operations()) {
    operations.push_back(operation);
    place_in(files, operation.file);
    signature.append(operation.function) += operation.reduction.is_maximum ? '^' : ' ';
    if (operation.data != nullptr) signature += std::to_string(place_in(data, operation.data));
    parameters.insert(parameters.end(), operation.parameters.begin(), operation.parameters.end());
    parameters.resize((parameters.size() + params_alignment - 1) / params_alignment * params_alignment);
    reads |= operation.reads | operation.writes;
    writes |= operation.writes;
    if (columns + operation.reduction.count > most_columns) return false;
    for (int k = 0; k < operation.reduction.count; ++k)
      maxima |= (operation.reduction.is_maximum ? 1U : 0U) << columns++;
  }
  return parameters.size() <= most_parameter_bytes && data.size() <= data_slots;
}

TaskQueue::TaskQueue(Context& context, Atoms& atoms, PackedAtoms& packed)
    : context_(context), atoms_(atoms), packed_(packed) {
  atoms.order.flush = [this] { flush(); };
}

std::shared_ptr<BlockSums> TaskQueue::unused_sums() {
  const auto found = std::find_if(pool_.begin(), pool_.end(), [](const auto& sums) { return sums.use_count() == 1; });
  return found != pool_.end() ? *found : pool_.emplace_back(std::make_shared<BlockSums>(context_));
}

AtomArray& TaskQueue::array_of(unsigned bit) {
  const std::array<AtomArray*, 16> arrays{
      &atoms_.positions,    &atoms_.velocities, &atoms_.forces,  &atoms_.xhold,
      &atoms_.groups,       &atoms_.masses,     &atoms_.charges, &atoms_.ids,
      &atoms_.image_flags,  &atoms_.torques,    &atoms_.omega,   &atoms_.angular_momenta,
      &atoms_.orientations, &atoms_.dipoles,    &atoms_.radii,   &atoms_.semiaxes};
  return *arrays.at(std::ilogb(bit));
}

ReductionResult TaskQueue::push(const Task& task) {
  Batch alone;
  if (!alone.add(task)) throw Error("a task has too many operations for one kernel");
  std::vector<const Buffer*> data = batch_.data;
  for (const Buffer* buffer : alone.data) place_in(data, buffer);
  if (batch_.parameters.size() + alone.parameters.size() > most_parameter_bytes ||
      batch_.columns + alone.columns > most_columns || data.size() > data_slots) {
    flush();
  }
  // The arrays change hands now, so that their owners tell the truth while the task waits.
  for (unsigned bit = 1; bit <= alone.reads; bit *= 2) {
    if ((alone.reads & bit) != 0) array_of(bit).claim((alone.writes & bit) != 0 ? Access::modify : Access::read);
  }
  const int first_column = batch_.columns;
  batch_.add(task);
  if (alone.columns == 0) return {};
  if (!pending_sums_) pending_sums_ = unused_sums();
  return {this, pending_sums_, first_column, alone.columns, alone.maxima};
}

void TaskQueue::flush() {
  if (batch_.operations.empty()) return;
  const std::shared_ptr<BlockSums> sums = std::move(pending_sums_);
  launch(std::exchange(batch_, {}), sums.get());
}

geryon::Kernel& TaskQueue::kernel_for(const Batch& batch) {
  return context_.generated_kernel(
      "run_tasks", batch.signature + std::to_string(batch.writes), [&](geryon::Defines& defines) {
        std::string& params = defines["TASK_PARAMS"];
        std::string& calls = defines["TASK_CALLS"];
        std::vector<const Buffer*> data = batch.data;
        int column = 0;
        int index = 0;
        for (const Operation& operation : batch.operations) {
          if (operation.function == nullptr) {
            calls += "start_task(&atom); ";
            continue;
          }
          calls.append("if (atom.selected) ").append(operation.function) += '(';
          if (!operation.parameters.empty()) {
            const std::string member = "p" + std::to_string(index++);
            params.append("PARAMS_MEMBER(").append(camel_case(operation.function)).append(", ").append(member) += ") ";
            calls.append("params.").append(member) += ", ";
          }
          calls += "&atom";
          if (operation.reduction.count > 0) calls += ", sums + " + std::to_string(column);
          if (operation.data != nullptr) calls += ", data" + std::to_string(place_in(data, operation.data));
          calls += "); ";
          column += operation.reduction.count;
        }
        defines["READS"] = std::to_string(batch.reads);
        defines["WRITES"] = std::to_string(batch.writes);
        defines["SUM_COUNT"] = std::to_string(batch.columns);
        defines["MAXIMA"] = std::to_string(batch.maxima) + "u";
        std::vector<std::string> files{"kernels/ops/atom.h"};
        files.insert(files.end(), batch.files.begin(), batch.files.end());
        files.emplace_back("kernels/ops/run_tasks.cl");
        return files;
      });
}

void TaskQueue::launch(const Batch& batch, BlockSums* sums) {
  const auto threads = static_cast<std::size_t>(atoms_.owned());
  KernelParams params = context_.format().params<TaskLaunch>([&](auto& launch) {
    launch.atoms = atoms_.owned();
    launch.types = atoms_.type_count();
    launch.mass_is_per_atom = atoms_.mass_is_per_atom();
    launch.image_words = atoms_.image_words();
  });
  params.insert(params.end(), batch.parameters.begin(), batch.parameters.end());
  const Buffer none;
  const auto array = [&](unsigned bit) -> const Buffer& {
    return (batch.reads & bit) != 0 ? array_of(bit).on_device(Access::read) : none;
  };
  const auto data = [&](std::size_t slot) -> const Buffer& {
    return slot < batch.data.size() ? *batch.data[slot] : none;
  };
  const Buffer& postypes = (batch.writes & ATOM_POSITION) != 0 ? packed_.for_moving() : packed_.of_atoms();
  kernel_for(batch)({threads}, params, array(ATOM_POSITION), array(ATOM_VELOCITY), array(ATOM_FORCE), postypes,
                    array(ATOM_XHOLD), atoms_.order.host_index, array(ATOM_GROUPS), array(ATOM_MASS),
                    array(ATOM_CHARGE), array(ATOM_ID), array(ATOM_IMAGE), array(ATOM_TORQUE), array(ATOM_OMEGA),
                    array(ATOM_ANGULAR_MOMENTUM), array(ATOM_ORIENTATION), array(ATOM_DIPOLE), array(ATOM_RADIUS),
                    array(ATOM_SEMIAXES), data(0), data(1), data(2), data(3),
                    sums != nullptr ? sums->prepare(threads, batch.columns, batch.maxima) : none);
}

}  // namespace mdaccel
