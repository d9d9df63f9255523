// Streams that JavaScript feeds.
#include "api/tls/relay.h"
#include "engine/binding.h"

namespace rondo::tls {
namespace {

std::unique_ptr<Relay> new_relay(net::IoState& io, Callback on_demand) {
  return std::make_unique<Relay>(io, std::move(on_demand));
}

constexpr std::array kBindings{
    expose<new_relay, "newRelay", "onDemand">,
    expose<&Relay::receive, "receive", "relay", "chunk">,
    expose<&Relay::receive_end, "receiveEnd", "relay">,
    expose<&Relay::receive_close, "receiveClose", "relay">,
    expose<&Relay::written, "written", "relay", "status">,
    expose<&Relay::was_shut_down, "wasShutDown", "relay">,
    expose<&Relay::take_output, "takeOutput", "relay">,
};

}  // namespace
}  // namespace rondo::tls

namespace rondo {
BindingTable relay_binding() { return tls::kBindings; }
}  // namespace rondo
