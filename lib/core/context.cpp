#include "lib/core/context.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "lib/core/error.h"
#include "lib/core/kernel_files.h"
#include "lib/core/transports.h"

namespace mdaccel {
namespace {

template <typename Plain>
void append_bytes(std::string& text, Plain value) {
  text.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

constexpr int least_neighbors_per_thread = 8;

std::string environment(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

std::filesystem::path cache_folder() {
  if (const char* chosen = std::getenv("MDACCEL_KERNEL_CACHE")) return chosen;
  if (const std::string base = environment("XDG_CACHE_HOME"); !base.empty()) return base + "/mdaccel/kernels";
  if (const std::string home = environment("HOME"); !home.empty()) return home + "/.cache/mdaccel/kernels";
  return {};
}

geryon::VendorProfile tuned_profile(const geryon::DeviceInfo& device, const Tuning& tuning) {
  const geryon::VendorProfile native = geryon::profile_for(device);
  geryon::VendorProfile profile = tuning.profile.value_or(native);
  // AMD's lanes depend on the card and the API, which the name of its profile does not tell.
  if (std::string_view(profile.name) == "amd" && std::string_view(native.name) == "amd") profile = native;
  // Another vendor's profile cannot bring instructions that this device lacks.
  if (!native.has_inline_ptx()) profile.dialect = geryon::Dialect::portable;
  if (!native.has_shuffles() || profile.simd_lanes != native.simd_lanes)
    profile.lane_exchange = geryon::LaneExchange::local_memory;
  if (tuning.block_size > device.max_block_size) {
    throw Error("a block size of " + std::to_string(tuning.block_size) + " is too large for " + device.name +
                "; use at most " + std::to_string(device.max_block_size));
  }
  profile.block_size = tuning.block_size > 0 ? tuning.block_size : std::min(profile.block_size, device.max_block_size);
  return profile;
}

}  // namespace

geryon::Defines defines_for(const geryon::VendorProfile& profile, const NumberFormat& format) {
  geryon::Defines defines = geryon::defines_of(profile);
  defines[format.precision == Precision::single  ? "_SINGLE_SINGLE"
          : format.precision == Precision::mixed ? "_SINGLE_DOUBLE"
                                                 : "_DOUBLE_DOUBLE"] = "1";
  defines["LENGTH_UNIT"] = "0x1p" + std::to_string(std::ilogb(format.length_unit)) + "f";
  return defines;
}

std::string kernel_source(const geryon::Defines& defines, const std::vector<std::string>& files) {
  // A caller's own formula has no file, so its text stands in place of a path. Only a text has a line break.
  const std::string name_of_text = "the caller's formula";
  std::string_view text;
  std::vector<std::string> paths;
  for (const std::string& file : files) {
    const bool is_text = file.find('\n') != std::string::npos;
    if (is_text) text = file;
    paths.push_back(is_text ? name_of_text : file);
  }
  return geryon::assemble(defines, paths, [&](const std::string& path) {
    if (path == name_of_text) return text;
    const auto found = kernel_files().find(path);
    if (found == kernel_files().end()) throw Error("the library holds no kernel file " + path);
    return found->second;
  });
}

Context::Context(const ChosenDevice& chosen, const Tuning& tuning)
    : device_(chosen.info, {cache_folder(), tuning.opencl_flags, tuning.copy_threads, 0, tuning.processes}),
      profile_(tuned_profile(chosen.info, tuning)),
      format_{chosen.precision, 1},
      threads_per_atom_(std::min({tuning.threads_per_atom, int{LIST_TILE}, profile_.block_size})),
      bin_size_(tuning.bin_size),
      poisons_(environment("MDACCEL_POISON") == "1"),
      always_runs_ahead_(environment("MDACCEL_RUN_AHEAD") == "1") {
  if (chosen.precision != Precision::single && !has_double()) {
    throw Error(std::string("the profile ") + profile_.name +
                " has no double-precision arithmetic; choose single precision");
  }
}

void Context::join(std::unique_ptr<Communicator> ranks) {
  transport_ = staged_transport(device_, *ranks);
  ranks_ = std::move(ranks);
}

void Context::set_pooled(bool is_pooled) {
  if (std::exchange(ranks_->is_pooled_, is_pooled) == is_pooled || ranks_->rank() == 0) return;
  if (is_pooled) {
    status_.on_host();
    turn_of_standby_ = status_.launched_turn;
  } else {
    status_.turn = status_.launched_turn = turn_of_standby_;
  }
  device_.set_standby(is_pooled);
}

int Context::threads_per_atom(int atoms, double neighbors, int least_threads) const {
  if (threads_per_atom_ > 0) return threads_per_atom_;
  int threads = least_threads;
  const double most =
      std::clamp<double>(neighbors / least_neighbors_per_thread, usual_threads_per_atom,
                         std::max(usual_threads_per_atom, std::min(int{LIST_TILE}, profile_.block_size)));
  while (2 * threads <= most && static_cast<long>(atoms) * threads < busy_threads()) threads *= 2;
  return threads;
}

void Context::scale_lengths_to(double cutoff) {
  if (!(cutoff > 1e-20 && cutoff < 1e20)) throw Error("the neighbor cutoff must lie between 1e-20 and 1e20");
  format_.length_unit = std::ldexp(1.0, std::ilogb(cutoff));
}

geryon::Defines Context::defines() const { return defines_for(profile_, format_); }

// Every launch looks its kernel up, so the key is put together without an allocation.
void Context::start_key(const NumberFormat& format, const char* name) {
  key_.assign(name) += ' ';
  append_bytes(key_, format.length_unit);
  append_bytes(key_, format.precision);
}

geryon::Kernel& Context::kernel_of_key(const NumberFormat& format, const char* name, const Recipe& recipe) {
  if (const auto found = kernels_.find(key_); found != kernels_.end()) return found->second;

  geryon::Defines defines = defines_for(profile_, format);
  const std::vector<std::string> files = recipe(defines);
  return kernels_.emplace(key_, device_.kernel(kernel_source(defines, files), name, block_size())).first->second;
}

geryon::Kernel& Context::generated_kernel(const char* name, const std::string& signature, const Recipe& recipe,
                                          int variant) {
  start_key(format_, name);
  append_bytes(key_, variant);
  key_ += signature;
  return kernel_of_key(format_, name, recipe);
}

geryon::Kernel& Context::kernel(const char* name, std::initializer_list<const char*> files, Switches switches) {
  start_key(format_, name);
  for (const char* file : files) key_ += file;
  for (const auto& setting : switches) append_bytes(key_, setting.second);
  return kernel_of_key(format_, name, [&](geryon::Defines& defines) {
    for (const auto& [setting, value] : switches) defines[setting] = std::to_string(value);
    return std::vector<std::string>(files.begin(), files.end());
  });
}

geryon::Kernel& Context::kernel_in_format(const NumberFormat& format, const char* name, const char* file) {
  start_key(format, name);
  key_ += file;
  return kernel_of_key(format, name, [&](geryon::Defines&) { return std::vector<std::string>{file}; });
}

geryon::Kernel& Context::integer_kernel(const char* name, const char* file) {
  return kernel_in_format({Precision::single, 1}, name, file);
}

geryon::Kernel& Context::unitless_kernel(const char* name, const char* file) {
  return kernel_in_format({format_.precision, 1}, name, file);
}

void Context::gather_rows(int count, std::size_t row_bytes, const Buffer& indices, const Buffer& from, Buffer& to) {
  device_.reserve(to, count * row_bytes);
  integer_kernel("to_device_order", "kernels/core/reorder.cl")(
      {static_cast<std::size_t>(count), (4 + 2 * static_cast<double>(row_bytes)) * count}, count,
      static_cast<int>(row_bytes / sizeof(int)), indices, from, to);
}

std::vector<double> Context::read_numbers(const Buffer& buffer, std::size_t count, bool are_floats) {
  if (!are_floats) return device_.read<double>(buffer, count);
  const std::vector<float> floats = device_.read<float>(buffer, count);
  return {floats.begin(), floats.end()};
}

}  // namespace mdaccel
