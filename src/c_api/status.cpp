// The words for each status.
#include <array>

#include "margent/execution.hpp"
#include "margent/margent.h"

const char* margent_status_text(margent_status status) {
  constexpr std::array texts{
      "no error",
      "the handle is null, destroyed, of the other kind, or was never created",
      "a pointer is null",
      "an option is out of range, or does not apply to this type",
      "the count is not the number of features",
      "a value is NaN, infinite, beyond 1e100, or too large for the kernel",
      "the label is not a whole number, or not one of the model's classes",
      "the label would be one class more than the option 'classes' allows",
      "the learner holds no sample with this id",
      "the learner holds no sample to predict from",
      "the buffer is too small",
      "the bytes are damaged, cut off, of the other kind, or from a newer margent",
      "the save is not of a learner with these options",
      "out of memory",
      "the model only transforms: it has no learner, or no targets",
      "the model reads numbers, and not text",
      "the text is not UTF-8"};
  static_assert(texts.size() == MARGENT_BAD_TEXT + 1);
  return static_cast<std::size_t>(status) < texts.size() ? texts[status] : "unknown status";
}

const char* margent_version() { return margent::version(); }
