#include "api/crypto/key.h"

#include <openssl/core_names.h>
#include <openssl/err.h>

#include <array>

#include "api/crypto/parameter_list.h"

namespace rondo::crypto {
namespace {

Result<KeyContext> context_for(const std::string& algorithm) {
  return own<KeyContext>(EVP_PKEY_CTX_new_from_name(nullptr, algorithm.c_str(), nullptr));
}

Result<Key> run_generator(const KeyContext& context) {
  EVP_PKEY* key = nullptr;
  EVP_PKEY_generate(context.get(), &key);
  return Key::adopt(key, "Key generation failed");
}

}  // namespace

Result<Key> Key::adopt(EVP_PKEY* key, std::string_view fallback) {
  if (key == nullptr) return fail_openssl(fallback);
  ERR_clear_error();  // decoders queue an error for each format that they tried
  Key adopted;
  adopted.key_.reset(key, EVP_PKEY_free);
  return adopted;
}

std::string Key::algorithm() const {
  if (is("RSA-PSS")) return "RSA-PSS";
  const char* name = EVP_PKEY_get0_type_name(get());
  return name != nullptr ? name : "";
}

bool Key::is_consistent() const {
  const Result<KeyContext> context = new_context();
  if (!context) return false;
  const bool is_private = EVP_PKEY_private_check(context->get()) == 1;
  return succeeded(is_private ? EVP_PKEY_pairwise_check(context->get()) : EVP_PKEY_public_check_quick(context->get()));
}

Result<KeyContext> Key::new_context() const {
  return own<KeyContext>(EVP_PKEY_CTX_new_from_pkey(nullptr, get(), nullptr));
}

Result<std::optional<Bytes>> Key::number(const std::string& name, uint32_t width) const {
  BIGNUM* value = nullptr;
  if (!succeeded(EVP_PKEY_get_bn_param(get(), name.c_str(), &value))) return std::nullopt;
  return TRY(bignum_bytes(Bignum(value).get(), width));
}

Result<std::optional<Bytes>> Key::octets(const std::string& name) const {
  size_t size = 0;
  if (!succeeded(EVP_PKEY_get_octet_string_param(get(), name.c_str(), nullptr, 0, &size))) return std::nullopt;
  Bytes value = TRY(Bytes::allocate(size));
  TRY(ok(EVP_PKEY_get_octet_string_param(get(), name.c_str(), value.data(), size, &size)));
  return value;
}

std::optional<std::string> Key::text(const std::string& name) const {
  std::array<char, 128> value{};
  if (!succeeded(EVP_PKEY_get_utf8_string_param(get(), name.c_str(), value.data(), value.size(), nullptr))) {
    return std::nullopt;
  }
  return value.data();
}

std::optional<int32_t> Key::integer(const std::string& name) const {
  int value = 0;
  return succeeded(EVP_PKEY_get_int_param(get(), name.c_str(), &value)) ? std::optional(value) : std::nullopt;
}

Result<Key> key_from_components(const std::string& algorithm, const std::optional<std::string>& curve,
                                const std::vector<Component>& components) {
  ParameterList parameters;
  parameters.add_if_given(OSSL_PKEY_PARAM_GROUP_NAME, curve);
  for (const Component& component : components) {
    if (component.is_number) {
      parameters.add(component.name.c_str(), TRY(to_bignum(component.value)));
    } else {
      parameters.add(component.name.c_str(), component.value);
    }
  }
  const KeyContext context = TRY(context_for(algorithm));
  TRY(ok(EVP_PKEY_fromdata_init(context.get())));
  EVP_PKEY* key = nullptr;
  EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_KEYPAIR, TRY(parameters.build()).get());
  return Key::adopt(key, "Invalid key data");
}

Result<Key> generate_key(const std::string& algorithm, const std::vector<std::string>& settings) {
  const bool needs_domain = algorithm == "DSA" || algorithm == "DH";
  const KeyContext context = TRY(context_for(algorithm));
  TRY(ok(needs_domain ? EVP_PKEY_paramgen_init(context.get()) : EVP_PKEY_keygen_init(context.get())));
  for (const std::string& setting : settings) {
    const size_t split = setting.find('=');
    TRY(ok(EVP_PKEY_CTX_ctrl_str(context.get(), setting.substr(0, split).c_str(), setting.c_str() + split + 1)));
  }
  Key generated = TRY(run_generator(context));
  return needs_domain ? generate_key_like(generated) : generated;
}

Result<Key> generate_key_like(const Key& domain) {
  const KeyContext context = TRY(domain.new_context());
  TRY(ok(EVP_PKEY_keygen_init(context.get())));
  return run_generator(context);
}

}  // namespace rondo::crypto
