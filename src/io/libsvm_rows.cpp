#include "io/libsvm_rows.hpp"

#include <algorithm>
#include <cmath>

#include "base/buffer.hpp"
#include "margent/error.hpp"

namespace margent {
namespace {

template <class T>
void make_room(std::vector<T>& items, std::size_t count) {
  if (count <= items.capacity()) return;
  std::vector<T> larger = roomy_vector<T>(std::max(count, 2 * items.capacity()));
  larger.assign(items.begin(), items.end());
  items.swap(larger);
}

template <class T>
void move_to_end(std::vector<T>& from, std::vector<T>& to) {
  make_room(to, to.size() + from.size());
  to.append_range(from);
  from.clear();
}

}  // namespace

void LibsvmRows::add(const LibsvmLine& line, std::size_t number) {
  if (!line.label && !options_.labels_optional) {
    throw DataError("the line has no label before its features");
  }
  std::span<const LibsvmLine::Feature> features = line.features;
  const bool has_zero = !features.empty() && features[0].index == 0;
  if (options_.precomputed) {
    data_.serials.push_back(has_zero ? features[0].value : NAN);
    features = features.subspan(has_zero ? 1 : 0);
  }
  if (has_zero && !options_.precomputed && !data_.row_with_zero) data_.row_with_zero = size();
  if (!features.empty()) data_.highest_index = std::max(data_.highest_index, features.back().index);
  for (const auto& [index, value] : features) {
    if (value == 0) continue;
    indices_.push_back(index - 1);
    values_.push_back(value);
  }
  starts_.push_back(static_cast<std::int64_t>(values_.size()));
  data_.y.push_back(line.label.value_or(NAN));
  data_.lines.push_back(number);
}

void LibsvmRows::take_from(LibsvmRows& later, std::size_t lines_before) {
  LibsvmData& more = later.data_;
  if (!data_.row_with_zero && more.row_with_zero) {
    data_.row_with_zero = size() + *more.row_with_zero;
  }
  data_.highest_index = std::max(data_.highest_index, more.highest_index);
  for (std::size_t& line : more.lines) line += lines_before;
  for (std::int64_t& start : later.starts_) start += starts_.back();
  starts_.pop_back();
  move_to_end(later.starts_, starts_);
  move_to_end(later.values_, values_);
  move_to_end(later.indices_, indices_);
  move_to_end(more.y, data_.y);
  move_to_end(more.lines, data_.lines);
  move_to_end(more.serials, data_.serials);
  later.starts_.push_back(0);
  more.row_with_zero.reset();
}

void LibsvmRows::reserve(const LibsvmRows& part, double times) {
  const auto scaled = [&](std::size_t count) {
    return static_cast<std::size_t>(times * static_cast<double>(count));
  };
  make_room(values_, scaled(part.values_.size()));
  make_room(indices_, scaled(part.values_.size()));
  make_room(starts_, scaled(part.size()));
  make_room(data_.y, scaled(part.size()));
  make_room(data_.lines, scaled(part.size()));
}

LibsvmData LibsvmRows::finish() {
  data_.first_index = options_.first_index.value_or(data_.row_with_zero ? 0 : 1);
  std::size_t columns = std::max<std::size_t>(
      options_.columns, std::max(0, data_.highest_index + 1 - data_.first_index));
  if (data_.first_index == 0) {
    for (std::int32_t& index : indices_) ++index;
  } else if (data_.row_with_zero) {
    move_index_zero_to(static_cast<std::int32_t>(columns++));
  }
  data_.x = Matrix::sparse(std::move(values_), std::move(indices_), std::move(starts_), columns);
  return std::move(data_);
}

void LibsvmRows::move_index_zero_to(std::int32_t last_column) {
  for (std::size_t row = 0; row + 1 < starts_.size(); ++row) {
    const std::int64_t begin = starts_[row];
    const std::int64_t end = starts_[row + 1];
    if (begin == end || indices_[begin] >= 0) continue;
    indices_[begin] = last_column;
    std::rotate(indices_.begin() + begin, indices_.begin() + begin + 1, indices_.begin() + end);
    std::rotate(values_.begin() + begin, values_.begin() + begin + 1, values_.begin() + end);
  }
}

}  // namespace margent
