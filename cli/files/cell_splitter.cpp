#include "cell_splitter.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "decoders.hpp"
#include "margent/cells.hpp"
#include "margent/table.hpp"

namespace margent::cli {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Few cells have anything to trim, and two comparisons show that.
inline std::string_view bare(std::string_view cell) {
  const auto is_plain = [](char c) { return static_cast<signed char>(c) > ' '; };
  return cell.empty() || (is_plain(cell.front()) && is_plain(cell.back())) ? cell : trimmed(cell);
}

inline std::size_t past_spaces(std::string_view line, std::size_t at, char delimiter) {
  while (at < line.size() && (line[at] == ' ' || line[at] == '\t') && line[at] != delimiter) ++at;
  return at;
}

/// The top bit of each of eight bytes that is `sign`.
inline std::uint64_t places_of(char sign, const char* bytes) {
  constexpr std::uint64_t ones = UINT64_MAX / 255;
  constexpr std::uint64_t lows = 0x7F * ones;
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  word ^= static_cast<unsigned char>(sign) * ones;
  return ~(((word & lows) + lows) | word | lows);
}

void append_undoubled(std::string& text, std::string_view quoted) {
  for (std::size_t quote = quoted.find('"'); quote != nowhere; quote = quoted.find('"')) {
    text += quoted.substr(0, quote + 1);
    quoted.remove_prefix(quote + 2);
  }
  text += quoted;
}

}  // namespace

bool CellSplitter::feed(std::string_view line) {
  if (has_fault_) return false;
  std::size_t at = 0;
  if (is_open_) {
    at = take_quoted(line, 0) + 1;
  } else {
    cells_.clear();
    copies_used_ = cells_held_ = 0;
    if (line.starts_with(utf8_mark)) line.remove_prefix(utf8_mark.size());
  }
  for (; at <= line.size(); ++at) {
    if (cells_.size() + line.size() < max_table_columns && !line.substr(at).starts_with('"')) {
      at = take_plain(line, at);
      if (at > line.size()) break;
    }
    at = past_spaces(line, at, delimiter_);
    const bool is_last = cells_.size() == max_table_columns;
    if (at < line.size() && line[at] == '"' && quotes_ == Quotes::csv && !is_last) {
      at = take_quoted(line, at + 1);
    } else {
      const std::size_t end =
          is_last ? line.size() : std::min(line.find(delimiter_, at), line.size());
      cells_.push_back(bare({line.data() + at, end - at}));
      at = end;
    }
  }
  return !is_open_;
}

// Cells are short, so one look at eight bytes beats a search for each delimiter.
std::size_t CellSplitter::take_plain(std::string_view line, std::size_t begin) {
  const auto cut = [&](std::size_t end) {
    const std::string_view cell = bare({line.data() + begin, end - begin});
    cells_.emplace_back(cell.data(), cell.size());
    begin = end + 1;
  };
  const std::size_t stop = std::min(line.find('"', begin), line.size());
  std::size_t at = begin;
  for (; at + sizeof(std::uint64_t) <= stop; at += sizeof(std::uint64_t)) {
    for (std::uint64_t found = places_of(delimiter_, &line[at]); found != 0; found &= found - 1) {
      cut(at + std::countr_zero(found) / 8);
    }
  }
  for (; at < stop; ++at) {
    if (line[at] == delimiter_) cut(at);
  }
  if (stop == line.size()) cut(stop);
  return begin;
}

std::size_t CellSplitter::take_quoted(std::string_view line, std::size_t begin) {
  bool has_doubles = false;
  std::size_t quote = line.find('"', begin);
  for (; quote != nowhere && quote + 1 < line.size() && line[quote + 1] == '"';
       quote = line.find('"', quote + 2)) {
    has_doubles = true;
  }
  if (quote == nowhere) {
    hold_open(line.substr(begin));
    return line.size();
  }
  const std::size_t end = past_spaces(line, quote + 1, delimiter_);
  if (end < line.size() && line[end] != delimiter_) {
    has_fault_ = is_open_;
    return has_fault_ ? line.size() : take_with_stray_quotes(line, begin, quote);
  }
  std::string_view cell = line.substr(begin, quote - begin);
  if (has_doubles || is_open_) {
    std::string& copy = is_open_ ? copies_[copies_used_ - 1] : new_copy();
    append_undoubled(copy, cell);
    cell = copy;
  }
  is_open_ = false;
  cell = bare(cell);
  cells_.emplace_back(cell.data(), cell.size());
  return end;
}

std::size_t CellSplitter::take_with_stray_quotes(std::string_view line, std::size_t begin,
                                                 std::size_t stray) {
  // The cell ends at the first delimiter before which its quotes pair up, or else the very first.
  constexpr std::size_t farthest = 1 << 12;
  const std::size_t stop = std::min(line.size(), stray + farthest);
  bool is_paired = true;
  std::size_t end = stray + 1;
  for (; end < stop && (line[end] != delimiter_ || !is_paired); ++end) {
    is_paired ^= line[end] == '"';
  }
  end = std::min(line.find(delimiter_, is_paired ? end : stray), line.size());
  const std::string_view cell = bare(line.substr(begin - 1, end - begin + 1));
  cells_.push_back(cell.ends_with('"') ? bare(cell.substr(1, cell.size() - 2)) : cell);
  return end;
}

void CellSplitter::hold_open(std::string_view start) {
  if (!is_open_) {
    for (; cells_held_ < cells_.size(); ++cells_held_) {
      cells_[cells_held_] = new_copy().assign(cells_[cells_held_]);
    }
    new_copy();
  }
  is_open_ = true;
  append_undoubled(copies_[copies_used_ - 1], start);
  copies_[copies_used_ - 1] += '\n';
}

std::string& CellSplitter::new_copy() {
  if (copies_used_ == copies_.size()) copies_.emplace_back();
  copies_[copies_used_].clear();
  return copies_[copies_used_++];
}

}  // namespace margent::cli
