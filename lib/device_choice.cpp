#include "lib/device_choice.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <tuple>

#include "lib/error.h"

namespace mdaccel {
namespace {

using Devices = std::vector<geryon::DeviceInfo>;

geryon::Api to_geryon(Api api) { return api == Api::cuda ? geryon::Api::cuda : geryon::Api::opencl; }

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
  std::string text = std::string("The ") + name_of(devices.front().api) + " devices are:";
  for (const auto& device : devices) {
    text += " platform " + std::to_string(device.platform) + " id " + std::to_string(device.index) + " (" +
            device.name + ");";
  }
  return text + " mdaccel-devices lists them for every API";
}

auto merit(const geryon::DeviceInfo& device) { return std::make_tuple(device.is_gpu, device.compute_units); }

Devices devices_of_first_working_api(std::optional<Api> only, const Surveyor& survey) {
  std::string problems;
  for (const Api api : {Api::cuda, Api::opencl}) {
    if (only && api != *only) continue;
    geryon::Survey found = survey(to_geryon(api));
    if (!found.devices.empty()) return std::move(found.devices);
    problems += std::string(" ") + name_of(api) + ": " + found.problem + ".";
  }
  throw Error("found no device." + problems + (only ? " Or leave the API open." : ""));
}

// The devices that this machine's processes take turns on.
Devices shared_devices(const Devices& all, const DeviceRequest& request, int wanted) {
  Devices pool = all;
  if (request.platform && all.front().api == geryon::Api::opencl) {
    pool = those(all, [&](const auto& device) { return device.platform == *request.platform; });
    if (pool.empty()) throw Error("there is no platform " + std::to_string(*request.platform) + ". " + listing(all));
  }
  const auto better = [](const auto& a, const auto& b) { return merit(a) > merit(b); };
  std::stable_sort(pool.begin(), pool.end(), better);
  const geryon::DeviceInfo best = pool.front();
  pool = those(pool, [&](const auto& device) {
    if (device.platform != best.platform) return false;
    if (request.id) return device.index >= *request.id && device.index - *request.id < std::max(wanted, 1);
    return wanted > 0 ? device.is_gpu == best.is_gpu : merit(device) == merit(best);
  });
  if (request.id && pool.empty()) {
    throw Error("there is no device with id " + std::to_string(*request.id) + ". " + listing(all));
  }
  if (static_cast<int>(pool.size()) < wanted) {
    throw Error(std::to_string(wanted) + " devices were asked for, but only " + std::to_string(pool.size()) +
                " can serve. " + listing(all));
  }
  if (wanted > 0) pool.resize(wanted);
  return pool;
}

}  // namespace

const char* name_of(Api api) { return geryon::name_of(to_geryon(api)); }

const char* name_of(Precision precision) {
  if (precision == Precision::single) return "single";
  return precision == Precision::mixed ? "mixed" : "double";
}

Api parse_api(const std::string& name) {
  for (const Api api : {Api::cuda, Api::opencl}) {
    if (name == name_of(api)) return api;
  }
  throw Error("unknown API '" + name + "'; use cuda or opencl");
}

Precision parse_precision(const std::string& name) {
  for (const Precision precision : {Precision::single, Precision::mixed, Precision::full}) {
    if (name == name_of(precision)) return precision;
  }
  throw Error("unknown precision '" + name + "'; use single, mixed or double");
}

DeviceInfo describe(const geryon::DeviceInfo& device) {
  return {device.api == geryon::Api::cuda ? Api::cuda : Api::opencl,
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
  for (const Api api : {Api::cuda, Api::opencl}) {
    const geryon::Survey found = geryon::survey(to_geryon(api));
    std::transform(found.devices.begin(), found.devices.end(), std::back_inserter(list.devices), describe);
    if (found.devices.empty()) list.problems.push_back(std::string(name_of(api)) + ": " + found.problem);
  }
  return list;
}

ChosenDevice choose_device(const DeviceRequest& request, DeviceSharing sharing, const Surveyor& survey) {
  const Precision precision = or_environment(request.precision, "MDACCEL_PRECISION", parse_precision)
                                  .value_or(parse_precision(MDACCEL_DEFAULT_PRECISION));
  const Devices all = devices_of_first_working_api(or_environment(request.api, "MDACCEL_API", parse_api), survey);
  const Devices pool = shared_devices(all, request, sharing.devices);
  const geryon::DeviceInfo& device = pool[sharing.process % pool.size()];
  if (precision != Precision::single && !device.has_double) {
    throw Error(device.name + " has no double-precision arithmetic, which " + name_of(precision) +
                " precision needs; choose single precision");
  }
  return {device, precision};
}

}  // namespace mdaccel
