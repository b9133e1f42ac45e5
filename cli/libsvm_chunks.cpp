#include "libsvm_chunks.hpp"

#include <filesystem>
#include <utility>

#include "decoders.hpp"
#include "output.hpp"

namespace margent::cli {

LibsvmChunks::LibsvmChunks(const Model& model, CommonArguments common, bool need_labels,
                           ByteSource source)
    : common_(std::move(common)),
      options_{.first_index = common_.first_index ? common_.first_index : first_index_of(model),
               .labels_optional = !need_labels,
               .precomputed = model.kernel().type == KernelType::precomputed},
      place_{LineReader(std::move(source))},
      guesses_(!options_.first_index && !options_.precomputed),
      warns_(!common_.first_index && !options_.precomputed) {
  // A precomputed kernel is not padded, so that one of the wrong shape is refused.
  if (!options_.precomputed) options_.columns = model.features();
}

std::optional<SampleFile> LibsvmChunks::read_chunk(Place& place) const {
  // Enough to keep every core busy.
  constexpr std::size_t most_lines = 1 << 14;
  constexpr std::size_t enough_bytes = 1 << 23;
  LibsvmOptions options = options_;
  while (true) {
    options.lines_before = place.taken;
    std::string text;
    try {
      while (place.taken - *options.lines_before < most_lines && text.size() < enough_bytes) {
        const std::optional<std::string_view> line = place.lines.next();
        if (!line) break;
        text.append(*line).push_back('\n');
        ++place.taken;
      }
    } catch (const DataError& error) {
      throw DataError(fmt::format("{}, line {}: {}", name_of_input(common_.data), place.taken + 1,
                                  error.what()));
    }
    if (text.empty()) return std::nullopt;
    options.expected_bytes = text.size();
    SampleFile samples =
        read_samples(common_.data, options, common_.threads, replaying(std::move(text), {}));
    if (!samples.lines.empty()) return samples;
  }
}

/// A pipe cannot be read twice, so of that nothing is known.
bool LibsvmChunks::has_index_zero_anywhere() const {
  std::error_code unknown;
  if (common_.data == "-" || !std::filesystem::is_regular_file(common_.data, unknown)) return false;
  Place again{LineReader(open_input(common_.data))};
  while (const std::optional<SampleFile> samples = read_chunk(again)) {
    if (samples->row_with_zero) return true;
  }
  return false;
}

void LibsvmChunks::check_first_index(const SampleFile& samples) {
  if (samples.first_index == 0 || !samples.row_with_zero) return;
  const std::string place = samples.place_of(*samples.row_with_zero);
  if (guesses_) {
    throw DataError(place +
                    ": this is the first index 0, and the rows before it were read as starting at "
                    "1; pass --first-index 0");
  }
  if (!std::exchange(warns_, false)) return;
  warn(place +
       ": training had no index 0, so it counts as a new feature. If this file numbers the same "
       "features from 0, pass --first-index 0");
}

std::optional<SampleFile> LibsvmChunks::next() {
  if (!options_.first_index && guesses_ && has_index_zero_anywhere()) options_.first_index = 0;
  std::optional<SampleFile> samples = read_chunk(place_);
  if (samples) {
    options_.first_index = samples->first_index;
    highest_index_ = std::max<std::int64_t>(highest_index_.value_or(-1), samples->highest_index);
    check_first_index(*samples);
  } else if (!highest_index_) {
    throw DataError(fmt::format("{}, line {}: the file is empty: it ends here without a sample",
                                name_of_input(common_.data), place_.taken + 1));
  } else if (guesses_ && options_.first_index == 1 &&
             std::cmp_less(*highest_index_, options_.columns)) {
    note(common_,
         fmt::format(
             "taking the indices in {} to start at 1; if they start at 0, pass --first-index 0",
             name_of_input(common_.data)));
  }
  return samples;
}

}  // namespace margent::cli
