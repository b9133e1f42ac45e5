// The LIBSVM reader and the model file, on good bytes and on damaged ones.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <cmath>
#include <cstring>
#include <random>

#include "support.hpp"

namespace margent::test {
namespace {

LibsvmData read_text(std::string_view text, std::size_t piece = 1000,
                     const LibsvmOptions& options = {}) {
  return read_libsvm(source_of(text, piece), "data.svm", options);
}

template <class T>
std::vector<T> copy_of(std::span<const T> values) {
  return {values.begin(), values.end()};
}

constexpr std::string_view untidy =
    "\xEF\xBB\xBF# a comment\r\n\r\n+1 qid:3 3:+.5\t1:-2e0 # more\r-1.0\n  2 2:1e-999 4:1e-320 ";

TEST(LibsvmFile, ReadsUntidyTextInPiecesOfAnySize) {
  for (const std::size_t piece : {1, 2, 7, 1000}) {
    const LibsvmData data = read_text(untidy, piece);
    EXPECT_EQ(data.y, (std::vector<double>{1, -1, 2}));
    EXPECT_EQ(data.lines, (std::vector<std::size_t>{3, 4, 5}));
    EXPECT_EQ(copy_of(data.x.values()), (std::vector{-2.0, 0.5, 1e-320}));
    EXPECT_EQ(copy_of(data.x.indices()), (std::vector{0, 2, 3}));
  }
}

TEST(LibsvmFile, IndexZeroIsTheFirstFeatureOrAnExtraOne) {
  EXPECT_EQ(copy_of(read_text("1 0:5 2:6").x.indices()), (std::vector{0, 2}));
  const LibsvmData data = read_text("1 0:5 2:6", 1000, {.first_index = 1, .columns = 4});
  EXPECT_EQ(copy_of(data.x.indices()), (std::vector{1, 4}));
  EXPECT_EQ(copy_of(data.x.values()), (std::vector{6.0, 5.0}));
}

TEST(LibsvmFile, PlainNumbersReadAsStrtodReadsThem) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 20000; ++trial) {
    std::string number = std::to_string(random() >> (random() % 64));
    number.insert(random() % (number.size() + 1), ".");
    if (trial % 2 == 0) number.insert(0, "-");
    LibsvmLine line;
    ASSERT_TRUE(parse_libsvm_line("1 7:" + number, line));
    ASSERT_EQ(line.features.at(0).value, std::strtod(number.c_str(), nullptr)) << number;
  }
}

/// Enough rows for many blocks. Row i is "i 1:i", on line 2i + 1.
std::string long_text(std::size_t rows, std::string_view line_end) {
  std::string text;
  for (std::size_t i = 0; i < rows; ++i) {
    text.append(std::to_string(i))
        .append(" 1:")
        .append(std::to_string(i))
        .append(line_end)
        .append(line_end);
  }
  return text;
}

TEST(LibsvmFile, ThreadsKeepTheRowsInOrderAndCountTheLines) {
  constexpr std::size_t rows = 60000;
  for (const std::string_view line_end : {"\n", "\r\n", "\r"}) {
    const std::string text = long_text(rows, line_end) + "1 0:1";
    const LibsvmData data =
        read_libsvm(source_of(text, 4099), "data.svm", {.expected_bytes = 1}, {4, {}, {}});
    ASSERT_EQ(data.y.size(), rows + 1);
    EXPECT_EQ(data.row_with_zero, rows);
    for (std::size_t i = 1; i < rows; ++i) {
      ASSERT_EQ(data.y[i], i);
      ASSERT_EQ(data.x.values()[data.x.row_starts()[i]], i);
      ASSERT_EQ(data.lines[i], 2 * i + 1);
    }
  }
}

TEST(LibsvmFile, ThreadsReportTheFirstError) {
  const std::string text = long_text(40000, "\n") + "1 1:x\n" + long_text(20000, "y\n");
  EXPECT_TRUE(contains(error_from<DataError>([&] {
                         return read_libsvm(source_of(text), "data.svm", {}, {4, {}, {}});
                       }),
                       "line 80001: the value of feature 1 must be a number, got 'x'"));
}

Model small_model(const Sample& sample) {
  const Scaling scaling = fit_scaling(sample.x.view(), ScalingType::standard);
  SvmOptions options;
  options.probability = true;
  options.class_weights = {{1, 2}};
  return {{scaling},
          fit_svm({as_sparse(scaling.apply(sample.x.view())).view(), sample.y}, options),
          {"a", "b", "c"},
          {"x", "y"},
          {{"key", "value"}}};
}

