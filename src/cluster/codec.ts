/**
 * Settings, visits and captures travel as structured clones, which keep bytes and whatever names and text a page
 * chose. JSON would lose the bytes, and MessagePack libraries rename or trip over keys such as `__proto__` and `toJSON`.
 */
import { deserialize, serialize } from 'node:v8';

/** A clone begins with the version of its format, which a release of Node may raise. */
export const CODEC_VERSION: number = serialize(null).readUInt8(1);

export const encode = (value: unknown): Buffer => serialize(value);

export const decode = <T>(encoded: Buffer): T => deserialize(encoded);

/** For a place that holds JSON: a job or a message. */
export const encodeAsText = (value: unknown): string => encode(value).toString('base64');

export const decodeText = <T>(encoded: string): T => decode(Buffer.from(encoded, 'base64'));
