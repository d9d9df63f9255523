// Reads the HTML Standard's text/event-stream, however its text is cut.

export interface ServerEvent {
  type: string;
  data: string;
}

export class EventStreamParser {
  /** As of the last whole event. */
  lastEventId = '';
  reconnectionMs = 3000;
  #id = '';
  #type = '';
  #data: string | undefined = undefined;
  #line = '';
  #followsReturn = false;

  /** Forgets what a connection left unfinished. */
  restart(): void {
    this.#id = this.lastEventId;
    this.#type = this.#line = '';
    this.#data = undefined;
    this.#followsReturn = false;
  }

  *read(text: string): Generator<ServerEvent, void> {
    if (text === '') return;
    const [first, ...others] = (this.#followsReturn && text[0] === '\n' ? text.slice(1) : text).split(/\r\n?|\n/);
    this.#followsReturn = text.endsWith('\r');
    this.#line += first;
    for (const next of others) {
      const line = this.#line;
      this.#line = next;
      if (line === '') yield* this.#endEvent();
      else this.#takeField(line);
    }
  }

  #endEvent(): ServerEvent[] {
    const events = this.#data === undefined ? [] : [{ type: this.#type || 'message', data: this.#data }];
    this.lastEventId = this.#id;
    this.#type = '';
    this.#data = undefined;
    return events;
  }

  #takeField(line: string): void {
    const colon = line.indexOf(':');
    const name = colon < 0 ? line : line.slice(0, colon);
    const value = colon < 0 ? '' : line.slice(colon + (line[colon + 1] === ' ' ? 2 : 1));
    if (name === 'data') this.#data = this.#data === undefined ? value : `${this.#data}\n${value}`;
    else if (name === 'event') this.#type = value;
    else if (name === 'id' && !value.includes('\0')) this.#id = value;
    else if (name === 'retry' && /^\d+$/.test(value)) this.reconnectionMs = Math.min(Number(value), 2 ** 31 - 1);
  }
}
