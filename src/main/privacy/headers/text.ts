/** A growing byte buffer that is reused: set `length` to 0 to start again. */
export class Text {
  bytes = Buffer.allocUnsafeSlow(64 * 1024);
  view = new DataView(this.bytes.buffer);
  length = 0;

  /** Makes sure that `count` more bytes fit. The other methods count on it. */
  reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const grown = Buffer.allocUnsafeSlow(Math.ceil(1.5 * (this.length + count)));
    this.bytes.copy(grown, 0, 0, this.length);
    this.bytes = grown;
    this.view = new DataView(grown.buffer);
  }

  byte(value: number): void {
    this.bytes[this.length++] = value;
  }

  ascii(text: string): void {
    for (let at = 0; at < text.length; at++) this.byte(text.charCodeAt(at));
  }

  number(value: number): void {
    if (value >= 10) this.number(Math.floor(value / 10));
    this.byte(0x30 + (value % 10));
  }

  /** By hand, because `Buffer.copy` allocates an object on every call. */
  copy(from: DataView, start: number, end: number): void {
    const { view } = this;
    let to = this.length;
    let at = start;
    for (; at + 4 <= end; at += 4, to += 4) view.setInt32(to, from.getInt32(at, true), true);
    for (; at < end; at++, to++) view.setUint8(to, from.getUint8(at));
    this.length = to;
  }
}
