// A parsed URL crosses to JavaScript as its href, with the offsets of its parts in an array that the caller owns.
#include "api/url/host.h"
#include "api/url/percent_encoding.h"
#include "api/url/url_setters.h"
#include "engine/binding.h"

namespace rondo {
namespace {

// Keeps the parser's memory between calls, and the last base, which programs tend to repeat.
class UrlParser : public ModuleState {
 public:
  // Null for an invalid URL. The result lasts until the next call.
  const url::Url* parse(std::string_view input, std::optional<std::string_view> base) {
    release_if_large(result_.href);
    if (base && *base != base_text_) {
      release_if_large(base_text_);
      release_if_large(base_.href);
      base_text_ = *base;
      base_is_valid_ = url::parse(*base, nullptr, base_);
    }
    if (base && !base_is_valid_) return nullptr;
    return url::parse(input, base ? &base_ : nullptr, result_) ? &result_ : nullptr;
  }

 private:
  static void release_if_large(std::string& text) {
    constexpr size_t kMaxKeptBytes = 65536;
    if (text.capacity() > kMaxKeptBytes) std::string().swap(text);
  }

  url::Url result_;
  url::Url base_;
  std::string base_text_;
  bool base_is_valid_ = false;
};

// The order is that of UrlRecord.adopt.
void report_offsets(const url::Url& url, std::span<int32_t> out) {
  const std::array offsets{url.scheme_end, url.username_end, url.host_start,    url.host_end,
                           url.path_start, url.query_start,  url.fragment_start};
  if (out.size() < offsets.size()) return;
  std::ranges::transform(offsets, out.begin(), [](size_t offset) { return static_cast<int32_t>(offset); });
}

// True stands for an href that is the input itself, which saves making a string.
std::variant<bool, std::string_view> parse_url(UrlParser& parser, std::string_view input,
                                               std::optional<std::string_view> base, std::span<int32_t> offsets) {
  const url::Url* url = parser.parse(input, base);
  if (url == nullptr) return false;
  report_offsets(*url, offsets);
  if (url->href == input) return true;
  return std::string_view(url->href);
}

bool can_parse_url(UrlParser& parser, std::string_view input, std::optional<std::string_view> base) {
  return parser.parse(input, base) != nullptr;
}

std::optional<std::string> set_url_part(UrlParser& parser, std::string_view href, url::Part part,
                                        std::string_view value, std::span<int32_t> offsets) {
  const url::Url* url = parser.parse(href, std::nullopt);
  if (url == nullptr) return std::nullopt;
  url::Url changed = url::with_part(*url, part, value);
  report_offsets(changed, offsets);
  return std::move(changed.href);
}

std::string encode_form_text(std::string_view text) { return percent_encode(text, url::kFormSet, url::Space::kPlus); }
std::string decode_form_text(std::string_view text) { return percent_decode(text, url::Space::kPlus); }
std::string encode_file_path(std::string_view path) { return percent_encode(path, url::kFilePathSet); }
Result<Bytes> decode_to_bytes(ByteView text) { return Bytes::copy_of(as_bytes(url::percent_decode(as_text(text)))); }

constexpr std::array kBindings{
    expose<parse_url, "parseUrl", "input", "base", "offsets">,
    expose<can_parse_url, "canParseUrl", "input", "base">,
    expose<set_url_part, "setUrlPart", "href", "part", "value", "offsets">,
    expose<url::domain_to_ascii, "idnaToAscii", "domain">,
    expose<url::domain_to_unicode, "idnaToUnicode", "domain">,
    expose<encode_form_text, "encodeFormText", "text">,
    expose<decode_form_text, "decodeFormText", "text">,
    expose<encode_file_path, "encodeFilePath", "path">,
    expose<decode_to_bytes, "percentDecodeBytes", "text">,
};

}  // namespace

BindingTable url_binding() { return kBindings; }

}  // namespace rondo
