#include "geryon/shared_library.h"

#include <dlfcn.h>
#include <link.h>

#include "geryon/error.h"

namespace geryon {

SharedLibrary::SharedLibrary(const std::vector<std::string>& candidates, const std::string& advice) {
  std::string first_failure;
  for (const std::string& candidate : candidates) {
    handle_ = dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (handle_ != nullptr) {
      const link_map* entry = nullptr;
      path_ = dlinfo(handle_, RTLD_DI_LINKMAP, &entry) == 0 ? entry->l_name : candidate.c_str();
      return;
    }
    if (first_failure.empty()) first_failure = dlerror();
  }
  throw Error(first_failure + "; " + advice);
}

void* SharedLibrary::find(const char* name) const { return dlsym(handle_, name); }

void* SharedLibrary::require(const char* name) const {
  void* symbol = find(name);
  if (symbol == nullptr) throw Error(path_.string() + " has no " + name + "; install a newer version");
  return symbol;
}

}  // namespace geryon
