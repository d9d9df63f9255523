// Arithmetic on bare numbers and points, for primes and for the DiffieHellman and ECDH classes, whose halves a
// program sets one at a time and so cannot be a Key. Numbers are unsigned and big-endian.
#pragma once

#include "api/crypto/openssl.h"

namespace rondo::crypto {

// A prime that leaves `remainder` when divided by `divisor`, if they are given.
Result<Bytes> generate_prime(int32_t bits, bool is_safe, const std::optional<Secret>& divisor,
                             const std::optional<Secret>& remainder);
// Refuses a number too long for OpenSSL.
Result<void> check_number(ByteView number);
Result<bool> is_prime(const Secret& candidate);

// The prime of one of the groups of RFC 2409 and RFC 3526, such as "modp14". Their generator is 2.
Result<Bytes> dh_group_prime(std::string name);
Result<Bytes> dh_generate_prime(int32_t bits, int32_t generator);
// OpenSSL's DH_CHECK_ flags. A generator below 2 is an error.
Result<int32_t> dh_check(ByteView prime, ByteView generator);
// The private key, which is made if none is given, and the public key.
Result<std::pair<Bytes, Bytes>> dh_generate_keys(ByteView prime, ByteView generator,
                                                 const std::optional<Secret>& private_key);
Result<Bytes> dh_compute_secret(ByteView prime, ByteView generator, const std::optional<Secret>& private_key,
                                ByteView peer_key);

std::vector<std::string> curve_names();
// OpenSSL's name for a curve that may be given by its NIST name.
Result<std::string> canonical_curve(const std::string& name);
Result<Bytes> ec_generate_scalar(const std::string& curve);
// Uncompressed.
Result<Bytes> ec_public_point(const std::string& curve, const Secret& scalar);
// `form` is a POINT_CONVERSION_ constant.
Result<Bytes> ec_convert_point(const std::string& curve, ByteView point, uint8_t form);
Result<Bytes> ec_compute_secret(const std::string& curve, const Secret& scalar, ByteView peer_point);

}  // namespace rondo::crypto
