// Keys as PEM and DER.
#pragma once

#include "api/crypto/key.h"

namespace rondo::crypto {

// The numbers are those of `structures` in key_encoding.ts.
enum class KeyStructure : uint8_t { kPkcs1, kPkcs8, kSpki, kSec1 };

// PEM names its own structure; DER must be told. OpenSSL is never allowed to prompt for a passphrase.
Result<Key> read_private_key(const Secret& encoded, std::optional<KeyStructure> der,
                             const std::optional<Secret>& passphrase);
// Also takes a certificate or a private key.
Result<Key> read_public_key(const Secret& encoded, std::optional<KeyStructure> der,
                            const std::optional<Secret>& passphrase);
// Through OpenSSL's stores: a file, or whatever a configured provider offers.
Result<Key> load_private_key(const std::string& uri, const std::optional<Secret>& passphrase);

Result<Bytes> write_public_key(const Key& key, KeyStructure structure, bool as_pem);
Result<Bytes> write_private_key(const Key& key, KeyStructure structure, bool as_pem,
                                const std::optional<std::string>& cipher, const std::optional<Secret>& passphrase);

}  // namespace rondo::crypto
