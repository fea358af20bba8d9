#include "tests/support/targets.h"

namespace mdaccel::test {
namespace {

class ConstantTablesOnDevice : public OnTarget {
 protected:
  static KernelParams table_number(int number) { return KernelParams(20, static_cast<std::byte>(number)); }

  KernelParams contents_of(const ConstantTables::Place& place) {
    KernelParams bytes(20);
    context_.device().download(bytes.data(), *place.buffer, bytes.size(), place.offset);
    return bytes;
  }

  Context context_{choose_device(GetParam().request())};
  ConstantTables& tables_ = context_.constant_tables();
};

TEST_P(ConstantTablesOnDevice, ChangingOnesReuseTheirRoomAndSpareThoseInUse) {
  const ConstantTables::Place held = tables_.find(table_number(0));
  const int place_of_static = tables_.find(table_number(1)).offset;
  int last_place = 0;
  for (int number = 2; number < 250; ++number) {
    last_place = std::max(last_place, tables_.find(table_number(number)).offset);
    EXPECT_EQ(tables_.find(table_number(1)).offset, place_of_static);
  }
  EXPECT_LT(last_place, 70 * 24);
  EXPECT_EQ(context_.device().counters().bytes_uploaded, 250U * 20);
  EXPECT_EQ(contents_of(held), table_number(0));
  EXPECT_EQ(contents_of(tables_.find(table_number(249))), table_number(249));
}

MDACCEL_ON_EVERY_API(ConstantTablesOnDevice);

}  // namespace
}  // namespace mdaccel::test
