#include "api/crypto/cipher.h"

#include <openssl/err.h>

#include <algorithm>
#include <climits>

namespace rondo::crypto {
namespace {

using Context = Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free>;
constexpr size_t kFullTagLength = 16;

Failure invalid_iv() {
  return refuse(ErrorClass::kTypeError, "ERR_CRYPTO_INVALID_IV", "Invalid initialization vector");
}

Failure invalid_tag(std::string message) {
  return refuse(ErrorClass::kTypeError, "ERR_CRYPTO_INVALID_AUTH_TAG", std::move(message));
}

Failure invalid_tag_length(size_t length) {
  return invalid_tag("Invalid authentication tag length: " + std::to_string(length));
}

Failure not_authentic() { return refuse(ErrorClass::kError, "", "Unsupported state or unable to authenticate data"); }

bool is_siv(int mode) { return mode == EVP_CIPH_SIV_MODE || mode == EVP_CIPH_GCM_SIV_MODE; }

// OpenSSL would treat a second piece as a message of its own, under the same IV.
bool takes_one_update(int mode) {
  return mode == EVP_CIPH_CCM_MODE || mode == EVP_CIPH_XTS_MODE || mode == EVP_CIPH_WRAP_MODE || is_siv(mode);
}

// The stitched ciphers for TLS records claim to be AEADs too.
bool is_authenticated(const EVP_CIPHER* method) {
  const int mode = EVP_CIPHER_get_mode(method);
  return (EVP_CIPHER_get_flags(method) & EVP_CIPH_FLAG_AEAD_CIPHER) != 0 && mode != EVP_CIPH_CBC_MODE;
}

const char* mode_name(int mode) {
  switch (mode) {
    case EVP_CIPH_ECB_MODE:
      return "ecb";
    case EVP_CIPH_CBC_MODE:
      return "cbc";
    case EVP_CIPH_CFB_MODE:
      return "cfb";
    case EVP_CIPH_OFB_MODE:
      return "ofb";
    case EVP_CIPH_CTR_MODE:
      return "ctr";
    case EVP_CIPH_GCM_MODE:
      return "gcm";
    case EVP_CIPH_CCM_MODE:
      return "ccm";
    case EVP_CIPH_XTS_MODE:
      return "xts";
    case EVP_CIPH_WRAP_MODE:
      return "wrap";
    case EVP_CIPH_OCB_MODE:
      return "ocb";
    case EVP_CIPH_SIV_MODE:
      return "siv";
    case EVP_CIPH_GCM_SIV_MODE:
      return "gcm-siv";
    default:
      return "stream";
  }
}

Result<Context> new_context(const CipherMethod& method, bool encrypts) {
  Context context = TRY(own<Context>(EVP_CIPHER_CTX_new()));
  TRY(ok(EVP_CipherInit_ex2(context.get(), method.get(), nullptr, nullptr, encrypts ? 1 : 0, nullptr)));
  return context;
}

bool set_iv_length(EVP_CIPHER_CTX* context, size_t length) {
  const EVP_CIPHER* method = EVP_CIPHER_CTX_get0_cipher(context);
  const int mode = EVP_CIPHER_get_mode(method);
  if (mode != EVP_CIPH_CCM_MODE && std::cmp_equal(length, EVP_CIPHER_get_iv_length(method))) return true;
  const bool is_variable = mode == EVP_CIPH_GCM_MODE || mode == EVP_CIPH_CCM_MODE || mode == EVP_CIPH_OCB_MODE;
  return is_variable && length > 0 && length <= INT_MAX &&
         succeeded(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_IVLEN, static_cast<int>(length), nullptr));
}

bool set_key_length(EVP_CIPHER_CTX* context, size_t length) {
  return std::cmp_equal(length, EVP_CIPHER_CTX_get_key_length(context)) ||
         (length <= INT_MAX && succeeded(EVP_CIPHER_CTX_set_key_length(context, static_cast<int>(length))));
}

}  // namespace

std::optional<CipherMethod> CipherMethod::find(const std::string& name) {
  const char* text = name_or_null(name);
  EVP_CIPHER* method = text != nullptr ? EVP_CIPHER_fetch(nullptr, text, nullptr) : nullptr;
  ERR_clear_error();
  if (method == nullptr) return std::nullopt;
  CipherMethod found;
  found.method_.reset(method, EVP_CIPHER_free);
  found.name_ = name;
  // The NULL cipher and those that only seal TLS records would give a program no secrecy, or garbage.
  const bool is_for_tls = (EVP_CIPHER_get_flags(method) & EVP_CIPH_FLAG_AEAD_CIPHER) != 0 && !is_authenticated(method);
  if (EVP_CIPHER_get_key_length(method) == 0 || is_for_tls) return std::nullopt;
  return found;
}

