#include "flags.hpp"

namespace margent::cli {

void add_output_flags(CLI::App& command, CommonArguments& common) {
  command.add_flag("--json", common.json, "Print the result as one JSON object");
  command.add_flag("-q,--quiet", common.quiet, "Show no progress and no notes, only warnings");
}

void add_report_flag(CLI::App& command, CommonArguments& common) {
  command
      .add_option("--report", common.page, "Also write a page of pictures, which needs no network")
      ->type_name("PAGE.html");
}

void add_model(CLI::App& command, std::string& model) {
  command.add_option("MODEL", model, "A model file; - is standard input")
      ->required()
      ->type_name("");
}

void add_threads(CLI::App& command, CommonArguments& common) {
  command.add_option("--threads", common.threads, "It never changes the result [every core]")
      ->transform(whole_number(1, 4096))
      ->type_name("N");
}

void add_common(CLI::App& command, CommonArguments& common, std::string_view data) {
  command
      .add_option("DATA", common.data,
                  fmt::format("{};\nplain, gzip, bzip2 or xz; - is standard input", data))
      ->required()
      ->type_name("");
  command
      .add_option("--first-index", common.first_index,
                  "The first feature's index, 0 or 1 [as in training, or 0 if the file has one]")
      ->transform(whole_number(0, 1))
      ->type_name("N");
  add_threads(command, common);
  add_output_flags(command, common);
}

void add_table_flags(CLI::App& command, TableArguments& table,
                     std::initializer_list<std::string_view> wanted, bool reads_numbers) {
  const char* group = "Input";
  const auto has = [&](std::string_view flag) { return std::ranges::contains(wanted, flag); };
  const auto option = [&](const char* flag, auto& value, const char* type, const char* help) {
    OptionAdder{command}(group, flag, value, type, help)->allow_extra_args(false);
  };
  if (has("--text")) {
    option("--text", table.text, "COLUMN", "A table's raw text, by name or by number from 1");
  }
  if (has("--target")) {
    option("--target", table.target, "COLUMN",
           "A table's labels or quantities, by name or by number from 1");
  }
  if (has("--ignore")) option("--ignore", table.ignore, "COLUMN", "Not a feature; may be repeated");
  if (reads_numbers) {
    option("--decimal", table.decimal, "MARK", "point or comma [as the numbers show]");
    option("--dates", table.dates, "ORDER",
           "dmy or mdy, for such as 03/04/2025 [as the dates show]");
  }
  option("--delimiter", table.delimiter, "NAME",
         "tab, comma, semicolon or bar [the one that fits]");
  option("--encoding", table.encoding, "NAME",
         "For example: GBK, Big5 or Windows-1252 [UTF-8, or as a byte-order mark says]");
  option("--sheet", table.sheet, "NAME", "A workbook's sheet, by name or by number from 1");
  command
      .add_flag_function(
          "--header,!--no-header", [&](std::int64_t count) { table.header = count > 0; },
          "Whether a table's first row names the columns [if it looks so]")
      ->group(group);
  if (!has("--plain")) return;
  command.add_flag("--plain", table.plain, "Each line is a document, even if it looks like a row")
      ->excludes("--text")
      ->group(group);
}

void add_column_flags(CLI::App& command, ColumnArguments& columns) {
  const auto option = [&](const char* flag, std::vector<std::string>& names, const char* help) {
    OptionAdder{command}("Input", flag, names, "COLUMN", help)->allow_extra_args(false);
  };
  option("--use", columns.use, "A feature, even if it looks like an id or a name; may be repeated");
  option("--number", columns.numbers, "Numbers, among which a word counts as missing; likewise");
  option("--date", columns.dates, "The same for dates");
  option("--category", columns.categories,
         "Categories, even if they are written as numbers; likewise");
  command
      .add_flag("--exact-case", columns.exact_case,
                "Keep apart categories and classes that differ only in letter case")
      ->group("Input");
}

void add_vocabulary_flags(CLI::App& command, VocabularyArguments& vocabulary) {
  const OptionAdder option{command};
  const char* group = "Vocabulary";
  option(group, "--min-documents", vocabulary.min_documents, "N",
         "Leave out words that are in fewer documents [1]")
      ->transform(whole_number(1, max_rows));
  option(group, "--max-share", vocabulary.max_share, "X",
         "Leave out words that are in a larger share of them [1]");
  option(group, "--max-terms", vocabulary.max_terms, "N",
         "Keep this many of the commonest words [all]")
      ->transform(whole_number(1, max_columns));
  option(group, "--stop-words", vocabulary.stop_words, "FILE", "Leave out the words in this file");
  command
      .add_flag("--sublinear", vocabulary.sublinear, "Count a word that comes n times as 1 + ln n")
      ->group(group);
}

void add_pca_flag(CLI::App& command, std::optional<std::string>& size) {
  OptionAdder{command}("Model", "--pca", size, "N",
                       "First reduce to N components, or to a share of the variance such as 0.95");
}

std::vector<std::string> options_given(const CLI::App& command, bool with_input) {
  std::vector<std::string> names;
  for (const CLI::Option* given : command.parse_order()) {
    const std::string& group = given->get_group();
    if (group != "Options" && (with_input || group != "Input")) names.push_back(given->get_name());
  }
  return names;
}

}  // namespace margent::cli
