// Reads the XML parts of a zip archive as they are unpacked, with minizip and expat.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct XML_ParserStruct;

namespace margent::cli {

/// Errors are `DataError`s.
class ZipArchive {
 public:
  explicit ZipArchive(std::string bytes);
  ZipArchive(const ZipArchive&) = delete;
  ZipArchive& operator=(const ZipArchive&) = delete;

  /// Makes this the part that `read` gives. Returns false if there is none.
  bool open(const std::string& part);
  /// Returns 0 at the end of the part.
  std::size_t read(char* buffer, std::size_t size);

  /// Counts bytes that are made from the archive, and throws once they are out of all proportion
  /// to it.
  void charge(std::size_t bytes);

 private:
  std::string bytes_;
  std::size_t at_ = 0;
  std::size_t charged_ = 0;
  std::shared_ptr<void> file_;
};

/// The start of an element. Names have no prefix.
struct XmlElement {
  std::string_view name;
  const char** attributes;

  /// Empty if it has no such attribute.
  std::string_view operator[](std::string_view attribute) const;
};

struct XmlHandlers {
  std::function<void(const XmlElement&)> on_start = {};
  std::function<void(std::string_view name)> on_end = {};
  std::function<void(std::string_view text)> on_text = {};
};

/// Parses the part that is open in the archive.
class XmlPart {
 public:
  XmlPart(ZipArchive& archive, XmlHandlers handlers);
  XmlPart(const XmlPart&) = delete;
  XmlPart& operator=(const XmlPart&) = delete;

  /// Parses a little more. Returns false once it has reached the end.
  bool advance();

 private:
  /// An exception must not pass through expat.
  template <class Call>
  static void guarded(void* self, Call call);

  ZipArchive& archive_;
  XmlHandlers handlers_;
  std::shared_ptr<XML_ParserStruct> parser_;
  std::size_t depth_ = 0;
  std::size_t bytes_since_event_ = 0;
  std::exception_ptr error_;
};

}  // namespace margent::cli
