// Whether the frames of one stream make a well-formed HTTP message (RFC 9113, section 8). nghttp2 can check this
// itself, but since 1.67 it ends the whole session for a fault, and with it every other request.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace rondo::http2 {

class MessageCheck {
 public:
  // What a block of fields is taken to be. A promise is a request that comes before its own response.
  enum class Stage : uint8_t { kRequest, kPromise, kResponse, kBody };
  // As in Node, a regular field with a forbidden character is dropped, and its message goes on.
  enum class Verdict : uint8_t { kKeep, kDrop, kMalformed };

  struct Policy {
    bool checks_whitespace = true;
    bool allows_extended_connect = false;
  };

  explicit MessageCheck(Stage stage = Stage::kResponse) : stage_(stage) {}

  // Of the request that a response answers.
  void note_method(std::string_view method);
  Verdict take_field(std::string_view name, std::string_view value, const Policy& policy);
  // These return false if the message is malformed.
  bool end_block(bool ends_stream);
  bool take_data(size_t size);
  [[nodiscard]] bool may_end() const { return stage_ == Stage::kBody && remaining_ <= 0; }

 private:
  enum Seen : uint16_t {
    kMethod = 1,
    kScheme = 2,
    kPath = 4,
    kAuthority = 8,
    kProtocol = 16,
    kStatus = 32,
    kHost = 64,
    kRegular = 128,
    kWebScheme = 256,
    kRootedPath = 512,
    kAsterisk = 1024,
  };
  enum class Method : uint8_t { kOther, kHead, kConnect, kOptions };

  [[nodiscard]] bool has(unsigned all) const { return (seen_ & all) == all; }
  bool see_first(Seen field);
  bool take_pseudo_field(std::string_view name, std::string_view value, const Policy& policy);
  Verdict take_length(std::string_view value);
  [[nodiscard]] bool is_whole_request() const;

  // Of the body, or negative if its length was not given.
  int64_t remaining_ = -1;
  unsigned seen_ = 0;
  uint16_t status_ = 0;
  Stage stage_;
  Method method_ = Method::kOther;
};

}  // namespace rondo::http2
