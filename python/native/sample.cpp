#include "sample.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

namespace margent::python {
namespace {

[[noreturn]] void reject(const char* complaint, nb::handle key, nb::handle value = nb::none()) {
  throw nb::value_error(nb::str(complaint).format(key, value).c_str());
}

double number_in(nb::handle value, nb::handle key) {
  const double number = PyFloat_AsDouble(value.ptr());
  if (number == -1 && PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    reject("feature {!r} must be a number, got {!r:.60}", key, value);
  }
  return number;
}

}  // namespace

Row SampleReader::read(nb::handle x, const nb::dict& columns, bool grows) {
  buffer_.values.clear();
  buffer_.columns.clear();
  new_entries_.clear();
  if (PyDict_Check(x.ptr())) return read_dict(nb::borrow<nb::dict>(x), columns, grows);
  return PyList_Check(x.ptr()) || PyTuple_Check(x.ptr()) ? read_sequence(x) : read_array(x);
}

Row SampleReader::read_sequence(nb::handle x) {
  for (Py_ssize_t i = 0; i < PySequence_Fast_GET_SIZE(x.ptr()); ++i) {
    const nb::handle value = PySequence_Fast_GET_ITEM(x.ptr(), i);
    buffer_.values.push_back(PyFloat_CheckExact(value.ptr())
                                 ? PyFloat_AS_DOUBLE(value.ptr())
                                 : number_in(nb::borrow(value), nb::int_(i)));
  }
  return {buffer_.values};
}

// The buffer protocol is several times quicker than a general array cast, which matters for one
// row.
Row SampleReader::read_array(nb::handle x) {
  if (PyObject_CheckBuffer(x.ptr()) == 0) {
    const Samples sparse(x);
    RowBuffer scratch;
    const Row row = sparse.view().row(0, scratch);
    buffer_.values.assign(row.values.begin(), row.values.end());
    buffer_.columns.assign(row.columns, row.columns + row.values.size());
    return {buffer_.values, buffer_.columns.data(), false};
  }
  Py_buffer view;
  if (PyObject_GetBuffer(x.ptr(), &view, PyBUF_STRIDES) != 0) throw nb::python_error();
  const std::unique_ptr<Py_buffer, decltype(&PyBuffer_Release)> release(&view, PyBuffer_Release);
  if (view.itemsize != sizeof(double)) throw nb::type_error("a sample must be of float64");
  buffer_.values.resize(view.len / sizeof(double));
  if (PyBuffer_ToContiguous(buffer_.values.data(), &view, view.len, 'C') != 0) {
    throw nb::python_error();
  }
  return {buffer_.values};
}

Row SampleReader::read_dict(const nb::dict& x, const nb::dict& columns, bool grows) {
  entries_.clear();
  for (const auto [key, item] : x) {
    const double value = number_in(item, key);
    if (!(std::abs(value) <= max_magnitude)) {
      reject("feature {!r} is {}; it must not be NaN, infinity or beyond ±1e100", key, item);
    }
    if (const nb::handle column = PyDict_GetItem(columns.ptr(), key.ptr())) {
      entries_.emplace_back(nb::cast<std::int32_t>(column), value);
    } else if (grows) {
      new_entries_.emplace_back(nb::borrow(key), value);
    } else {
      reject("the learner has no feature {!r}; only one that began on dicts takes new ones", key);
    }
  }
  if (!grows && entries_.size() < columns.size()) {
    for (const auto [key, column] : columns) {
      if (!x.contains(key)) reject("the sample lacks the feature {!r}", key);
    }
  }
  std::ranges::sort(entries_);
  for (const auto& [column, value] : entries_) {
    buffer_.columns.push_back(column);
    buffer_.values.push_back(value);
  }
  return {buffer_.values, buffer_.columns.data(), false};
}

Row SampleReader::admit_new_keys(const nb::dict& columns) {
  for (const auto& [key, value] : new_entries_) {
    buffer_.columns.push_back(static_cast<std::int32_t>(columns.size()));
    buffer_.values.push_back(value);
    columns[key] = buffer_.columns.back();
  }
  return {buffer_.values, buffer_.columns.data(), false};
}

}  // namespace margent::python
