// Fourier transforms with cuFFT or hipFFT, which have the same functions and constants.
#pragma once

#include <utility>

#include "geryon/shared_library.h"
#include "geryon/streams/runtime.h"

namespace geryon {

/// Holds the functions of one of those libraries, whose plans are of the type `Plan`.
///
/// The little that is needed of their headers is declared here. Toolkits keep those in several places or packages, and
/// a build that missed one would never run PPPM on the device.
template <typename Plan>
class FftLibrary {
 public:
  /// `prefix` starts the names of the functions and of the header, and `title` names the library in errors.
  FftLibrary(const SharedLibrary& file, const std::string& prefix, std::string title)
      : title_(std::move(title)),
        header_(prefix + ".h"),
        plan_many_(file.function<PlanMany>((prefix + "PlanMany").c_str())),
        set_stream_(file.function<SetStream>((prefix + "SetStream").c_str())),
        execute_in_float_(file.function<Execute>((prefix + "ExecC2C").c_str())),
        execute_in_double_(file.function<Execute>((prefix + "ExecZ2Z").c_str())),
        destroy_(file.function<Destroy>((prefix + "Destroy").c_str())) {}

  /// See Runtime::plan_fft. The library must outlast the plan.
  std::unique_ptr<StreamFft> plan(const FftShape& shape, int meshes) const {
    return std::make_unique<Transform>(*this, shape, meshes);
  }

 private:
  enum Status { success = 0, allocation_failed = 2 };
  enum { complex_float = 0x29, complex_double = 0x69, forward = -1 };
  using PlanMany = int (*)(Plan* plan, int rank, int* slowest_first, int* from_layout, int from_stride,
                           int from_distance, int* to_layout, int to_stride, int to_distance, int type, int batch);
  using SetStream = int (*)(Plan plan, Handle stream);
  using Execute = int (*)(Plan plan, void* from, void* to, int direction);
  using Destroy = int (*)(Plan plan);

  class Transform : public StreamFft {
   public:
    Transform(const FftLibrary& library, const FftShape& shape, int meshes)
        : library_(library), execute_(shape.in_double ? library.execute_in_double_ : library.execute_in_float_) {
      const int type = shape.in_double ? complex_double : complex_float;
      std::array<int, 3> size{shape.size[2], shape.size[1], shape.size[0]};
      library.check(library.plan_many_(&plan_, 3, size.data(), nullptr, 1, 0, nullptr, 1, 0, type, meshes),
                    "make a plan");
    }
    ~Transform() override { library_.destroy_(plan_); }

    void run(Handle stream, void* data) const override {
      library_.check(library_.set_stream_(plan_, stream), "take the stream");
      library_.check(execute_(plan_, data, data, forward), "transform");
    }

   private:
    const FftLibrary& library_;
    Execute execute_;
    Plan plan_{};
  };

  void check(int status, const char* action) const {
    if (status == success) return;
    throw Error(
        title_ + " failed to " + action + ": " +
        (status == allocation_failed ? "out of memory" : "status " + std::to_string(status) + " in " + header_));
  }

  std::string title_;
  std::string header_;
  PlanMany plan_many_;
  SetStream set_stream_;
  Execute execute_in_float_;
  Execute execute_in_double_;
  Destroy destroy_;
};

}  // namespace geryon
