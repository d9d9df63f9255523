#include "api/http2/message_check.h"

#include <nghttp2/nghttp2.h>
#include <strings.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/bytes.h"

namespace rondo::http2 {
namespace {

bool passes(int (*check)(const uint8_t*, size_t), std::string_view text) {
  return check(as_bytes(text).data(), text.size()) != 0;
}

bool matches(std::string_view text, std::string_view word) {
  return text.size() == word.size() && strncasecmp(text.data(), word.data(), word.size()) == 0;  // NOLINT(*-data-usage)
}

bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_letter(char letter) { return is_upper(letter) || (letter >= 'a' && letter <= 'z'); }

bool is_scheme(std::string_view text) {
  return is_letter(text.front()) && std::ranges::all_of(text, [](char each) {
           return is_letter(each) || std::string_view("0123456789+-.").contains(each);
         });
}

std::optional<int64_t> number_in(std::string_view digits) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error != std::errc() || end != digits.end() || digits.front() == '-') return std::nullopt;
  return number;
}

bool is_about_connection(std::string_view name) {
  return name == "connection" || name == "keep-alive" || name == "proxy-connection" || name == "transfer-encoding" ||
         name == "upgrade";
}

}  // namespace

void MessageCheck::note_method(std::string_view method) {
  if (method == "HEAD") method_ = Method::kHead;
  if (method == "CONNECT") method_ = Method::kConnect;
  if (method == "OPTIONS") method_ = Method::kOptions;
}

bool MessageCheck::see_first(Seen field) { return (std::exchange(seen_, seen_ | field) & field) == 0; }

bool MessageCheck::take_pseudo_field(std::string_view name, std::string_view value, const Policy& policy) {
  if (has(kRegular) || value.empty() || stage_ == Stage::kBody) return false;
  if (stage_ == Stage::kResponse) {
    status_ = static_cast<uint16_t>(value.size() == 3 ? number_in(value).value_or(0) : 0);
    return name == ":status" && see_first(kStatus) && status_ >= 100 && status_ != 101;
  }
  if (name == ":method") {
    note_method(value);
    return see_first(kMethod) && passes(nghttp2_check_method, value);
  }
  if (name == ":path") {
    if (value.front() == '/') seen_ |= kRootedPath;
    if (value == "*") seen_ |= kAsterisk;
    return see_first(kPath) && passes(nghttp2_check_path, value);
  }
  if (name == ":scheme") {
    if (matches(value, "http") || matches(value, "https")) seen_ |= kWebScheme;
    return see_first(kScheme) && is_scheme(value);
  }
  if (name == ":authority") return see_first(kAuthority) && passes(nghttp2_check_authority, value);
  return name == ":protocol" && policy.allows_extended_connect && see_first(kProtocol) &&
         passes(nghttp2_check_header_value_rfc9113, value);
}

MessageCheck::Verdict MessageCheck::take_length(std::string_view value) {
  const bool opens_tunnel = method_ == Method::kConnect && status_ / 100 == 2;
  if (stage_ == Stage::kBody || opens_tunnel || (status_ == 204 && value == "0")) return Verdict::kDrop;
  const std::optional<int64_t> length = number_in(value);
  if (!length || remaining_ >= 0 || status_ == 204 || status_ / 100 == 1) return Verdict::kMalformed;
  remaining_ = *length;
  return Verdict::kKeep;
}

MessageCheck::Verdict MessageCheck::take_field(std::string_view name, std::string_view value, const Policy& policy) {
  if (name.starts_with(':')) return take_pseudo_field(name, value, policy) ? Verdict::kKeep : Verdict::kMalformed;
  seen_ |= kRegular;
  if (!passes(nghttp2_check_header_name, name)) {
    return std::ranges::any_of(name, is_upper) ? Verdict::kMalformed : Verdict::kDrop;
  }
  if (!passes(policy.checks_whitespace ? nghttp2_check_header_value_rfc9113 : nghttp2_check_header_value, value)) {
    return Verdict::kDrop;
  }
  if (name == "content-length") return take_length(value);
  if (name == "host" && (stage_ == Stage::kRequest || stage_ == Stage::kPromise)) {
    if (!passes(nghttp2_check_authority, value)) return Verdict::kDrop;
    if (value.empty() || !see_first(kHost)) return Verdict::kMalformed;
  }
  const bool is_forbidden = is_about_connection(name) || (name == "te" && !matches(value, "trailers"));
  return is_forbidden ? Verdict::kMalformed : Verdict::kKeep;
}

bool MessageCheck::is_whole_request() const {
  const bool connects = method_ == Method::kConnect;
  if (connects && stage_ == Stage::kPromise) return false;
  if (connects && !has(kProtocol)) return has(kAuthority) && !has(kScheme) && !has(kPath);
  if (has(kProtocol) && !(connects && has(kAuthority))) return false;
  if (!has(kMethod | kScheme | kPath) || !(has(kAuthority) || has(kHost))) return false;
  return !has(kWebScheme) || has(kRootedPath) || (has(kAsterisk) && method_ == Method::kOptions);
}

bool MessageCheck::end_block(bool ends_stream) {
  bool is_whole = ends_stream;  // as trailers must
  Stage next = Stage::kBody;
  if (stage_ == Stage::kResponse) {
    is_whole = has(kStatus);
    if (status_ < 200) next = Stage::kResponse;
    if (method_ == Method::kHead || status_ == 204 || status_ == 304) remaining_ = 0;
  } else if (stage_ != Stage::kBody) {
    is_whole = is_whole_request();
    if (stage_ == Stage::kPromise) next = Stage::kResponse;
    if (method_ == Method::kConnect) remaining_ = -1;
  }
  if (next == Stage::kResponse) remaining_ = -1;
  stage_ = next;
  seen_ = 0;
  return is_whole && (!ends_stream || may_end());
}

bool MessageCheck::take_data(size_t size) {
  if (stage_ != Stage::kBody || (remaining_ >= 0 && std::cmp_greater(size, remaining_))) return false;
  if (remaining_ > 0) remaining_ -= static_cast<int64_t>(size);
  return true;
}

}  // namespace rondo::http2
