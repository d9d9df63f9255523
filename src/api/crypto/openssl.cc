#include "api/crypto/openssl.h"

#include <openssl/bio.h>
#include <openssl/bn.h>
#include <openssl/err.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>

namespace rondo::crypto {
namespace {

// The libraries that Node names in an error's code.
std::string_view code_prefix(int library) {
  switch (library) {
    case ERR_LIB_SSL:
      return "ERR_SSL_";
    case ERR_LIB_SYS:
      return "ERR_OSSL_SYS_";
    case ERR_LIB_BN:
      return "ERR_OSSL_BN_";
    case ERR_LIB_RSA:
      return "ERR_OSSL_RSA_";
    case ERR_LIB_DH:
      return "ERR_OSSL_DH_";
    case ERR_LIB_EVP:
      return "ERR_OSSL_EVP_";
    case ERR_LIB_PEM:
      return "ERR_OSSL_PEM_";
    case ERR_LIB_DSA:
      return "ERR_OSSL_DSA_";
    case ERR_LIB_X509:
      return "ERR_OSSL_X509_";
    case ERR_LIB_ASN1:
      return "ERR_OSSL_ASN1_";
    case ERR_LIB_CRYPTO:
      return "ERR_OSSL_CRYPTO_";
    case ERR_LIB_EC:
      return "ERR_OSSL_EC_";
    case ERR_LIB_BIO:
      return "ERR_OSSL_BIO_";
    case ERR_LIB_X509V3:
      return "ERR_OSSL_X509V3_";
    case ERR_LIB_PKCS12:
      return "ERR_OSSL_PKCS12_";
    default:
      return "ERR_OSSL_";
  }
}

char to_code_letter(char letter) {
  if (letter == ' ') return '_';
  return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
}

std::string error_line(unsigned long error) {
  std::array<char, 256> line{};
  ERR_error_string_n(error, line.data(), line.size());
  return line.data();
}

}  // namespace

void wipe(void* memory, size_t size) {
  if (size > 0) explicit_bzero(memory, size);
}

Failure fail_openssl(std::string_view fallback) {
  const unsigned long error = ERR_get_error();
  if (error == 0) return fail(ErrorClass::kError, "", std::string(fallback));
  Failure failure = fail(ErrorClass::kError, "", error_line(error));
  auto& properties = failure.error()->properties;
  while (const unsigned long later = ERR_get_error()) properties.emplace_back("opensslErrorStack[]", error_line(later));
  std::ranges::reverse(properties);
  const char* library = ERR_lib_error_string(error);
  const char* reason = ERR_reason_error_string(error);
  std::string code(code_prefix(ERR_GET_LIB(error)));
  for (const char letter : std::string_view(reason != nullptr ? reason : "unknown")) code += to_code_letter(letter);
  if (library != nullptr) properties.emplace_back("library", library);
  if (reason != nullptr) properties.emplace_back("reason", reason);
  properties.emplace_back("code", std::move(code));
  return failure;
}

Failure fail_openssl(int library, int reason) {
  ERR_clear_error();
  ERR_raise(library, reason);
  return fail_openssl();
}

Failure refuse(ErrorClass type, std::string_view code, std::string message) {
  ERR_clear_error();
  // As a plain property, since Node's native errors do not show their code when printed.
  Failure failure = fail(type, "", std::move(message));
  if (!code.empty()) failure.error()->properties.emplace_back("code", code);
  return failure;
}

Failure operation_failed(std::string message) {
  return refuse(ErrorClass::kError, "ERR_CRYPTO_OPERATION_FAILED", std::move(message));
}

bool succeeded(long status) {
  ERR_clear_error();
  return status > 0;
}

Result<int> int_size(ByteView bytes, std::string_view name) {
  if (bytes.size() > INT_MAX) {
    return refuse(ErrorClass::kRangeError, "ERR_OUT_OF_RANGE", std::string(name) + " is too big");
  }
  return static_cast<int>(bytes.size());
}

void free_bignum(BIGNUM* number) { BN_clear_free(number); }

Result<Bignum> to_bignum(ByteView bytes) {
  return own<Bignum>(BN_bin2bn(address_of(bytes), TRY(int_size(bytes, "number")), nullptr));
}

Result<Bytes> bignum_bytes(const BIGNUM* number, size_t width) {
  Bytes bytes = TRY(Bytes::allocate(std::max<size_t>(BN_num_bytes(number), width)));
  BN_bn2binpad(number, bytes.data(), static_cast<int>(bytes.size()));
  return bytes;
}

void free_bio(BIO* bio) { BIO_free_all(bio); }

Result<Bio> reading_bio(ByteView bytes) {
  return own<Bio>(BIO_new_mem_buf(address_of(bytes), TRY(int_size(bytes, "data"))));
}

Result<Bio> writing_bio() { return own<Bio>(BIO_new(BIO_s_mem())); }

ByteView bio_contents(const Bio& bio) {
  uint8_t* data = nullptr;
  const long size = BIO_get_mem_data(bio.get(), &data);
  return {data, static_cast<size_t>(size)};
}

const char* name_or_null(const std::string& name) { return name.contains('\0') ? nullptr : name.c_str(); }

}  // namespace rondo::crypto
