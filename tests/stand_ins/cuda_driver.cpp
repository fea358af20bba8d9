// A libcuda whose cards open, and run nothing. STAND_IN_CARDS lists their compute capabilities. A negative one is that
// of a card in exclusive mode which another process holds.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <sstream>
#include <vector>

namespace {

enum Status { success = 0, device_unavailable = 46 };
enum Attribute { capability_major = 75, capability_minor = 76 };

std::vector<int> cards() {
  const char* setting = std::getenv("STAND_IN_CARDS");
  std::istringstream list(setting != nullptr ? setting : "");
  return {std::istream_iterator<int>(list), {}};
}

template <typename Value>
int answer(Value* place, Value value) {
  *place = value;
  return success;
}

int copy(void* to, const void* from, std::size_t bytes) {
  std::memcpy(to, from, bytes);
  return success;
}

int release(void* memory) {
  std::free(memory);
  return success;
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
int cuDevicePrimaryCtxRetain(void** /*context*/, int card) { return cards()[card] < 0 ? device_unavailable : success; }

int cuMemAlloc_v2(void** memory, std::size_t bytes) { return answer(memory, std::calloc(bytes, 1)); }
int cuMemAllocHost_v2(void** memory, std::size_t bytes) { return cuMemAlloc_v2(memory, bytes); }
int cuMemFree_v2(void* memory) { return release(memory); }
int cuMemFreeHost(void* memory) { return release(memory); }
int cuMemcpyHtoDAsync_v2(void* to, const void* from, std::size_t bytes) { return copy(to, from, bytes); }
int cuMemcpyDtoHAsync_v2(void* to, const void* from, std::size_t bytes) { return copy(to, from, bytes); }
int cuMemcpyDtoDAsync_v2(void* to, const void* from, std::size_t bytes) { return copy(to, from, bytes); }
int cuMemsetD8Async(void* memory, unsigned char value, std::size_t bytes) {
  std::memset(memory, value, bytes);
  return success;
}

int cuInit() { return success; }
int cuDevicePrimaryCtxRelease_v2() { return success; }
int cuCtxSetCurrent() { return success; }
int cuCtxGetStreamPriorityRange() { return success; }
int cuStreamCreateWithPriority() { return success; }
int cuStreamWaitEvent() { return success; }
int cuStreamDestroy_v2() { return success; }
int cuStreamSynchronize() { return success; }
int cuModuleLoadData() { return success; }
int cuModuleUnload() { return success; }
int cuModuleGetFunction() { return success; }
int cuLaunchKernel() { return success; }
int cuEventCreate() { return success; }
int cuEventDestroy_v2() { return success; }
int cuEventRecord() { return success; }
int cuEventSynchronize() { return success; }
int cuEventElapsedTime() { return success; }
int cuStreamBeginCapture_v2() { return success; }
int cuStreamEndCapture() { return success; }
int cuGraphInstantiateWithFlags() { return success; }
int cuGraphLaunch() { return success; }
int cuGraphDestroy() { return success; }
int cuGraphExecDestroy() { return success; }
}
