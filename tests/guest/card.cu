#include <cuda_runtime.h>

#include <numeric>
#include <stdexcept>
#include <string>

#include "tests/guest/card.h"

namespace guest {
namespace {

constexpr int block_size = 128;

__host__ __device__ Result result_of(int i, double cutoff, const double* x, const int* starts, const int* neighbors) {
  constexpr int rows[6] = {0, 1, 2, 0, 0, 1};
  constexpr int columns[6] = {0, 1, 2, 1, 2, 2};
  Result sums{};
  for (int entry = starts[i]; entry < starts[i + 1]; ++entry) {
    const double* other = x + 3 * neighbors[entry];
    const double d[3] = {x[3 * i] - other[0], x[3 * i + 1] - other[1], x[3 * i + 2] - other[2]};
    const double gap = 1 - (d[0] * d[0] + d[1] * d[1] + d[2] * d[2]) / (cutoff * cutoff);
    if (gap <= 0) continue;
    const double force_over_r = 6 * gap * gap / (cutoff * cutoff);
    sums.energy += gap * gap * gap / 2;
    for (int k = 0; k < 3; ++k) sums.force[k] += force_over_r * d[k];
    for (int k = 0; k < 6; ++k) sums.virial[k] += force_over_r * d[rows[k]] * d[columns[k]] / 2;
  }
  return sums;
}

__global__ void find_results(int count, double cutoff, const double* x, const int* starts, const int* neighbors,
                             Result* results) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i < count) results[i] = result_of(i, cutoff, x, starts, neighbors);
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA failed: ") + cudaGetErrorString(status));
}

template <typename Value>
struct Array {
  ~Array() { cudaFree(data); }

  void reserve(std::size_t count) {
    if (count <= room) return;
    check(cudaFree(data));
    check(cudaMalloc(&data, (room = 2 * count) * sizeof(Value)));
  }
  void write(const std::vector<Value>& values) {
    reserve(values.size());
    check(cudaMemcpy(data, values.data(), values.size() * sizeof(Value), cudaMemcpyHostToDevice));
  }
  void read(std::vector<Value>& values) const {
    check(cudaMemcpy(values.data(), data, values.size() * sizeof(Value), cudaMemcpyDeviceToHost));
  }

  Value* data = nullptr;
  std::size_t room = 0;
};

std::vector<int> pattern() {
  std::vector<int> values(1 << 12);
  std::iota(values.begin(), values.end(), 4711);
  return values;
}

}  // namespace

struct Card::Memory {
  /// The first stands for a model's weights, which are written once.
  Array<int> model, starts, neighbors;
  Array<double> positions;
  Array<Result> results;
};

Card::Card() {
  if (int count = 0; cudaGetDeviceCount(&count) != cudaSuccess || count == 0) return;
  memory_ = std::make_unique<Memory>();
  memory_->model.write(pattern());
}

Card::~Card() = default;

std::vector<Result> Card::compute(const Work& work, bool has_new_lists) {
  const int count = static_cast<int>(work.starts.size()) - 1;
  std::vector<Result> results(count);
  if (!memory_) {
    for (int i = 0; i < count; ++i)
      results[i] = result_of(i, work.cutoff, work.positions.data(), work.starts.data(), work.neighbors.data());
    return results;
  }
  if (has_new_lists) {
    memory_->starts.write(work.starts);
    memory_->neighbors.write(work.neighbors);
    std::vector<int> model(pattern().size());
    memory_->model.read(model);
    if (model != pattern()) throw std::runtime_error("its memory on the card has changed");
  }
  memory_->positions.write(work.positions);
  memory_->results.reserve(count);
  find_results<<<count / block_size + 1, block_size>>>(count, work.cutoff, memory_->positions.data,
                                                       memory_->starts.data, memory_->neighbors.data,
                                                       memory_->results.data);
  check(cudaGetLastError());
  memory_->results.read(results);
  return results;
}

}  // namespace guest
