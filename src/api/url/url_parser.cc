#include "api/url/url_parser.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "api/url/host.h"
#include "api/url/percent_encoding.h"

namespace rondo::url {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr ByteSet kSlashes = ByteSet().with("/\\");
constexpr ByteSet kTabsAndNewlines = ByteSet().with("\t\n\r");
constexpr ByteSet kSchemeBytes = ByteSet().with_range('a', 'z').with_range('A', 'Z').with_range('0', '9').with("+-.");
constexpr ByteSet kNotableInPath = kPathSet.with("\\%.");

bool starts_with_slash(std::string_view text, Scheme scheme) {
  return !text.empty() && (text[0] == '/' || (text[0] == '\\' && scheme != Scheme::kOther));
}

bool starts_with_two_slashes(std::string_view text, Scheme scheme) {
  return starts_with_slash(text, scheme) && starts_with_slash(text.substr(1), scheme);
}

bool is_drive(std::string_view text) {
  return text.size() == 2 && is_letter(text[0]) && (text[1] == ':' || text[1] == '|');
}

bool starts_with_drive(std::string_view text) { return is_drive(text.substr(0, kSlashes.find_in(text))); }

// 1 for ".", 2 for "..", however they are escaped, and 0 for any other segment.
int count_dots(std::string_view segment) {
  int dots = 0;
  for (; !segment.empty(); ++dots) {
    const bool escaped = segment.starts_with("%2e") || segment.starts_with("%2E");
    if (dots == 2 || (!escaped && segment[0] != '.')) return 0;
    segment.remove_prefix(escaped ? 3 : 1);
  }
  return dots;
}

// How much of the path can be copied as it is: whole segments, or everything.
size_t plain_prefix_length(std::string_view path) {
  size_t stop = kNotableInPath.find_in(path);
  // A dot matters only where it starts a segment.
  while (stop > 0 && stop < path.size() && path[stop] == '.' && path[stop - 1] != '/') {
    stop += 1 + kNotableInPath.find_in(path.substr(stop + 1));
  }
  if (stop == path.size()) return stop;
  while (stop > 0 && path[stop] != '/') --stop;
  return stop;
}

void drop_last_segment(Url& url) {
  const std::string_view path = std::string_view(url.href).substr(url.path_start);
  if (path.empty() || (url.scheme == Scheme::kFile && is_drive(path.substr(1)))) return;
  url.href.resize(url.path_start + path.rfind('/'));
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && static_cast<uint8_t>(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && static_cast<uint8_t>(text.back()) <= ' ') text.remove_suffix(1);
  return text;
}

// Removes and returns everything from the first `mark` on.
std::string_view cut_from(std::string_view& text, char mark) {
  const std::string_view tail = text.substr(std::min(text.find(mark), text.size()));
  text.remove_suffix(tail.size());
  return tail;
}

// No earlier part can hold a '#' or a '?', so the fragment and the query are cut off first, and
// what the Standard does one code point at a time is done here one part at a time.
class Parser {
 public:
  Parser(std::string_view input, const Url* base, Url& url)
      : rest_(input), fragment_(cut_from(rest_, '#')), query_(cut_from(rest_, '?')), base_(base), url_(url) {}

  bool run() {
    url_.href.clear();
    if (!read_up_to_query()) return false;
    // Without this, the path would read back as a host.
    if (!url_.has_host() && url_.slice(url_.path_start, kNone).starts_with("//")) {
      url_.href.insert(url_.path_start, "/.");
      url_.path_start += 2;
    }
    url_.query_start = size();
    append_encoded(url_.href, query_, url_.is_special() ? kSpecialQuerySet : kQuerySet);
    url_.fragment_start = size();
    if (!fragment_.empty()) append_encoded(url_.href, fragment_, kFragmentSet);
    return true;
  }

 private:
  [[nodiscard]] size_t size() const { return url_.href.size(); }

  bool read_up_to_query() {
    const size_t length = scheme_length(rest_);
    if (length == 0) {
      if (base_ == nullptr) return false;
      if (base_->has_opaque_path() && (!rest_.empty() || !query_.empty() || fragment_.empty())) return false;
      url_.href += base_->slice(0, base_->scheme_end);
      url_.scheme = base_->scheme;
      url_.scheme_end = size();
      return url_.scheme == Scheme::kFile ? read_file() : read_relative();
    }
    for (const char c : rest_.substr(0, length + 1)) url_.href += to_lower(c);
    rest_.remove_prefix(length + 1);
    url_.scheme = classify_scheme(url_.slice(0, length));
    url_.scheme_end = size();
    if (base_ != nullptr && base_->scheme != url_.scheme) base_ = nullptr;
    if (url_.scheme == Scheme::kFile) return read_file();
    if (url_.is_special()) return base_ != nullptr ? read_relative() : read_authority();
    if (rest_.starts_with("//")) return read_authority();
    leave_host_empty();
    if (rest_.starts_with('/')) {
      append_path(url_, rest_);
    } else {
      read_opaque_path();
    }
    return true;
  }

