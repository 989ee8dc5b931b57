/**
 * Each coordinator and worker listens on a channel of its own, so Redis knows who is there without a heartbeat.
 * A connection never reconnects: the visits under way on a broken one are given up, and the frontier retries them.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { QueueOptions } from 'bullmq';
import type { Redis } from 'ioredis';
import { CrawlError, causeOf } from '../errors.js';
import { clientFor } from './client.js';
import { ALL_KEYS, type Messages, prefixOf, sessionIdOfKey } from './protocol.js';

const CONNECT_TIMEOUT_MS = 10_000;
const REOPEN_EVERY_MS = 1000;

type Role = keyof Messages;

/** A Redis URL without its credentials. */
export const withoutCredentials = (url: string): string =>
  Object.assign(new URL(url), { username: '', password: '' }).href;

export class RedisConnection {
  readonly redis: Redis;
  readonly #listener: Redis;
  readonly #breaker = new AbortController();

  private constructor(private readonly url: string) {
    this.redis = clientFor(url);
    this.#listener = clientFor(url);
    // Every BullMQ object on the connection adds listeners to it.
    this.redis.setMaxListeners(0);
    for (const client of [this.redis, this.#listener]) {
      client.on('error', this.break).on('end', () => this.break(new Error('the connection was closed')));
    }
  }

  /** Throws a CrawlError that names the cause. */
  static async open(url: string, signal?: AbortSignal): Promise<RedisConnection> {
    const connection = new RedisConnection(url);
    const timer = setTimeout(
      () => connection.break(new Error(`no answer in ${CONNECT_TIMEOUT_MS / 1000} s`)),
      CONNECT_TIMEOUT_MS,
    );
    const close = (): void => connection.close();
    signal?.addEventListener('abort', close);
    await connection.#connect().catch(connection.break);
    signal?.removeEventListener('abort', close);
    clearTimeout(timer);
    if (connection.broken.aborted)
      throw new CrawlError(`cannot use Redis at ${withoutCredentials(url)}: ${connection.problem}`);
    return connection;
  }

  /** Tries until Redis is back, and throws after `timeoutMs`. Gives nothing if the signal aborts. */
  static async reopen(url: string, signal: AbortSignal, timeoutMs: number): Promise<RedisConnection | undefined> {
    const until = Date.now() + timeoutMs;
    while (await sleep(REOPEN_EVERY_MS, true, { signal }).catch(() => false)) {
      try {
        return await RedisConnection.open(url, signal);
      } catch (error) {
        if (Date.now() > until && !signal.aborted) throw new Error(`gave up waiting: ${causeOf(error)}`);
      }
    }
    return undefined;
  }

  /** Aborts with the first error. */
  get broken(): AbortSignal {
    return this.#breaker.signal;
  }

  /** Why it broke. Redis may quote the arguments of a command that it refuses, so the password is masked. */
  get problem(): string {
    const { password } = this.redis.options;
    const cause = causeOf(this.broken.reason);
    return password ? cause.replaceAll(password, '***') : cause;
  }

  readonly break = (error: unknown): void => {
    if (this.broken.aborted) return;
    this.#breaker.abort(error);
    this.redis.disconnect();
    this.#listener.disconnect();
  };

  close(): void {
    this.break(new Error('the connection was closed'));
  }

  /** For a session's BullMQ objects. Their version check is off because it writes to the console. */
  queueOptions(sessionId: string): QueueOptions & { prefix: string } {
    return { connection: this.redis, prefix: prefixOf(sessionId), skipVersionCheck: true };
  }

  /** Makes this id present, until `stopListening`. A connection listens for one id. */
  async listen<R extends Role>(role: R, id: string, onMessage: (message: Messages[R]) => void): Promise<void> {
    this.#listener.on('message', (_channel: string, text: string) => {
      try {
        onMessage(JSON.parse(text));
      } catch (error) {
        this.break(error);
      }
    });
    await this.#listener.subscribe(this.#channel(role, id));
  }

  async stopListening(): Promise<void> {
    await this.#listener.unsubscribe();
  }

  /** Messages arrive in order. One that cannot be sent breaks the connection. */
  async send<R extends Role>(role: R, id: string, message: Messages[R]): Promise<void> {
    await this.redis.publish(this.#channel(role, id), JSON.stringify(message)).catch(this.break);
  }

  /** The ids of those who listen. By the time it resolves, every message from those who have left has been handled. */
  async present(role: Role): Promise<Set<string>> {
    const prefix = this.#channel(role, '');
    const channels = (await this.redis.pubsub('CHANNELS', `${prefix}*`)) as string[];
    await this.#listener.ping();
    return new Set(channels.map((channel) => channel.slice(prefix.length)));
  }

  /** Deletes the keys of every session that is over. A session is present before it has keys. */
  async deleteStaleKeys(): Promise<void> {
    for await (const keys of this.redis.scanStream({ match: ALL_KEYS, count: 1000 }) as AsyncIterable<string[]>) {
      if (!keys.length) continue;
      const live = await this.present('session');
      const dead = keys.filter((key) => {
        const sessionId = sessionIdOfKey(key);
        return sessionId && !live.has(sessionId);
      });
      if (dead.length) await this.redis.unlink(dead);
    }
  }

  /** A replica, or a user without the right to our keys or channels, is refused here rather than halfway. */
  async #connect(): Promise<void> {
    await Promise.all([this.redis.connect(), this.#listener.connect()]);
    await this.redis.unlink(prefixOf('nobody'));
    await this.redis.publish(this.#channel('session', 'nobody'), '');
    await this.present('session');
  }

  /** Redis shares its channels among all its databases, so their names set one cluster apart from the next. */
  #channel(role: Role, id: string): string {
    return `dowser:${Number(new URL(this.url).pathname.slice(1))}:${role}:${id}`;
  }
}
