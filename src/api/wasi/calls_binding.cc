// WASI's calls, each as (guest, memory, ...arguments). As in Node, wrong arguments give EINVAL and throw nothing.
#include <v8-wasm.h>

#include "api/wasi/guest.h"

namespace rondo {
namespace {

using wasi::Host;

// WebAssembly hands over an integer whose top bit is set as a negative one.
bool read(v8::Local<v8::Value> value, uint32_t& out) {
  if (!value->IsInt32() && !value->IsUint32()) return false;
  out = static_cast<int64_t>(value.As<v8::Number>()->Value());
  return true;
}

bool read(v8::Local<v8::Value> value, uint64_t& out) {
  if (!value->IsBigInt()) return false;
  out = value.As<v8::BigInt>()->Uint64Value();
  return true;
}

template <class... Ts>
int error_of(Host& host, Host::Status (Host::*call)(Ts...), const detail::CallInfo& info) {
  int next = 2;
  auto run = [&](Ts... values) {
    const bool are_valid = (read(info[next++], values) && ...);
    if (!are_valid || next != info.Length()) return EINVAL;
    const Host::Status status = (host.*call)(values...);
    return status ? 0 : status.error()->errnum;
  };
  return run(Ts{}...);
}

template <auto Call>
void enter(const detail::CallInfo& info) {
  Realm& realm = Realm::of(info.GetIsolate());
  const detail::ObservedCall observed(realm, &enter<Call>);
  Param<wasi::Guest> guest;
  if (!guest.load({realm, info[0], "guest"}) || !info[1]->IsWasmMemoryObject()) return;
  const v8::Local<v8::ArrayBuffer> buffer = info[1].As<v8::WasmMemoryObject>()->Buffer();
  Host& host = guest.get().host;
  host.memory = wasi::Memory({static_cast<uint8_t*>(buffer->Data()), buffer->ByteLength()});
  info.GetReturnValue().Set(int32_t{wasi::wasi_errno(error_of(host, Call, info))});
}

template <auto Call, Name Js>
constexpr Binding system_call{.name = Js.text, .call = &enter<Call>};

constexpr std::array kBindings{
    system_call<&Host::args_get, "args_get">,
    system_call<&Host::args_sizes_get, "args_sizes_get">,
    system_call<&Host::clock_res_get, "clock_res_get">,
    system_call<&Host::clock_time_get, "clock_time_get">,
    system_call<&Host::environ_get, "environ_get">,
    system_call<&Host::environ_sizes_get, "environ_sizes_get">,
    system_call<&Host::fd_advise, "fd_advise">,
    system_call<&Host::fd_allocate, "fd_allocate">,
    system_call<&Host::fd_close, "fd_close">,
    system_call<&Host::fd_datasync, "fd_datasync">,
    system_call<&Host::fd_fdstat_get, "fd_fdstat_get">,
    system_call<&Host::fd_fdstat_set_flags, "fd_fdstat_set_flags">,
    system_call<&Host::fd_fdstat_set_rights, "fd_fdstat_set_rights">,
    system_call<&Host::fd_filestat_get, "fd_filestat_get">,
    system_call<&Host::fd_filestat_set_size, "fd_filestat_set_size">,
    system_call<&Host::fd_filestat_set_times, "fd_filestat_set_times">,
    system_call<&Host::fd_pread, "fd_pread">,
    system_call<&Host::fd_prestat_dir_name, "fd_prestat_dir_name">,
    system_call<&Host::fd_prestat_get, "fd_prestat_get">,
    system_call<&Host::fd_pwrite, "fd_pwrite">,
    system_call<&Host::fd_read, "fd_read">,
    system_call<&Host::fd_readdir, "fd_readdir">,
    system_call<&Host::fd_renumber, "fd_renumber">,
    system_call<&Host::fd_seek, "fd_seek">,
    system_call<&Host::fd_sync, "fd_sync">,
    system_call<&Host::fd_tell, "fd_tell">,
    system_call<&Host::fd_write, "fd_write">,
    system_call<&Host::path_create_directory, "path_create_directory">,
    system_call<&Host::path_filestat_get, "path_filestat_get">,
    system_call<&Host::path_filestat_set_times, "path_filestat_set_times">,
    system_call<&Host::path_link, "path_link">,
    system_call<&Host::path_open, "path_open">,
    system_call<&Host::path_readlink, "path_readlink">,
    system_call<&Host::path_remove_directory, "path_remove_directory">,
    system_call<&Host::path_rename, "path_rename">,
    system_call<&Host::path_symlink, "path_symlink">,
    system_call<&Host::path_unlink_file, "path_unlink_file">,
    system_call<&Host::poll_oneoff, "poll_oneoff">,
    system_call<&Host::proc_raise, "proc_raise">,
    system_call<&Host::random_get, "random_get">,
    system_call<&Host::sched_yield, "sched_yield">,
    system_call<&Host::sock_accept, "sock_accept">,
    system_call<&Host::sock_recv, "sock_recv">,
    system_call<&Host::sock_send, "sock_send">,
    system_call<&Host::sock_shutdown, "sock_shutdown">,
};

}  // namespace

BindingTable calls_binding() { return kBindings; }

}  // namespace rondo
