// A libcuda whose cards open, and run nothing. STAND_IN_CARDS lists their compute capabilities. A negative one is that
// of a card in exclusive mode which another process holds. Work fails unless a card's primary context is current.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <sstream>
#include <vector>

namespace {

enum Status { success = 0, device_unavailable = 46, invalid_context = 201 };
enum Attribute { capability_major = 75, capability_minor = 76 };

std::vector<int> cards() {
  const char* setting = std::getenv("STAND_IN_CARDS");
  std::istringstream list(setting != nullptr ? setting : "");
  return {std::istream_iterator<int>(list), {}};
}

// Only the addresses matter.
std::array<char, 16> primary_contexts;
char other_context;
thread_local void* current_context = nullptr;

int work() { return current_context != nullptr && current_context != &other_context ? success : invalid_context; }

// A destructor could not report a failure.
int clean_up() { return work() == success ? success : (std::abort(), invalid_context); }

template <typename Value>
int answer(Value* place, Value value) {
  *place = value;
  return success;
}

int copy(void* to, const void* from, std::size_t bytes) {
  std::memcpy(to, from, bytes);
  return work();
}

int release(void* memory) {
  std::free(memory);
  return clean_up();
}

}  // namespace

extern "C" {

int cuDriverGetVersion(int* version) { return answer(version, 13000); }
int cuGetErrorString(int /*status*/, const char** text) { return answer<const char*>(text, "the card is busy"); }
int cuDeviceGetCount(int* count) { return answer(count, static_cast<int>(cards().size())); }
int cuDeviceGet(int* card, int index) { return answer(card, index); }
int cuDeviceTotalMem_v2(std::size_t* bytes, int /*card*/) { return answer(bytes, std::size_t{1} << 34); }
int cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
  return answer(free, std::size_t{1} << 34) | answer(total, std::size_t{1} << 34);
}
int cuDeviceGetName(char* name, int room, int card) {
  std::snprintf(name, room, "Stand-in %d", card);
  return success;
}
int cuDeviceGetAttribute(int* value, int attribute, int card) {
  const int capability = std::abs(cards()[card]);
  if (attribute == capability_major) return answer(value, capability / 10);
  return answer(value, attribute == capability_minor ? capability % 10 : 256);
}
int cuDevicePrimaryCtxRetain(void** context, int card) {
  return cards()[card] < 0 ? device_unavailable : answer<void*>(context, &primary_contexts.at(card));
}
int cuCtxCreate_v2(void** context) { return answer(context, current_context = &other_context); }
int cuCtxDestroy_v2() { return answer<void*>(&current_context, nullptr); }
int cuCtxGetCurrent(void** context) { return answer(context, current_context); }
int cuCtxSetCurrent(void* context) { return answer(&current_context, context); }

int cuMemAlloc_v2(void** memory, std::size_t bytes) { return answer(memory, std::calloc(bytes, 1)) | work(); }
int cuMemAllocHost_v2(void** memory, std::size_t bytes) { return cuMemAlloc_v2(memory, bytes); }
int cuMemFree_v2(void* memory) { return release(memory); }
int cuMemFreeHost(void* memory) { return release(memory); }
int cuMemcpyHtoDAsync_v2(void* to, const void* from, std::size_t bytes) { return copy(to, from, bytes); }
int cuMemcpyDtoHAsync_v2(void* to, const void* from, std::size_t bytes) { return copy(to, from, bytes); }
int cuMemcpyDtoDAsync_v2(void* to, const void* from, std::size_t bytes) { return copy(to, from, bytes); }
int cuMemsetD8Async(void* memory, unsigned char value, std::size_t bytes) {
  std::memset(memory, value, bytes);
  return work();
}

int cuInit() { return success; }
int cuDevicePrimaryCtxRelease_v2() { return success; }
int cuCtxGetStreamPriorityRange() { return work(); }
int cuStreamCreateWithPriority() { return work(); }
int cuStreamWaitEvent() { return work(); }
int cuStreamDestroy_v2() { return clean_up(); }
int cuStreamSynchronize() { return work(); }
int cuModuleLoadData() { return work(); }
int cuModuleUnload() { return clean_up(); }
int cuModuleGetFunction() { return work(); }
int cuLaunchKernel() { return work(); }
int cuEventCreate() { return work(); }
int cuEventDestroy_v2() { return clean_up(); }
int cuEventRecord() { return work(); }
int cuEventSynchronize() { return work(); }
int cuEventElapsedTime() { return work(); }
int cuStreamBeginCapture_v2() { return work(); }
int cuStreamEndCapture() { return work(); }
int cuGraphInstantiateWithFlags() { return work(); }
int cuGraphLaunch() { return work(); }
int cuGraphDestroy() { return clean_up(); }
int cuGraphExecDestroy() { return clean_up(); }
}
