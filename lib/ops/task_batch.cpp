#include "lib/ops/task_batch.h"

#include "lib/ops/generated_calls.h"

namespace mdaccel {

bool TaskBatch::has_room_for(const Task& task) const {
  std::size_t bytes = parameters_.size();
  int columns = columns_;
  std::vector<OwnArray> data = data_;
  for (const Operation& operation : task.operations()) {
    bytes += (operation.parameters.size() + 7) / 8 * 8;
    columns += operation.reduction.count;
    if (operation.data.exists()) place_in(data, operation.data);
  }
  return bytes <= most_parameter_bytes && columns <= most_columns && data.size() <= data_slots;
}

void TaskBatch::add(const Task& task) {
  operations_.push_back({nullptr, nullptr});
  signature_ += ';';
  unsigned reads = 0;
  unsigned writes = 0;
  for (const Operation& operation : task.operations()) {
    operations_.push_back(operation);
    signature_.append(operation.function) += operation.reduction.is_maximum ? '^' : ' ';
    if (operation.data.exists()) signature_ += std::to_string(place_in(data_, operation.data));
    if (operation.data.field != nullptr) operation.data.field->claim(operation.data.access);
    append_member(parameters_, operation.parameters);
    reads |= operation.reads | operation.writes;
    writes |= operation.writes;
    for (int k = 0; k < operation.reduction.count; ++k)
      maxima_ |= (operation.reduction.is_maximum ? 1U : 0U) << columns_++;
  }
  for (unsigned bit = 1; bit <= reads; bit *= 2) {
    if ((reads & bit) != 0) atoms_.fields.named_by(bit).claim((writes & bit) != 0 ? Access::modify : Access::read);
  }
  reads_ |= reads;
  writes_ |= writes;
  scalars_.insert(scalars_.end(), task.scalars().begin(), task.scalars().end());
  can_fault_ = can_fault_ || task.can_fault();
}

geryon::Kernel& TaskBatch::kernel() {
  return context_.generated_kernel("run_tasks", signature_ + std::to_string(writes_), [&](geryon::Defines& defines) {
    std::string& members = defines["TASK_PARAMS"];
    std::string& calls = defines["TASK_CALLS"];
    std::vector<std::string> files{"kernels/ops/atom.h"};
    int column = 0;
    for (const Operation& operation : operations_) {
      if (operation.function == nullptr) {
        calls += "start_task(&atom); ";
        continue;
      }
      place_in<std::string>(files, operation.file);
      calls.append("if (atom.selected) ").append(operation.function) += '(';
      if (!operation.parameters.empty()) calls.append(declare_member(members, operation.function)) += ", ";
      calls += "&atom";
      if (operation.reduction.count > 0) calls += ", sums + " + std::to_string(column);
      if (operation.data.exists()) calls += ", data" + std::to_string(place_in(data_, operation.data));
      calls += "); ";
      column += operation.reduction.count;
    }
    defines["READS"] = std::to_string(reads_);
    defines["WRITES"] = std::to_string(writes_);
    defines["SUM_COUNT"] = std::to_string(columns_);
    defines["MAXIMA"] = std::to_string(maxima_) + "u";
    files.emplace_back("kernels/ops/run_tasks.cl");
    return files;
  });
}

void TaskBatch::launch(const Ending& ending) {
  // A rank without atoms counts its turns too.
  const auto threads = static_cast<std::size_t>(std::max(atoms_.owned(), ending.ends));
  StatusMirror& status = context_.status();
  const KernelParams own = context_.format().params<TaskLaunch>([&](auto& launch) {
    ending.store(launch.end);
    launch.atoms = atoms_.owned();
    launch.types = atoms_.type_count();
    launch.mass_is_per_atom = atoms_.mass_is_per_atom();
    launch.image_words = atoms_.image_words();
    launch.slot = status.slot();
  });
  KernelParams params;
  append_member(params, own);
  append(params, parameters_);
  const Buffer none;
  const unsigned used = reads_ | (ending.judges_atoms() ? ATOM_POSITION | ATOM_XHOLD : 0);
  const auto array = [&](unsigned bit) -> const Buffer& {
    return (used & bit) == 0 ? none
                             : atoms_.fields.named_by(bit).claim((writes_ & bit) != 0 ? Access::modify : Access::read);
  };
  const auto data = [&](std::size_t slot) -> const Buffer& {
    if (slot >= data_.size()) return none;
    return data_[slot].field != nullptr ? data_[slot].field->claim(data_[slot].access) : *data_[slot].table;
  };
  const Buffer& postypes = (writes_ & ATOM_POSITION) != 0 ? packed_.for_moving() : packed_.of_atoms();
  kernel()({threads}, params, array(ATOM_POSITION), array(ATOM_VELOCITY), array(ATOM_FORCE), postypes,
           array(ATOM_XHOLD), atoms_.order.host_index, array(ATOM_GROUPS), array(ATOM_MASS), array(ATOM_CHARGE),
           array(ATOM_ID), array(ATOM_IMAGE), array(ATOM_TORQUE), array(ATOM_OMEGA), array(ATOM_ANGULAR_MOMENTUM),
           array(ATOM_ORIENTATION), array(ATOM_DIPOLE), array(ATOM_RADIUS), array(ATOM_SEMIAXES), data(0), data(1),
           data(2), data(3), sums != nullptr ? sums->prepare(threads, columns_, maxima_) : none,
           packed_.periodic_ghosts().of_each_atom(),
           can_fault_ || ending.ends != 0 ? status.for_writing() : status.for_reading());
}

}  // namespace mdaccel
