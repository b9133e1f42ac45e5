// Finds the widest street between three points, saves the model, and uses it on a new point.
#include <cmath>
#include <iostream>
#include <margent/margent.hpp>
#include <vector>

int main() try {
  // The library reads your arrays in place: here three rows of two features.
  const std::vector<double> points{3, 3, 4, 3, 1, 1};
  const std::vector<double> labels{1, 1, -1};
  const auto x = margent::MatrixView::dense(points.data(), 3, 2);

  margent::SvmOptions options;
  options.kernel.type = margent::KernelType::linear;
  options.c = INFINITY;  // A hard margin: no point may be inside the street.
  const margent::SvmModel svm = margent::fit_svm({x, labels}, options);

  const auto w = svm.linear_weights().values();
  std::cout << "w = (" << w[0] << ", " << w[1] << "), b = " << svm.parts().machines[0].bias
            << ", gap = " << svm.parts().summary.gap << '\n';

  // Python and the command line read the same file.
  margent::save_model({.svm = svm}, "street.model");
  const margent::Model model = margent::load_model("street.model");

  const std::vector<float> query{0, 2};
  std::cout << "(0, 2) is " << model.predict(margent::MatrixView::dense(query.data(), 1, 2))[0]
            << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
