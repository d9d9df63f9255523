// readline.emitKeypressEvents: turns a stream's data into 'keypress' events, for as long as someone listens for them.
import type { Buffer } from '../buffer/buffer.ts';
import type { EventEmitter } from '../events/emitter.ts';
import { StringDecoder } from '../string_decoder/string_decoder.ts';
import { clearTimeout, setTimeout } from '../timers/timeouts.ts';
import { ESC, isIncomplete, keyOf } from './keys.ts';

/** What an interface tells the decoder, and learns from it. */
interface Consumer {
  escapeCodeTimeout?: number;
  /** False within pasted text, where a tab is only a tab. */
  isCompletionEnabled?: boolean;
  _sawKeyPress?: boolean;
}

const decoded = new WeakSet<EventEmitter>();

export function emitKeypressEvents(stream: EventEmitter, consumer: Consumer = {}): void {
  if (decoded.has(stream)) return;
  decoded.add(stream);
  const decoder = new StringDecoder('utf8');
  let pending = '';
  let escapeTimer: ReturnType<typeof setTimeout> | undefined;

  function emitPending(): void {
    const sequence = pending;
    pending = '';
    stream.emit('keypress', sequence[0] === ESC ? undefined : sequence, keyOf(sequence));
  }

  function onData(data: Buffer | string): void {
    if (stream.listenerCount('keypress') === 0) {
      stream.removeListener('data', onData);
      stream.on('newListener', onNewListener);
      return;
    }
    const characters = [...decoder.write(data)];
    if (characters.length === 0) return;
    clearTimeout(escapeTimer);
    consumer._sawKeyPress = characters.length === 1;
    for (const [index, character] of characters.entries()) {
      consumer.isCompletionEnabled = index === characters.length - 1;
      pending += character;
      if (!isIncomplete(pending)) emitPending();
    }
    // Only time tells the escape key from the start of a sequence.
    if (pending.endsWith(ESC)) escapeTimer = setTimeout(emitPending, consumer.escapeCodeTimeout ?? 500);
  }

  function onNewListener(type: unknown): void {
    if (type !== 'keypress') return;
    stream.on('data', onData);
    stream.removeListener('newListener', onNewListener);
  }

  if (stream.listenerCount('keypress') > 0) stream.on('data', onData);
  else stream.on('newListener', onNewListener);
}
