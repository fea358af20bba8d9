// Compiles the programs that the other tests have generated, for GPUs that the machine need not have.
#include "tests/compile/generated_programs.h"

#include <iostream>

#include "geryon/cuda/nvrtc.h"
#include "geryon/hip/hiprtc.h"
#include "tests/compile/amd_cards.h"
#include "tests/support/targets.h"
#ifdef MDACCEL_CLANG
#include "tests/support/amd_front_end.h"
#endif

namespace mdaccel::test {
namespace {

struct Compiler {
  std::string name;
  geryon::VendorProfile profile;
  /// This returns whether a source gives code.
  std::function<bool(const std::string&)> compiles;
  /// This says whether its share of the programs must have a trait.
  std::function<bool(const std::string&)> needs;

  friend std::ostream& operator<<(std::ostream& out, const Compiler& compiler) { return out << compiler.name; }
};

[[maybe_unused]] bool is_elf(const std::string& code) { return code.rfind("\177ELF", 0) == 0; }
[[maybe_unused]] bool is_not_a_potential(const std::string& trait) { return trait.rfind("file potentials/", 0) != 0; }

// library-tests gives every potential to NVRTC and to clang. The AMD cards divide them among themselves.
std::vector<Compiler> compilers() {
  std::vector<Compiler> all;
#ifdef MDACCEL_WITH_HIPRTC
  for (std::size_t index = 0; index < amd_cards.size(); ++index) {
    const AmdCard card = amd_cards[index];
    all.push_back(
        {card.architecture, card.profile(),
         [card](const std::string& source) { return is_elf(geryon::hiprtc::compile(source, card.architecture)); },
         [index](const std::string& trait) {
           return is_not_a_potential(trait) || std::hash<std::string>{}(trait) % amd_cards.size() == index;
         }});
  }
#endif
#ifdef GERYON_WITH_CUDA
  all.push_back({"nvrtc", geryon::profile_named("nvidia").value(),
                 [](const std::string& source) { return is_elf(geryon::nvrtc::compile(source, 90)); },
                 is_not_a_potential});
#endif
#ifdef MDACCEL_CLANG
  all.push_back({"opencl", geryon::profile_named("amd").value(),
                 [](const std::string& source) {
                   return through_amd_front_end(source).find("amdgpu_kernel") != std::string::npos;
                 },
                 is_not_a_potential});
#endif
  return all;
}

class GeneratedPrograms : public testing::TestWithParam<Compiler> {};

TEST_P(GeneratedPrograms, Compile) {
  const char* folder = std::getenv("MDACCEL_KEEP_PROGRAMS");
  const std::vector<GeneratedProgram> all = programs_in(folder != nullptr ? folder : "");
  ASSERT_FALSE(all.empty()) << "MDACCEL_KEEP_PROGRAMS names no folder with programs; run the other tests first";
  const bool takes_all = std::getenv("MDACCEL_TEST_EVERY_PROGRAM") != nullptr;
  const std::vector<GeneratedProgram> chosen = takes_all ? all : share_of(all, GetParam().needs);
  for (const GeneratedProgram& program : chosen) {
    EXPECT_NO_THROW(EXPECT_TRUE(GetParam().compiles(source_under(GetParam().profile, program.path))) << program.path)
        << program.path;
  }
  std::cout << GetParam() << " was given " << chosen.size() << " of " << all.size() << " programs\n";
}

INSTANTIATE_TEST_SUITE_P(For, GeneratedPrograms, testing::ValuesIn(compilers()), testing::PrintToStringParamName());

TEST(ShareOfPrograms, HasEveryTraitThatMattersAndNoIdleProgram) {
  const std::vector<GeneratedProgram> programs{{"1", {"a"}}, {"2", {"a", "b"}}, {"3", {"c"}}, {"4", {"b", "d"}}};
  const auto has_path = [](const char* path) { return testing::Field(&GeneratedProgram::path, path); };
  EXPECT_THAT(share_of(programs, [](const std::string& trait) { return trait != "d"; }),
              testing::ElementsAre(has_path("2"), has_path("3")));
}

}  // namespace
}  // namespace mdaccel::test
