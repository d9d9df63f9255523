// How the process ends when V8 has no memory left.
#pragma once

#include <v8-callbacks.h>

namespace rondo {

// Supervisors and test runners look for its text and for SIGABRT.
[[noreturn]] void die_without_memory(const char* where, const v8::OOMDetails& details);

}  // namespace rondo
