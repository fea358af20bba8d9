// Between Python's arrays and the library's vectors. Each error names the argument.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include "mdaccel/box.h"

namespace mdaccel::python {

namespace nb = nanobind;

/// Holds whatever NumPy can make an array of.
struct ArrayLike {
  nb::object object;
};

using Array = nb::ndarray<nb::numpy, double>;
/// In a shape, this stands for any length.
constexpr std::size_t any_length = std::numeric_limits<std::size_t>::max();
using Shape = std::vector<std::size_t>;

inline std::string text_of(const Shape& shape) {
  std::string text;
  for (const std::size_t length : shape)
    text += (text.empty() ? "" : ", ") + (length == any_length ? "n" : std::to_string(length));
  return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

template <typename NdArray>
void check_shape(const NdArray& array, const std::string& name, const Shape& wanted) {
  const Shape found(array.shape_ptr(), array.shape_ptr() + array.ndim());
  bool fits = found.size() == wanted.size();
  for (std::size_t axis = 0; fits && axis < found.size(); ++axis)
    fits = wanted[axis] == any_length || wanted[axis] == found[axis];
  if (!fits) throw std::invalid_argument(name + " must have the shape " + text_of(wanted) + ", not " + text_of(found));
}

/// Returns the values as a contiguous array of doubles or of 64-bit integers. An empty sequence has any shape with n.
template <typename Number>
nb::ndarray<const Number, nb::c_contig> contiguous(const ArrayLike& given, const std::string& name,
                                                   const Shape& shape) {
  constexpr bool is_whole = std::is_integral_v<Number>;
  const nb::module_ numpy = nb::module_::import_("numpy");
  nb::object values;
  try {
    values = numpy.attr("asarray")(given.object);
  } catch (nb::python_error& error) {
    nb::raise_from(error, PyExc_ValueError, "%s is no regular array on the host", name.c_str());
  }
  const bool is_empty = nb::cast<std::size_t>(values.attr("size")) == 0;
  const auto kind = nb::cast<std::string>(values.attr("dtype").attr("kind"));
  if (!is_empty && kind != "i" && kind != "u" && (is_whole || kind != "f"))
    throw std::invalid_argument(name + (is_whole ? " must hold integers" : " must hold real numbers"));
  auto array = nb::cast<nb::ndarray<const Number, nb::c_contig>>(
      numpy.attr("require")(values, is_whole ? "int64" : "float64", "CA"));
  if (!is_empty || shape.front() != any_length) check_shape(array, name, shape);
  return array;
}

inline std::vector<double> doubles_of(const ArrayLike& given, const std::string& name,
                                      const Shape& shape = {any_length}) {
  const auto array = contiguous<double>(given, name, shape);
  return {array.data(), array.data() + array.size()};
}

inline std::vector<int> ints_of(const ArrayLike& given, const std::string& name, const Shape& shape = {any_length}) {
  const auto array = contiguous<std::int64_t>(given, name, shape);
  std::vector<int> values(array.data(), array.data() + array.size());
  if (!std::equal(values.begin(), values.end(), array.data())) throw std::invalid_argument(name + " must fit 32 bits");
  return values;
}

inline std::vector<Vec3> vectors_of(const ArrayLike& given, const std::string& name, std::size_t atoms) {
  const auto array = contiguous<double>(given, name, {atoms, 3});
  std::vector<Vec3> vectors(atoms);
  for (std::size_t atom = 0; atom < atoms; ++atom) std::copy_n(array.data() + 3 * atom, 3, vectors[atom].begin());
  return vectors;
}

/// Returns a new array, with a copy of `values` unless that is null.
inline Array new_array(const Shape& shape, const void* values = nullptr) {
  auto array = nb::cast<Array>(nb::module_::import_("numpy").attr("empty")(shape));
  if (values != nullptr) std::memcpy(array.data(), values, array.nbytes());
  return array;
}

}  // namespace mdaccel::python

template <>
struct nanobind::detail::type_caster<mdaccel::python::ArrayLike> {
  NB_TYPE_CASTER(mdaccel::python::ArrayLike, const_name("numpy.typing.ArrayLike"))

  template <typename Flags>
  bool from_python(handle source, Flags /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    value.object = borrow(source);
    return true;
  }
};
