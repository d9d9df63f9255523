// The OSSL_PARAM arrays that configure OpenSSL's providers.
#pragma once

#include <openssl/param_build.h>
#include <openssl/params.h>

#include "api/crypto/openssl.h"

namespace rondo::crypto {

// Names, text and bytes are borrowed until build().
class ParameterList {
 public:
  void add(const char* name, const std::string& text) {
    note(OSSL_PARAM_BLD_push_utf8_string(builder_.get(), name, text.c_str(), text.size()));
  }
  void add(const char* name, ByteView bytes) {
    note(OSSL_PARAM_BLD_push_octet_string(builder_.get(), name, address_of(bytes), bytes.size()));
  }
  void add(const char* name, uint64_t number) { note(OSSL_PARAM_BLD_push_uint64(builder_.get(), name, number)); }
  void add(const char* name, Bignum number) {
    note(OSSL_PARAM_BLD_push_BN(builder_.get(), name, numbers_.emplace_back(std::move(number)).get()));
  }
  template <class T>
  void add_if_given(const char* name, const std::optional<T>& value) {
    if (value) add(name, *value);
  }

  // The array holds copies, which are wiped with it.
  static void free_array(OSSL_PARAM* array) {
    for (OSSL_PARAM* entry = array; entry->key != nullptr; ++entry) wipe(entry->data, entry->data_size);
    OSSL_PARAM_free(array);
  }
  using Array = Owned<OSSL_PARAM, free_array>;
  Result<Array> build() { return own<Array>(is_sound_ ? OSSL_PARAM_BLD_to_param(builder_.get()) : nullptr); }

 private:
  void note(int status) { is_sound_ = is_sound_ && status == 1; }

  Owned<OSSL_PARAM_BLD, OSSL_PARAM_BLD_free> builder_{OSSL_PARAM_BLD_new()};
  std::vector<Bignum> numbers_;
  bool is_sound_ = true;
};

}  // namespace rondo::crypto
