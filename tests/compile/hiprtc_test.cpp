// What the kernels' prelude must settle for AMD's compiler, as far as compiling shows it.
#ifdef MDACCEL_WITH_HIPRTC

#include "geryon/hip/hiprtc.h"

#include "tests/compile/amd_cards.h"
#include "tests/support/targets.h"

namespace mdaccel::test {
namespace {

std::string compiled(const AmdCard& card, const std::string& statements) {
  return geryon::hiprtc::compile(
      kernel_source(defines_for(card.profile(), {Precision::mixed, 1}), {"kernels/core/lanes.h"}) +
          "KERNEL probe(double* x) {" + statements + "}",
      card.architecture);
}

TEST(Hiprtc, RefusesShufflesOfAnotherWidthThanTheWavefronts) {
  EXPECT_THAT([] { compiled({"gfx1100", 64}, ""); }, fails_saying("not those of the wavefront"));
  EXPECT_THAT([] { compiled({"gfx942", 32}, ""); }, fails_saying("not those of the wavefront"));
}

TEST(Hiprtc, KeepsFunctionsOfFloatsInFloats) {
  std::string statements;
  for (const char* call : {"rsqrt(f)", "sqrt(f)", "sinpi(f)", "cospi(f)", "exp(f)", "erfc(f)", "pow(f, f)",
                           "fma(f, f, f)", "ldexp(f, 1)", "nextafter(f, f)", "multiply_unfused(f, f)"}) {
    statements.append("static_assert(sizeof(").append(call).append(") == 4);\n");
  }
  EXPECT_NO_THROW(compiled(amd_cards[0], "const float f = x[0];" + statements));
}

TEST(Hiprtc, ReportsTheCompilersLog) {
  EXPECT_THAT([] { compiled(amd_cards[0], "no_such_name;"); }, fails_saying("undeclared identifier 'no_such_name'"));
}

}  // namespace
}  // namespace mdaccel::test

#endif
