// What the command line can say about a table, or about documents.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace margent::cli {

struct TableArguments {
  std::optional<std::string> target = {};
  std::optional<std::string> time = {};
  std::optional<std::string> text = {};
  std::vector<std::string> ignore = {};
  std::optional<bool> header = {};
  std::optional<std::string> decimal = {};    ///< point or comma.
  std::optional<std::string> delimiter = {};  ///< tab, comma, semicolon or bar.
  std::optional<std::string> dates = {};      ///< dmy or mdy.
  std::optional<std::string> encoding = {};   ///< Any name that iconv knows.
  std::optional<std::string> sheet = {};      ///< A name, or a number from 1.
  /// Each line is a document, whatever it looks like.
  bool plain = false;

  /// What `delimiter` names. These two throw `OptionError` for a value that means nothing.
  [[nodiscard]] std::optional<char> delimiter_sign() const;
  /// What `decimal` and `dates` say, as the bits of `clue`.
  [[nodiscard]] unsigned habits() const;

  [[nodiscard]] bool describes_columns() const {
    return target || time || text || header || decimal || delimiter || dates || !ignore.empty();
  }
};

}  // namespace margent::cli