std::vector<std::string> cipher_names() {
  std::vector<std::string> names;
  static constexpr auto kAdd = [](const char* name, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
  };
  auto add_all = [](EVP_CIPHER* method, void* list) { EVP_CIPHER_names_do_all(method, kAdd, list); };
  EVP_CIPHER_do_all_provided(nullptr, add_all, &names);
  std::erase_if(names, [](const std::string& name) { return !CipherMethod::find(name); });
  return names;
}

std::optional<std::string> cipher_name_of(int32_t nid) {
  const EVP_CIPHER* method = EVP_get_cipherbynid(nid);
  ERR_clear_error();
  return method != nullptr ? std::optional<std::string>(EVP_CIPHER_get0_name(method)) : std::nullopt;
}

std::optional<CipherInfo> describe_cipher(const CipherMethod& method, std::optional<int32_t> key_length,
                                          std::optional<int32_t> iv_length) {
  const Result<Context> context = new_context(method, true);
  if (!context || (key_length && !set_key_length(context->get(), *key_length)) ||
      (iv_length && !set_iv_length(context->get(), *iv_length))) {
    return std::nullopt;
  }
  const EVP_CIPHER* cipher = method.get();
  const int nid = EVP_CIPHER_get_nid(cipher);
  return CipherInfo{.mode = mode_name(EVP_CIPHER_get_mode(cipher)),
                    .name = nid != NID_undef ? OBJ_nid2sn(nid) : EVP_CIPHER_get0_name(cipher),
                    .nid = nid,
                    .key_length = key_length.value_or(EVP_CIPHER_get_key_length(cipher)),
                    .block_size = EVP_CIPHER_get_block_size(cipher),
                    .iv_length = iv_length.value_or(EVP_CIPHER_get_iv_length(cipher))};
}

Result<void> Cipher::start(const CipherMethod& method, bool encrypts, ByteView key, ByteView iv,
                           std::optional<uint32_t> tag_length) {
  const Shape shape{.method = method.get(), .key_length = key.size(), .iv_length = iv.size(), .tag_length = tag_length};
  is_open_ = has_tag_ = has_data_ = is_forged_ = false;
  encrypts_ = encrypts;
  if (std::exchange(reusable_as_, std::nullopt) != shape) TRY(prepare_context(method, shape));
  TRY(ok(EVP_CipherInit_ex2(context_.get(), nullptr, key.data(), iv.empty() ? nullptr : iv.data(), encrypts ? 1 : 0,
                            nullptr)));
  // In these modes a new key and IV leave nothing of the last message.
  const bool restarts = mode_ == EVP_CIPH_GCM_MODE || mode_ == EVP_CIPH_CBC_MODE || mode_ == EVP_CIPH_CTR_MODE ||
                        (mode_ == EVP_CIPH_STREAM_CIPHER && authenticates_);
  if (restarts) reusable_as_ = shape;
  is_open_ = true;
  return {};
}

Result<void> Cipher::prepare_context(const CipherMethod& method, const Shape& shape) {
  context_ = TRY(new_context(method, encrypts_));
  mode_ = EVP_CIPHER_get_mode(method.get());
  has_blocks_ = EVP_CIPHER_get_block_size(method.get()) > 1;
  authenticates_ = is_authenticated(method.get());
  max_message_length_ = INT_MAX - (2 * EVP_MAX_BLOCK_LENGTH);
  if (!set_iv_length(context_.get(), shape.iv_length)) return invalid_iv();
  if (authenticates_) TRY(prepare_authentication(method, shape.iv_length, shape.tag_length));
  if (set_key_length(context_.get(), shape.key_length)) return {};
  return refuse(ErrorClass::kRangeError, "ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length");
}

bool Cipher::control(int operation, size_t number, void* data) {
  return EVP_CIPHER_CTX_ctrl(context_.get(), operation, static_cast<int>(number), data) > 0;
}

Result<void> Cipher::prepare_authentication(const CipherMethod& method, size_t iv_length,
                                            std::optional<uint32_t> tag_length) {
  const bool is_told = mode_ == EVP_CIPH_CCM_MODE || mode_ == EVP_CIPH_OCB_MODE;
  if (is_told && !tag_length) return invalid_tag("authTagLength required for " + method.name());
  tag_length_ = tag_length.value_or(kFullTagLength);
  bool is_valid = tag_length_ > 0 && tag_length_ <= kFullTagLength;
  if (mode_ == EVP_CIPH_GCM_MODE) is_valid = is_valid && (tag_length_ == 4 || tag_length_ == 8 || tag_length_ >= 12);
  if (is_siv(mode_)) is_valid = tag_length_ == kFullTagLength;
  if (!is_valid || (is_told && !control(EVP_CTRL_AEAD_SET_TAG, tag_length_))) return invalid_tag_length(tag_length_);
  // CCM's nonce and its length field share fifteen bytes.
  if (mode_ == EVP_CIPH_CCM_MODE && iv_length >= 12) max_message_length_ = (size_t{1} << (8 * (15 - iv_length))) - 1;
  return {};
}

Result<void> Cipher::check_message_length(size_t length) const {
  if (length <= max_message_length_) return {};
  return refuse(ErrorClass::kRangeError, "ERR_CRYPTO_INVALID_MESSAGELEN", "Invalid message length");
}

