// Collects the samples of a LIBSVM file into a matrix.
#include "margent/libsvm_file.hpp"

#include <algorithm>
#include <cmath>

#include "base/message.hpp"

namespace margent {
namespace {

class Collector {
 public:
  explicit Collector(const LibsvmOptions& options) : options_(options) {}

  [[nodiscard]] bool empty() const { return data_.y.empty(); }

  void add(const LibsvmLine& line, std::size_t number) {
    if (!line.label && !options_.labels_optional) {
      throw DataError("the line has no label before its features");
    }
    std::span<const LibsvmLine::Feature> features = line.features;
    const bool has_zero = !features.empty() && features[0].index == 0;
    if (options_.precomputed) {
      data_.serials.push_back(has_zero ? features[0].value : NAN);
      features = features.subspan(has_zero ? 1 : 0);
    }
    if (has_zero && !options_.precomputed && !data_.row_with_zero) {
      data_.row_with_zero = data_.y.size();
    }
    if (!features.empty()) {
      data_.highest_index = std::max(data_.highest_index, features.back().index);
    }
    for (const auto& [index, value] : features) {
      if (value == 0) continue;
      indices_.push_back(index);
      values_.push_back(value);
    }
    starts_.push_back(static_cast<std::int64_t>(values_.size()));
    data_.y.push_back(line.label.value_or(NAN));
    data_.lines.push_back(number);
  }

  LibsvmData finish() {
    data_.first_index = options_.first_index.value_or(data_.row_with_zero ? 0 : 1);
    std::size_t columns = std::max<std::size_t>(
        options_.columns, std::max(0, data_.highest_index + 1 - data_.first_index));
    for (std::int32_t& index : indices_) index -= data_.first_index;
    if (data_.row_with_zero && data_.first_index == 1) {
      move_index_zero_to(static_cast<std::int32_t>(columns++));
    }
    data_.x = Matrix::sparse(std::move(values_), std::move(indices_), std::move(starts_), columns);
    return std::move(data_);
  }

 private:
  void move_index_zero_to(std::int32_t last_column) {
    for (std::size_t row = 0; row + 1 < starts_.size(); ++row) {
      const std::int64_t begin = starts_[row];
      const std::int64_t end = starts_[row + 1];
      if (begin == end || indices_[begin] >= 0) continue;
      indices_[begin] = last_column;
      std::rotate(indices_.begin() + begin, indices_.begin() + begin + 1, indices_.begin() + end);
      std::rotate(values_.begin() + begin, values_.begin() + begin + 1, values_.begin() + end);
    }
  }

  const LibsvmOptions& options_;
  LibsvmData data_;
  std::vector<double> values_;
  std::vector<std::int32_t> indices_;
  std::vector<std::int64_t> starts_{0};
};

}  // namespace

LibsvmData read_libsvm(const ByteSource& source, const std::string& name,
                       const LibsvmOptions& options) {
  if (options.first_index && *options.first_index != 0 && *options.first_index != 1) {
    throw OptionError(message("the first index must be 0 or 1, got ", *options.first_index));
  }
  LineReader reader(source);
  Collector collector(options);
  LibsvmLine line;
  try {
    while (const std::optional<std::string_view> text = reader.next()) {
      if (parse_libsvm_line(*text, line)) collector.add(line, reader.number());
    }
    if (collector.empty()) throw DataError("the file is empty: it ends here without a sample");
  } catch (const DataError& error) {
    throw DataError(message(name, ", line ", reader.number(), ": ", error.what()));
  }
  return collector.finish();
}

}  // namespace margent
