// Reads one sample from a list, a tuple, an array or a dict.
#pragma once

#include <utility>
#include <vector>

#include "arrays.hpp"

namespace margent::python {

class SampleReader {
 public:
  /// `columns` gives each key of a dict its feature. If the learner `grows`, a key that is absent
  /// is zero and one that is unknown is set aside. Otherwise either is an error. The result is
  /// valid until the next call.
  Row read(nb::handle x, const nb::dict& columns, bool grows);

  /// How many keys were set aside.
  [[nodiscard]] std::size_t new_keys() const { return new_entries_.size(); }
  /// Gives those keys the next columns, and returns the sample with them.
  Row admit_new_keys(const nb::dict& columns);

 private:
  Row read_dict(const nb::dict& x, const nb::dict& columns, bool grows);
  Row read_sequence(nb::handle x);
  Row read_array(nb::handle x);

  RowBuffer buffer_;
  std::vector<std::pair<std::int32_t, double>> entries_;
  std::vector<std::pair<nb::object, double>> new_entries_;
};

}  // namespace margent::python
