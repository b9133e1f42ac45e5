#include "zipped_xml.hpp"

#include <expat.h>
#include <fmt/format.h>
#include <minizip/unzip.h>

#include <algorithm>

#include "margent/error.hpp"

namespace margent::cli {
namespace {

/// A workbook's XML and its text come to 10 or 30 times its size.
constexpr std::size_t most_expansion = 200;
constexpr std::size_t free_bytes = std::size_t{64} << 20U;
/// expat keeps each open element, and all of a tag until it ends.
constexpr std::size_t deepest_nesting = 100;
constexpr std::size_t longest_tag = 1 << 20;

[[noreturn]] void refuse_damaged(std::string_view detail) {
  throw DataError(fmt::format("the workbook is damaged or cut off ({})", detail));
}

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

}  // namespace

ZipArchive::ZipArchive(std::string bytes) : bytes_(std::move(bytes)) {
  zlib_filefunc64_def memory{};
  memory.opaque = this;
  memory.zopen64_file = [](void* self, const void* /*name*/, int /*mode*/) { return self; };
  memory.zread_file = [](void* self, void* /*file*/, void* buffer, uLong size) -> uLong {
    ZipArchive& archive = *static_cast<ZipArchive*>(self);
    const std::size_t count = archive.bytes_.copy(static_cast<char*>(buffer), size, archive.at_);
    archive.at_ += count;
    return count;
  };
  memory.ztell64_file = [](void* self, void* /*file*/) -> ZPOS64_T {
    return static_cast<ZipArchive*>(self)->at_;
  };
  memory.zseek64_file = [](void* self, void* /*file*/, ZPOS64_T offset, int origin) -> long {
    ZipArchive& archive = *static_cast<ZipArchive*>(self);
    const std::size_t size = archive.bytes_.size();
    offset += origin == ZLIB_FILEFUNC_SEEK_SET   ? 0
              : origin == ZLIB_FILEFUNC_SEEK_CUR ? archive.at_
                                                 : size;
    if (offset > size) return -1;
    archive.at_ = offset;
    return 0;
  };
  memory.zclose_file = memory.zerror_file = [](void* /*self*/, void* /*file*/) { return 0; };
  unzFile file = unzOpen2_64("", &memory);
  if (file == nullptr) refuse_damaged("it has no list of parts");
  file_.reset(file, unzClose);
}

bool ZipArchive::open(const std::string& part) {
  constexpr int any_case = 2;
  charge(bytes_.size());  // The search may read most of it.
  if (unzLocateFile(file_.get(), part.c_str(), any_case) != UNZ_OK) return false;
  if (unzOpenCurrentFile(file_.get()) != UNZ_OK) refuse_damaged("a part cannot be opened");
  return true;
}

std::size_t ZipArchive::read(char* buffer, std::size_t size) {
  const int count = unzReadCurrentFile(file_.get(), buffer, size);
  if (count < 0) refuse_damaged("a part cannot be unpacked");
  if (count == 0 && unzCloseCurrentFile(file_.get()) != UNZ_OK) {
    refuse_damaged("a checksum is wrong");
  }
  charge(count);
  return count;
}

void ZipArchive::charge(std::size_t bytes) {
  charged_ += bytes;
  if (charged_ <= free_bytes + most_expansion * bytes_.size()) return;
  throw DataError(
      fmt::format("the workbook unpacks to more than the limit of {} MiB plus {} times its size; "
                  "save it as CSV",
                  free_bytes >> 20U, most_expansion));
}

std::string_view XmlElement::operator[](std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (without_prefix(pair[0]) == attribute) return pair[1];
  }
  return {};
}

template <class Call>
void XmlPart::guarded(void* self, Call call) {
  XmlPart& part = *static_cast<XmlPart*>(self);
  if (part.error_) return;
  part.bytes_since_event_ = 0;
  try {
    call(part);
  } catch (...) {
    part.error_ = std::current_exception();
    XML_StopParser(part.parser_.get(), XML_FALSE);
  }
}

XmlPart::XmlPart(ZipArchive& archive, XmlHandlers handlers)
    : archive_(archive),
      handlers_(std::move(handlers)),
      parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
  if (!parser_) throw std::bad_alloc();
  XML_SetUserData(parser_.get(), this);
  XML_SetStartElementHandler(parser_.get(),
                             [](void* self, const char* name, const char** attributes) {
                               guarded(self, [&](XmlPart& part) {
                                 if (++part.depth_ > deepest_nesting) {
                                   refuse_damaged("its XML nests too deeply");
                                 }
                                 part.handlers_.on_start({without_prefix(name), attributes});
                               });
                             });
  XML_SetEndElementHandler(parser_.get(), [](void* self, const char* name) {
    guarded(self, [&](XmlPart& part) {
      --part.depth_;
      if (part.handlers_.on_end) part.handlers_.on_end(without_prefix(name));
    });
  });
  XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
    guarded(self, [&](XmlPart& part) {
      if (part.handlers_.on_text) part.handlers_.on_text({text, static_cast<std::size_t>(size)});
    });
  });
  // The format forbids one, and its entities could expand without end.
  XML_SetStartDoctypeDeclHandler(
      parser_.get(), [](void* self, const char*, const char*, const char*, int) {
        guarded(self, [](XmlPart&) { refuse_damaged("its XML declares a document type"); });
      });
}

bool XmlPart::advance() {
  constexpr int piece = 1 << 16;
  void* buffer = XML_GetBuffer(parser_.get(), piece);
  if (buffer == nullptr) throw std::bad_alloc();
  const std::size_t count = archive_.read(static_cast<char*>(buffer), piece);
  bytes_since_event_ += count;
  if (bytes_since_event_ > longest_tag) refuse_damaged("its XML has a tag with no end");
  const XML_Status status =
      XML_ParseBuffer(parser_.get(), static_cast<int>(count), count == 0 ? 1 : 0);
  if (error_) std::rethrow_exception(error_);
  if (status != XML_STATUS_OK) refuse_damaged(XML_ErrorString(XML_GetErrorCode(parser_.get())));
  return count > 0;
}

}  // namespace margent::cli
