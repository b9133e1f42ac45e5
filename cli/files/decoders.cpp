#include "decoders.hpp"

#include <bzlib.h>
#include <fmt/format.h>
#include <iconv.h>
#include <lzma.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <memory>
#include <string_view>

#include "margent/error.hpp"

namespace margent::cli {
namespace {

using Bytes = std::span<char>;

enum class Status { midway, complete, damaged };

/// Decodes one stream. `step` takes what it uses off the front of both spans.
class Codec {
 public:
  Codec() = default;
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  virtual ~Codec() = default;
  virtual Status step(Bytes& in, Bytes& out) = 0;

 protected:
  /// zlib, liblzma and libbz2 all name their buffers alike.
  template <class Stream, class Call>
  static auto run(Stream& stream, Bytes& in, Bytes& out, Call call) {
    stream.next_in = reinterpret_cast<decltype(stream.next_in)>(in.data());
    stream.avail_in = in.size();
    stream.next_out = reinterpret_cast<decltype(stream.next_out)>(out.data());
    stream.avail_out = out.size();
    const auto result = call();
    in = in.last(stream.avail_in);
    out = out.last(stream.avail_out);
    return result;
  }

  static Status status(bool complete, bool fine) {
    if (complete) return Status::complete;
    return fine ? Status::midway : Status::damaged;
  }
};

class Gzip final : public Codec {
 public:
  Gzip() {
    if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&stream_); }
  Status step(Bytes& in, Bytes& out) override {
    const int result = run(stream_, in, out, [&] { return inflate(&stream_, Z_NO_FLUSH); });
    return status(result == Z_STREAM_END, result == Z_OK || result == Z_BUF_ERROR);
  }

 private:
  z_stream stream_{};
};

class Xz final : public Codec {
 public:
  Xz() {
    if (lzma_stream_decoder(&stream_, UINT64_MAX, 0) != LZMA_OK) throw std::bad_alloc();
  }
  ~Xz() override { lzma_end(&stream_); }
  Status step(Bytes& in, Bytes& out) override {
    const lzma_ret result = run(stream_, in, out, [&] { return lzma_code(&stream_, LZMA_RUN); });
    return status(result == LZMA_STREAM_END, result == LZMA_OK || result == LZMA_BUF_ERROR);
  }

 private:
  lzma_stream stream_{};
};

class Bzip2 final : public Codec {
 public:
  Bzip2() {
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  ~Bzip2() override { BZ2_bzDecompressEnd(&stream_); }
  Status step(Bytes& in, Bytes& out) override {
    const int result = run(stream_, in, out, [&] { return BZ2_bzDecompress(&stream_); });
    return status(result == BZ_STREAM_END, result == BZ_OK);
  }

 private:
  bz_stream stream_{};
};

class Iconv final : public Codec {
 public:
  explicit Iconv(const std::string& encoding) : converter_(iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) {
      throw OptionError(
          fmt::format("this system has no encoding '{}'; iconv -l lists those that it has, such as "
                      "GBK, Big5 and Windows-1252",
                      encoding));
    }
  }
  ~Iconv() override { iconv_close(converter_); }
  Status step(Bytes& in, Bytes& out) override {
    char* from = in.data();
    char* to = out.data();
    std::size_t unread = in.size();
    std::size_t room = out.size();
    const bool fine = iconv(converter_, &from, &unread, &to, &room) != SIZE_MAX || errno != EILSEQ;
    in = in.last(unread);
    out = out.last(room);
    return status(false, fine);
  }

 private:
  iconv_t converter_;
};

struct Format {
  std::string_view signature;
  std::string name;
  /// Null for an encoding, which has no mark at its end.
  std::unique_ptr<Codec> (*open)() = nullptr;
};

template <class Kind>
std::unique_ptr<Codec> open() {
  return std::make_unique<Kind>();
}

class Decoder {
 public:
  Decoder(ByteSource source, Format format)
      : source_(std::move(source)), format_(std::move(format)) {}

  /// Compressed streams may follow one another, as `cat` and parallel compressors leave them.
  std::size_t read(Bytes buffer) {
    Bytes room = buffer;
    while (room.size() == buffer.size()) {
      // The text before a wrong character has been given, so that the error gets the right line.
      if (is_damaged_) throw DataError(damage());
      if (!codec_ && format_.open != nullptr && !skip_padding()) break;
      if (!codec_) {
        codec_ = format_.open != nullptr ? format_.open() : std::make_unique<Iconv>(format_.name);
      }
      const Status status = codec_->step(pending_, room);
      is_damaged_ = status == Status::damaged;
      if (is_damaged_ && format_.open != nullptr) throw DataError(damage());
      if (status == Status::complete) {
        codec_.reset();
      } else if (!is_damaged_ && room.size() == buffer.size() && !fetch()) {
        if (format_.open != nullptr || !pending_.empty()) {
          throw DataError(fmt::format("the {} data is cut off", format_.name));
        }
        break;
      }
    }
    return buffer.size() - room.size();
  }

