// The functions that bypass the provider layer are deprecated.
#define OPENSSL_SUPPRESS_DEPRECATED
#include "api/crypto/short_digest.h"

#include <openssl/md5.h>
#include <openssl/sha.h>

namespace rondo::crypto {
namespace {

// Final wipes the message from the context.
template <class Context, auto Init, auto Update, auto Final, size_t Size>
ByteView run(ByteView message, DigestRoom& room) {
  Context context;
  Init(&context);
  Update(&context, message.data(), message.size());
  Final(room.data(), &context);
  return {room.data(), Size};
}

}  // namespace

ByteView short_digest(ShortDigest kind, ByteView message, DigestRoom& room) {
  switch (kind) {
    case ShortDigest::kMd5:
      return run<MD5_CTX, MD5_Init, MD5_Update, MD5_Final, MD5_DIGEST_LENGTH>(message, room);
    case ShortDigest::kSha1:
      return run<SHA_CTX, SHA1_Init, SHA1_Update, SHA1_Final, SHA_DIGEST_LENGTH>(message, room);
    case ShortDigest::kSha256:
      return run<SHA256_CTX, SHA256_Init, SHA256_Update, SHA256_Final, SHA256_DIGEST_LENGTH>(message, room);
    default:
      return run<SHA512_CTX, SHA512_Init, SHA512_Update, SHA512_Final, SHA512_DIGEST_LENGTH>(message, room);
  }
}

}  // namespace rondo::crypto
