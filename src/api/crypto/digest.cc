#include "api/crypto/digest.h"

#include <openssl/err.h>

#include <algorithm>
#include <cstring>

#include "api/crypto/hash_relay.h"
#include "base/cores.h"

namespace rondo::crypto {
namespace {

constexpr uint8_t kInnerPad = 0x36;
constexpr uint8_t kOuterPad = 0x5c;

void add_name(const char* name, void* names) {
  std::string lower(name);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(letter));
  const bool is_oid = lower.contains('.');
  if (!is_oid && lower != "null") static_cast<std::vector<std::string>*>(names)->push_back(std::move(lower));
}

}  // namespace

DigestMethod find_digest(const std::string& name) {
  const char* text = name == "dss1" || name == "DSS1" ? "SHA1" : name_or_null(name);
  if (text == nullptr) return nullptr;
  DigestMethod method(EVP_MD_fetch(nullptr, text, nullptr));
  // Providers do not know the older names, such as RSA-SHA256.
  if (const EVP_MD* legacy = method ? nullptr : EVP_get_digestbyname(text)) {
    method.reset(EVP_MD_fetch(nullptr, EVP_MD_get0_name(legacy), nullptr));
  }
  ERR_clear_error();
  if (method && EVP_MD_get_block_size(method.get()) <= 0) return nullptr;  // the digest named NULL
  return method;
}

Result<DigestMethod> require_digest(const std::string& name) {
  if (DigestMethod method = find_digest(name)) return method;
  return refuse(ErrorClass::kTypeError, "ERR_CRYPTO_INVALID_DIGEST", "Invalid digest: " + name);
}

std::vector<std::string> digest_names() {
  std::vector<std::string> names;
  auto add_legacy = [](const EVP_MD* /*method*/, const char* name, const char* /*alias_of*/, void* list) {
    if (find_digest(name)) static_cast<std::vector<std::string>*>(list)->emplace_back(name);
  };
  EVP_MD_do_all_sorted(add_legacy, &names);
  EVP_MD_do_all_provided(
      nullptr, [](EVP_MD* method, void* list) { EVP_MD_names_do_all(method, add_name, list); }, &names);
  return names;
}

Result<Digest> Digest::create(const std::string& name) {
  Digest digest;
  if (const std::optional<CommonDigest> kind = find_common_digest(name)) {
    digest.size_ = digest.common_.emplace(*kind).size();
    digest.block_size_ = digest.common_->block_size();
    return digest;
  }
  const DigestMethod method = TRY(require_digest(name));
  digest.block_size_ = EVP_MD_get_block_size(method.get());
  digest.context_ = TRY(own<decltype(context_)>(EVP_MD_CTX_new()));
  digest.size_ = EVP_MD_xof(method.get()) != 0 ? 0 : EVP_MD_get_size(method.get());
  TRY(ok(EVP_DigestInit_ex2(digest.context_.get(), method.get(), nullptr)));
  return digest;
}

Result<Digest> Digest::copy() {
  end_relay();
  Digest twin;
  twin.common_ = common_;
  if (context_) twin.context_ = TRY(own<decltype(context_)>(EVP_MD_CTX_dup(context_.get())));
  twin.key_block_ = key_block_;
  twin.is_keyed_ = is_keyed_;
  twin.size_ = size_;
  twin.block_size_ = block_size_;
  return twin;
}

Result<void> Digest::set_key(ByteView key) {
  if (size_ == 0 || block_size_ % sizeof(uint64_t) != 0) return operation_failed("This digest cannot be used for HMAC");
  key_block_.resize(block_size_);
  std::ranges::fill(key_block_, 0);
  if (key.size() > block_size_) {
    TRY(update(key));
    TRY(squeeze(key_block_));
  } else {
    std::ranges::copy(key, key_block_.data());
  }
  is_keyed_ = true;
  return absorb_pad(kInnerPad);
}

// The block is left with the pad in it.
Result<void> Digest::absorb_pad(uint8_t pad) {
  uint8_t* const block = key_block_.data();
  for (size_t at = 0, end = block_size_; at < end; at += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, block + at, sizeof word);
    word ^= UINT64_MAX / 0xff * pad;
    std::memcpy(block + at, &word, sizeof word);
  }
  return update(key_block_);
}

Result<void> Digest::update_with_help(Pool& pool, ByteView data) {
  constexpr size_t kChunksOfALongMessage = 8;
  const bool is_long = !relay_ && common_ && HashRelay::suits(data.size()) && ++chunks_taken_ >= kChunksOfALongMessage;
  if (is_long && core_count() > 1) relay_ = std::make_shared<HashRelay>(pool, *common_);
  return update(data);
}

void Digest::end_relay() {
  if (relay_) common_ = std::exchange(relay_, nullptr)->settled();
  chunks_taken_ = 0;
}

Result<void> Digest::update(ByteView data) {
  if (relay_) return relay_->add(data);
  if (!common_) return ok(EVP_DigestUpdate(context_.get(), data.data(), data.size()));
  common_->update(data);
  return {};
}

Result<void> Digest::squeeze(MutableByteView out) {
  if (out.size() < size_) return fail_openssl(ERR_LIB_EVP, EVP_R_NOT_XOF_OR_INVALID_LENGTH);
  if (common_) {
    end_relay();
    common_->finish(out.data());
    common_->restart();
    return {};
  }
  EVP_MD_CTX* context = context_.get();
  if (size_ != 0) {
    TRY(ok(EVP_DigestFinal_ex(context, out.data(), nullptr)));
  } else if (!out.empty()) {
    TRY(ok(EVP_DigestFinalXOF(context, out.data(), out.size())));
  }
  // Only a reset wipes the last block of the message.
  const DigestMethod method(EVP_MD_CTX_get1_md(context));
  TRY(ok(EVP_MD_CTX_reset(context)));
  return ok(EVP_DigestInit_ex2(context, method.get(), nullptr));
}

Result<void> Digest::finish_into(MutableByteView out) {
  TRY(squeeze(out));
  if (!std::exchange(is_keyed_, false)) return {};
  TRY(absorb_pad(kInnerPad ^ kOuterPad));
  wipe(key_block_.data(), key_block_.size());
  TRY(update(out));
  return squeeze(out);
}

Result<Bytes> Digest::finish(size_t size) {
  Bytes out = TRY(Bytes::allocate(size));
  TRY(finish_into(out.view()));
  return out;
}

}  // namespace rondo::crypto
