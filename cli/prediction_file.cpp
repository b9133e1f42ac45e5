#include "prediction_file.hpp"

#include <cerrno>
#include <cstring>

#include "margent/error.hpp"
#include "output.hpp"

namespace margent::cli {

void PredictionFile::open() {
  file_.reset(path_ == "-" ? stdout : std::fopen(path_.c_str(), append_ ? "a" : "w"));
  check(file_ != nullptr);
  const bool has_header = path_ != "-" && std::ftell(file_.get()) > 0;
  check(has_header || std::fputs("prediction\n", file_.get()) >= 0);
}

void PredictionFile::write(std::optional<double> prediction) {
  if (path_.empty()) return;
  if (!file_) open();
  // An empty line would be no row at all to most readers.
  std::string cell = "\"\"";
  if (prediction) {
    const auto name = names_.classes.find(*prediction);
    cell = name == names_.classes.end() ? number_text(*prediction) : cell_of(name->second);
  }
  check(std::fputs((cell + '\n').c_str(), file_.get()) >= 0);
}

void PredictionFile::check(bool succeeded) const {
  if (succeeded) return;
  throw FileError(fmt::format("cannot write {}: {}", path_ == "-" ? "to standard output" : path_,
                              std::strerror(errno)),
                  errno);
}

}  // namespace margent::cli
