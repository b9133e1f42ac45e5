// The two roles of a cluster, and its search.
#include "margent/distributed.hpp"

#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "calls.hpp"

namespace margent::python {
namespace {

using Messages = std::vector<nb::bytes>;

std::string_view message_in(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }
nb::bytes as_message(const std::string& text) { return nb::bytes(text.data(), text.size()); }

std::vector<std::string> messages_in(const Messages& all) {
  std::vector<std::string> texts;
  texts.reserve(all.size());
  for (const nb::bytes& bytes : all) texts.emplace_back(message_in(bytes));
  return texts;
}

/// A shard, and the arrays that it reads.
struct HeldShard {
  HeldShard(nb::handle x, const Vector& y, const Vector& weights, const RowNumbers& rows,
            std::size_t number)
      : samples(x),
        answers{y, weights, 1},
        shard(answers.with(samples.view()), {rows.data(), rows.data() + rows.size()}, number) {}

  Samples samples;
  Answers answers;
  Shard shard;
};

void bind_shard(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<HeldShard>(module, "Shard")
      .def(nb::init<nb::handle, const Vector&, const Vector&, const RowNumbers&, std::size_t>(),
           "x"_a, "y"_a, "weights"_a.none(), "rows"_a, "number"_a)
      .def("survey",
           [](const HeldShard& held, bool classifies, std::size_t threads) {
             return as_message(with_execution(threads, nb::none(), [&](const Execution& execution) {
               return held.shard.survey(classifies, execution);
             }));
           })
      .def("follow",
           [](HeldShard& held, const nb::bytes& orders, std::size_t threads, nb::handle watcher) {
             const std::string_view text = message_in(orders);
             const auto report = with_execution(threads, watcher, [&](const Execution& execution) {
               return held.shard.follow(text, execution);
             });
             return report ? nb::object(as_message(*report)) : nb::none();
           });
}

void bind_coordinator(nb::module_& module) {
  nb::class_<Coordinator>(module, "Coordinator")
      .def("__init__",
           [](Coordinator* self, const SvmOptions& options, const Messages& surveys) {
             new (self) Coordinator(options, messages_in(surveys));
           })
      .def("orders", [](const Coordinator& self) { return as_message(self.orders()); })
      .def("briefing", [](const Coordinator& self) { return as_message(self.briefing()); })
      .def("advance",
           [](Coordinator& self, const Messages& reports, std::size_t threads) {
             const std::vector<std::string> texts = messages_in(reports);
             with_execution(threads, nb::none(),
                            [&](const Execution& execution) { self.advance(texts, execution); });
           })
      .def_prop_ro("progress", &Coordinator::progress, nb::rv_policy::move)
      .def_prop_ro("is_done", &Coordinator::is_done)
      .def("model", [](const Coordinator& self) { return Model{.svm = self.model()}; });
}

nb::object resume(nb::handle x, const Answers& answers, const TuningOptions& options,
                  const Messages& results, std::size_t workers) {
  const std::vector<std::string> texts = messages_in(results);
  auto outcome =
      with_samples(x, 1, nb::none(), [&](const MatrixView& view, const Execution& execution) {
        return resume_search(answers.with(view), options, texts, workers, execution);
      });
  if (auto* tuning = std::get_if<Tuning>(&outcome)) return nb::cast(std::move(*tuning));
  nb::list assignments;
  for (const std::string& text : std::get<1>(outcome)) assignments.append(as_message(text));
  return assignments;
}

nb::bytes carry_out(nb::handle x, const Answers& answers, const TuningOptions& options,
                    const nb::bytes& assignment, std::size_t threads, nb::handle watcher) {
  const std::string_view text = message_in(assignment);
  return as_message(
      with_samples(x, threads, watcher, [&](const MatrixView& view, const Execution& execution) {
        return do_assignment(answers.with(view), options, text, execution);
      }));
}

}  // namespace

void bind_distributed(nb::module_& module) {
  bind_shard(module);
  bind_coordinator(module);
  module.def("resume_search", &resume);
  module.def("do_assignment", &carry_out);
}

}  // namespace margent::python
