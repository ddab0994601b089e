import type { IncomingHttpHeaders } from 'node:http';
import type { Writable } from 'node:stream';
import { extension, PerMessageDeflate, Receiver } from 'ws';
import { MAX_BODY_BYTES } from './encodings.ts';

// ws exports these, and its type package leaves them out.
declare module 'ws' {
  export const extension: { parse(header: string): Record<string, object[] | undefined> };
  export const PerMessageDeflate: new (options: { maxPayload: number }) => { accept(offers: object[]): void };
  export const Receiver: new (options: { maxPayload: number; extensions: object }) => Writable;
}

const DEFLATE = 'permessage-deflate';

/**
 * Gives the reader of a copy of what a WebSocket server sends after the handshake that had these headers. Frames that
 * it cannot read end the reading, and never the connection.
 */
export function messageReader(
  headers: IncomingHttpHeaders,
  onMessage: (text: string) => void,
): (bytes: Buffer) => void {
  try {
    const maxPayload = MAX_BODY_BYTES;
    const agreed = headers['sec-websocket-extensions'];
    const offers = agreed && extension.parse(agreed)[DEFLATE];
    const deflate = new PerMessageDeflate({ maxPayload });
    if (offers) deflate.accept(offers);
    const receiver = new Receiver({ maxPayload, extensions: offers ? { [DEFLATE]: deflate } : {} })
      .on('message', (data: Buffer) => onMessage(data.toString()))
      .on('error', () => {});
    // It may keep or change what it is given.
    return (bytes) => void (receiver.writable && receiver.write(Buffer.from(bytes)));
  } catch {
    return () => {};
  }
}
