// The commonest digests of a whole message, with no context to set up. For a message of a block or two, OpenSSL's
// provider layer and a handle to hold its state add a fifth to the time.
#pragma once

#include <array>

#include "base/bytes.h"

namespace rondo::crypto {

// The numbers are those of `shortDigests` in digests.ts.
enum class ShortDigest : uint8_t { kMd5, kSha1, kSha256, kSha512 };

using DigestRoom = std::array<uint8_t, 64>;

// The part of `room` that holds the digest.
ByteView short_digest(ShortDigest kind, ByteView message, DigestRoom& room);

}  // namespace rondo::crypto
