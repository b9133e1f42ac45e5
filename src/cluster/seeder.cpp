#include "cluster/seeder.hpp"

#include <bit>

#include "cluster/centres.hpp"
#include "neighbors/distance.hpp"

namespace margent {
namespace {

/// The rows in rising order of their keys, by a radix sort.
std::vector<Index> order_by(const std::vector<std::uint32_t>& keys) {
  constexpr unsigned digit = 8;
  constexpr std::uint32_t mask = (1U << digit) - 1;
  std::vector<Index> order = first_indices(keys.size());
  std::vector<Index> sorted(keys.size());
  for (unsigned shift = 0; shift < 32; shift += digit) {
    std::array<Index, mask + 1> starts{};
    for (const std::uint32_t key : keys) ++starts[(key >> shift) & mask];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), Index{0});
    for (const Index i : order) sorted[starts[(keys[i] >> shift) & mask]++] = i;
    order.swap(sorted);
  }
  return order;
}

/// How far each row lies along a fixed direction, as bits that rise with it.
std::vector<std::uint32_t> keys_by_value(const ClusterSamples& samples) {
  const Frame& frame = samples.frame;
  Vector direction(samples.width());
  QuickRandom random(0);
  for (double& value : direction) value = frame.factor * (random.share() - 0.5);
  const double middle = frame.ops.dot(frame.origin.data(), direction.data(), frame.origin.size());
  std::vector<std::uint32_t> keys(samples.count());
  samples.for_each_run(15 + samples.table.row_cycles(1), [&](ScreenScratch& scratch, Indices rows) {
    for (const Index i : rows) {
      const double along =
          frame.ops.row_dot(samples.table.row(i, scratch.rows), direction.data()) - middle;
      const auto bits =
          std::bit_cast<std::uint32_t>(static_cast<float>(std::clamp(along, -1e38, 1e38)));
      keys[i] = std::signbit(along) ? ~bits : bits | 0x8000'0000U;
    }
  });
  return keys;
}

}  // namespace

Seeder::Seeder(const ClusterSamples& samples, Seeding seeding, std::uint64_t seed)
    : samples_(samples), seeding_(seeding), random_(seed) {
  const std::vector<std::uint32_t> keys = keys_by_value(samples);
  order_ = order_by(keys);
  std::erase_if(order_, [&](Index i) { return samples.weight(i) == 0; });
  running_chances_.resize(order_.size());
  for (std::size_t k = 0; k < order_.size(); ++k) {
    distinct_rows_ += k == 0 || keys[order_[k]] != keys[order_[k - 1]] ? 1 : 0;
  }
}

double Seeder::chance(double square) const {
  if (seeding_ == Seeding::plus_plus && square < HUGE_VAL) return square;
  return square > 0 ? 1 : 0;
}

Vector Seeder::draw(std::size_t count) {
  // A longer batch saves passes over the rows, but each of its draws is compared with the others.
  const std::size_t longest = samples_.frame.sparse ? 32 : 128;
  squares_.assign(samples_.count(), HUGE_VAL);
  Vector seeds;
  for (std::size_t drawn = 0;;) {
    const Vector batch = draw_batch(drawn == 0 ? 1 : std::min(count - drawn, longest));
    seeds.append_range(batch);
    drawn = seeds.size() / samples_.width();
    if (batch.empty() || drawn == count) return seeds;
    measure_from(batch);
  }
}

Vector Seeder::draw_batch(std::size_t count) {
  double total = 0;
  for (std::size_t k = 0; k < order_.size(); ++k) {
    running_chances_[k] = total += samples_.weight(order_[k]) * chance(squares_[order_[k]]);
  }
  std::vector<Index> kept;
  std::array<RowTable::Scratch, 2> scratch;
  // After this many failures in a row, it is quicker to measure again.
  constexpr std::size_t patience = 100;
  for (std::size_t failures = 0; total > 0 && kept.size() < count && failures < patience;) {
    const double target = std::min(random_.share() * total, std::nextafter(total, 0.0));
    const Index i =
        order_[std::ranges::upper_bound(running_chances_, target) - running_chances_.begin()];
    const double needed = random_.share() * chance(squares_[i]);
    const Row row = samples_.table.row(i, scratch[0]);
    const bool stands = std::ranges::all_of(kept, [&](Index other) {
      return chance(total_between(row, samples_.table.row(other, scratch[1]), samples_.width())) >
             needed;
    });
    if (stands) kept.push_back(i);
    failures = stands ? 0 : failures + 1;
  }
  Vector batch;
  batch.reserve(kept.size() * samples_.width());
  for (const Index i : kept) samples_.append_row(i, batch);
  return batch;
}

void Seeder::measure_from(const Vector& batch) {
  const Centres centres(batch, samples_.width());
  const CentreScreen screen(samples_.frame, centres, samples_.executor);
  const double row_cycles =
      screen.row_cycles(samples_.table.row_entries()) + samples_.table.row_cycles(1);
  samples_.for_each_run(row_cycles, [&](ScreenScratch& scratch, Indices rows) {
    std::array<Closest, ClusterSamples::run_rows> found{};
    if (centres.count() > 1) screen.find(samples_.screened, rows, scratch, found.data());
    for (std::size_t k = 0; k < rows.size(); ++k) {
      double& square = squares_[rows[k]];
      if (found[k].lowest > samples_.frame.in_units(square)) continue;
      square = std::min(square,
                        centres.square(samples_.table.row(rows[k], scratch.rows), found[k].centre));
    }
  });
}

}  // namespace margent
