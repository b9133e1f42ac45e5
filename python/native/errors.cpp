// Turns the library's exceptions into Python's.
#include <nanobind/nanobind.h>

#include "bindings.hpp"
#include "margent/error.hpp"

namespace margent::python {

void translate_errors() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const FileError& error) {
      // Given the code, OSError becomes the matching subclass, such as FileNotFoundError.
      PyErr_SetObject(
          PyExc_OSError,
          nb::make_tuple(error.code(), nb::steal(PyUnicode_DecodeFSDefault(error.what()))).ptr());
    } catch (const Error& error) {
      PyErr_SetObject(PyExc_ValueError, nb::steal(PyUnicode_DecodeFSDefault(error.what())).ptr());
    }
  });
}

}  // namespace margent::python
