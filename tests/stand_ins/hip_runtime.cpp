// A libamdhip64 whose cards open, and run nothing. STAND_IN_CARDS lists the architecture and the lanes of each.
#include <elf.h>
#include <hip/hip_runtime_api.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <string>
#include <vector>

namespace {

struct Card {
  std::string architecture;
  int lanes = 0;
};

std::vector<Card> listed_cards() {
  const char* setting = std::getenv("STAND_IN_CARDS");
  std::istringstream list(setting != nullptr ? setting : "");
  std::vector<Card> cards;
  for (Card card; list >> card.architecture >> card.lanes;) cards.push_back(card);
  return cards;
}

hipError_t succeed_after(const void* /*result*/) { return hipSuccess; }

}  // namespace

// NOLINTBEGIN(readability-named-parameter,readability-inconsistent-declaration-parameter-name): HIP's header names them
hipError_t hipGetDeviceCount(int* count) {
  *count = static_cast<int>(listed_cards().size());
  return *count > 0 ? hipSuccess : hipErrorNoDevice;
}
hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int index) {
  const Card card = listed_cards()[index];
  std::snprintf(properties->name, sizeof(properties->name), "Stand-in %d", index);
  std::snprintf(properties->gcnArchName, sizeof(properties->gcnArchName), "%s", card.architecture.c_str());
  properties->pciBusID = index;
  properties->warpSize = card.lanes;
  properties->multiProcessorCount = 100;
  properties->maxThreadsPerBlock = 1024;
  properties->totalGlobalMem = std::size_t{1} << 34;
  return hipSuccess;
}
// It prints which processor the code is for, by the number that the ELF header has for it.
hipError_t hipModuleLoadData(hipModule_t*, const void* image) {
  Elf64_Ehdr header;
  std::memcpy(&header, image, sizeof(header));
  std::printf("the stand-in loads code for machine %d, processor %#x\n", header.e_machine, header.e_flags & 0xff);
  return hipSuccess;
}
hipError_t hipModuleLaunchKernel(hipFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                                 hipStream_t, void**, void**) {
  return hipErrorNotSupported;
}
const char* hipGetErrorString(hipError_t) { return "the stand-in runs nothing"; }

hipError_t hipMalloc(void** memory, std::size_t bytes) { return succeed_after(*memory = std::calloc(bytes, 1)); }
hipError_t hipHostMalloc(void** memory, std::size_t bytes, unsigned) { return hipMalloc(memory, bytes); }
hipError_t hipFree(void* memory) {
  std::free(memory);
  return hipSuccess;
}
hipError_t hipHostFree(void* memory) { return hipFree(memory); }
hipError_t hipMemcpyAsync(void* to, const void* from, std::size_t bytes, hipMemcpyKind, hipStream_t) {
  return succeed_after(std::memcpy(to, from, bytes));
}
hipError_t hipMemsetAsync(void* to, int value, std::size_t bytes, hipStream_t) {
  return succeed_after(std::memset(to, value, bytes));
}

hipError_t hipRuntimeGetVersion(int*) { return hipSuccess; }
hipError_t hipDeviceGetUuid(hipUUID*, hipDevice_t) { return hipSuccess; }
hipError_t hipGetLastError() { return hipSuccess; }
hipError_t hipGetDevice(int*) { return hipSuccess; }
hipError_t hipSetDevice(int) { return hipSuccess; }
hipError_t hipMemGetInfo(std::size_t*, std::size_t*) { return hipSuccess; }
hipError_t hipDeviceGetStreamPriorityRange(int*, int*) { return hipSuccess; }
hipError_t hipStreamCreateWithPriority(hipStream_t*, unsigned, int) { return hipSuccess; }
hipError_t hipStreamDestroy(hipStream_t) { return hipSuccess; }
hipError_t hipStreamSynchronize(hipStream_t) { return hipSuccess; }
hipError_t hipStreamWaitEvent(hipStream_t, hipEvent_t, unsigned) { return hipSuccess; }
hipError_t hipEventCreateWithFlags(hipEvent_t*, unsigned) { return hipSuccess; }
hipError_t hipEventDestroy(hipEvent_t) { return hipSuccess; }
hipError_t hipEventRecord(hipEvent_t, hipStream_t) { return hipSuccess; }
hipError_t hipEventSynchronize(hipEvent_t) { return hipSuccess; }
hipError_t hipEventElapsedTime(float*, hipEvent_t, hipEvent_t) { return hipSuccess; }
hipError_t hipModuleUnload(hipModule_t) { return hipSuccess; }
hipError_t hipModuleGetFunction(hipFunction_t*, hipModule_t, const char*) { return hipSuccess; }
// NOLINTEND(readability-named-parameter,readability-inconsistent-declaration-parameter-name)
