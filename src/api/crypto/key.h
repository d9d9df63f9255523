// Asymmetric keys: what they are made of, and how to make one. key_encoding.h reads and writes them.
#pragma once

#include <openssl/evp.h>

#include <array>

#include "api/crypto/openssl.h"
#include "base/record.h"

namespace rondo::crypto {

using KeyContext = Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;

// Immutable, so copies share one EVP_PKEY and any thread may use it. It may or may not have its private half.
class Key : public Opaque {
 public:
  // Takes over one reference. Null gives OpenSSL's error.
  static Result<Key> adopt(EVP_PKEY* key, std::string_view fallback = "Failed to read asymmetric key");

  [[nodiscard]] EVP_PKEY* get() const { return key_; }
  [[nodiscard]] bool is(std::string_view name) const { return algorithm() == name; }
  [[nodiscard]] std::string algorithm() const;
  [[nodiscard]] int32_t bits() const { return EVP_PKEY_get_bits(get()); }
  [[nodiscard]] bool equals(const Key& other) const { return succeeded(EVP_PKEY_eq(get(), other.get())); }
  // Whether the public half is valid and, if there is a private one, belongs to it.
  [[nodiscard]] bool is_consistent() const;
  [[nodiscard]] Result<KeyContext> new_context() const;

  // Setting up a context takes a fifth of the time of a quick signature, so a key keeps a few that are done with.
  // A purpose is all that went into the setting up.
  using Purpose = std::array<int64_t, 4>;
  [[nodiscard]] KeyContext take_spare(const Purpose& purpose) const;
  void keep_spare(const Purpose& purpose, KeyContext context) const;

  // Components, by OpenSSL's names for them; nothing if the key lacks one. Numbers are padded to `width` bytes.
  [[nodiscard]] Result<std::optional<Bytes>> number(const std::string& name, uint32_t width) const;
  [[nodiscard]] Result<std::optional<Bytes>> octets(const std::string& name) const;
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
  [[nodiscard]] std::optional<int32_t> integer(const std::string& name) const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
  EVP_PKEY* key_ = nullptr;
};

struct Component {
  std::string name;
  Secret value;
  bool is_number = false;
  static constexpr auto fields() {
    return std::tuple{Field{"name", &Component::name}, Field{"value", &Component::value},
                      Field{"isNumber", &Component::is_number}};
  }
};

Result<Key> key_from_components(const std::string& algorithm, std::optional<std::string> curve,
                                std::vector<Component> components);

// Settings are "name=value", as `openssl genpkey -pkeyopt` takes them. For DSA and DH they describe the domain.
Result<Key> generate_key(const std::string& algorithm, const std::vector<std::string>& settings);
// A new key in the domain of another, which may consist of nothing else.
Result<Key> generate_key_like(const Key& domain);

}  // namespace rondo::crypto
