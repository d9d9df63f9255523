// Sharing a secret through a key pair: RSA encryption, key encapsulation and key agreement.
#pragma once

#include <utility>

#include "api/crypto/key.h"

namespace rondo::crypto {

// The numbers are those in rsa_cipher.ts.
enum class RsaOperation : uint8_t { kPublicEncrypt, kPrivateDecrypt, kPrivateEncrypt, kPublicDecrypt };

Result<Bytes> rsa_crypt(RsaOperation operation, const Key& key, const Secret& data, int32_t padding,
                        const std::optional<std::string>& oaep_digest, const std::optional<Secret>& oaep_label);

// The shared key, and the ciphertext that conveys it.
Result<std::pair<Bytes, Bytes>> encapsulate(const Key& key);
Result<Bytes> decapsulate(const Key& key, const Secret& ciphertext);

Result<Bytes> agree(const Key& own_key, const Key& peer_key);

}  // namespace rondo::crypto
