#include "c_support.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <cstring>

namespace margent::test {

CLearner::CLearner(const margent_options& options) {
  margent_error error;
  if (margent_create(&handle_, &options, &error) != MARGENT_OK) throw Error(error.text);
}

CLearner::CLearner(std::string_view saved) {
  margent_error error;
  if (margent_load(&handle_, saved.data(), saved.size(), &error) != MARGENT_OK) {
    throw Error(error.text);
  }
}

margent_status CLearner::play(const Event& event) {
  if (event.kind == Event::Kind::forget) return margent_forget(&handle_, event.id);
  if (event.kind == Event::Kind::advance) return margent_advance(&handle_, *event.date);
  if (!event.date) return margent_learn(&handle_, event.x.data(), event.x.size(), event.y, nullptr);
  return margent_learn_at(&handle_, event.x.data(), event.x.size(), event.y, *event.date, nullptr);
}

margent_info CLearner::info() const {
  margent_info info{};
  EXPECT_EQ(margent_inspect(&handle_, &info), MARGENT_OK);
  return info;
}

std::string CLearner::save() const {
  std::size_t size = 0;
  EXPECT_EQ(margent_save_size(&handle_, &size), MARGENT_OK);
  std::string saved(size, '?');
  EXPECT_EQ(margent_save(&handle_, saved.data(), size), MARGENT_OK);
  return saved;
}

std::vector<std::uint64_t> CLearner::answers(const std::vector<double>& x) {
  const margent_info now = info();
  std::vector<double> values(8);
  std::size_t size = values.size();
  const margent_status decided = margent_decide(&handle_, x.data(), x.size(), values.data(), &size);
  std::vector<double> shifts(x.size());
  std::vector<double> divisors(x.size());
  margent_scaling(&handle_, shifts.data(), divisors.data(), x.size());
  double prediction = 0;
  margent_predict_before_label(&handle_, x.data(), x.size(), &prediction);
  double error = 0;
  margent_budget_error(&handle_, &error);
  values.insert(values.end(), {prediction, error, now.time, now.gap, now.gamma});

  std::vector<std::uint64_t> bits{decided,     size,       now.samples,   now.learned,
                                  now.backlog, now.epochs, now.rescaling, now.work};
  for (const std::vector<double>* list : {&values, &shifts, &divisors}) {
    for (const double value : *list) bits.push_back(std::bit_cast<std::uint64_t>(value));
  }
  return bits;
}

Script LearnerKind::script(std::uint64_t seed) const {
  return {{.type = static_cast<OnlineType>(options.type),
           .window = options.window,
           .max_age = options.max_age},
          traffic,
          seed};
}

std::vector<LearnerKind> learner_kinds() {
  std::vector<LearnerKind> kinds;
  const auto add = [&](const char* name, int type, std::size_t classes) -> margent_options& {
    margent_options options = margent_default_options(type, 5);
    options.classes = classes;
    if (type != MARGENT_ADAPTIVE) options.window = 70;
    const Traffic traffic{.features = options.features,
                          .classes = classes,
                          .noise = 25,
                          .forgets = 8,
                          .class_phase = classes > 3 ? 30U : 0U,
                          .unit_phase = 110};
    return kinds.emplace_back(LearnerKind{name, options, traffic}).options;
  };
  add("svc", MARGENT_SVC, 2).c = 20;
  add("many_classes", MARGENT_SVC, 6).max_age = 50;
  add("fading", MARGENT_SVC, 3).half_life = 20;
  add("tiny_cache", MARGENT_SVC, 2).cache_size = 0.001;
  add("backlog", MARGENT_SVC, 5).update_work = 12'000;
  add("linear", MARGENT_SVC, 2).kernel = MARGENT_LINEAR;
  add("sigmoid", MARGENT_SVC, 2).kernel = MARGENT_SIGMOID;
  add("svr", MARGENT_SVR, 2);
  add("poly_svr", MARGENT_SVR, 2).kernel = MARGENT_POLY;
  add("project", MARGENT_SVC, 5).budget = 12;
  add("project_backlog", MARGENT_SVR, 2).budget = 12;
  kinds.back().options.update_work = 20'000;
  add("newest", MARGENT_SVC, 3).budget = 12;
  kinds.back().options.policy = MARGENT_NEWEST;
  add("knn", MARGENT_KNN, 5).half_life = 20;
  add("knn_budget", MARGENT_KNN, 2).budget = 20;
  add("adaptive", MARGENT_ADAPTIVE, 4);
  return kinds;
}

void reseal(std::string& saved) {
  const std::size_t checked = saved.size() - sizeof(std::uint64_t);
  const std::uint64_t checksum = XXH64(saved.data(), checked, 0);
  std::memcpy(saved.data() + checked, &checksum, sizeof checksum);
}

void spoil_end(std::string& saved) {
  std::fill_n(saved.end() - 24, 16, '\xFF');
  saved[saved.size() - 16] = '\xFE';  // With every bit set, an index would just mean none.
  reseal(saved);
}

}  // namespace margent::test
