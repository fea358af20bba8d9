#include "lib/output/atom_columns.h"

#include "lib/ops/values/sources.h"

namespace mdaccel {

AtomColumns::AtomColumns(StepProgram& program, Atoms& atoms, int width)
    : program_(program),
      atoms_(atoms),
      width_(width),
      field_(atoms.fields, {AtomArray::Element::accum, width, AtMigration::starts_over, HostData::none}, [this] {
        host_.resize(static_cast<std::size_t>(atoms_.owned()) * width_);
        return host_.data();
      }) {}

// Each value may read several arrays, so one kernel may not have room for all.
void AtomColumns::store(const std::vector<Value>& values, int group_bits) {
  for (int column = 0; column < width_; ++column) {
    Task task(program_.context(), group_bits);
    task.store(values.at(column), {field_, Access::overwrite}, width_, column);
    program_.add(std::move(task));
  }
}

Value AtomColumns::value(int column) { return values::number_in(field_, width_, column); }

const std::vector<double>& AtomColumns::on_host() {
  field_.on_host(Access::read);
  host_.resize(static_cast<std::size_t>(atoms_.owned()) * width_);
  return host_;
}

}  // namespace mdaccel
