// The coordinator: leads all the machines through the same rounds, and joins them into a model.
#include <chrono>
#include <map>

#include "base/message.hpp"
#include "distributed/lead.hpp"
#include "distributed/survey.hpp"
#include "distributed/wire.hpp"
#include "kernel/kernel_options.hpp"
#include "margent/distributed.hpp"
#include "svm/assembly.hpp"
#include "svm/pairs.hpp"

namespace margent {
namespace {

void check_distributable(const SvmOptions& options) {
  options.validate();
  if (options.type != SvmType::c_svc && options.type != SvmType::epsilon_svr) {
    throw OptionError(message("a cluster needs the model svc or svr, got ", name_of(options.type)));
  }
  if (options.kernel.type == KernelType::precomputed) {
    throw OptionError("a cluster needs the features, and cannot take a precomputed kernel");
  }
  if (options.probability) throw OptionError("a cluster cannot calibrate probabilities");
}

/// Where a support vector can be found.
struct Whereabouts {
  Index class_number;
  Index lead;
  Index place;
  Index rank = 0;  ///< Among all the support vectors, by row.
};

}  // namespace

struct Coordinator::State {
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  void add_lead(std::size_t machine, std::size_t first, std::size_t second) {
    running.push_back(static_cast<Index>(leads.size()));
    machines.push_back(machine);
    leads.emplace_back(plan, static_cast<Index>(first), static_cast<Index>(second), shard_rows);
  }

  /// A class without weight loses to all.
  void add_leads() {
    const std::vector<double>& totals = parts.class_totals;
    parts.machines.resize(totals.empty() ? 1 : pair_count(totals.size()));
    if (totals.empty()) add_lead(0, 0, 0);
    for_each_pair(totals.size(), [&](std::size_t machine, std::size_t first, std::size_t second) {
      if (totals[first] > 0 && totals[second] > 0) return add_lead(machine, first, second);
      parts.machines[machine].bias = totals[second] > 0 ? 1 : -1;
    });
  }

  [[nodiscard]] std::map<Index, Whereabouts> support_by_row() const {
    std::map<Index, Whereabouts> support;
    for (Index l = 0; l < leads.size(); ++l) {
      const MachineLead& lead = leads[l];
      for (Index place = 0; place < lead.rows().size(); ++place) {
        const double beta = lead.betas()[place];
        const Index class_number = beta > 0 ? lead.order().second_class : lead.order().first_class;
        if (beta != 0) support.insert({lead.rows()[place], {class_number, l, place}});
      }
    }
    Index rank = 0;
    for (auto& [row, whereabouts] : support) whereabouts.rank = rank++;
    return support;
  }

