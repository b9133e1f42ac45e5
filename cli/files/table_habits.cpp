#include "table_habits.hpp"

namespace margent::cli {
namespace {

constexpr const char* decimal_note = "table_decimal";
constexpr const char* dates_note = "table_dates";
constexpr const char* delimiter_note = "table_delimiter";

}  // namespace

Habits habits_for(const TableArguments& arguments, char delimiter, const Model* model) {
  Habits habits{.given = arguments.habits(), .commas_are_usual = delimiter == ';'};
  const auto says = [&](const char* note, std::string_view value) {
    return model != nullptr && model->notes.contains(note) && model->notes.at(note) == value;
  };
  if (says(dates_note, "dmy")) habits.remembered |= clue::day_first;
  if (says(dates_note, "mdy")) habits.remembered |= clue::month_first;
  // A file with another delimiter was saved in another way.
  if (!says(delimiter_note, {&delimiter, delimiter == 0 ? 0U : 1U})) return habits;
  if (says(decimal_note, "point")) habits.remembered |= clue::point;
  if (says(decimal_note, "comma")) habits.remembered |= clue::comma;
  return habits;
}

std::map<std::string, std::string> notes_on(const Habits& habits, unsigned assumed,
                                            char delimiter) {
  const auto among = [&](unsigned pair) {
    return pair & ((habits.given & pair) != 0 ? habits.given : habits.shown | assumed);
  };
  std::map<std::string, std::string> notes;
  if (among(clue::orders) == clue::day_first) notes[dates_note] = "dmy";
  if (among(clue::orders) == clue::month_first) notes[dates_note] = "mdy";
  if (among(clue::marks) == clue::point) notes[decimal_note] = "point";
  if (among(clue::marks) == clue::comma) notes[decimal_note] = "comma";
  if (notes.contains(decimal_note)) notes[delimiter_note].assign(delimiter == 0 ? 0 : 1, delimiter);
  return notes;
}

}  // namespace margent::cli
