#include "lib/ops/task.h"

#include "lib/ops/selection.h"

namespace mdaccel {

Task::Task(Context& context, int group_bits) : context_(&context) {
  if (group_bits != 0) ops::select_groups(*this, group_bits);
}

}  // namespace mdaccel
