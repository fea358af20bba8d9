#include "lammps/core/bind/python/pair_lists.h"

#include <dlfcn.h>

#include "lammps/core/bind/session.h"
#include "neigh_list.h"

namespace mdaccel::lammps {
namespace {

// Every way to read a list starts with its size or with one of its rows.
constexpr const char* lesson_for_python = R"(
def teach(address):
    import ctypes, functools, sys
    core = sys.modules.get("lammps.core")
    if core is None or hasattr(core, "mdaccel_build_list"):
        return
    core.mdaccel_build_list = ctypes.CFUNCTYPE(ctypes.c_char_p, ctypes.c_void_p, ctypes.c_int)(address)

    def after_building(read):
        @functools.wraps(read)
        def method(self, idx, *words, **keywords):
            problem = core.mdaccel_build_list(self.lmp, idx)
            if problem:
                raise RuntimeError(problem.decode(errors="replace"))
            return read(self, idx, *words, **keywords)
        return method

    for name in ("get_neighlist_size", "get_neighlist_element_neighbors"):
        setattr(core.lammps, name, after_building(getattr(core.lammps, name)))

    find = core.lammps.find_pair_neighlist
    @functools.wraps(find)
    def find_with_suffix(self, style, *words, **keywords):
        index = find(self, style, *words, **keywords)
        return index if index >= 0 else find(self, style + "/gpu", *words, **keywords)
    core.lammps.find_pair_neighlist = find_with_suffix
)";

// Returns what went wrong, or null. No exception may reach Python.
const char* build_list_for_python(void* handle, int index) {
  thread_local std::string problem;
  auto* lmp = static_cast<LAMMPS*>(handle);
  try {
    const std::shared_ptr<Session> session = lmp != nullptr ? LAMMPS_NS::FixGPU::find_session(lmp) : nullptr;
    if (session) session->python_pair_lists.build(lmp, index);
    return nullptr;
  } catch (const std::exception& failure) {
    problem = failure.what();
    return problem.c_str();
  }
}

// The plugin links no Python, and finds these functions of its stable interface only in a process that has it.
template <typename Signature>
Signature* python_function(const char* name) {
  return reinterpret_cast<Signature*>(dlsym(RTLD_DEFAULT, name));
}

bool teach_python() {
  const auto is_initialized = python_function<int()>("Py_IsInitialized");
  if (is_initialized == nullptr || is_initialized() == 0) return false;
  // A namespace of its own keeps the user's __main__ clean.
  const std::string code = fmt::format("exec('''{}teach({})''', {{}})", lesson_for_python,
                                       reinterpret_cast<std::uintptr_t>(&build_list_for_python));
  const int lock = python_function<int()>("PyGILState_Ensure")();
  const bool has_learnt = python_function<int(const char*)>("PyRun_SimpleString")(code.c_str()) == 0;
  python_function<void(int)>("PyGILState_Release")(lock);
  return has_learnt;
}

}  // namespace

PythonPairLists::PythonPairLists() : are_wanted_(teach_python()) {}

void PythonPairLists::build(LAMMPS* lmp, int index) const {
  if (index < 0 || index >= lmp->neighbor->nlist) return;
  LAMMPS_NS::NeighList* list = lmp->neighbor->lists[index];
  if (list->requestor_type != LAMMPS_NS::NeighList::PAIR || list->occasional == 0) return;
  // In a run, Python is called by a fix, which has had the ghosts made current.
  const bool is_in_run = lmp->update->whichflag != 0;
  if (!is_in_run && (!binned_ || *binned_ != BuildStamp(lmp)))
    throw Error(
        "mdaccel: the atoms or styles have changed since the last run, so use `run 0` before reading a neighbor list");
  lmp->neighbor->build_one(list);
}

}  // namespace mdaccel::lammps
