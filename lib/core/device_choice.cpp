#include "lib/core/device_choice.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iterator>
#include <map>
#include <tuple>

#include "geryon/vendor_profile.h"
#include "lib/core/error.h"

namespace mdaccel {
namespace {

using Devices = std::vector<geryon::DeviceInfo>;

constexpr std::array<Api, 3> every_api{Api::cuda, Api::opencl, Api::hip};

geryon::Api to_geryon(Api api) {
  if (api == Api::cuda) return geryon::Api::cuda;
  return api == Api::hip ? geryon::Api::hip : geryon::Api::opencl;
}

template <typename Value>
std::optional<Value> or_environment(std::optional<Value> requested, const char* variable,
                                    Value (*parse)(const std::string&)) {
  const char* text = std::getenv(variable);
  if (requested || text == nullptr || *text == '\0') return requested;
  try {
    return parse(text);
  } catch (const Error& error) {
    throw Error(std::string(variable) + ": " + error.what());
  }
}

template <typename Predicate>
Devices those(const Devices& devices, Predicate keep) {
  Devices kept;
  std::copy_if(devices.begin(), devices.end(), std::back_inserter(kept), keep);
  return kept;
}

std::string listing(const Devices& devices) {
  std::string text = "The devices are:";
  for (const auto& device : devices) {
    text += std::string(" ") + name_of(device.api) + " platform " + std::to_string(device.platform) + " id " +
            std::to_string(device.index) + " (" + device.name + ");";
  }
  return text + " mdaccel-devices lists them for every API";
}

auto merit(const geryon::DeviceInfo& device) { return std::make_tuple(device.is_gpu, device.compute_units); }

bool share_a_platform(const geryon::DeviceInfo& a, const geryon::DeviceInfo& b) {
  return a.api == b.api && a.platform == b.platform;
}

/// Makes one process's choice. As in LAMMPS's manual, each part of the request narrows the platforms, and the best
/// device of those that remain wins. CUDA and then HIP count as platforms that come before the others.
class Choice {
 public:
  Choice(const DeviceRequest& request, const DeviceSharing& sharing, Precision precision)
      : request_(request), sharing_(sharing), precision_(precision) {}

  ChosenDevice make(std::optional<Api> only, const Surveyor& survey) {
    // A platform is OpenCL's, so with one the other APIs are the last resort.
    const bool prefers_opencl = request_.platform.has_value();
    for (const Api api :
         prefers_opencl ? std::array{Api::opencl, Api::cuda, Api::hip} : std::array{Api::cuda, Api::hip, Api::opencl}) {
      if (only && api != *only) continue;
      add(api, survey(to_geryon(api)));
      // Starting another API takes time.
      if (prefers_opencl ? !all_.empty() : has_wanted_vendor(all_) && !best_lineup().empty()) break;
    }
    if (all_.empty()) throw Error("found no device." + problems_ + (only ? " Or leave the API open." : ""));
    const Devices lineup = best_lineup();
    if (lineup.empty()) throw Error(shortfall());
    if (!has_wanted_vendor(lineup)) {
      notes_.push_back("device_type finds no " + sharing_.vendor + " GPU to choose, and only sets the profile");
    }
    if (prefers_opencl && lineup.front().api != geryon::Api::opencl) {
      notes_.push_back(std::string("platform has no effect under ") +
                       (lineup.front().api == geryon::Api::cuda ? "CUDA" : "HIP"));
    }
    return first_that_opens(lineup);
  }

 private:
  void add(Api api, geryon::Survey found) {
    all_.insert(all_.end(), found.devices.begin(), found.devices.end());
    const std::string problem = std::string(name_of(api)) + ": " + found.problem;
    if (found.devices.empty() || found.leaves_out_devices) problems_ += " " + problem + ".";
    if (found.leaves_out_devices) notes_.push_back("a device is left out under " + problem);
    surveys_[to_geryon(api)] = std::move(found);
  }

  bool is_of_wanted_vendor(const geryon::DeviceInfo& device) const {
    return sharing_.vendor.empty() || sharing_.vendor == geryon::profile_for(device).name;
  }
  bool has_wanted_vendor(const Devices& devices) const {
    return std::any_of(devices.begin(), devices.end(), [&](const auto& device) { return is_of_wanted_vendor(device); });
  }
  bool has_precision(const geryon::DeviceInfo& device) const {
    return precision_ == Precision::single || device.has_double;
  }
  std::size_t devices_needed() const { return std::clamp(sharing_.devices, 1, sharing_.processes); }

  // Returns the devices that the requested platform and vendor allow.
  Devices eligible() const {
    Devices devices = those(all_, [&](const auto& device) {
      return device.api != geryon::Api::opencl || device.platform == request_.platform.value_or(device.platform);
    });
    if (has_wanted_vendor(devices)) {
      devices = those(devices, [&](const auto& device) { return is_of_wanted_vendor(device); });
    }
    // A request that the GPUs cannot meet is an error, and no reason to use a CPU. An id may name one on their
    // platform.
    const Devices gpus = those(devices, [](const auto& device) { return device.is_gpu; });
    return gpus.empty() ? devices : those(devices, [&](const auto& device) {
      const auto is_beside = [&](const auto& gpu) { return share_a_platform(gpu, device); };
      return device.is_gpu || (request_.id && std::any_of(gpus.begin(), gpus.end(), is_beside));
    });
  }