  void leave_host_empty() { url_.username_end = url_.host_start = url_.host_end = url_.path_start = size(); }

  void read_opaque_path() {
    append_encoded(url_.href, rest_, kControlSet);
    // A final space would be lost if the query and the fragment were removed.
    if (rest_.ends_with(' ')) url_.href.replace(size() - 1, 1, "%20");
  }

  void inherit_authority() {
    url_.href += base_->slice(base_->scheme_end, base_->has_host() ? base_->path_start : base_->scheme_end);
    url_.username_end = base_->username_end;
    url_.host_start = base_->host_start;
    url_.host_end = base_->host_end;
    url_.path_start = size();
  }

  bool read_relative() {
    if (starts_with_two_slashes(rest_, url_.scheme)) return read_authority();
    inherit_authority();
    read_relative_path();
    return true;
  }

  void read_relative_path() {
    if (rest_.empty()) {
      url_.href += base_->path();
      if (query_.empty()) query_ = base_->query();
      return;
    }
    if (!starts_with_slash(rest_, url_.scheme)) {
      url_.href += base_->path();
      drop_last_segment(url_);
    }
    append_path(url_, rest_);
  }

  bool read_file() {
    const bool has_authority = starts_with_two_slashes(rest_, url_.scheme);
    if (has_authority || base_ == nullptr) {
      url_.href += "//";
      leave_host_empty();
      if (has_authority && !read_file_host()) return false;
      append_path(url_, rest_);
      return true;
    }
    inherit_authority();
    if (starts_with_drive(rest_)) {
      append_path(url_, rest_);
      return true;
    }
    // A path from the root stays on the base's drive.
    if (starts_with_slash(rest_, url_.scheme) && !starts_with_drive(rest_.substr(1)) &&
        starts_with_drive(base_->path().substr(1))) {
      url_.href += base_->path().substr(0, 3);
    }
    read_relative_path();
    return true;
  }

  bool read_file_host() {
    rest_.remove_prefix(2);
    if (starts_with_drive(rest_)) return true;
    if (!append_hostname(url_.href, take_authority(), url_.scheme)) return false;
    url_.host_end = url_.path_start = size();
    return true;
  }

  std::string_view take_authority() {
    const std::string_view authority = rest_.substr(0, find_slash(rest_, url_.scheme));
    rest_.remove_prefix(authority.size());
    return authority;
  }

  bool read_authority() {
    if (!url_.is_special()) rest_.remove_prefix(2);
    while (url_.is_special() && starts_with_slash(rest_, url_.scheme)) rest_.remove_prefix(1);
    url_.href += "//";
    url_.username_end = size();
    const std::string_view authority = take_authority();
    const size_t host_offset = authority.contains('@') ? authority.rfind('@') + 1 : 0;
    if (host_offset > 0) write_credentials(authority.substr(0, host_offset - 1));

    const std::string_view host = authority.substr(host_offset);
    const size_t colon = find_port_colon(host);
    if (colon == 0 && !authority.empty()) return false;
    url_.host_start = size();
    if (!append_hostname(url_.href, host.substr(0, colon), url_.scheme)) return false;
    url_.host_end = size();
    if (colon < host.size() && !append_port(url_.href, host.substr(colon + 1), url_.scheme)) return false;
    url_.path_start = size();
    if (url_.is_special() || !rest_.empty()) append_path(url_, rest_);
    return true;
  }

  void write_credentials(std::string_view username) {
    const size_t start = size();
    const std::string_view password = cut_from(username, ':');
    append_encoded(url_.href, username, kUserinfoSet);
    url_.username_end = size();
    if (password.size() > 1) {
      url_.href += ':';
      append_encoded(url_.href, password.substr(1), kUserinfoSet);
    }
    if (size() > start) url_.href += '@';
  }

  std::string_view rest_;
  std::string_view fragment_;
  std::string_view query_;
  const Url* base_;
  Url& url_;
};

}  // namespace

std::string_view without_tabs_and_newlines(std::string_view text, std::string& storage) {
  if (!kTabsAndNewlines.occurs_in(text)) return text;
  storage = text;
  std::erase_if(storage, [](char c) { return kTabsAndNewlines.has(c); });
  return storage;
}

size_t scheme_length(std::string_view text) {
  if (text.empty() || !is_letter(text[0])) return 0;
  size_t length = 1;
  while (length < text.size() && kSchemeBytes.has(text[length])) ++length;
  return length < text.size() && text[length] == ':' ? length : 0;
}

