import { limits, messageOf, ShirabeError } from '@shirabe/contracts';
import type { FastifyInstance } from 'fastify';

const utf8 = new TextDecoder('utf-8', { fatal: true });

const QUOTE = 0x22;
const [BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('\\[]{}');

function endOfString(json: Buffer, start: number): number {
  for (let at = json.indexOf(QUOTE, start + 1); at >= 0; at = json.indexOf(QUOTE, at + 1)) {
    let escapes = 0;
    while (json[at - 1 - escapes] === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return at;
  }
  return json.length;
}

/** Told from the bytes, as parsing a large body of nothing but brackets would take gigabytes. */
export function isTooDeep(json: Buffer): boolean {
  for (let at = 0, depth = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) at = endOfString(json, at);
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
    else if ((byte === OPEN_LIST || byte === OPEN_OBJECT) && ++depth > limits.bodyDepth) return true;
  }
  return false;
}

/** Fastify's own parser turns bytes that aren't UTF-8 into garbled text, and doesn't say where JSON is broken. */
export function readJsonBodies(fastify: FastifyInstance): void {
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_request, body: Buffer, done) => {
    if (isTooDeep(body)) {
      done(
        new ShirabeError('invalid_request', `The body is nested over ${limits.bodyDepth} deep. Flatten it.`),
      );
      return;
    }
    try {
      done(null, body.length === 0 ? undefined : JSON.parse(utf8.decode(body)));
    } catch (cause) {
      done(
        new ShirabeError('invalid_request', `The body is not JSON in UTF-8: ${messageOf(cause)}`, { cause }),
      );
    }
  });
}
