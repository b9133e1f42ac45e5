#include "exchange.hpp"

#include <exception>
#include <string>
#include <vector>

namespace margent::web {
namespace {

std::vector<double> given;
/// Each array's length, and then its values.
std::vector<double> arrays;
/// The arrays' names, each followed by a space. After a failure, its message.
std::string words;

}  // namespace

std::span<const double> input() { return given; }

void reply(std::string_view name, std::span<const double> values) {
  words.append(name).push_back(' ');
  arrays.push_back(static_cast<double>(values.size()));
  arrays.append_range(values);
}

void reply(std::string_view name, std::initializer_list<double> values) {
  reply(name, std::span(values));
}

void reply(const Tally& tally) {
  reply("value", {tally.value});
  reply("bias", {tally.bias});
  reply("voters", each(tally.votes, &Vote::index));
  reply("weights", each(tally.votes, &Vote::weight));
  reply("factors", each(tally.votes, &Vote::factor));
}

bool answer(const std::function<void()>& work) {
  arrays.clear();
  words.clear();
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    words = error.what();
    return false;
  }
}

/// Makes room for the next call's input.
MARGENT_WEB double* web_input(std::size_t count) {
  given.resize(count);
  return given.data();
}

MARGENT_WEB const double* web_arrays() { return arrays.data(); }
MARGENT_WEB const char* web_words() { return words.c_str(); }

}  // namespace margent::web