Scheme classify_scheme(std::string_view lower_case_name) {
  if (lower_case_name == "https") return Scheme::kHttps;
  if (lower_case_name == "http") return Scheme::kHttp;
  if (lower_case_name == "file") return Scheme::kFile;
  if (lower_case_name == "wss") return Scheme::kWss;
  if (lower_case_name == "ws") return Scheme::kWs;
  return lower_case_name == "ftp" ? Scheme::kFtp : Scheme::kOther;
}

bool append_port(std::string& out, std::string_view digits, Scheme scheme) {
  constexpr std::array kDefaultPorts{-1, -1, 80, 443, 80, 443, 21};  // by Scheme
  if (digits.empty()) return true;
  uint16_t port = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), port);
  if (error != std::errc() || end != digits.end()) return false;
  if (std::cmp_equal(port, kDefaultPorts[static_cast<size_t>(scheme)])) return true;
  out += ':';
  out += std::to_string(port);
  return true;
}

bool append_hostname(std::string& out, std::string_view text, Scheme scheme) {
  if (scheme == Scheme::kFile && text.empty()) return true;
  const size_t start = out.size();
  if (!append_host(out, text, scheme == Scheme::kOther ? HostKind::kOpaque : HostKind::kDomain)) return false;
  if (scheme == Scheme::kFile && std::string_view(out).substr(start) == "localhost") out.resize(start);
  return true;
}

size_t find_port_colon(std::string_view host_and_port) {
  const size_t after_ipv6 = host_and_port.starts_with('[') ? host_and_port.find(']') : 0;
  return std::min(host_and_port.find(':', after_ipv6), host_and_port.size());
}

size_t find_slash(std::string_view text, Scheme scheme) {
  return scheme == Scheme::kOther ? std::min(text.find('/'), text.size()) : kSlashes.find_in(text);
}

void append_path(Url& url, std::string_view text) {
  if (starts_with_slash(text, url.scheme)) text.remove_prefix(1);
  while (true) {
    const bool may_be_drive = url.scheme == Scheme::kFile && url.href.size() == url.path_start;
    if (const size_t plain = may_be_drive ? 0 : plain_prefix_length(text); plain > 0) {
      url.href += '/';
      url.href += text.substr(0, plain);
      if (plain == text.size()) return;
      text.remove_prefix(plain + 1);
    }
    const std::string_view segment = text.substr(0, find_slash(text, url.scheme));
    const bool is_last = segment.size() == text.size();
    const int dots = count_dots(segment);
    if (dots == 2) drop_last_segment(url);
    if (dots == 0 || is_last) url.href += '/';
    if (dots == 0) append_encoded(url.href, segment, kPathSet);
    if (url.scheme == Scheme::kFile && is_drive(segment) && url.href.size() == url.path_start + 3)
      url.href.back() = ':';
    if (is_last) return;
    text.remove_prefix(segment.size() + 1);
  }
}

bool locate_canonical(std::string_view input, Url& out) {
  const auto skip_to = [&](const ByteSet& set, size_t from) { return from + set.find_in(input.substr(from)); };
  const auto is_at = [&](size_t at, char byte) { return at < input.size() && input[at] == byte; };
  const bool is_secure = input.starts_with("https://");
  if (!is_secure && !input.starts_with("http://")) return false;
  out.scheme = is_secure ? Scheme::kHttps : Scheme::kHttp;
  out.scheme_end = is_secure ? 6 : 5;
  out.username_end = out.host_start = out.scheme_end + 2;

  size_t at = out.host_start + plain_domain_length(input.substr(out.host_start));
  out.host_end = at;
  if (at == out.host_start) return false;
  if (is_at(at, ':')) {
    uint16_t port = 0;
    const auto [end, error] = std::from_chars(input.begin() + at + 1, input.end(), port);
    if (error != std::errc() || input[at + 1] == '0' || port == (is_secure ? 443 : 80)) return false;
    at = static_cast<size_t>(end - input.begin());
  }
  if (!is_at(at, '/')) return false;

  out.path_start = at;
  do {
    at = skip_to(kNotableInPath, at + 1);
  } while ((is_at(at, '.') || is_at(at, '%')) && input[at - 1] != '/');
  out.query_start = at;
  if (is_at(at, '?')) at = skip_to(kSpecialQuerySet, at + 1);
  out.fragment_start = at;
  if (is_at(at, '#')) at = skip_to(kFragmentSet, at + 1);
  return at == input.size();
}

// Most of its steps are a few instructions on a few bytes.
[[gnu::flatten]] bool parse(std::string_view input, const Url* base, Url& out) {
  std::string storage;
  return Parser(without_tabs_and_newlines(trim(input), storage), base, out).run();
}

}  // namespace rondo::url
