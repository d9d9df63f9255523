// Cuts text into lines as it arrives. Each piece is searched once, so a very long line costs no more than its length.

const anyEnding = /\r\n?|[\n\u2028\u2029]/;

export class LineSplitter {
  /** The start of a line whose end has not arrived. */
  partial = '';
  /** When a piece last ended in '\r', whose '\n' may open the next one; 0 if it did not. */
  returnSeenAt = 0;

  /** Returns the lines that `piece` completes. */
  split(piece: string, crlfDelay: number): string[] {
    if (piece === '') return [];
    const text = this.endsReturn(crlfDelay) && piece[0] === '\n' ? piece.slice(1) : piece;
    // Splitting on one character is several times faster, and each of these searches is a memchr or less.
    const isPlain = !text.includes('\r') && !text.includes('\u2028') && !text.includes('\u2029');
    const lines = text.split(isPlain ? '\n' : anyEnding);
    lines[0] = this.partial + lines[0];
    this.partial = lines.pop() as string;
    if (!isPlain && text.endsWith('\r')) this.returnSeenAt = Date.now();
    return lines;
  }

  /** Whether a '\n' now would belong to the '\r' before it. Forgets that '\r'. */
  endsReturn(crlfDelay: number): boolean {
    const seenAt = this.returnSeenAt;
    this.returnSeenAt = 0;
    return seenAt !== 0 && Date.now() - seenAt <= crlfDelay;
  }
}

export const splitLines = (text: string): string[] => text.split(anyEnding);
