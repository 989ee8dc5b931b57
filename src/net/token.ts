/** The secret that a listener asks for when it cannot tell who connects. */
import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';

export const newToken = (): string => randomBytes(24).toString('hex');

export const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Takes the same time however much of the secret was right. */
export const isSameSecret = (given: string | undefined, wanted: string): boolean =>
  timingSafeEqual(digestOf(given ?? ''), digestOf(wanted));
