#include "page_file.hpp"

#include <filesystem>

#include "input.hpp"

namespace margent::cli {

void check_page(const CommonArguments& common, const std::vector<std::string>& others) {
  if (common.page.empty()) return;
  if (plain_output(common.page) == "-") throw OptionError("--report must be a file");
  for (const std::string& other : others) {
    if (!other.empty()) check_apart(common.page, other, "--report and the other files");
  }
  check_output(common.page, others);
}

// A page is made to be passed on, so it does not name the folders.
Page page_for(const CommonArguments& common, std::string_view command) {
  const std::filesystem::path path =
      std::filesystem::path(name_of_input(common.data)).lexically_normal();
  return Page(fmt::format("margent {}: {}", command,
                          (path.has_filename() ? path : path.parent_path()).filename().string()));
}

void add_summary(const Report& summary, Page& page, std::string_view heading) {
  std::vector<std::pair<std::string, std::string>> facts;
  for (const auto& item : summary.items()) {
    std::ranges::replace(facts.emplace_back(item.key(), list_text(item.value())).first, '_', ' ');
  }
  page.add_facts(heading, facts);
}

std::optional<Matrix> input_to_draw(const CommonArguments& common, const Matrix& x) {
  return !common.page.empty() && x.columns() <= 2 ? std::optional(x) : std::nullopt;
}

void add_learner(const CommonArguments& common, const Model& model, TrainingData data,
                 const std::optional<Matrix>& input, Page& page) {
  Model drawn = model;
  if (input && input->columns() == model.features()) {
    data.x = input->view();
  } else {
    drawn.steps.clear();
    drawn.text.reset();
    drawn.encoding = {};
    drawn.feature_names.clear();
    for (std::size_t k = 1; data.x.columns() <= 2 && k <= data.x.columns(); ++k) {
      drawn.feature_names.push_back(fmt::format("component {}", k));
    }
  }
  if (data.x.columns() > 0) {
    page.add_learner(drawn, data, ProgressLine(common, "drawing").execution());
  }
  for (const Step& step : model.steps) {
    if (const auto* pca = std::get_if<Pca>(&step)) page.add_scree(*pca);
  }
}

}  // namespace margent::cli
