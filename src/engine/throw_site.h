// The "file:line", source line and caret that head the report of an uncaught exception.
#pragma once

#include <v8-message.h>

#include <string>

#include "engine/realm.h"

namespace rondo {

// Keeps the site on the error, so that it survives being rethrown. Meant for syntax errors.
void remember_throw_site(Realm& realm, v8::Local<v8::Value> error, v8::Local<v8::Message> message);

// The remembered site, or else the message's. It ends in a line break, and is empty for a site in the library.
std::string throw_site(Realm& realm, v8::Local<v8::Value> error, v8::Local<v8::Message> message);

}  // namespace rondo
