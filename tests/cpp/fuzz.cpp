#include "fuzz.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cstdlib>

#include "allocations.hpp"
#include "margent/error.hpp"

namespace margent::test {
namespace {

constexpr std::array edge_numbers{"0",          "1",
                                  "2",          "3",
                                  "-1",         "0.5",
                                  "1999",       "65536",
                                  "99999998",   "99999999",
                                  "999999999",  "2147483647",
                                  "4294967296", "18446744073709551615",
                                  "1e100",      "-1e100",
                                  "1e-320",     "1e999",
                                  "nan",        "null"};
constexpr std::string_view edge_bytes = "0123456789:.,;e-+ \t\r\n#\"[]{}\xC2\xA0\xFF";
constexpr const char* digits = "0123456789";

void edit(std::string& bytes, std::mt19937& random) {
  const std::size_t at = random() % bytes.size();
  const std::size_t line = bytes.rfind('\n', at) + 1;
  const std::size_t line_length = std::min(bytes.find('\n', line), bytes.size() - 1) + 1 - line;
  const std::size_t number = std::min(bytes.find_first_of(digits, at), bytes.size());
  switch (random() % 12) {
    case 0:
      bytes[at] = static_cast<char>(random());
      break;
    case 1:
      bytes.insert(at, 1, edge_bytes[random() % edge_bytes.size()]);
      break;
    case 2:
      bytes.erase(at, random() % 8 == 0 ? bytes.size() : 1 + random() % 4);
      break;
    case 3:
      bytes.erase(line, line_length);
      break;
    case 4:
      bytes.insert(bytes.rfind('\n', random() % bytes.size()) + 1, bytes.substr(line, line_length));
      break;
    case 5:
      bytes.replace(at, random() % 9, bytes.substr(random() % bytes.size(), random() % 9));
      break;
    default:
      bytes.replace(number, bytes.find_first_not_of(".0123456789", number) - number,
                    edge_numbers[random() % edge_numbers.size()]);
  }
}

unsigned long setting(const char* name, unsigned long otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stoul(value) : otherwise;
}

}  // namespace

std::string mutated(std::string bytes, std::mt19937& random) {
  for (auto edits = 1 + random() % 3; edits > 0 && !bytes.empty(); --edits) edit(bytes, random);
  return bytes;
}

void fuzz(const std::vector<std::string>& seeds,
          const std::function<void(const std::string&)>& parse, const Mutate& mutate) {
  // All that is asked for, freed or not. The constant covers the buffers for reading and
  // predicting.
  constexpr std::size_t fixed_bytes = 8 << 20;
  constexpr std::size_t bytes_per_byte = 200;
  const unsigned long runs = setting("MARGENT_FUZZ_RUNS", 4000);
  std::mt19937 random(setting("MARGENT_FUZZ_SEED", 1));
  for (const std::string& seed : seeds) parse(seed);
  std::vector<std::string> pool = seeds;
  unsigned long taken = 0;
  for (unsigned long run = 0; run < runs; ++run) {
    const std::string input = mutate(pool[random() % pool.size()], random);
    const std::size_t before = allocated_bytes();
    try {
      parse(input);
      // What is taken is mutated further, beside the seeds.
      pool.resize(2 * seeds.size(), input);
      pool[seeds.size() + taken++ % seeds.size()] = input;
    } catch (const Error& error) {
      ASSERT_STRNE(error.what(), "");
    }
    ASSERT_LE(allocated_bytes() - before, fixed_bytes + bytes_per_byte * input.size())
        << "run " << run << ": " << testing::PrintToString(input);
  }
  EXPECT_GT(taken, runs / 50);
  EXPECT_LT(taken, runs);
}

}  // namespace margent::test
