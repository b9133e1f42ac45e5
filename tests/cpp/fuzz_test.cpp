// A harness for each parser. What a parser takes is also used, and written back.
#include "fuzz.hpp"

#include <margent/margent.h>
#include <zlib.h>

#include <set>

#include "assorted.hpp"
#include "decoders.hpp"
#include "io/container.hpp"
#include "margent/line_blocks.hpp"
#include "sheet_text.hpp"
#include "stream_input.hpp"
#include "support.hpp"
#include "table_block.hpp"

namespace margent::test {
namespace {

std::vector<std::string> data_seeds() {
  return {"7 1:0.5 2:-1\n-2 1:1e-3 3:4\n7 2:2\n4 1:-1 2:1 3:1\n-2 3:2.5\n4 1:-2\n",
          "\xEF\xBB\xBF# note\r\n+1 qid:3 3:+.5\t0:-2e0 # more\r-1.0\n\n  2 2: 1e-999 4:1e-320 "};
}
constexpr const char* kernel_seed = "1 0:1 1:4 2:1 3:1\n2 0:2 1:1 2:3 3:1\n3 0:3 1:1 2:1 3:5\n";

LibsvmData samples_in(const std::string& text, const LibsvmOptions& options = {}) {
  return read_libsvm(source_of(text, 7), "data", options);
}

const LibsvmData& few_samples() {
  static const LibsvmData samples = samples_in(data_seeds()[0]);
  return samples;
}

std::vector<LibsvmModel> libsvm_seeds() {
  std::vector<LibsvmModel> models;
  for (int i = 0; i < 5; ++i) {
    const SvmOptions options{.type = static_cast<SvmType>(i),
                             .kernel = {static_cast<KernelType>(i % 4), {}},
                             .probability = true};
    models.push_back(train_libsvm(few_samples(), options).model);
  }
  models.back().density_marks = {-5, -4, -3, -2, -1, 1, 2, 3, 4, 5};
  models.push_back(train_libsvm(samples_in(kernel_seed, {.precomputed = true}),
                                {.kernel = {KernelType::precomputed, {}}})
                       .model);
  return models;
}

std::vector<LiblinearModel> liblinear_seeds() {
  return {train_liblinear(few_samples(), {.solver = 0, .bias = 1}).model,
          train_liblinear(samples_in("1 0:1\n2 2:1\n"), {.solver = 4}).model,
          train_liblinear(few_samples(), {.solver = 11}).model,
          train_liblinear(few_samples(), {.solver = 21}).model};
}

template <class FileModel>
void fuzz_tool_model(const std::vector<FileModel>& models, FileModel (*parse)(std::string_view)) {
  std::vector<std::string> seeds(models.size());
  std::ranges::transform(models, seeds.begin(),
                         [](const FileModel& model) { return to_text(model); });
  fuzz(seeds, [&](const std::string& text) {
    const FileModel model = parse(text);
    EXPECT_EQ(to_text(parse(to_text(model))), to_text(model));
    EXPECT_EQ(predict_with(model, few_samples().x.view(), model.has_probabilities()).values.size(),
              6U);
    to_bytes(to_model(model));
  });
}

/// Edits the description or the arrays, and gives the result a good checksum.
std::string mutated_inside(const std::string& bytes, std::mt19937& random) {
  const Contents contents = open_container(bytes);
  std::string description(contents.description);
  std::string arrays(contents.arrays);
  if (arrays.empty() || random() % 2 == 0) {
    description = mutated(description, random);
  } else {
    // Counts and offsets lie mostly near the front.
    arrays[random() % (1 + random() % arrays.size())] =
        "\x00\x01\x02\x05\x7F\x80\xF0\xFF"[random() % 8];
  }
  std::string file(container_size(description, arrays.size()), '\0');
  std::ranges::copy(arrays, begin_container(file, description));
  seal_container(file);
  return file;
}

TEST(Fuzz, LibsvmData) {
  fuzz({data_seeds()[0], data_seeds()[1], kernel_seed}, [](const std::string& text) {
    const LibsvmData samples = samples_in(text, {.precomputed = text.size() % 4 == 0});
    EXPECT_EQ(samples.y.size(), samples.x.rows());
  });
}

TEST(Fuzz, StreamedTables) {
  fuzz({"a,b,label\n1,2.5,cat\n\"3\",-4e2,\"d,\"\"g\"\n5,6,cat\n",
        "Report\r\n\r\nwhen;size;ok\r\n2020-01-02T03:04:05;1.234,5;yes\r\n2020-01-03;-7;no\r\n",
        "1\t2\t0\n3\t4\t1\n", data_seeds()[0]},
       [](const std::string& text) {
         cli::Lines lines(source_of(text));
         cli::TableArguments table;
         if (text.starts_with("Report")) table.time = "when";
         const OnlineLearner learner(0, {.window = 4});
         StreamNames names;
         const auto input = cli::open_stream(lines, {.quiet = true}, table, learner, names);
         for (cli::StreamSample sample; input->next(sample);) {
           EXPECT_LE(sample.features.values.size(), sample.width);
         }
       });
}

/// As `TableReader` reads a file of one block.
Table table_in(const std::string& text) {
  cli::Lines lines(source_of(text));
  const cli::TableLayout layout = cli::find_layout(lines, {}, {}, false);
  cli::TableRows rows;
  for (std::size_t place = 0; place < layout.columns; ++place) {
    rows.places.push_back(place);
    rows.columns.emplace_back(place == 1 ? cli::Reading::text : cli::Reading::infer, 0);
  }
  TextLines body(text);
  while (body.number() < layout.lines_before_rows) body.take();
  cli::TableBlock block(layout, rows);
  block.parse(body.rest());
  if (block.error) std::rethrow_exception(block.error);
  rows.take_from(block.rows, 0);
  Table table;
  for (cli::ColumnCells& column : rows.columns) {
    EXPECT_EQ(table.columns.emplace_back(column.finish("it", {})).rows(), rows.lines.size());
  }
  EXPECT_NO_THROW(table.validate());
  return table;
}

TEST(Fuzz, TypedTables) {
  fuzz({"T,,\n\na,b,c\n,kg,\n$1.234,\"x\n\"\"y\",31/01/24\n(2.5),\"5\" z\",3/4/2024 9:05 "
        "PM\n7\nTotal,1\n",
        "sep=;\r\nn;d;p\r\n1.234,5;2 Jan 2020;5%\r\n1 234;2020年1月2日;１２,５%\r\nNA;007;-\r\n",
        "h\n1,5\n2\n"},
       table_in);
}

/// An archive of parts that are stored as they are. A line of `text` is a name, and the next its
/// XML.
std::string zip_of(const std::string& text) {
  const auto bytes = [](std::size_t value, std::size_t size) {
    std::string little;
    for (; little.size() < size; value >>= 8U) little += static_cast<char>(value);
    return little;
  };
  std::string parts;
  std::string list;
  std::size_t count = 0;
  for (TextLines lines(text); !lines.empty(); ++count) {
    const std::string name(lines.take());
    const std::string xml(lines.take());
    const std::string facts =
        bytes(0, 10) + bytes(crc32(0, reinterpret_cast<const Bytef*>(xml.data()), xml.size()), 4) +
        bytes(xml.size(), 4) + bytes(xml.size(), 4) + bytes(name.size(), 2) + bytes(0, 2);
    list.append("PK\1\2")
        .append(2, '\0')
        .append(facts)
        .append(10, '\0')
        .append(bytes(parts.size(), 4))
        .append(name);
    parts.append("PK\3\4").append(facts).append(name).append(xml);
  }
  return parts + list + "PK\5\6" + bytes(0, 4) + bytes(count, 2) + bytes(count, 2) +
         bytes(list.size(), 4) + bytes(parts.size(), 4) + bytes(0, 2);
}

TEST(Fuzz, Workbooks) {
  const std::string seed = R"(_rels/.rels
<Relationship Type="officeDocument" Target="w.xml"/>
_rels/w.xml.rels
<r><Relationship Id="1" Type="worksheet" Target="/s"/><Relationship Type="styles" Target="y"/><Relationship Type="sharedStrings" Target="t"/></r>
w.xml
<x:sheet name="A" r:id="1"/>
y
<s><numFmt numFmtId="9" formatCode="[Red]d/m"/><cellXfs><xf/><xf numFmtId="9"/></cellXfs></s>
t
<si><r><t>a_x000D_"</t></r><rPh><t>b</t></rPh></si>
s
<d><row r="2"><c r="B2" t="s"><v>0</v></c><c s="1"><v>25569.5</v></c></row><row><c t="b"><f/><v>1</v></c></row></d>)";
  const auto text_of = [](const std::string& parts) {
    return cli::read_to_end(
        cli::sheet_text(source_of(zip_of(parts), 4096), {}, [](const std::string&) {}));
  };
  EXPECT_EQ(text_of(seed), "\n\t\"a \"\"\"\t" + date_text(43200) + "\nTRUE\t\t\n");
  fuzz({seed}, text_of);
}

TEST(Fuzz, RangeFiles) {
  fuzz({"x\n-1 1\n1 -2 1\n2 -1 2\n3 0 4\n", "y\n0 1\n-2 7\nx\n0 1\n0 1 2\n3 0.5 4\n"},
       [](const std::string& text) {
         const Ranges ranges = parse_ranges(text);
         EXPECT_EQ(to_text(parse_ranges(to_text(ranges))), to_text(ranges));
         std::string scaled;
         write_scaled(few_samples(), ranges, [&](std::string_view piece) { scaled += piece; });
         EXPECT_EQ(std::ranges::count(scaled, '\n'), 6);
       });
}

TEST(Fuzz, LibsvmModels) { fuzz_tool_model(libsvm_seeds(), parse_libsvm_model); }

TEST(Fuzz, LiblinearModels) { fuzz_tool_model(liblinear_seeds(), parse_liblinear_model); }

TEST(Fuzz, ModelFiles) {
  const MatrixView x = few_samples().x.view();
  std::vector<std::string> seeds;
  for (const LibsvmModel& model : libsvm_seeds()) seeds.push_back(to_bytes(to_model(model, 3)));
  for (const LiblinearModel& model : liblinear_seeds()) seeds.push_back(to_bytes(to_model(model)));
  Model stepped{{fit_scaling(x, ScalingType::standard), Polynomial{3, 2}}};
  const StepwiseOptions dual{.max_iterations = 3, .form = Form::dual, .kernel = {}, .record = true};
  stepped.linear = fit_linear({stepped.prepare(x)->view(), few_samples().y}, dual);
  seeds.push_back(to_bytes(stepped));
  fuzz(
      seeds,
      [&](const std::string& bytes) {
        const Model model = model_from_bytes(bytes);
        EXPECT_GE(model.predict(x).size(), x.rows());
        EXPECT_EQ(to_bytes(model_from_bytes(to_bytes(model))), to_bytes(model));
        if (model.svm) to_text(to_libsvm(model));
        if (model.linear && model.steps.empty()) to_liblinear(model).validate();
      },
      mutated_inside);
}

/// Through C, with its own copy of the model.
void predict_zeros(const std::string& bytes, std::size_t features) {
  margent_model handle{};
  ASSERT_EQ(margent_model_load(&handle, bytes.data(), bytes.size(), nullptr), MARGENT_OK);
  const std::vector<double> x(features);
  double prediction = 0;
  margent_model_predict(&handle, x.data(), features, &prediction);
  margent_model_destroy(&handle);
  EXPECT_FALSE(std::isnan(prediction));
}

TEST(Fuzz, StructureFiles) {
  std::vector<std::string> seeds;
  for (const Specimen& specimen : specimens()) seeds.push_back(to_bytes(specimen.model));
  const Corpus corpus(3);
  const auto use = [&](const std::string& bytes) {
    const Specimen loaded{"", model_from_bytes(bytes), {}};
    const Model& model = loaded.model;
    EXPECT_EQ(to_bytes(model_from_bytes(to_bytes(model))), to_bytes(model));
    if (model.features() <= 3000) predict_zeros(bytes, model.features());  // C's rows are dense.
    const Matrix x = model.text ? model.text->apply(corpus.documents()) : few_samples().x;
    if (loaded.predicts()) {
      EXPECT_GE(model.predict(x.view()).size(), x.rows());
    } else if (topics_of(model) != nullptr) {
      EXPECT_EQ(top_words(model).size(), topics_of(model)->components());
      EXPECT_EQ(search_documents(model, corpus.documents()).size(), x.rows());
    } else {
      EXPECT_EQ(model.prepare(x.view()).value_or(x).rows(), x.rows());
    }
    if (model.linear && !model.text) to_liblinear(model).validate();
  };
  fuzz(seeds, use, mutated_inside);
}

/// Puts in any character, or one from where scripts, marks and symbols are thickest.
std::string with_a_character(std::string text, std::mt19937& random) {
  if (random() % 4 == 0) return mutated(text, random);
  const unsigned point = 0x800 + random() % (random() % 2 == 0 ? 0x3000 : 0x20000);
  const bool long_form = point > 0xFFFF;
  std::string encoded(1, static_cast<char>(long_form ? 0xF0 | point >> 18U : 0xE0 | point >> 12U));
  for (int shift = long_form ? 12 : 6; shift >= 0; shift -= 6) {
    encoded += static_cast<char>(0x80 | (point >> shift & 0x3FU));
  }
  return text.insert(random() % (text.size() + 1), encoded);
}

TEST(Fuzz, Text) {
  const auto use = [](const std::string& text) {
    const std::vector<std::string> tokens = tokens_of(text);
    const std::array<std::string_view, 2> documents{text, "filler"};
    const TextFit fit = fit_text(documents);
    EXPECT_EQ(fit.x.row_starts()[1], std::ssize(std::set(tokens.begin(), tokens.end())));
    // Only terms that are valid UTF-8 come back from a file.
    EXPECT_EQ(model_from_bytes(to_bytes({.text = fit.features})).text->terms(),
              fit.features.terms());
  };
  fuzz({"Plain words, 2 or 33_x", "Straße cafe\u0301 ﬁn™ ½ ﷺ", "机器学习，ｶﾞｽ กินดี 한글"}, use,
       with_a_character);
}

TEST(Fuzz, OnlineStates) {
  const Sample sample = blobs(12, 2, 3);
  std::vector<std::string> seeds;
  for (const OnlineType type : {OnlineType::svc, OnlineType::svr, OnlineType::knn}) {
    OnlineLearner learner(2, {.type = type, .window = 8});
    RowBuffer buffer;
    for (std::size_t i = 0; i < sample.y.size(); ++i) {
      learner.learn(sample.x.view().row(i, buffer), sample.y[i]);
    }
    seeds.push_back(to_bytes(learner, {}));
  }
  fuzz(
      seeds,
      [&](const std::string& bytes) {
        RowBuffer buffer;
        learner_from_bytes(bytes).learner.predict(sample.x.view().row(0, buffer));
      },
      mutated_inside);
}

}  // namespace
}  // namespace margent::test
