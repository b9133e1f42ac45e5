// Feeds a parser seeded mutations of good files.
#pragma once

#include <functional>
#include <random>
#include <string>
#include <vector>

namespace margent::test {

/// A few random edits, of the kinds that reach deep into a format of words and numbers.
std::string mutated(std::string bytes, std::mt19937& random);

using Mutate = std::function<std::string(std::string, std::mt19937&)>;

/// Fails the test if `parse` throws anything but a margent error, asks for memory out of proportion
/// to its input, or takes all of the mutations or none. MARGENT_FUZZ_RUNS and MARGENT_FUZZ_SEED
/// make a longer or another run.
void fuzz(const std::vector<std::string>& seeds,
          const std::function<void(const std::string&)>& parse, const Mutate& mutate = mutated);

}  // namespace margent::test
