#include "online/memory.hpp"

namespace margent {

Memory::Memory(std::size_t window, std::size_t spare, std::optional<double> max_age,
               const Shape& shape)
    : window_(window),
      capacity_(window + spare),
      max_age_(max_age),
      points_(capacity_, shape.dense),
      records_(points_.slots()),
      counts_(shape.classes) {
  for (auto* list : {&held_, &leaving_, &free_}) list->reserve(capacity_);
}

std::optional<Index> Memory::slot_of(SampleId id) const {
  const auto found = std::find_if(held_.rbegin(), held_.rend(),
                                  [&](Index slot) { return records_[slot].id == id; });
  return found == held_.rend() ? std::nullopt : std::optional(*found);
}

void Memory::dismiss(std::size_t first, std::size_t last) {
  for (std::size_t place = first; place < last; ++place) {
    --counts_[records_[held_[place]].group];
    leaving_.push_back(held_[place]);
  }
  held_.erase(held_.begin() + first, held_.begin() + last);
}

void Memory::dismiss(Index slot) {
  const std::size_t place = std::ranges::find(held_, slot) - held_.begin();
  dismiss(place, place + 1);
}

void Memory::shorten(std::size_t window) {
  window_ = std::min(window_, window);
  dismiss(0, held_.size() - std::min(held_.size(), window_));
}

void Memory::fill_free(double* values, double value) const {
  for (const Index slot : free_) values[slot] = value;
  std::fill(values + used_, values + extent(), value);
}

void Memory::redate(double from, double to) {
  for (const Index slot : held_) records_[slot].date = to - (from - records_[slot].date);
}

void Memory::expire(double now) {
  std::size_t count = 0;
  while (count < held_.size() && is_too_old(records_[held_[count]].date, now)) ++count;
  dismiss(0, count);
}

bool Memory::make_way(double date, double now) {
  if (is_too_old(date, now)) return false;
  if (held_.size() < window_) return true;
  if (date < records_[held_.front()].date) return false;
  dismiss(0, 1);
  return true;
}

Index Memory::insert(const Record& record, const Point& point) {
  if (free_.empty()) free_.push_back(static_cast<Index>(used_++));
  const Index slot = free_.back();
  free_.pop_back();
  records_[slot] = record;
  points_.set(slot, point);
  ++counts_[record.group];
  const auto earlier = std::find_if(held_.rbegin(), held_.rend(),
                                    [&](Index held) { return records_[held].date <= record.date; });
  held_.insert(earlier.base(), slot);
  return slot;
}

void Memory::release() {
  const Index slot = leaving_.back();
  leaving_.pop_back();
  records_[slot] = {};
  points_.clear(slot);
  free_.push_back(slot);
}

void Memory::reshape(const Shape& shape) {
  if (shape.dense != points_.width()) points_.widen(shape.dense);
  counts_.resize(shape.classes);
}

void Memory::transfer(Archive& archive, const Shape& shape, std::size_t groups) {
  points_.transfer(archive, shape.features);
  archive.bounded(used_, capacity_);
  archive.list(held_, window_, used_);
  archive.list(leaving_, capacity_, used_);
  archive.list(free_, capacity_, used_);
  if (archive.is_reading()) {
    // Each used slot must be in one list. The records, which are about to be read, keep the tally.
    for (Record& record : records_) record.id = 0;
    for (const auto* list : {&held_, &leaving_, &free_}) {
      for (const Index slot : *list) archive.require(records_[slot].id++ == 0);
    }
    archive.require(held_.size() + leaving_.size() + free_.size() == used_);
  }
  for (Record& record : records_) {
    archive(record.id, record.date, record.target, record.group);
    archive.require(record.group < groups || (record.group == 0 && used_ == 0));
  }
  if (!archive.is_reading() || !archive.ok()) return;
  std::ranges::fill(counts_, 0);
  for (const Index slot : held_) ++counts_[records_[slot].group];
}

}  // namespace margent
