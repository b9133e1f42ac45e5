// The leading singular values and right singular vectors of the rows, found as they are asked for.
#pragma once

#include "decompose/centred_rows.hpp"
#include "decompose/lanczos.hpp"
#include "margent/pca.hpp"

namespace margent {

class Spectrum {
 public:
  /// Both must outlive the spectrum.
  Spectrum(const CentredRows& rows, const PcaOptions& options);

  void find(std::size_t count);
  /// Finds the fewest whose squares add up to more than `share`, and returns their number.
  std::size_t find_share(double share, std::size_t most);

  /// The squared singular values that have been found, falling.
  [[nodiscard]] const Vector& squares() const { return squares_; }
  /// The first `count` vectors, as columns.
  [[nodiscard]] Sheet vectors(std::size_t count) const;
  [[nodiscard]] const FitSummary& summary() const { return summary_; }

 private:
  [[nodiscard]] bool prefers_gram(std::size_t count) const;
  void find_by_gram(std::size_t count, std::optional<double> share);
  void search(std::size_t count, const std::function<Sheet(const Sheet&)>& times,
              double column_cycles);

  const CentredRows& rows_;
  const PcaOptions& options_;
  Executor& executor_;
  std::size_t block_;
  Vector squares_;
  Basis basis_;  ///< On the shorter side. It lacks the vectors whose singular value is 0.
  FitSummary summary_;
};

}  // namespace margent
