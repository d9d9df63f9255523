// Asymmetric keys, and what is done with them.
#include "api/crypto/key_cache.h"
#include "api/crypto/key_transport.h"
#include "api/crypto/params.h"
#include "api/crypto/signature.h"

namespace rondo::crypto {
namespace {

struct RecentKeys : ModuleState, KeyCache {};

template <bool IsPrivate>
Result<Key> read_key(RecentKeys& recent, const Secret& encoded, std::optional<KeyStructure> der,
                     const std::optional<Secret>& passphrase) {
  return recent.read(IsPrivate, encoded, der, passphrase);
}

constexpr std::array kBindings{
    expose<&Key::algorithm, "keyAlgorithm", "key">,
    expose<&Key::bits, "keyBits", "key">,
    expose<&Key::equals, "keyEquals", "key", "otherKey">,
    expose<&Key::is_consistent, "keyIsConsistent", "key">,
    expose<&Key::number, "keyNumber", "key", "name", "width">,
    expose<&Key::octets, "keyOctets", "key", "name">,
    expose<&Key::text, "keyText", "key", "name">,
    expose<&Key::integer, "keyInteger", "key", "name">,
    expose<key_from_components, "keyFromComponents", "algorithm", "curve", "components">,
    expose<read_key<true>, "readPrivateKey", "key", "type", "passphrase">,
    expose<read_key<false>, "readPublicKey", "key", "type", "passphrase">,
    expose<load_private_key, "loadPrivateKey", "key", "passphrase">,
    expose<write_private_key, "writePrivateKey", "key", "type", "asPem", "cipher", "passphrase">,
    expose<write_public_key, "writePublicKey", "key", "type", "asPem">,
    expose_blocking<Lane::kCompute, generate_key, "generateKey", "algorithm", "settings">,
    expose_blocking<Lane::kCompute, generate_key_like, "generateKeyLike", "domain">,
    expose_blocking<Lane::kCompute, sign, "sign", "key", "data", "options">,
    expose_blocking<Lane::kCompute, verify, "verify", "key", "data", "signature", "options">,
    expose_blocking<Lane::kCompute, rsa_crypt, "rsaCrypt", "operation", "key", "buffer", "key.padding", "key.oaepHash",
                    "key.oaepLabel">,
    expose_blocking<Lane::kCompute, encapsulate, "encapsulate", "key">,
    expose_blocking<Lane::kCompute, decapsulate, "decapsulate", "key", "ciphertext">,
    expose_blocking<Lane::kCompute, agree, "agree", "privateKey", "publicKey">,
};

}  // namespace
}  // namespace rondo::crypto

namespace rondo {
BindingTable key_binding() { return crypto::kBindings; }
}  // namespace rondo