Result<size_t> Cipher::update(ByteView data, uint8_t* out) {
  constexpr std::string_view kRefused = "Trying to add data in unsupported state";
  if (is_open_ && has_data_ && data.empty() && mode_ == EVP_CIPH_CCM_MODE) return 0;
  if (!is_open_ || (has_data_ && takes_one_update(mode_))) return refuse(ErrorClass::kError, "", std::string(kRefused));
  TRY(check_message_length(data.size()));
  int written = 0;
  if (EVP_CipherUpdate(context_.get(), out, &written, address_of(data), static_cast<int>(data.size())) != 1) {
    // These modes check the tag here, but programs expect the verdict from final().
    if (encrypts_ || (mode_ != EVP_CIPH_CCM_MODE && !is_siv(mode_)))
      return refuse(ErrorClass::kError, "", std::string(kRefused));
    ERR_clear_error();
    is_forged_ = true;
    written = 0;
  }
  has_data_ = true;
  return written;
}

Result<size_t> Cipher::finish(uint8_t* out) {
  if (!is_open_) return refuse(ErrorClass::kError, "ERR_CRYPTO_INVALID_STATE", "Invalid state");
  // They also make or check the tag of an empty message only if they are shown one.
  if (!has_data_ && (mode_ == EVP_CIPH_CCM_MODE || is_siv(mode_))) TRY(update({}, out));
  is_open_ = false;
  const std::optional<Shape> shape = std::exchange(reusable_as_, std::nullopt);
  Context context = std::move(context_);
  if (!has_data_ && takes_one_update(mode_)) return refuse(ErrorClass::kError, "", "Unsupported state");
  int written = 0;
  const bool verifies = authenticates_ && !encrypts_;
  if (verifies && (!has_tag_ || is_forged_)) return not_authentic();
  const bool is_verified = verifies && mode_ == EVP_CIPH_CCM_MODE;
  if (!is_verified && EVP_CipherFinal_ex(context.get(), out, &written) != 1) {
    return verifies ? not_authentic() : fail_openssl("Unsupported state");
  }
  if (const auto length = static_cast<int>(made_tag_length())) {
    TRY(ok(EVP_CIPHER_CTX_ctrl(context.get(), EVP_CTRL_AEAD_GET_TAG, length, out + written)));
    written += length;
  }
  reusable_as_ = shape;
  if (shape) context_ = std::move(context);
  return written;
}

bool Cipher::set_padding(bool pads) {
  reusable_as_.reset();
  return is_open_ && succeeded(EVP_CIPHER_CTX_set_padding(context_.get(), pads ? 1 : 0));
}

Result<bool> Cipher::add_associated_data(ByteView data, std::optional<uint32_t> plaintext_length) {
  if (!is_open_ || !authenticates_) return false;
  const int size = TRY(int_size(data, "buffer"));
  int ignored = 0;
  if (mode_ == EVP_CIPH_CCM_MODE) {
    if (!plaintext_length) {
      return refuse(ErrorClass::kTypeError, "ERR_MISSING_ARGS",
                    "options.plaintextLength required for CCM mode with AAD");
    }
    TRY(check_message_length(*plaintext_length));
    const auto length = static_cast<int>(*plaintext_length);
    if (!succeeded(EVP_CipherUpdate(context_.get(), nullptr, &ignored, nullptr, length))) return false;
  }
  return succeeded(EVP_CipherUpdate(context_.get(), nullptr, &ignored, address_of(data), size));
}

Result<bool> Cipher::set_tag(ByteView tag) {
  if (!is_open_ || !authenticates_ || encrypts_ || has_tag_) return false;
  if (tag.size() != tag_length_) return invalid_tag_length(tag.size());
  has_tag_ = control(EVP_CTRL_AEAD_SET_TAG, tag_length_, const_cast<uint8_t*>(tag.data()));
  if (!has_tag_) ERR_clear_error();
  return has_tag_;
}

Result<Bytes> crypt_whole(const CipherMethod& method, bool encrypts, const Secret& key, const Secret& iv,
                          const Secret& data, std::optional<uint32_t> tag_length,
                          const std::optional<Secret>& associated_data) {
  Cipher cipher;
  TRY(cipher.start(method, encrypts, key, iv, tag_length));
  ByteView message = data;
  if (tag_length && !encrypts) {
    if (message.size() < *tag_length || !TRY(cipher.set_tag(message.last(*tag_length)))) return not_authentic();
    message = message.first(message.size() - *tag_length);
  }
  if (associated_data && !TRY(cipher.add_associated_data(*associated_data, std::nullopt))) return not_authentic();
  Bytes out = TRY(Bytes::allocate(cipher.room_for(message.size()) + Cipher::kMostAdded));
  const size_t written = TRY(cipher.update(message, out.data()));
  TRY(out.resize(written + TRY(cipher.finish(out.data() + written))));
  return out;
}

}  // namespace rondo::crypto
