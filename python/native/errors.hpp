// Turns the library's exceptions into Python's.
#pragma once

namespace margent::python {

void translate_errors();

}  // namespace margent::python
