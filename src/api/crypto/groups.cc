// EVP keys cannot hold half of a pair, or the small groups that programs still use, so this is on DH and EC_KEY.
#define OPENSSL_SUPPRESS_DEPRECATED
#include "api/crypto/groups.h"

#include <openssl/bn.h>
#include <openssl/dh.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/objects.h>

#include <algorithm>
#include <array>

namespace rondo::crypto {
namespace {

using Dh = Owned<DH, DH_free>;
using EcKey = Owned<EC_KEY, EC_KEY_free>;
using EcPoint = Owned<EC_POINT, EC_POINT_free>;

Result<Bignum> to_optional_bignum(const std::optional<Secret>& bytes) {
  if (!bytes) return nullptr;
  return to_bignum(*bytes);
}

Result<Dh> new_dh(ByteView prime, ByteView generator, const std::optional<Secret>& private_key) {
  Dh dh = TRY(own<Dh>(DH_new()));
  Bignum p = TRY(to_bignum(prime));
  Bignum g = TRY(to_bignum(generator));
  if (BN_num_bits(g.get()) < 2) return fail_openssl(ERR_LIB_DH, DH_R_BAD_GENERATOR);
  DH_set0_pqg(dh.get(), p.release(), nullptr, g.release());
  DH_set0_key(dh.get(), nullptr, TRY(to_optional_bignum(private_key)).release());
  return dh;
}

Result<int> curve_number(const std::string& name) {
  if (const char* text = name_or_null(name)) {
    const int nid = EC_curve_nist2nid(text) != NID_undef ? EC_curve_nist2nid(text) : OBJ_sn2nid(text);
    if (OSSL_EC_curve_nid2name(nid) != nullptr) return nid;
  }
  return refuse(ErrorClass::kTypeError, "ERR_CRYPTO_INVALID_CURVE", "Invalid EC curve name");
}

// Copying a curve is several times quicker than setting it up, so each thread keeps the last that it used.
Result<EcKey> new_ec_key(const std::string& curve) {
  thread_local Owned<EC_GROUP, EC_GROUP_free> last;
  const int number = TRY(curve_number(curve));
  if (!last || EC_GROUP_get_curve_name(last.get()) != number) {
    last = TRY(own<decltype(last)>(EC_GROUP_new_by_curve_name(number)));
  }
  EcKey key = TRY(own<EcKey>(EC_KEY_new()));
  TRY(ok(EC_KEY_set_group(key.get(), last.get())));
  return key;
}
Result<EcKey> new_ec_key(const std::string& curve, ByteView scalar) {
  EcKey key = TRY(new_ec_key(curve));
  const Bignum number = TRY(to_bignum(scalar));
  if (BN_is_zero(number.get()) == 1 || BN_cmp(number.get(), EC_GROUP_get0_order(EC_KEY_get0_group(key.get()))) >= 0) {
    return refuse(ErrorClass::kRangeError, "ERR_CRYPTO_INVALID_KEYTYPE",
                  "Private key is not valid for specified curve.");
  }
  TRY(ok(EC_KEY_set_private_key(key.get(), number.get())));
  return key;
}

// Null unless it is a point on the curve.
EcPoint read_point(const EC_GROUP* group, ByteView bytes) {
  EcPoint point(EC_POINT_new(group));
  if (point && EC_POINT_oct2point(group, point.get(), address_of(bytes), bytes.size(), nullptr) == 1) return point;
  return nullptr;
}

Result<Bytes> write_point(const EC_GROUP* group, const EC_POINT* point, point_conversion_form_t form) {
  return sized_output([&](uint8_t* out, size_t* size) {
    *size = EC_POINT_point2oct(group, point, form, out, *size, nullptr);
    return static_cast<long>(*size);
  });
}

}  // namespace

Result<Bytes> generate_prime(int32_t bits, bool is_safe, const std::optional<Secret>& divisor,
                             const std::optional<Secret>& remainder) {
  const Bignum add = TRY(to_optional_bignum(divisor));
  const Bignum rem = TRY(to_optional_bignum(remainder));
  const Bignum prime = TRY(own<Bignum>(BN_new()));
  TRY(ok(BN_generate_prime_ex(prime.get(), bits, is_safe ? 1 : 0, add.get(), rem.get(), nullptr)));
  return bignum_bytes(prime.get());
}

Result<void> check_number(ByteView number) {
  TRY(to_bignum(number));
  return {};
}

Result<bool> is_prime(const Secret& candidate) {
  const int verdict = BN_check_prime(TRY(to_bignum(candidate)).get(), nullptr, nullptr);
  if (verdict < 0) return fail_openssl();
  return verdict == 1;
}

Result<Bytes> dh_group_prime(std::string name) {
  constexpr std::array<std::pair<std::string_view, BIGNUM* (*)(BIGNUM*)>, 8> kGroups{{
      {"modp1", BN_get_rfc2409_prime_768},
      {"modp2", BN_get_rfc2409_prime_1024},
      {"modp5", BN_get_rfc3526_prime_1536},
      {"modp14", BN_get_rfc3526_prime_2048},
      {"modp15", BN_get_rfc3526_prime_3072},
      {"modp16", BN_get_rfc3526_prime_4096},
      {"modp17", BN_get_rfc3526_prime_6144},
      {"modp18", BN_get_rfc3526_prime_8192},
  }};
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  for (const auto& [known, get_prime] : kGroups) {
    if (known == name) return bignum_bytes(TRY(own<Bignum>(get_prime(nullptr))).get());
  }
  return refuse(ErrorClass::kError, "ERR_CRYPTO_UNKNOWN_DH_GROUP", "Unknown DH group");
}

Result<Bytes> dh_generate_prime(int32_t bits, int32_t generator) {
  const Dh dh = TRY(own<Dh>(DH_new()));
  TRY(ok(DH_generate_parameters_ex(dh.get(), bits, generator, nullptr)));
  return bignum_bytes(DH_get0_p(dh.get()));
}

Result<int32_t> dh_check(ByteView prime, ByteView generator) {
  int flags = 0;
  succeeded(DH_check(TRY(new_dh(prime, generator, std::nullopt)).get(), &flags));
  return flags;
}

Result<std::pair<Bytes, Bytes>> dh_generate_keys(ByteView prime, ByteView generator,
                                                 const std::optional<Secret>& private_key) {
  const Dh dh = TRY(new_dh(prime, generator, private_key));
  if (DH_generate_key(dh.get()) != 1) return operation_failed("Key generation failed");
  Bytes public_key = TRY(bignum_bytes(DH_get0_pub_key(dh.get()), DH_size(dh.get())));
  return std::pair(TRY(bignum_bytes(DH_get0_priv_key(dh.get()))), std::move(public_key));
}

Result<Bytes> dh_compute_secret(ByteView prime, ByteView generator, const std::optional<Secret>& private_key,
                                ByteView peer_key) {
  const Dh dh = TRY(new_dh(prime, generator, private_key));
  const Bignum peer = TRY(to_bignum(peer_key));
  const Bignum limit = TRY(to_bignum(prime));
  TRY(ok(BN_sub_word(limit.get(), 1)));
  const bool is_too_small = BN_num_bits(peer.get()) < 2;
  if (is_too_small || BN_cmp(peer.get(), limit.get()) >= 0) {
    return refuse(ErrorClass::kRangeError, "ERR_CRYPTO_INVALID_KEYLEN",
                  is_too_small ? "Supplied key is too small" : "Supplied key is too large");
  }
  if (!private_key) {
    return refuse(ErrorClass::kError, "ERR_CRYPTO_INVALID_STATE", "Cannot compute shared secret without a private key");
  }
  Bytes secret = TRY(Bytes::allocate(DH_size(dh.get())));
  TRY(ok(DH_compute_key_padded(secret.data(), peer.get(), dh.get())));
  return secret;
}

std::vector<std::string> curve_names() {
  std::vector<EC_builtin_curve> curves(EC_get_builtin_curves(nullptr, 0));
  EC_get_builtin_curves(curves.data(), curves.size());
  std::vector<std::string> names;
  names.reserve(curves.size());
  for (const EC_builtin_curve& curve : curves) names.emplace_back(OBJ_nid2sn(curve.nid));
  return names;
}

Result<std::string> canonical_curve(const std::string& name) { return OBJ_nid2sn(TRY(curve_number(name))); }

Result<Bytes> ec_generate_scalar(const std::string& curve) {
  const EcKey key = TRY(new_ec_key(curve));
  const Bignum scalar = TRY(own<Bignum>(BN_new()));
  while (BN_is_zero(scalar.get()) == 1) {
    TRY(ok(BN_priv_rand_range(scalar.get(), EC_GROUP_get0_order(EC_KEY_get0_group(key.get())))));
  }
  return bignum_bytes(scalar.get());
}

Result<Bytes> ec_public_point(const std::string& curve, const Secret& scalar) {
  const EcKey key = TRY(new_ec_key(curve, scalar));
  const EC_GROUP* group = EC_KEY_get0_group(key.get());
  const EcPoint point = TRY(own<EcPoint>(EC_POINT_new(group)));
  TRY(ok(EC_POINT_mul(group, point.get(), EC_KEY_get0_private_key(key.get()), nullptr, nullptr, nullptr)));
  return write_point(group, point.get(), POINT_CONVERSION_UNCOMPRESSED);
}

Result<Bytes> ec_convert_point(const std::string& curve, ByteView point, uint8_t form) {
  const EcKey key = TRY(new_ec_key(curve));
  const EC_GROUP* group = EC_KEY_get0_group(key.get());
  const EcPoint read = read_point(group, point);
  if (!read) return operation_failed("Failed to convert Buffer to EC_POINT");
  return write_point(group, read.get(), static_cast<point_conversion_form_t>(form));
}

Result<Bytes> ec_compute_secret(const std::string& curve, const Secret& scalar, ByteView peer_point) {
  const EcKey key = TRY(new_ec_key(curve, scalar));
  const EC_GROUP* group = EC_KEY_get0_group(key.get());
  const EcPoint peer = read_point(group, peer_point);
  if (!peer) {
    ERR_clear_error();
    return fail(ErrorClass::kError, "ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY",
                "Public key is not valid for specified curve");
  }
  Bytes secret = TRY(Bytes::allocate((EC_GROUP_get_degree(group) + 7) / 8));
  if (ECDH_compute_key(secret.data(), secret.size(), peer.get(), key.get(), nullptr) <= 0) {
    return operation_failed("Failed to compute ECDH key");
  }
  return secret;
}

}  // namespace rondo::crypto
