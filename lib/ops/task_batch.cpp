#include "lib/ops/task_batch.h"

#include <utility>

#include "lib/ops/generated_calls.h"

namespace mdaccel {
namespace {

// Most batches then never grow, and these are small enough for malloc's quickest path.
constexpr std::size_t usual_tasks = 8;
constexpr std::size_t usual_bytes = 1000;

std::string with_names(const std::string& code, const std::string& parameters, const std::string& sums,
                       const std::string& data) {
  std::string text;
  for (const char& letter : code)
    text += letter == '$' ? parameters : letter == '@' ? sums : letter == '#' ? data : std::string_view(&letter, 1);
  return text;
}

}  // namespace

bool TaskBatch::has_parameter_table() const { return parameters_.size() > most_parameter_bytes; }

bool TaskBatch::has_room_for(const Task& task) const {
  std::size_t bytes = parameters_.size();
  int columns = columns_;
  std::vector<OwnArray> data = data_;
  for (const Operation& operation : task.operations()) {
    bytes += (operation.parameters.size() + 7) / 8 * 8;
    columns += operation.reduction.count;
    if (operation.data.exists()) place_in(data, operation.data);
  }
  const bool needs_table = bytes > most_parameter_bytes;
  return (!needs_table || tasks_.empty()) && columns <= most_columns &&
         data.size() + (needs_table ? 1 : 0) <= data_slots;
}

void TaskBatch::add(Task&& task) {
  if (tasks_.empty()) {
    tasks_.reserve(usual_tasks);
    signature_.reserve(usual_bytes);
    parameters_.reserve(usual_bytes);
  }
  unsigned reads = 0;
  unsigned writes = 0;
  for (const Operation& operation : task.operations()) {
    signature_.append(operation.code).append(operation.function) += operation.reduction.is_maximum ? '^' : ' ';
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
  for (const unsigned arrays : {reads, writes}) signature_.append(std::to_string(arrays)) += ';';
  tasks_.push_back(task.take_operations());
  reads_ |= reads;
  writes_ |= writes;
  scalars_.insert(scalars_.end(), task.scalars().begin(), task.scalars().end());
  can_fault_ = can_fault_ || task.can_fault();
  value_count_ = std::max(value_count_, task.value_count());
  if (has_parameter_table()) context_.device().assign(parameter_table_, parameters_);
}

std::vector<std::string> TaskBatch::write_kernel(geryon::Defines& defines) {
  std::string members;
  std::string calls = value_count_ > 0 ? "accum v[" + std::to_string(value_count_) + "]; " : "";
  std::vector<std::string> files{"kernels/ops/atom.h"};
  int column = 0;
  const auto write_call = [&](const Operation& operation) {
    place_in<std::string>(files, operation.file);
    const std::string type = operation.is_code() ? "accum" : parameter_type_of(operation.function);
    const std::size_t accums = operation.parameters.size() / context_.format().accum_bytes();
    std::string parameters = has_parameter_table() ? "PARAMS_TABLE->" : "params.";
    if (!operation.parameters.empty())
      parameters += declare_member(members, type, operation.is_code() ? "[" + std::to_string(accums) + "]" : "");
    const std::string sums = "(sums + " + std::to_string(column) + ")";
    const std::string data = operation.data.exists() ? "data" + std::to_string(place_in(data_, operation.data)) : "";
    column += operation.reduction.count;
    calls += "if (atom.selected) { ";
    if (!operation.is_code() && !operation.code.empty())
      calls.append(type).append(" p = ").append(std::exchange(parameters, "p")) += "; ";
    calls += with_names(operation.code, parameters, sums, data);
    if (!operation.is_code()) {
      calls.append(operation.function) += '(';
      if (!operation.parameters.empty()) calls.append(parameters) += ", ";
      calls += "&atom";
      if (operation.reduction.count > 0) calls.append(", ") += sums;
      if (operation.data.exists()) calls.append(", ") += data;
      calls += "); ";
    }
    calls += "} ";
  };
  for (const std::vector<Operation>& operations : tasks_) {
    calls += "start_task(&atom); ";
    std::for_each(operations.begin(), operations.end(), write_call);
  }
  defines["TASK_PARAMS"] = "";
  defines[has_parameter_table() ? "TABLE_PARAMS" : "TASK_PARAMS"] = members;
  defines["TASK_CALLS"] = calls;
  defines["READS"] = std::to_string(reads_);
  defines["WRITES"] = std::to_string(writes_);
  defines["SUM_COUNT"] = std::to_string(columns_);
  defines["MAXIMA"] = std::to_string(maxima_) + "u";
  files.emplace_back("kernels/ops/run_tasks.cl");
  return files;
}

geryon::Kernel& TaskBatch::kernel() {
  const int resident_threads = context_.resident_threads_for(atoms_.planned());
  const auto recipe = [&](geryon::Defines& defines) {
    defines["RESIDENT_THREADS"] = std::to_string(resident_threads);
    return write_kernel(defines);
  };
  return context_.generated_kernel("run_tasks", signature_, recipe, resident_threads);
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
  params.reserve(own.size() + sizeof(double) + parameters_.size());
  append_member(params, own);
  if (!has_parameter_table()) append(params, parameters_);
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
  // As in LAMMPS, ghosts follow their atoms only when the next forces are due.
  if ((writes_ & ATOM_POSITION) != 0 && ending.ends == 0) packed_.leave_ghosts_behind();
  const Buffer& own_ghosts = ending.ends != 0 ? packed_.periodic_ghosts().of_each_atom() : none;
  kernel()({threads}, params, array(ATOM_POSITION), array(ATOM_VELOCITY), array(ATOM_FORCE), postypes,
           array(ATOM_XHOLD), atoms_.order.host_index, array(ATOM_GROUPS), array(ATOM_MASS), array(ATOM_CHARGE),
           array(ATOM_ID), array(ATOM_IMAGE), array(ATOM_TORQUE), array(ATOM_OMEGA), array(ATOM_ANGULAR_MOMENTUM),
           array(ATOM_ORIENTATION), array(ATOM_DIPOLE), array(ATOM_RADIUS), array(ATOM_SEMIAXES), data(0), data(1),
           data(2), data(3), data(4), data(5), has_parameter_table() ? parameter_table_ : data(6),
           sums != nullptr ? sums->prepare(threads, columns_, maxima_) : none, own_ghosts,
           can_fault_ || ending.ends != 0 ? status.for_writing() : status.for_reading());
}

}  // namespace mdaccel
