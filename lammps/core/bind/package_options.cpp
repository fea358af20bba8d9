#include "lammps/core/bind/package_options.h"

#include <charconv>
#include <cmath>
#include <functional>
#include <map>
#include <sstream>

#include "lib/core/error.h"

namespace mdaccel::lammps {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> pieces;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
  return pieces;
}

template <typename Number>
Number number(const std::string& text, std::optional<int> least = std::nullopt) {
  Number value{};
  const char* end = text.data() + text.size();
  // LAMMPS's numbers may have a plus sign, which from_chars does not take.
  const bool has_plus = text.size() > 1 && text[0] == '+' && text[1] != '-';
  const auto [stop, status] = std::from_chars(text.data() + (has_plus ? 1 : 0), end, value);
  if (status != std::errc() || stop != end || !std::isfinite(static_cast<double>(value)) || (least && value < *least)) {
    throw Error("'" + text + "' is not a " + (std::is_integral_v<Number> ? "whole " : "") + "number" +
                (least ? " of at least " + std::to_string(*least) : ""));
  }
  return value;
}

// -1 leaves the choice open.
std::optional<int> optional_id(const std::string& text) {
  const int id = number<int>(text, -1);
  return id >= 0 ? std::optional(id) : std::nullopt;
}

int power_of_two(const std::string& text) {
  const int value = number<int>(text, 1);
  if ((value & (value - 1)) != 0) throw Error("'" + text + "' is not a power of two");
  return value;
}

// The kernels' reductions halve a block until one thread is left.
void set_block_size(PackageOptions& options, const std::string& text) {
  const int wanted = number<int>(text, 1);
  int size = 32;
  while (size <= wanted / 2) size *= 2;
  options.tuning.block_size = size;
  if (size == wanted) return;
  options.notes.push_back("blocks have " + std::to_string(size) + " threads in place of " + std::to_string(wanted) +
                          ", since the kernels need a power of two of at least 32");
}

bool logical(const std::string& text) {
  if (text == "yes" || text == "on" || text == "true" || text == "1") return true;
  if (text == "no" || text == "off" || text == "false" || text == "0") return false;
  throw Error("'" + text + "' is neither yes/on nor no/off");
}

std::optional<bool> logical_or_auto(const std::string& text) {
  return text == "auto" ? std::nullopt : std::optional(logical(text));
}

FftPlace fft_place(const std::string& text) {
  if (text == "auto") return FftPlace::automatic;
  if (text == "device") return FftPlace::device;
  if (text == "apart") return FftPlace::apart;
  if (text == "host") return FftPlace::host;
  throw Error("'" + text + "' is not auto, device, apart or host");
}

// The manual's list has 19 values, of which four mean something here.
void set_custom_profile(PackageOptions& options, const std::vector<std::string>& values) {
  enum { simd_size = 2, shuffle_avail = 4, threads_per_atom = 6, block_pair = 9, count = 20 };
  if (values.size() != count) throw Error("custom takes 19 values, separated by commas");
  for (std::size_t k = 1; k < values.size(); ++k) number<int>(values[k], 0);
  geryon::VendorProfile profile = geryon::profile_named("nvidia").value();
  profile.simd_lanes = power_of_two(values[simd_size]);
  profile.lane_exchange =
      number<int>(values[shuffle_avail], 0) != 0 ? geryon::LaneExchange::shuffles : geryon::LaneExchange::local_memory;
  options.tuning.profile = profile;
  options.tuning.threads_per_atom = power_of_two(values[threads_per_atom]);
  set_block_size(options, values[block_pair]);
  options.notes.emplace_back(
      "of device_type custom, only SIMD_SIZE, SHUFFLE_AVAIL, THREADS_PER_ATOM and BLOCK_PAIR act");
}

void set_device_type(PackageOptions& options, const std::string& text) {
  options.vendor.clear();
  if (text.rfind("custom", 0) == 0) return set_custom_profile(options, split(text, ','));
  const std::size_t stem = text.size() > 3 && text.substr(text.size() - 3) == "gpu" ? text.size() - 3 : text.size();
  options.tuning.profile = geryon::profile_named(text.substr(0, stem));
  if (!options.tuning.profile) {
    throw Error("'" + text + "' is not nvidiagpu, amdgpu, intelgpu, applegpu, generic, nofp64 or custom");
  }
  if (*options.tuning.profile->vendor_word != '\0') options.vendor = options.tuning.profile->name;
}

using Setter = std::function<void(PackageOptions&, const std::string&)>;

const std::map<std::string, Setter>& keywords() {
  static const std::map<std::string, Setter> table{
      {"api", [](auto& o, const auto& text) { o.request.api = parse_api(text); }},
      {"precision", [](auto& o, const auto& text) { o.request.precision = parse_precision(text); }},
      {"gpuID", [](auto& o, const auto& text) { o.request.id = optional_id(text); }},
      {"platform", [](auto& o, const auto& text) { o.request.platform = optional_id(text); }},
      {"device_type", set_device_type},
      {"ocl_args", [](auto& o, const auto& text) { o.tuning.opencl_flags = split(text, ':'); }},
      {"tpa", [](auto& o, const auto& text) { o.tuning.threads_per_atom = power_of_two(text); }},
      {"blocksize", set_block_size},
      {"binsize", [](auto& o, const auto& text) { o.tuning.bin_size = number<double>(text, 0); }},
      {"neigh", [](auto& o, const auto& text) { o.builds_lists = text == "hybrid" || logical(text); }},
      {"newton", [](auto& o, const auto& text) { o.newton = logical(text); }},
      {"pair/only", [](auto& o, const auto& text) { o.pair_only = logical(text); }},
      {"pool", [](auto& o, const auto& text) { o.may_pool = logical(text); }},
      {"gpu/aware", [](auto& o, const auto& text) { o.gpu_aware = logical_or_auto(text); }},
      {"nccl", [](auto& o, const auto& text) { o.nccl = logical_or_auto(text); }},
      {"fft", [](auto& o, const auto& text) { o.fft = fft_place(text); }},
      {"omp", [](auto& o, const auto& text) { o.tuning.copy_threads = number<int>(text, 0); }},
      {"split",
       [](auto& o, const auto& text) {
         if (const auto share = number<double>(text); share == 0 || share > 1) {
           throw Error("'" + text + "' is neither a share above 0 and up to 1, nor negative");
         }
         o.notes.emplace_back("split has no effect: the device computes all pairs");
       }},
  };
  return table;
}

template <typename Work>
void blaming(const std::string& keyword, const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    throw Error("package gpu " + keyword + ": " + error.what());
  }
}

}  // namespace

PackageOptions parse_package_options(const std::vector<std::string>& words) {
  PackageOptions options;
  if (words.empty()) throw Error("package gpu needs the number of devices first; 0 chooses by itself");
  blaming("Ngpu", [&] { options.device_count = number<int>(words.front(), 0); });
  for (std::size_t k = 1; k < words.size(); k += 2) {
    const auto keyword = keywords().find(words[k]);
    if (keyword == keywords().end()) {
      std::string known;
      for (const auto& entry : keywords()) known += " " + entry.first;
      throw Error("unknown package gpu keyword '" + words[k] + "'; use one of" + known);
    }
    blaming(words[k], [&] {
      if (k + 1 == words.size()) throw Error("its value is missing");
      keyword->second(options, words[k + 1]);
    });
  }
  return options;
}

}  // namespace mdaccel::lammps