  /// Its vectors are ranks, in the order of a model's support vectors.
  static Machine machine_from(const MachineLead& lead,
                              const std::map<Index, Whereabouts>& support) {
    std::vector<std::tuple<Index, Index, double>> terms;
    for (std::size_t place = 0; place < lead.rows().size(); ++place) {
      if (lead.betas()[place] == 0) continue;
      const Whereabouts& vector = support.at(lead.rows()[place]);
      terms.emplace_back(vector.class_number, vector.rank, lead.betas()[place]);
    }
    std::ranges::sort(terms);
    Machine machine{{}, {}, lead.bias(), std::nullopt, lead.summary()};
    for (const auto& [class_number, rank, beta] : terms) {
      machine.vectors.push_back(rank);
      machine.coefficients.push_back(beta);
    }
    return machine;
  }

  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  SvmParts parts;
  SharedPlan plan;
  std::vector<double> shard_rows;
  std::vector<MachineLead> leads;
  std::vector<std::size_t> machines;  ///< That each lead stands for.
  std::vector<Index> running;         ///< The leads that are not done.
  std::size_t round = 0;
};

Coordinator::Coordinator(const SvmOptions& options, std::span<const std::string> surveys)
    : state_(std::make_unique<State>()) {
  check_distributable(options);
  std::vector<ShardSurvey> decoded;
  for (const std::string& survey : surveys) {
    decoded.push_back(wire::decode<ShardSurvey>(survey));
    state_->shard_rows.push_back(static_cast<double>(decoded.back().rows));
  }
  state_->parts.options = options;
  state_->plan = plan_fit(decoded, state_->parts);
  state_->add_leads();
}

Coordinator::~Coordinator() = default;

std::string Coordinator::orders() const {
  if (state_->round == 0) return briefing();
  Orders orders{state_->round, {}, {}};
  for (const Index l : state_->running) orders.machines.push_back(state_->leads[l].order());
  return wire::encode(orders);
}

std::string Coordinator::briefing() const {
  Orders orders{state_->round, {state_->plan}, {}};
  for (const Index l : state_->running) orders.machines.push_back(state_->leads[l].whole_order());
  return wire::encode(orders);
}

void Coordinator::advance(std::span<const std::string> reports, const Execution& execution) {
  State& state = *state_;
  if (reports.size() != state.shard_rows.size()) throw DataError("each shard must report");
  std::vector<Offers> by_machine(state.running.size());
  for (const std::string& report : reports) {
    auto offers = wire::decode<Offers>(report);
    wire::require_whole(offers.size() == by_machine.size());
    for (std::size_t m = 0; m < offers.size(); ++m) by_machine[m].push_back(std::move(offers[m]));
  }

  // As in a local fit, a block's memory must not depend on the threads, or its result would.
  const SvmOptions& options = state.parts.options;
  const double memory = cache_bytes(options.cache_size);
  const SolverLimits limits{
      .tol = options.tol,
      .shrinking = options.shrinking,
      .cache_bytes = static_cast<std::size_t>(state.leads.size() > 1 ? memory / 2 : memory),
      .max_iterations = options.max_iterations.value_or(UINT64_MAX),
      .deadline = options.time_limit.value_or(HUGE_VAL) - state.seconds()};
  Executor executor(execution);
  const std::size_t threads = std::min<std::size_t>(2, executor.threads_for(HUGE_VAL));
  executor.for_each(by_machine.size(), threads, [&](std::size_t m) {
    state.leads[state.running[m]].advance(by_machine[m], limits, executor);
  });
  std::erase_if(state.running, [&](Index l) { return state.leads[l].is_done(); });
  ++state.round;
}

Progress Coordinator::progress() const {
  Progress progress{.problems_done = state_->leads.size() - state_->running.size(),
                    .problems = state_->leads.size(),
                    .seconds = state_->seconds()};
  for (const MachineLead& lead : state_->leads) {
    progress.iterations += lead.summary().iterations;
    progress.gap = std::max(progress.gap, lead.summary().gap);
  }
  return progress;
}

bool Coordinator::is_done() const { return state_->running.empty(); }

SvmModel Coordinator::model() const {
  if (!is_done()) throw Error("the fit is not done yet");
  const State& state = *state_;
  SvmParts parts = state.parts;
  // Ranks stand in for rows, so that nothing here is as long as the data.
  const std::map<Index, Whereabouts> support = state.support_by_row();
  const std::vector<std::pair<Index, Whereabouts>> by_rank(support.begin(), support.end());
  std::vector<std::vector<Index>> groups(std::max<std::size_t>(1, parts.classes.size()));
  for (const auto& [row, vector] : by_rank) groups[vector.class_number].push_back(vector.rank);
  std::vector<MatrixView> pools;
  for (std::size_t l = 0; l < state.leads.size(); ++l) {
    parts.machines[state.machines[l]] = State::machine_from(state.leads[l], support);
    pools.push_back(state.leads[l].pool().view());
  }
  number_support_vectors(parts, groups, by_rank.size());

  RowPool vectors = state.plan.empty_pool();
  for (Index& row : parts.support_rows) {
    const auto& [number, vector] = by_rank[row];
    vectors.add(pools[vector.lead], Indices(&vector.place, 1));
    row = number;
  }
  parts.support_vectors = Matrix::copy_rows(vectors.view(), first_indices(by_rank.size()));
  parts.summary = summary_of(parts.machines, state.seconds());
  return SvmModel(std::move(parts));
}

}  // namespace margent
