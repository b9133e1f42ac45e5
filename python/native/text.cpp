// Passes documents to the library in place, for text features and latent semantic analysis.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "calls.hpp"
#include "margent/error.hpp"
#include "margent/lsa.hpp"

namespace margent::python {
namespace {

/// The UTF-8 that `document` itself keeps.
std::string_view text_of(nb::handle document, std::size_t row) {
  if (nb::bytes bytes; nb::try_cast(document, bytes)) return {bytes.c_str(), bytes.size()};
  if (std::string_view text; nb::try_cast(document, text)) return text;
  if (nb::isinstance<nb::str>(document)) {
    throw DataError(row, "the document has a lone surrogate, so it is not valid Unicode");
  }
  throw DataError(row, nb::str("a document must be text, got {!r:.40}").format(document).c_str());
}

/// Returns `call(views of the documents, execution)`. No other thread can change a tuple meanwhile.
template <class Call>
auto with_documents(const nb::tuple& documents, std::size_t threads, Call call) {
  std::vector<std::string_view> views;
  views.reserve(documents.size());
  for (const nb::handle document : documents) views.push_back(text_of(document, views.size()));
  return with_execution(threads, nb::none(), [&](const Execution& execution) {
    return call(Documents(views), execution);
  });
}

void bind_text_types(nb::module_& module) {
  nb::class_<Matrix>(module, "Rows")
      .def_prop_ro("shape",
                   [](const Matrix& matrix) { return std::pair(matrix.rows(), matrix.columns()); })
      .def_prop_ro("arrays",
                   [](const Matrix& matrix) { return borrow_matrix(matrix, nb::find(matrix)); });
  nb::class_<TextOptions>(module, "TextOptions")
      .def_rw("min_documents", &TextOptions::min_documents)
      .def_rw("max_share", &TextOptions::max_share)
      .def_rw("max_terms", &TextOptions::max_terms, nb::arg().none())
      .def_rw("sublinear", &TextOptions::sublinear)
      .def_rw("stop_words", &TextOptions::stop_words);
  nb::class_<TextParts>(module, "TextParts")
      .def_ro("options", &TextParts::options)
      .def_ro("terms", &TextParts::terms)
      .def_prop_ro("idf", &borrowed<&TextParts::idf, TextParts>);
  nb::class_<TextFeatures>(module, "TextFeatures")
      .def_prop_ro("parts", &TextFeatures::parts)
      .def("apply", [](const TextFeatures& text, const nb::tuple& documents, std::size_t threads) {
        return with_documents(documents, threads, [&](Documents views, const Execution& execution) {
          return text.apply(views, execution);
        });
      });
  nb::class_<LsaOptions>(module, "LsaOptions")
      .def(nb::init<>())
      .def_rw("topics", &LsaOptions::topics, nb::arg().none())
      .def_rw("text", &LsaOptions::text)
      .def_rw("searchable", &LsaOptions::searchable)
      .def_rw("tol", &LsaOptions::tol)
      .def_rw("seed", &LsaOptions::seed);
  nb::class_<TopicWord>(module, "TopicWord")
      .def_ro("word", &TopicWord::word)
      .def_ro("weight", &TopicWord::weight);
  nb::class_<Match>(module, "Match")
      .def_ro("document", &Match::document)
      .def_ro("similarity", &Match::similarity);
}

}  // namespace

void bind_text(nb::module_& module) {
  bind_text_types(module);
  module.def("fit_lsa", [](const nb::tuple& documents, const LsaOptions& options,
                           std::size_t threads) {
    Lsa lsa = with_documents(documents, threads, [&](Documents views, const Execution& execution) {
      return fit_lsa(views, options, execution);
    });
    return std::pair(std::move(lsa.model), to_array(std::move(lsa.vectors).release_values()));
  });
  module.def("top_words", &top_words, nb::call_guard<nb::gil_scoped_release>());
  module.def("search_documents", [](const Model& model, const nb::tuple& queries, std::size_t count,
                                    std::size_t threads) {
    return with_documents(queries, threads, [&](Documents views, const Execution& execution) {
      return search_documents(model, views, count, execution);
    });
  });
}

}  // namespace margent::python
