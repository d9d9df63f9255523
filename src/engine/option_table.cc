#include "engine/option_table.h"

#include <array>

namespace rondo {
namespace {

using enum OptionSource;

constexpr std::array kOptions{
    Option{"--eval", "-e", "CODE", "run CODE", kCommandLine},
    Option{"--print", "-p", "", "run CODE and print its value", kCommandLine},
    Option{"--check", "-c", "", "check the syntax and run nothing", kCommandLine},
    Option{"--help", "-h", "", "print this help", kCommandLine},
    Option{"--version", "-v", "", "print rondo's version", kCommandLine},
    Option{"--require", "-r", "MODULE", "load a CommonJS module first"},
    Option{"--import", "", "MODULE", "load an ES module first"},
    Option{"--input-type", "", "TYPE", "read CODE or standard input as module or commonjs"},
    Option{"--conditions", "-C", "NAME", "match another condition in exports and imports"},
    Option{"--env-file", "", "FILE", "read environment variables from FILE", kCommandLine},
    Option{"--env-file-if-exists", "", "FILE", "the same, if FILE exists", kCommandLine},
    Option{"--preserve-symlinks", "", "", "do not resolve links in modules' paths"},
    Option{"--preserve-symlinks-main", "", "", "do not resolve links in the main script's path"},
    Option{"--no-global-search-paths", "", "", "ignore NODE_PATH and the home folder's modules"},
    Option{"--no-addons", "", "", "leave out the node-addons condition"},
    Option{"--no-experimental-detect-module", "", "", "do not tell ES modules by their syntax"},
    Option{"--no-experimental-require-module", "--no-require-module", "", "do not let require() load ES modules"},
    Option{"--enable-source-maps", "", "", "apply source maps to stack traces"},
    Option{"--entry-url", "", "", "read FILE as a URL"},
    Option{"--experimental-loader", "--loader", "MODULE", "not built; use module.registerHooks"},
    Option{"--experimental-print-required-tla", "", "", "show the await that makes a require() fail"},
    Option{"--experimental-import-text", "", "", "allow import with { type: 'text' }"},
    Option{"--experimental-wasm-modules", "", "", "accepted; this is the default"},
    Option{"--no-experimental-strip-types", "--no-strip-types", "", "accepted; this is the default"},
    Option{"--experimental-vm-modules", "", "", "enable vm's module classes"},
    Option{"--experimental-import-meta-resolve", "", "", "let import.meta.resolve take a parent"},
    Option{"--unhandled-rejections", "", "MODE", "throw, strict, warn, warn-with-error-code or none"},
    Option{"--abort-on-uncaught-exception", "", "", "abort instead of exiting"},
    Option{"--no-warnings", "", "", "print no warnings"},
    Option{"--disable-warning", "", "CODE", "print no warning of this code or type"},
    Option{"--redirect-warnings", "", "FILE", "append warnings to FILE"},
    Option{"--trace-warnings", "", "", "print warnings with their stacks"},
    Option{"--no-deprecation", "", "", "give no deprecation warnings"},
    Option{"--pending-deprecation", "", "", "warn of pending deprecations too"},
    Option{"--trace-deprecation", "", "", "print deprecation warnings with their stacks"},
    Option{"--throw-deprecation", "", "", "throw deprecation warnings"},
    Option{"--title", "", "TITLE", "set process.title"},
    Option{"--zero-fill-buffers", "", "", "clear the memory of every new Buffer"},
    Option{"--max-http-header-size", "", "BYTES", "the limit on an HTTP message's headers (default 16384)"},
    Option{"--insecure-http-parser", "", "", "accept HTTP messages that break the rules"},
    Option{"--use-env-proxy", "", "", "follow HTTP_PROXY, HTTPS_PROXY and NO_PROXY"},
    Option{"--no-use-env-proxy", "", "", "ignore NODE_USE_ENV_PROXY"},
    Option{"--tls-min-v1.0", "", "", "allow TLS 1.0 and later"},
    Option{"--tls-min-v1.1", "", "", "allow TLS 1.1 and later"},
    Option{"--tls-min-v1.2", "", "", "allow TLS 1.2 and later (the default)"},
    Option{"--tls-min-v1.3", "", "", "allow only TLS 1.3"},
    Option{"--tls-max-v1.2", "", "", "allow up to TLS 1.2"},
    Option{"--tls-max-v1.3", "", "", "allow up to TLS 1.3 (the default)"},
    Option{"--tls-cipher-list", "", "LIST", "the default ciphers for TLS"},
    Option{"--tls-keylog", "", "FILE", "append TLS secrets to FILE, for a protocol analyser"},
    Option{"--trace-tls", "", "", "print TLS records"},
    Option{"--use-system-ca", "", "", "accepted; the system's certificates are the default"},
    Option{"--use-openssl-ca", "", "", "the same"},
    Option{"--dns-result-order", "", "ORDER", "verbatim, ipv4first or ipv6first"},
    Option{"--no-network-family-autoselection", "", "", "connect to a host's first address only"},
    Option{"--network-family-autoselection-attempt-timeout", "", "MS", "how long to try each address"},
    Option{"--test-only", "", "", "run only the tests marked `only`"},
    Option{"--test-name-pattern", "", "REGEX", "run only the tests whose name matches"},
    Option{"--test-skip-pattern", "", "REGEX", "skip the tests whose name matches"},
    Option{"--test-force-exit", "", "", "exit when the tests end, whatever is still open"},
    Option{"--test-reporter-destination", "", "FILE", "report to stdout, stderr or a file"},
    Option{"--test-reporter", "", "NAME", "report tests as spec or tap"},
};

}  // namespace

std::span<const Option> option_table() { return kOptions; }

}  // namespace rondo
