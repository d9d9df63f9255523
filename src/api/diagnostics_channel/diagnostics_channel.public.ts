import { Channel, type ChannelName, channel, hasSubscribers, type Subscriber } from './channel.ts';
import { tracingChannel } from './tracing_channel.ts';

export default {
  channel,
  hasSubscribers,
  subscribe: (name: ChannelName, subscription: Subscriber) => channel(name).subscribe(subscription),
  unsubscribe: (name: ChannelName, subscription: Subscriber) => channel(name).unsubscribe(subscription),
  tracingChannel,
  Channel,
};