 private:
  [[nodiscard]] std::string damage() const {
    return format_.signature.empty()
               ? fmt::format("the text is not {}; check --encoding", format_.name)
               : fmt::format("the {} data is damaged", format_.name);
  }

  /// Adds to the pending input. Returns false at its end.
  bool fetch() {
    const std::size_t kept = pending_.size();
    if (kept > 0) std::memmove(storage_.data(), pending_.data(), kept);
    const std::size_t count = source_(Bytes(storage_).subspan(kept));
    pending_ = Bytes(storage_).first(kept + count);
    return count > 0;
  }

  /// Passes the zeros that may follow a stream. Returns false at the end of the input.
  bool skip_padding() {
    while ((!pending_.empty() || fetch()) && pending_[0] == '\0') pending_ = pending_.subspan(1);
    return !pending_.empty();
  }

  ByteSource source_;
  Format format_;
  std::vector<char> storage_ = std::vector<char>(1 << 16);
  Bytes pending_;
  std::unique_ptr<Codec> codec_;
  bool is_damaged_ = false;
};

/// By the first of the formats whose signature it starts with, if any.
ByteSource decoded_as(ByteSource source, std::span<const Format> formats) {
  const std::string start = peek_start(source);
  const auto format = std::ranges::find_if(
      formats, [&](const Format& one) { return start.starts_with(one.signature); });
  if (format == formats.end()) return source;
  return [decoder = std::make_shared<Decoder>(std::move(source), *format)](Bytes buffer) {
    return decoder->read(buffer);
  };
}

}  // namespace

std::string read_to_end(const ByteSource& source) {
  std::string bytes;
  std::vector<char> buffer(1 << 16);
  while (const std::size_t count = source(buffer)) bytes.append(buffer.data(), count);
  return bytes;
}

ByteSource replaying(std::string seen, ByteSource rest) {
  struct Replay {
    std::string seen;
    ByteSource rest;
    std::size_t given = 0;
  };
  return [replay = std::make_shared<Replay>(std::move(seen), std::move(rest))](Bytes buffer) {
    if (replay->given == replay->seen.size() && replay->rest) return replay->rest(buffer);
    const std::size_t count = replay->seen.copy(buffer.data(), buffer.size(), replay->given);
    replay->given += count;
    return count;
  };
}

std::string peek_start(ByteSource& source) {
  constexpr std::size_t longest_signature = 5;
  std::array<char, 4096> buffer;
  std::string start;
  bool has_ended = false;
  while (start.size() < longest_signature && !has_ended) {
    const std::size_t count = source(buffer);
    start.append(buffer.data(), count);
    has_ended = count == 0;
  }
  source = replaying(start, has_ended ? ByteSource() : std::move(source));
  return start;
}

ByteSource when_first_read(std::function<ByteSource()> make) {
  return [make = std::move(make), source = std::make_shared<ByteSource>()](Bytes buffer) {
    if (!*source) *source = make();
    return (*source)(buffer);
  };
}

ByteSource decompressed(ByteSource source) {
  const std::array formats{Format{"\x1F\x8B", "gzip", open<Gzip>},
                           Format{"\xFD\x37zXZ", "xz", open<Xz>},
                           Format{"BZh", "bzip2", open<Bzip2>}};
  return decoded_as(std::move(source), formats);
}

ByteSource as_utf8(ByteSource source, const std::optional<std::string>& encoding) {
  using namespace std::string_view_literals;
  std::vector<Format> formats{{"\xFF\xFE\0\0"sv, "UTF-32"},
                              {"\0\0\xFE\xFF"sv, "UTF-32"},
                              {"\xFF\xFE", "UTF-16"},
                              {"\xFE\xFF", "UTF-16"}};
  if (encoding && !peek_start(source).starts_with(utf8_mark)) {
    formats.push_back({"", *encoding});
  }
  return decoded_as(std::move(source), formats);
}

void check_is_text(std::string_view text) {
  if (std::ranges::all_of(text, [](signed char c) { return c > 0; })) return;
  if (text.contains('\0')) {
    throw DataError(
        "this is binary data, and not text; for UTF-16 with no byte-order mark, pass --encoding "
        "UTF-16LE");
  }
  thread_local Iconv checker("UTF-8");
  std::array<char, 4096> discarded;
  for (Bytes unread(const_cast<char*>(text.data()), text.size()); !unread.empty();) {
    Bytes room = discarded;
    if (checker.step(unread, room) == Status::damaged || room.size() == discarded.size()) {
      throw DataError(
          "the text is not UTF-8; name its encoding with --encoding, such as GBK, Big5 or "
          "Windows-1252");
    }
  }
}

}  // namespace margent::cli
