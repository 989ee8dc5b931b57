/**
 * Settings, visits and captures travel as structured clones, which keep bytes and whatever names and text a page
 * chose. JSON would lose the bytes, and MessagePack libraries rename or trip over keys such as `__proto__` and `toJSON`.
 */
import { deserialize, serialize } from 'node:v8';

/** A clone begins with the version of its format, which a release of Node may raise. */
export const PARCEL_FORMAT: number = serialize(null).readUInt8(1);

export const wrap = (value: unknown): Buffer => serialize(value);

export const unwrap = <T>(parcel: Buffer): T => deserialize(parcel);

/** For a place that holds JSON: a job or a message. */
export const wrapAsText = (value: unknown): string => wrap(value).toString('base64');

export const unwrapText = <T>(parcel: string): T => unwrap(Buffer.from(parcel, 'base64'));
