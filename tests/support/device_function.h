// Runs a few statements of device code, so that device functions can be tested one by one.
#pragma once

#include "lib/core/context.h"

namespace mdaccel::test {

/// One block runs `body`. It sees `in`, `out` and a `scratch` of BLOCK_SIZE, all of accum, and `blob`, which is
/// untyped.
inline std::vector<double> run_on_device(Context& context, const std::vector<std::string>& files,
                                         const std::string& body, const std::vector<double>& inputs, int outputs,
                                         const KernelParams& blob = {}, const geryon::Defines& switches = {}) {
  geryon::Device& device = context.device();
  geryon::Defines defines = context.defines();
  defines.insert(switches.begin(), switches.end());
  const std::string source = kernel_source(defines, files) +
                             "KERNEL probe(GLOBAL const accum* in, GLOBAL accum* out, GLOBAL const uint4* blob) {\n"
                             "LOCAL_ARRAY accum scratch[BLOCK_SIZE];\n" +
                             body + "}";
  const NumberFormat& format = context.format();
  Buffer in;
  Buffer untyped;
  const Buffer out = device.allocate(outputs * format.accum_bytes());
  device.assign(in, format.accums(inputs));
  device.assign(untyped, blob);
  device.kernel(source, "probe", context.block_size())({1}, in, out, untyped);
  return context.read_numbers(out, outputs, format.precision == Precision::single);
}

}  // namespace mdaccel::test
