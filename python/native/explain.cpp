// Explanations, roles and pictures.
#include "margent/explain.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <ranges>

#include "bindings.hpp"
#include "calls.hpp"
#include "margent/picture.hpp"
#include "margent/roles.hpp"

namespace margent::python {
namespace {

using namespace nb::literals;

/// One field of each item, as an array.
template <auto list, auto field, class Owner>
auto each(const Owner& owner) {
  return to_array(std::ranges::to<std::vector>(std::views::transform(owner.*list, field)));
}

/// Binds `call(model, data, execution)` as a function of a model, X, its answers and the threads.
template <class Call>
void def_on_data(nb::module_& module, const char* name, Call call) {
  module.def(name,
             [call](const Model& model, nb::handle x, const Answers& answers, std::size_t threads) {
               return with_samples(x, threads, nb::none(),
                                   [&](const MatrixView& view, const Execution& execution) {
                                     return call(model, answers.with(view), execution);
                                   });
             });
}

std::vector<Explanation> explain_rows(const Model& model, nb::handle x, nb::handle training,
                                      const Answers* answers, std::size_t threads) {
  const std::optional<Samples> rows =
      answers != nullptr ? std::optional(Samples(training)) : std::nullopt;
  return with_samples(x, threads, nb::none(),
                      [&](const MatrixView& view, const Execution& execution) {
                        if (rows) {
                          return explain(model, view, answers->with(rows->view()), execution);
                        }
                        std::vector<Explanation> explanations = explain(model, view, execution);
                        for (Explanation& explanation : explanations) {
                          for (Tally& tally : explanation.tallies) {
                            for (Vote& vote : tally.votes) {
                              if (const auto origin = origin_of(model, vote.index)) {
                                vote.index = origin->row;
                              }
                            }
                          }
                        }
                        return explanations;
                      });
}

void bind_explanations(nb::module_& module) {
  nb::class_<Tally>(module, "Tally")
      .def_ro("positive", &Tally::positive)
      .def_ro("negative", &Tally::negative)
      .def_ro("value", &Tally::value)
      .def_ro("bias", &Tally::bias)
      .def_ro("remainder", &Tally::remainder)
      .def("indices", &each<&Tally::votes, &Vote::index, Tally>)
      .def("weights", &each<&Tally::votes, &Vote::weight, Tally>)
      .def("factors", &each<&Tally::votes, &Vote::factor, Tally>)
      .def("labels", &each<&Tally::votes, &Vote::label, Tally>)
      .def("distances", &each<&Tally::votes, &Vote::distance, Tally>)
      .def("ages", &each<&Tally::votes, &Vote::age, Tally>)
      .def("names", [](const Tally& tally) {
        return std::ranges::to<std::vector>(std::views::transform(tally.votes, &Vote::name));
      });
  nb::class_<Explanation>(module, "Explanation")
      .def_prop_ro("voters", [](const Explanation& own) { return name_of(own.voters); })
      .def_ro("prediction", &Explanation::prediction)
      .def_ro("tallies", &Explanation::tallies)
      .def_prop_ro("decisive", &Explanation::decisive);
  module.def("explain", &explain_rows, "model"_a, "x"_a, "training"_a.none(), "answers"_a.none(),
             "threads"_a);

  nb::class_<Roles>(module, "Roles")
      .def("roles",
           [](const Roles& roles) {
             std::vector<std::string_view> names;
             names.reserve(roles.samples.size());
             for (const SampleRole& sample : roles.samples) names.push_back(name_of(sample.role));
             return names;
           })
      .def("alphas", &each<&Roles::samples, &SampleRole::alpha, Roles>)
      .def("margins", &each<&Roles::samples, &SampleRole::margin, Roles>)
      .def("slacks", &each<&Roles::samples, &SampleRole::slack, Roles>)
      .def("rivals", &each<&Roles::samples, &SampleRole::rival, Roles>)
      .def_ro("suspects", &Roles::suspects)
      .def_ro("primal", &Roles::primal)
      .def_ro("dual", &Roles::dual);
  def_on_data(module, "roles_of", &roles_of);
}

void bind_pictures(nb::module_& module) {
  nb::class_<Picture>(module, "Picture")
      .def_ro("is_projection", &Picture::is_projection)
      .def_ro("variance_share", &Picture::variance_share)
      .def_ro("axes", &Picture::axes)
      .def_ro("points", &Picture::points)
      .def_ro("labels", &Picture::labels)
      .def_ro("alphas", &Picture::alphas)
      .def_ro("centres", &Picture::centres)
      .def_ro("nodes", &Picture::nodes)
      .def_ro("predictions", &Picture::predictions)
      .def_ro("values", &Picture::values)
      .def_ro("margin", &Picture::margin);
  nb::class_<PictureUpdate>(module, "PictureUpdate")
      .def_ro("number", &PictureUpdate::number)
      .def_ro("point", &PictureUpdate::point)
      .def_ro("line", &PictureUpdate::line);
  nb::class_<SupportPath>(module, "SupportPath")
      .def_ro("rows", &SupportPath::rows)
      .def_ro("cs", &SupportPath::cs)
      .def_ro("support_vectors", &SupportPath::support_vectors);
  def_on_data(module, "picture_of",
              [](const Model& model, const TrainingData& data, const Execution& execution) {
                return picture_of(model, data, {}, execution);
              });
  def_on_data(module, "updates_of", &updates_of);
  def_on_data(module, "support_path_of", &support_path_of);
}

}  // namespace

void bind_explain(nb::module_& module) {
  bind_explanations(module);
  bind_pictures(module);
}

}  // namespace margent::python
