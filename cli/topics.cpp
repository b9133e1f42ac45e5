// margent topics
#include "data_file.hpp"
#include "describe.hpp"
#include "documents.hpp"
#include "margent/lsa.hpp"
#include "results.hpp"
#include "steps.hpp"

namespace margent::cli {
namespace {

/// What the model's row names are: "file" or "line".
constexpr const char* origin_note = "row_names";

Model fit_topics(const TopicsArguments& arguments, const ByteSource& source, SampleFile& samples) {
  LsaOptions options;
  options.topics = arguments.topics;
  options.seed = arguments.seed.value_or(options.seed);
  options.text = text_options_from(arguments.vocabulary);
  samples = read_documents(arguments.common, arguments.table, false, source);
  std::vector<std::string> names = samples.files;
  for (const std::size_t line : samples.lines) names.push_back(std::to_string(line));
  Lsa lsa = samples.with_locations([&] {
    return fit_lsa(samples.texts(), options,
                   ProgressLine(arguments.common, "finding topics").execution(), names);
  });
  samples.x = std::move(lsa.vectors);
  note_empty_rows(arguments.common, samples, samples.x.view());
  remember_layout(samples, lsa.model);
  lsa.model.notes[origin_note] = origin_header(samples);
  return std::move(lsa.model);
}

Model saved_topics(const TopicsArguments& arguments, const ByteSource& source) {
  const std::string& path = arguments.common.data;
  if (!arguments.given.empty()) {
    throw OptionError(fmt::format("{} does not apply to a saved model", arguments.given[0]));
  }
  if (!arguments.output.empty() || !arguments.csv.empty()) {
    throw OptionError(
        "--output and --csv do not apply to a saved model; margent predict gives documents' "
        "topics");
  }
  Model model = parse_model(path, read_bytes(path, source));
  if (topics_of(model) == nullptr) model.refuse("has no topics");
  return model;
}

/// A training document as its owner knows it, or else by its row from 0.
std::pair<std::string, Report> document_at(const Model& model, std::size_t row) {
  if (model.row_names.empty()) return {"row", row};
  const auto noted = model.notes.find(origin_note);
  const std::string kind = noted == model.notes.end() ? "name" : noted->second;
  const std::optional<std::size_t> line = parse<std::size_t>(model.row_names[row]);
  return {kind, kind == "line" && line ? Report(*line) : Report(model.row_names[row])};
}

void add_matches(const TopicsArguments& arguments, const Model& model, const SampleFile& samples,
                 Report& report) {
  const std::array<std::string_view, 1> query{*arguments.search};
  std::vector<Match> matches;
  try {
    matches = search_documents(model, query, arguments.matches,
                               ProgressLine(arguments.common, "searching").execution())[0];
  } catch (const DataError& error) {
    throw OptionError(fmt::format("--search: {}", error.cause()));
  }
  if (model.text->apply(query).values().empty()) {
    note(arguments.common, "no word of the query is among the documents' terms");
  }
  if (arguments.common.json || matches.empty()) report["matches"] = Report::array();
  for (std::size_t rank = 0; rank < matches.size(); ++rank) {
    const auto& [row, similarity] = matches[rank];
    const auto [kind, origin] = document_at(model, row);
    if (arguments.common.json) {
      report["matches"].push_back({{kind, origin}, {"similarity", similarity}});
      continue;
    }
    const bool has_text = !samples.documents.empty() && samples.files.empty();
    add_line(
        report, fmt::format("match_{}", rank + 1),
        fmt::format("{:.3f}  {}{}", similarity,
                    origin.is_string() ? origin.get<std::string>() : kind + ' ' + origin.dump(),
                    has_text ? "  " + in_quotes(samples.documents[row]) : ""));
  }
}

Page topics_page(const TopicsArguments& arguments, const Model& model, const SampleFile& samples) {
  Page page = page_for(arguments.common, "topics");
  Report words = Report::object();
  describe_topics(model, false, arguments.words.value_or(default_shown_words),
                  arguments.topics.value_or(default_shown_topics), words);
  add_summary(words, page, "The topics");
  page.add_scree(*topics_of(model), "topic");
  page.add_coordinates(samples.x.view(), "topic");
  add_summary(describe(model), page);
  return page;
}

}  // namespace

void topics(const TopicsArguments& arguments) {
  const std::string& path = arguments.common.data;
  check_one_reads_stdin({path, arguments.vocabulary.stop_words});
  std::vector<std::string> inputs = files_in(path);
  const bool is_file = inputs == std::vector{path};
  inputs.push_back(arguments.vocabulary.stop_words);
  check_outputs(arguments, inputs);
  if (arguments.search && (arguments.output == "-" || arguments.csv == "-")) {
    throw OptionError("--search needs standard output, so --output and --csv must be files");
  }

  bool is_model = false;
  const auto look = [&](Lines& lines) {
    is_model = lines.peek(0) != nullptr && lines.peek(0)->starts_with(model_signature);
  };
  ByteSource source;
  if (is_file) {
    DataFile file(arguments.common, arguments.table);
    file.look(look);
    source = file.take();
  }
  SampleFile samples;
  const Model model =
      is_model ? saved_topics(arguments, source) : fit_topics(arguments, source, samples);

  const bool json = arguments.common.json;
  Report report = describe(model);
  if (json || !arguments.search || arguments.words) {
    describe_topics(model, json, arguments.words.value_or(default_shown_words),
                    arguments.topics.value_or(default_shown_topics), report);
  }
  if (arguments.search) add_matches(arguments, model, samples, report);
  write_outputs(
      arguments, model, [&] { return coordinates_csv("topic", samples); },
      [&] { return topics_page(arguments, model, samples); }, report);
}

}  // namespace margent::cli
