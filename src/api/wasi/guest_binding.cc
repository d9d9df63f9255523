// Sets up what a guest may reach.
#include <uv.h>

#include "api/wasi/guest.h"

namespace rondo {
namespace {

using Strings = std::vector<std::string>;
// WASI's number for it, and its name.
using SetUpError = std::pair<uint16_t, const char*>;

std::variant<std::unique_ptr<wasi::Guest>, SetUpError> create(Strings arguments, Strings environment,
                                                              std::vector<int32_t> streams, Strings folder_names,
                                                              std::vector<Path> folders) {
  auto guest = std::make_unique<wasi::Guest>();
  guest->host.arguments = std::move(arguments);
  guest->host.environment = std::move(environment);
  Result<void> status;
  for (size_t i = 0; status && i < streams.size(); ++i) status = guest->host.add_stream(streams[i]);
  for (size_t i = 0; status && i < std::min(folders.size(), folder_names.size()); ++i) {
    status = guest->host.add_folder(folder_names[i], folders[i]);
  }
  if (status) return guest;
  return SetUpError{wasi::wasi_errno(status.error()->errnum), uv_err_name(-status.error()->errnum)};
}

bool is_memory(v8::Local<v8::Value> value) { return value->IsWasmMemoryObject(); }

constexpr std::array kBindings{
    expose<create, "create", "args", "env", "streams", "names", "preopens">,
    expose<is_memory, "isMemory", "value">,
};

}  // namespace

BindingTable guest_binding() { return kBindings; }

}  // namespace rondo
