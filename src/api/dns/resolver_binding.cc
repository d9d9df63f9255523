// c-ares channels for JavaScript (resolver_handle.ts).
#include "api/dns/channel.h"
#include "engine/binding.h"

namespace rondo::dns {
namespace {

// JavaScript holds it while it has queries.
struct ScriptChannel final : Native {
  std::shared_ptr<Channel> channel;
};

Result<std::unique_ptr<ScriptChannel>> open_channel(Loop& loop, int timeout_ms, int tries, int longest_timeout_ms) {
  auto handle = std::make_unique<ScriptChannel>();
  handle->channel =
      TRY(Channel::open(loop, {.timeout_ms = timeout_ms, .tries = tries, .longest_timeout_ms = longest_timeout_ms}));
  return handle;
}

Channel::Answer answer_through(Loop& loop, Callback callback) {
  return [&loop, callback = std::move(callback)](std::string_view failure,
                                                 std::vector<ResourceRecord> records) mutable {
    Request::answer_at_once(loop, [callback = std::move(callback), failure, records = std::move(records)]() mutable {
      callback(failure, std::move(records));
    });
  };
}

void query(Loop& loop, ScriptChannel& handle, const std::string& name, uint16_t type, Callback callback) {
  handle.channel->query(name, type, answer_through(loop, std::move(callback)));
}

void reverse(Loop& loop, ScriptChannel& handle, std::string_view ip, Callback callback) {
  handle.channel->reverse(ip, answer_through(loop, std::move(callback)));
}

void cancel(ScriptChannel& handle) { handle.channel->cancel(); }
std::string servers(ScriptChannel& handle) { return handle.channel->servers(); }

std::optional<std::string_view> set_servers(ScriptChannel& handle, const std::string& list) {
  return handle.channel->set_servers(list);
}

void set_local_addresses(ScriptChannel& handle, std::string_view ipv4, std::string_view ipv6) {
  handle.channel->set_local_addresses(ipv4, ipv6);
}

constexpr std::array kBindings{
    expose<open_channel, "openChannel", "timeout", "tries", "maxTimeout">,
    expose<query, "query", "channel", "name", "type", "callback">,
    expose<reverse, "reverse", "channel", "ip", "callback">,
    expose<cancel, "cancel", "channel">,
    expose<servers, "servers", "channel">,
    expose<set_servers, "setServers", "channel", "list">,
    expose<set_local_addresses, "setLocalAddresses", "channel", "ipv4", "ipv6">,
};

}  // namespace
}  // namespace rondo::dns

namespace rondo {
BindingTable resolver_binding() { return dns::kBindings; }
}  // namespace rondo
