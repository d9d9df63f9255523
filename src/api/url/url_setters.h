// The setters of the URL class. As the Standard asks, a value that cannot be used changes nothing.
#pragma once

#include "api/url/url_parser.h"

namespace rondo::url {

// In the order of `parts` in url_record.ts.
enum class Part : uint8_t { kProtocol, kUsername, kPassword, kHost, kHostname, kPort, kPathname, kSearch, kHash };

Url with_part(const Url& url, Part part, std::string_view value);

}  // namespace rondo::url
