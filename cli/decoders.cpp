#include "decoders.hpp"

#include <bzlib.h>
#include <fmt/format.h>
#include <iconv.h>
#include <lzma.h>
#include <zlib.h>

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

class Utf16 final : public Codec {
 public:
  Utf16() {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) {
      throw DataError("this system cannot read UTF-16; save the file as UTF-8");
    }
  }
  ~Utf16() override { iconv_close(converter_); }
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
  iconv_t converter_ = iconv_open("UTF-8", "UTF-16");
};

struct Format {
  std::string_view signature;
  std::string_view name;
  std::unique_ptr<Codec> (*open)();
  bool marks_its_end;
};

template <class Kind>
std::unique_ptr<Codec> open() {
  return std::make_unique<Kind>();
}

constexpr std::array formats{
    Format{"\x1F\x8B", "gzip", open<Gzip>, true}, Format{"\xFD\x37zXZ", "xz", open<Xz>, true},
    Format{"BZh", "bzip2", open<Bzip2>, true}, Format{"\xFF\xFE", "UTF-16", open<Utf16>, false},
    Format{"\xFE\xFF", "UTF-16", open<Utf16>, false}};

class Decoder {
 public:
  explicit Decoder(ByteSource source) : source_(std::move(source)) {}

  std::size_t read(Bytes buffer) {
    if (!started_) start();
    if (format_ != nullptr) return decode(buffer);
    if (pending_.empty()) return source_(buffer);
    const std::size_t count = std::min(buffer.size(), pending_.size());
    std::copy_n(pending_.begin(), count, buffer.begin());
    pending_ = pending_.subspan(count);
    return count;
  }

 private:
  void start() {
    constexpr std::size_t longest_signature = 5;
    started_ = true;
    while (pending_.size() < longest_signature && fetch()) continue;
    for (const Format& format : formats) {
      if (std::string_view(pending_.data(), pending_.size()).starts_with(format.signature)) {
        format_ = &format;
      }
    }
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

  /// Streams may follow one another, as `cat` and parallel compressors leave them.
  std::size_t decode(Bytes buffer) {
    Bytes room = buffer;
    while (room.size() == buffer.size()) {
      if (!codec_ && !skip_padding()) break;
      if (!codec_) codec_ = format_->open();
      const Status status = codec_->step(pending_, room);
      if (status == Status::damaged) {
        throw DataError(fmt::format("the {} data is damaged", format_->name));
      }
      if (status == Status::complete) {
        codec_.reset();
      } else if (room.size() == buffer.size() && !fetch()) {
        if (format_->marks_its_end || !pending_.empty()) {
          throw DataError(fmt::format("the {} data is cut off", format_->name));
        }
        break;
      }
    }
    return buffer.size() - room.size();
  }

  ByteSource source_;
  std::vector<char> storage_ = std::vector<char>(1 << 16);
  Bytes pending_;
  bool started_ = false;
  const Format* format_ = nullptr;
  std::unique_ptr<Codec> codec_;
};

ByteSource one_layer(ByteSource source) {
  return [decoder = std::make_shared<Decoder>(std::move(source))](Bytes buffer) {
    return decoder->read(buffer);
  };
}

}  // namespace

// Compressed text may itself be UTF-16.
ByteSource decoded(ByteSource source) { return one_layer(one_layer(std::move(source))); }

bool is_utf8(std::string_view text) {
  static const std::shared_ptr<void> converter(iconv_open("UTF-16LE", "UTF-8"), iconv_close);
  std::array<char, 4096> discarded;
  char* from = const_cast<char*>(text.data());
  for (std::size_t unread = text.size(); unread > 0;) {
    char* to = discarded.data();
    std::size_t room = discarded.size();
    if (iconv(converter.get(), &from, &unread, &to, &room) == SIZE_MAX && errno != E2BIG) {
      return false;
    }
  }
  return true;
}

}  // namespace margent::cli
