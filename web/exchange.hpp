// How numbers pass between the page and the library. The page fills the input and calls a function,
// which leaves named arrays as its reply, or else an error's message.
#pragma once

#include <functional>
#include <initializer_list>
#include <span>
#include <string_view>

#include "margent/execution.hpp"
#include "margent/explanation.hpp"

/// Makes a function one of the module's exports.
#define MARGENT_WEB extern "C" __attribute__((used, visibility("default")))

namespace margent::web {

/// A page has no other threads.
inline const Execution one_thread{.threads = 1, .instruction_set = {}, .on_progress = {}};

/// What the page wrote for this call.
std::span<const double> input();

void reply(std::string_view name, std::span<const double> values);
void reply(std::string_view name, std::initializer_list<double> values);
/// As "value", "bias", and each vote's "voters", "weights" and "factors".
void reply(const Tally& tally);

/// Runs `work` with an empty reply, and returns whether it ended without an exception.
bool answer(const std::function<void()>& work);

/// A member, or a function, of each item.
template <class Items, class Field>
std::vector<double> each(const Items& items, Field field) {
  std::vector<double> values;
  values.reserve(items.size());
  for (const auto& item : items) values.push_back(static_cast<double>(std::invoke(field, item)));
  return values;
}

}  // namespace margent::web
