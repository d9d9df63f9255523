#include "api/crypto/mac.h"

#include <openssl/core_names.h>

#include "api/crypto/parameter_list.h"

namespace rondo::crypto {

std::vector<std::string> mac_names() {
  std::vector<std::string> names;
  static constexpr auto kAdd = [](const char* name, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
  };
  EVP_MAC_do_all_provided(
      nullptr, [](EVP_MAC* method, void* list) { EVP_MAC_names_do_all(method, kAdd, list); }, &names);
  return names;
}

Result<Mac> Mac::create(const std::string& name, const Secret& key, const MacOptions& options) {
  const Owned<EVP_MAC, EVP_MAC_free> method(
      name_or_null(name) != nullptr ? EVP_MAC_fetch(nullptr, name.c_str(), nullptr) : nullptr);
  if (!method) return refuse(ErrorClass::kTypeError, "ERR_CRYPTO_INVALID_MAC", "Invalid MAC: " + name);
  ParameterList parameters;
  parameters.add_if_given(OSSL_MAC_PARAM_DIGEST, options.digest);
  parameters.add_if_given(OSSL_MAC_PARAM_CIPHER, options.cipher);
  parameters.add_if_given(OSSL_MAC_PARAM_IV, options.iv);
  parameters.add_if_given(OSSL_MAC_PARAM_CUSTOM, options.customization);
  parameters.add_if_given(OSSL_MAC_PARAM_SALT, options.salt);
  parameters.add_if_given(OSSL_MAC_PARAM_SIZE, options.output_length);
  const auto array = TRY(parameters.build());
  Mac mac;
  mac.context_ = TRY(own<decltype(context_)>(EVP_MAC_CTX_new(method.get())));
  TRY(ok(EVP_MAC_init(mac.context_.get(), address_of(key), key.size(), array.get())));
  return mac;
}

Result<void> Mac::update(ByteView data) { return ok(EVP_MAC_update(context_.get(), address_of(data), data.size())); }

Result<Bytes> Mac::finish() {
  Bytes out = TRY(Bytes::allocate(EVP_MAC_CTX_get_mac_size(context_.get())));
  size_t written = 0;
  if (out.size() > 0) TRY(ok(EVP_MAC_final(context_.get(), out.data(), &written, out.size())));
  return out;
}

}  // namespace rondo::crypto