std::string with_new_checksum(std::string bytes) {
  const std::uint64_t checksum = XXH64(bytes.data(), bytes.size() - 8, 0);
  std::memcpy(&bytes[bytes.size() - 8], &checksum, 8);
  return bytes;
}

TEST(ModelFile, RoundTripsEveryBit) {
  const Sample sample = blobs(30, 2, 3);
  const Model model = small_model(sample);
  const Model loaded = model_from_bytes(to_bytes(model));
  EXPECT_EQ(to_bytes(loaded), to_bytes(model));
  EXPECT_EQ(loaded.probabilities(sample.x.view()), model.probabilities(sample.x.view()));
  EXPECT_EQ(loaded.class_names, model.class_names);
}

TEST(ModelFile, AnyChangedByteOrCutIsAnError) {
  const std::string bytes = to_bytes(small_model(blobs(12, 2, 3)));
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] ^= 1;
    ASSERT_THROW(model_from_bytes(changed), DataError);
    ASSERT_TRUE(
        contains(error_from<DataError>([&] { return model_from_bytes(bytes.substr(0, at)); }),
                 at == 0 ? "empty" : "cut off"));
  }
}

TEST(ModelFile, ANewerFormatAsksForAnUpgrade) {
  std::string bytes = to_bytes(small_model(blobs(12, 2, 3)));
  bytes[8] = model_format_version + 1;
  EXPECT_TRUE(
      contains(error_from<DataError>([&] { return model_from_bytes(with_new_checksum(bytes)); }),
               "upgrade margent"));
}

TEST(ModelFile, NonsenseUnderAGoodChecksumIsRefusedOrHarmless) {
  const Sample sample = blobs(12, 2, 3);
  const std::string bytes = to_bytes(small_model(sample));
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string changed = bytes;
    changed[random() % changed.size()] = "0123456789-e"[random() % 12];
    try {
      EXPECT_EQ(model_from_bytes(with_new_checksum(changed)).predict(sample.x.view()).size(), 12U);
    } catch (const DataError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

// The file holds the hard margin between (2, 2) and (6, 6), after minmax scaling.
TEST(ModelFile, Format1StillOpens) {
  const Model model = load_model(MODELS "/svc.format1.model");
  const std::vector<double> point{5, 7};
  EXPECT_NEAR(model.decision_values(MatrixView::dense(point.data(), 1, 2))[0], 1, 1e-12);
  EXPECT_EQ(model.steps.size(), 1U);
}

TEST(ModelFile, Format1OfModelsWithoutClassesStillOpens) {
  const double point = 0.25;
  const MatrixView x = MatrixView::dense(&point, 1, 1);
  // Least squares after a polynomial step, on points of 1 + 2x + 3x².
  EXPECT_NEAR(load_model(MODELS "/polynomial.format1.model").predict(x)[0], 1.6875, 1e-12);

  // These two have the samples 0 and 1, and an RBF kernel with gamma 1.
  const double with_first = std::exp(-point * point);
  const double with_second = std::exp(-(1 - point) * (1 - point));
  const double between = std::exp(-1.0);
  // The targets -1 and 1 are on the edges of a tube of 0.25.
  EXPECT_NEAR(load_model(MODELS "/svr.format1.model").predict(x)[0],
              0.75 * (with_second - with_first) / (1 - between), 1e-12);
  // With nu = 0.5, each has the coefficient 0.5 and is on the boundary.
  EXPECT_NEAR(load_model(MODELS "/one-class.format1.model").decision_values(x)[0],
              (with_first + with_second - 1 - between) / 2, 1e-12);
}

// Each has three classes, and the probabilities are those that it gave when it was saved.
TEST(ModelFile, Format1OfModelsWithProbabilitiesStillOpens) {
  const std::vector<double> point{3, 1};
  const auto expect_chances = [&](const char* path, const std::array<double, 3>& recorded) {
    const std::vector<double> chances =
        load_model(path).probabilities(MatrixView::dense(point.data(), 1, 2));
    ASSERT_EQ(chances.size(), recorded.size()) << path;
    for (std::size_t c = 0; c < recorded.size(); ++c) {
      EXPECT_NEAR(chances[c], recorded[c], 1e-9) << path;
    }
  };
  expect_chances(MODELS "/nu-svc.format1.model", {0.2830140213, 0.5019410886, 0.2150448901});
  expect_chances(MODELS "/layer.format1.model", {0.0394424612, 0.9577969269, 0.0027606119});
}

}  // namespace
}  // namespace margent::test
