// The C functions for trained models.
#include "c_api/handle.hpp"
#include "c_api/predictor.hpp"

namespace margent::c_api {
namespace {

struct Trained : Predictor {
  static constexpr std::uint64_t kind = 0x6D6F64656C;
  using Predictor::Predictor;
};

margent_status prepare(Predictor& predictor, const double* x, std::size_t count) {
  if (count != predictor.features()) return MARGENT_WRONG_WIDTH;
  return predictor.prepare({x, count}) ? MARGENT_OK : MARGENT_BAD_VALUE;
}

margent_status decide(Predictor& predictor, const double* x, std::size_t count) {
  if (predictor.scorer() == nullptr) return MARGENT_CANNOT_PREDICT;
  if (const margent_status status = prepare(predictor, x, count)) return status;
  return predictor.scorer()->decide(predictor.prepared()) ? MARGENT_OK : MARGENT_BAD_VALUE;
}

margent_status vectorize(const TextFeatures& features, std::string_view text, std::span<double> x) {
  try {
    const Matrix row = features.apply({&text, 1}, {1, {}, {}});
    std::ranges::fill(x, 0);
    for (std::size_t i = 0; i < row.values().size(); ++i) x[row.indices()[i]] = row.values()[i];
    return MARGENT_OK;
  } catch (const DataError&) {
    return MARGENT_BAD_TEXT;
  }
}

}  // namespace
}  // namespace margent::c_api

using namespace margent;
using namespace margent::c_api;

margent_status margent_model_load(margent_model* model, const void* bytes, size_t size,
                                  margent_error* error) {
  return create<Trained>(model, bytes, MARGENT_BAD_SAVE, error, [&] {
    Model read = model_from_bytes({static_cast<const char*>(bytes), size});
    if (read.encoding && !read.encoding.is_plain()) {
      throw DataError(
          "this model reads a table with categories, dates or missing cells, which the C "
          "interface cannot take");
    }
    return std::make_unique<Trained>(std::move(read), portable_ops_for({}));
  });
}

margent_status margent_model_destroy(margent_model* model) { return destroy<Trained>(model); }

margent_status margent_model_features(const margent_model* model, size_t* features) {
  return with<Trained>(model, {features}, [&](const Predictor& predictor) {
    *features = predictor.features();
    return MARGENT_OK;
  });
}

margent_status margent_model_predict(margent_model* model, const double* x, size_t count,
                                     double* prediction) {
  return with<Trained>(model, {x, prediction}, [&](Predictor& predictor) {
    const margent_status status = decide(predictor, x, count);
    if (status == MARGENT_OK) *prediction = predictor.scorer()->prediction();
    return status;
  });
}

margent_status margent_model_decide(margent_model* model, const double* x, size_t count,
                                    double* values, size_t* size) {
  return with<Trained>(model, {x, values, size}, [&](Predictor& predictor) {
    const margent_status status = decide(predictor, x, count);
    return status == MARGENT_OK ? hand_over(predictor.scorer()->values(), values, *size) : status;
  });
}

margent_status margent_model_transform(margent_model* model, const double* x, size_t count,
                                       double* values, size_t* size) {
  return with<Trained>(model, {x, values, size}, [&](Predictor& predictor) {
    const margent_status status = prepare(predictor, x, count);
    return status == MARGENT_OK ? hand_over(predictor.prepared(), values, *size) : status;
  });
}

margent_status margent_model_vectorize(const margent_model* model, const char* text, size_t bytes,
                                       double* x, size_t count) {
  return with<Trained>(model, {text, x}, [&](const Predictor& predictor) {
    if (!predictor.model().text) return MARGENT_READS_NO_TEXT;
    if (count != predictor.features()) return MARGENT_WRONG_WIDTH;
    return vectorize(*predictor.model().text, {text, bytes}, {x, count});
  });
}

margent_status margent_model_class_name(const margent_model* model, double label,
                                        const char** name) {
  return with<Trained>(model, {static_cast<const void*>(name)}, [&](const Predictor& predictor) {
    const std::vector<double>& classes = predictor.model().classes();
    const std::vector<std::string>& names = predictor.model().class_names;
    const auto found = std::ranges::find(classes, label);
    if (found == classes.end()) return MARGENT_BAD_LABEL;
    *name = names.empty() ? nullptr : names[found - classes.begin()].c_str();
    return MARGENT_OK;
  });
}