  // Returns the devices that may serve if `first` leads, in the order in which they are handed out.
  Devices lineup_from(const geryon::DeviceInfo& first, const Devices& devices) const {
    if (!has_precision(first) || first.index != request_.id.value_or(first.index)) return {};
    Devices lineup = those(devices, [&](const auto& device) {
      if (!share_a_platform(device, first) || device.is_gpu != first.is_gpu || !has_precision(device)) return false;
      if (!request_.id) return true;
      const int place = device.index - first.index;
      return place >= 0 && (sharing_.devices > 0 ? place < sharing_.devices : merit(device) == merit(first));
    });
    const auto better = [](const auto& a, const auto& b) { return merit(a) > merit(b); };
    if (!request_.id) std::stable_sort(lineup.begin(), lineup.end(), better);
    return lineup;
  }

  // Returns the best platform's lineup, which is empty if no platform meets the request.
  Devices best_lineup() const {
    const auto rank = [](const Devices& lineup) {
      const geryon::Api api = lineup.front().api;
      return std::make_tuple(api == geryon::Api::cuda, api == geryon::Api::hip, merit(lineup.front()));
    };
    const Devices devices = eligible();
    Devices best;
    for (const geryon::DeviceInfo& first : devices) {
      Devices lineup = lineup_from(first, devices);
      if (lineup.size() >= devices_needed() && (best.empty() || rank(lineup) > rank(best))) best = std::move(lineup);
    }
    return best;
  }

  // Returns the error message for a request that no platform meets.
  std::string shortfall() const {
    const std::string rest = "." + problems_ + " " + listing(all_);
    const Devices devices = eligible();
    if (devices.empty()) return "there is no platform " + std::to_string(request_.platform.value_or(0)) + rest;
    const Devices named =
        those(devices, [&](const auto& device) { return device.index == request_.id.value_or(device.index); });
    if (named.empty()) return "there is no device with id " + std::to_string(request_.id.value_or(0)) + rest;
    std::size_t most = 0;
    for (const geryon::DeviceInfo& first : named) most = std::max(most, lineup_from(first, devices).size());
    if (most == 0) {
      return named.front().name + " has no double-precision arithmetic, which " + name_of(precision_) +
             " precision needs; choose single precision";
    }
    return std::to_string(sharing_.devices) + " devices were asked for, but only " + std::to_string(most) +
           " can serve" + rest;
  }

  // The processes take turns on the head of the lineup. One whose device is taken tries the others.
  ChosenDevice first_that_opens(const Devices& lineup) {
    const auto is_as_good = [&](const auto& device) { return merit(device) == merit(lineup.front()); };
    const std::size_t shared = sharing_.devices > 0 ? std::min<std::size_t>(sharing_.devices, lineup.size())
                                                    : those(lineup, is_as_good).size();
    const std::size_t turn = sharing_.process % shared;
    for (std::size_t tried = 0; lineup.size() > 1 && tried < lineup.size(); ++tried) {
      const geryon::DeviceInfo& device = lineup[tried < shared ? (turn + tried) % shared : tried];
      try {
        geryon::Claim claim = surveys_.at(device.api).claim(device);
        return {device, precision_, notes_, std::move(claim)};
      } catch (const std::runtime_error& error) {
        notes_.push_back("device " + std::to_string(device.index) + " is passed over: " + error.what());
      }
    }
    // Opening it will say what is wrong, if anything.
    return {lineup[turn], precision_, notes_};
  }

  const DeviceRequest& request_;
  const DeviceSharing& sharing_;
  Precision precision_;
  std::map<geryon::Api, geryon::Survey> surveys_;
  Devices all_;
  std::string problems_;
  std::vector<std::string> notes_;
};

}  // namespace

const char* name_of(Api api) { return geryon::name_of(to_geryon(api)); }

const char* name_of(Precision precision) {
  if (precision == Precision::single) return "single";
  return precision == Precision::mixed ? "mixed" : "double";
}

Api parse_api(const std::string& name) {
  for (const Api api : every_api) {
    if (name == name_of(api)) return api;
  }
  throw Error("unknown API '" + name + "'; use cuda, hip or opencl");
}

Precision parse_precision(const std::string& name) {
  for (const Precision precision : {Precision::single, Precision::mixed, Precision::full}) {
    if (name == name_of(precision)) return precision;
  }
  throw Error("unknown precision '" + name + "'; use single, mixed or double");
}

DeviceInfo describe(const geryon::DeviceInfo& device) {
  return {parse_api(geryon::name_of(device.api)),
          device.platform,
          device.index,
          device.name,
          device.driver,
          device.is_gpu,
          device.has_double,
          device.compute_units,
          device.memory_bytes};
}

DeviceList list_devices() {
  DeviceList list;
  for (const Api api : every_api) {
    const geryon::Survey found = geryon::survey(to_geryon(api));
    std::transform(found.devices.begin(), found.devices.end(), std::back_inserter(list.devices), describe);
    if (!found.problem.empty()) list.problems.push_back(std::string(name_of(api)) + ": " + found.problem);
  }
  return list;
}

ChosenDevice choose_device(const DeviceRequest& request, const DeviceSharing& sharing, const Surveyor& survey) {
  const Precision precision = or_environment(request.precision, "MDACCEL_PRECISION", parse_precision)
                                  .value_or(parse_precision(MDACCEL_DEFAULT_PRECISION));
  return Choice(request, sharing, precision).make(or_environment(request.api, "MDACCEL_API", parse_api), survey);
}

}  // namespace mdaccel
