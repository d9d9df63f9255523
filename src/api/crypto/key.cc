#include "api/crypto/key.h"

#include <openssl/core_names.h>
#include <openssl/err.h>

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>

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

// OpenSSL's own getters ask twice, or pad each number to 2 KiB.
std::optional<Secret> read_parameter(const EVP_PKEY* key, const std::string& name, unsigned type, size_t usual_size) {
  Secret value(usual_size);
  std::array request{OSSL_PARAM_construct_end(), OSSL_PARAM_construct_end()};
  const auto ask = [&](MutableByteView room) {
    request[0] = {name.c_str(), type, room.data(), room.size(), OSSL_PARAM_UNMODIFIED};
    return succeeded(EVP_PKEY_get_params(key, request.data())) && OSSL_PARAM_modified(request.data()) == 1;
  };
  if (!ask(value)) {
    if (!ask({})) return std::nullopt;
    value.resize(request[0].return_size);
    if (!ask(value)) return std::nullopt;
  }
  value.resize(request[0].return_size);
  return value;
}

}  // namespace
struct Key::Shared {
  Owned<EVP_PKEY, EVP_PKEY_free> key;
  std::mutex mutex;
  std::vector<std::pair<Purpose, KeyContext>> spares;
};

Result<Key> Key::adopt(EVP_PKEY* key, std::string_view fallback) {
  if (key == nullptr) return fail_openssl(fallback);
  ERR_clear_error();  // decoders queue an error for each format that they tried
  Key adopted;
  adopted.shared_ = std::make_shared<Shared>();
  adopted.shared_->key.reset(key);
  adopted.key_ = key;
  return adopted;
}

std::string Key::algorithm() const {
  if (EVP_PKEY_get_id(get()) == EVP_PKEY_RSA_PSS) return "RSA-PSS";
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

KeyContext Key::take_spare(const Purpose& purpose) const {
  const std::scoped_lock lock(shared_->mutex);
  auto& spares = shared_->spares;
  const auto found = std::ranges::find(spares, purpose, &std::pair<Purpose, KeyContext>::first);
  if (found == spares.end()) return nullptr;
  KeyContext context = std::move(found->second);
  spares.erase(found);
  return context;
}

void Key::keep_spare(const Purpose& purpose, KeyContext context) const {
  constexpr size_t kMostSpares = 4;
  const std::scoped_lock lock(shared_->mutex);
  auto& spares = shared_->spares;
  if (spares.size() == kMostSpares) spares.erase(spares.begin());
  spares.emplace_back(purpose, std::move(context));
}

Result<std::optional<Bytes>> Key::number(const std::string& name, uint32_t width) const {
  const std::optional<Secret> native = read_parameter(get(), name, OSSL_PARAM_UNSIGNED_INTEGER, (bits() / 8) + 1);
  if (!native) return std::nullopt;
  static_assert(std::endian::native == std::endian::little);
  size_t size = native->size();
  while (size > width && (*native)[size - 1] == 0) --size;
  Bytes number = TRY(Bytes::allocate(std::max<size_t>(size, width)));
  std::ranges::reverse_copy(ByteView(*native).first(size), std::fill_n(number.data(), number.size() - size, 0));
  return number;
}

Result<std::optional<Bytes>> Key::octets(const std::string& name) const {
  constexpr size_t kRoomForAPoint = 160;
  const std::optional<Secret> value = read_parameter(get(), name, OSSL_PARAM_OCTET_STRING, kRoomForAPoint);
  if (!value) return std::nullopt;
  return TRY(Bytes::copy_of(*value));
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

// The parameters point into the components: a ParameterList would turn each number into a BIGNUM and back.
Result<Key> key_from_components(const std::string& algorithm, std::optional<std::string> curve,
                                std::vector<Component> components) {
  std::vector<OSSL_PARAM> parameters;
  parameters.reserve(components.size() + 2);
  if (curve) parameters.push_back(OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, curve->data(), 0));
  for (auto& [name, value, is_number] : components) {
    if (is_number && value.empty()) value.push_back(0);
    if (is_number) std::ranges::reverse(value);
    const unsigned type = is_number ? OSSL_PARAM_UNSIGNED_INTEGER : OSSL_PARAM_OCTET_STRING;
    parameters.push_back({name.c_str(), type, value.data(), value.size(), OSSL_PARAM_UNMODIFIED});
  }
  parameters.push_back(OSSL_PARAM_construct_end());
  const KeyContext context = TRY(context_for(algorithm));
  TRY(ok(EVP_PKEY_fromdata_init(context.get())));
  EVP_PKEY* key = nullptr;
  EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_KEYPAIR, parameters.data());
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
