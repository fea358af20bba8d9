// The adapter for LAMMPS's two kinds of tables of styles. No host here has the newer kind, so a model stands in.
#include "lammps/core/host/factories.h"

#include <gmock/gmock.h>

namespace mdaccel::test {
namespace {

using Creator = int (*)();
using Map = std::map<std::string, Creator>;

struct ModelRegistry {
  void set_plugin(const std::string& name, Creator create) { of_plugins[name] = create; }
  Creator find(const std::string& name) { return of_plugins.count(name) > 0 ? of_plugins.at(name) : nullptr; }
  std::vector<std::string> keys() { return lammps::Factories<Map>(of_plugins).names(); }

  Map of_plugins;
};

struct ForceWithRegistry {
  static ModelRegistry& pair_styles() {
    static ModelRegistry registry;
    return registry;
  }
};

struct ForceWithMap {
  Map* pair_map;
};

template <typename Force>
struct ModelInstance {
  Force* force;
};

template <typename Force>
void expect_factories_work(Force force) {
  ModelInstance<Force> instance{&force};
  const auto factories = [&] { return lammps::pair_factories<Force>(&instance); };
  factories().set("lj/cut", [] { return 1; });
  factories().set("morse", [] { return 2; });
  factories().set("lj/cut", [] { return 3; });
  EXPECT_EQ(factories().find("lj/cut")(), 3);
  EXPECT_EQ(factories().find("lj"), nullptr);
  EXPECT_THAT(factories().names(), testing::UnorderedElementsAre("lj/cut", "morse"));
  EXPECT_EQ(factories().name_that_starts("mo"), "morse");
  EXPECT_EQ(factories().name_that_starts("lk"), std::nullopt);
}

TEST(Factories, ServeAMapOfTheInstance) {
  Map map;
  expect_factories_work(ForceWithMap{&map});
}

TEST(Factories, ServeARegistryOfTheProcess) { expect_factories_work(ForceWithRegistry{}); }

}  // namespace
}  // namespace mdaccel::test
