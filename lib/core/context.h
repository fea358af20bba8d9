#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "geryon/device.h"
#include "geryon/vendor_profile.h"
#include "lib/core/communicator.h"
#include "lib/core/constant_tables.h"
#include "lib/core/device_choice.h"
#include "lib/core/faults.h"
#include "lib/core/number_format.h"
#include "lib/core/transport.h"

namespace mdaccel {

/// Overrides what the library would choose; a zero leaves the choice to it. None of these changes the physics.
struct Tuning {
  std::optional<geryon::VendorProfile> profile;
  int block_size = 0;
  int threads_per_atom = 0;
  double bin_size = 0;  ///< in the host's length units
  int copy_threads = 0;
  int processes = 1;  ///< that share this machine
  std::vector<std::string> opencl_flags;
};

/// Lists a kernel's compile-time settings, each as a macro's name and its value.
using Switches = std::initializer_list<std::pair<const char*, int>>;

/// Owns an open device, the number format of its kernels, and the kernels compiled so far.
class Context {
 public:
  explicit Context(const ChosenDevice& chosen, const Tuning& tuning = {});

  geryon::Device& device() { return device_; }
  const geryon::Device& device() const { return device_; }
  Communicator& ranks() { return *ranks_; }
  /// Makes this context one of several ranks, whose devices' messages are staged on the hosts.
  void join(std::unique_ptr<Communicator> ranks);
  /// Returns what carries messages between the ranks' devices. The context must have joined others.
  Transport& transport() { return *transport_; }
  void use_transport(std::unique_ptr<Transport> transport) { transport_ = std::move(transport); }
  /// Returns whether the host must look after each turn that may halt, since other ranks must learn of a halt from it.
  /// A host that waits for each message loses nothing by that. MDACCEL_RUN_AHEAD=1 treats it like one that does not.
  bool shares_halts_on_host() const {
    return ranks_->drivers() > 1 && transport_->makes_host_wait() && !always_runs_ahead_;
  }
  /// Begins or ends a time in which the ranks are pooled. No work may be recorded, and the atoms must be loaded anew.
  void set_pooled(bool is_pooled);
  StatusMirror& status() { return status_; }
  Faults& faults() { return faults_; }
  ConstantTables& constant_tables() { return constant_tables_; }
  const NumberFormat& format() const { return format_; }
  int block_size() const { return profile_.block_size; }
  std::size_t blocks_for(std::size_t threads) const { return (threads + block_size() - 1) / block_size(); }
  double requested_bin_size() const { return bin_size_; }
  /// Beyond this, the lanes' reduction costs more than the extra threads gain, unless the device is idle and each still
  /// has a few neighbors.
  static constexpr int usual_threads_per_atom = 8;
  /// Returns how many threads should share an atom's neighbors, so that so many atoms keep the device busy.
  /// `neighbors` is about how many each has, or 0 if that is unknown.
  int threads_per_atom(int atoms, double neighbors = 0, int least_threads = 1) const;
  /// Returns how many threads keep the device busy.
  long busy_threads() const {
    return static_cast<long>(device_.info().compute_units) * profile_.threads_per_compute_unit;
  }
  /// Returns RESIDENT_THREADS for a launch of so many threads; see kernels/core/prelude.h. One that leaves the device
  /// nearly empty may use all the registers it likes.
  int resident_threads_for(long threads) const {
    constexpr int few = 256;
    return threads <= long{few} * device_.info().compute_units && has_warps() ? few : 0;
  }
  /// Returns whether kernels may use doubles on this device and under this profile.
  bool has_double() const { return device_.info().has_double && profile_.allows_64_bits(); }
  /// Returns whether blocks consist of groups of WARP_SIZE lanes, with the votes and shuffles of PTX.
  bool has_warps() const {
    return profile_.has_shuffles() && profile_.has_inline_ptx() && profile_.simd_lanes == WARP_SIZE &&
           block_size() % WARP_SIZE == 0;
  }
  /// Returns whether stale copies of per-atom arrays are filled with NaN, as MDACCEL_POISON=1 asks.
  bool poisons() const { return poisons_ && !is_rehearsing(); }
  /// Returns whether launches are being dropped, so that no result means anything; see System::rehearse.
  bool is_rehearsing() const { return device_.is_rehearsing(); }

  /// Sets LENGTH_UNIT to the largest power of two that does not exceed `cutoff`. Data on the device is then void.
  void scale_lengths_to(double cutoff);
  /// Changes the precision of later kernels. Data on the device is then void.
  void set_precision(Precision precision) { format_.precision = precision; }

  /// Returns the kernel `name` from `files`, which are joined in order. It is compiled at its first use.
  geryon::Kernel& kernel(const char* name, std::initializer_list<const char*> files, Switches switches = {});
  /// Returns a kernel from a file that handles only integers, and so needs one compilation for all formats.
  geryon::Kernel& integer_kernel(const char* name, const char* file);
  /// Returns a kernel from a file that does not use LENGTH_UNIT, and so needs one compilation for each precision.
  geryon::Kernel& unitless_kernel(const char* name, const char* file);
  /// Adds a kernel's own defines, and names its files.
  using Recipe = std::function<std::vector<std::string>(geryon::Defines&)>;
  /// Returns a kernel whose source `recipe` describes. The recipe is called only for a new `signature` or `variant`.
  geryon::Kernel& generated_kernel(const char* name, const std::string& signature, const Recipe& recipe,
                                   int variant = 0);
  /// Returns the macros that kernels are compiled with in the present format.
  geryon::Defines defines() const;

  /// Copies the `count` rows of `from` that `indices` lists, in that order, and makes room for them in `to`.
  void gather_rows(int count, std::size_t row_bytes, const Buffer& indices, const Buffer& from, Buffer& to);
  /// Downloads `count` floats or doubles, and returns them as doubles.
  std::vector<double> read_numbers(const Buffer& buffer, std::size_t count, bool are_floats);

 private:
  void start_key(const NumberFormat& format, const char* name);
  geryon::Kernel& kernel_of_key(const NumberFormat& format, const char* name, const Recipe& recipe);
  geryon::Kernel& kernel_in_format(const NumberFormat& format, const char* name, const char* file);

  geryon::Device device_;
  std::unique_ptr<Communicator> ranks_ = std::make_unique<Communicator>();
  std::unique_ptr<Transport> transport_;
  StatusMirror status_{device_, ranks_};
  /// A device on standby stays at this turn.
  std::uint32_t turn_of_standby_ = 0;
  Faults faults_{status_};
  ConstantTables constant_tables_{device_};
  geryon::VendorProfile profile_;
  NumberFormat format_;
  int threads_per_atom_;
  double bin_size_;
  bool poisons_;
  bool always_runs_ahead_;
  std::unordered_map<std::string, geryon::Kernel> kernels_;
  std::string key_;
};

/// Returns the macros that tell a kernel its vendor profile, its precision and LENGTH_UNIT.
geryon::Defines defines_for(const geryon::VendorProfile& profile, const NumberFormat& format);
/// Joins the defines and the embedded kernel files into one source text.
std::string kernel_source(const geryon::Defines& defines, const std::vector<std::string>& files);

}  // namespace mdaccel
