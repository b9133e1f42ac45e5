// Gives a sheet of an .xlsx workbook as the text of a table, which every reader then takes.
#pragma once

#include <string>

#include "margent/lines.hpp"

namespace margent::cli {

/// Line N is the sheet's row N. It has tabs between the cells, text in quotes, numbers with a
/// decimal point, and ISO dates. `sheet` is a name or a number from 1. Without it, the first
/// visible sheet with a cell is read, and `remark` is told if there are others. Throws `DataError`.
ByteSource sheet_text(const ByteSource& workbook, const std::optional<std::string>& sheet,
                      const std::function<void(const std::string&)>& remark);

}  // namespace margent::cli
