#include "python/bindings.h"

NB_MODULE(_core, module) {
  mdaccel::python::bind_model(module);
  mdaccel::python::bind_engines(module);
}
