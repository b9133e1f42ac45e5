// What the commands share for --report.
#pragma once

#include "margent/page.hpp"
#include "output.hpp"

namespace margent::cli {

/// If a page is wanted, throws unless it can be written, and is none of the command's other files.
void check_page(const CommonArguments& common, const std::vector<std::string>& others);

/// With a title, and nothing else.
Page page_for(const CommonArguments& common, std::string_view command);

/// Adds the lines that the command prints.
void add_summary(const Report& summary, Page& page, std::string_view heading = "Summary");

/// A copy of the samples before a model's steps, if the page will draw them in those units.
std::optional<Matrix> input_to_draw(const CommonArguments& common, const Matrix& x);

/// `data` has been through the model's steps, and `input` is from `input_to_draw`.
void add_learner(const CommonArguments& common, const Model& model, TrainingData data,
                 const std::optional<Matrix>& input, Page& page);

}  // namespace margent::cli
