// Finds the class that most machines vote for, usually without asking most of them.
#pragma once

#include <span>

#include "data/ties.hpp"
#include "svm/pairs.hpp"

namespace margent {

// Here `value(a, b)`, with a < b, is positive to vote for b.

/// The survivor when each class meets the last winner. Only it can beat all the others.
template <class Value>
std::size_t champion_of(std::size_t classes, Value value) {
  std::size_t champion = 0;
  for (std::size_t rival = 1; rival < classes; ++rival) {
    if (value(champion, rival) > 0) champion = rival;
  }
  return champion;
}

/// The class with the most votes. `votes` is scratch space, with one for each class.
template <class Value>
std::size_t elect(std::span<double> votes, Value value, Ties ties = {}) {
  const std::size_t champion = champion_of(votes.size(), value);
  // It has beaten every later class. Class 1 has also beaten class 0.
  bool unbeaten = true;
  for (std::size_t rival = 0; unbeaten && champion > 1 && rival < champion; ++rival) {
    unbeaten = value(rival, champion) > 0;
  }
  if (unbeaten) return champion;
  std::ranges::fill(votes, 0);
  for_each_pair(votes.size(), [&](std::size_t /*machine*/, std::size_t first, std::size_t second) {
    ++votes[value(first, second) > 0 ? second : first];
  });
  return ties.best(votes.data(), votes.size());
}

}  // namespace margent
