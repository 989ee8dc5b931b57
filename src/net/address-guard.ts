import ipaddr from 'ipaddr.js';
import pLimit from 'p-limit';
import { lookUp } from './lookup.js';

export type AddressKind = 'public' | 'loopback' | 'private' | 'link-local';
export const ALL_KINDS: readonly AddressKind[] = ['public', 'loopback', 'private', 'link-local'];

export interface Address {
  readonly address: string;
  readonly family: number;
  readonly kind: AddressKind;
}

/** Gives the addresses of a host name or literal. */
export type Resolver = (hostname: string, signal?: AbortSignal) => Promise<readonly Address[]>;

export class PrivateAddressError extends Error {
  override readonly name = 'PrivateAddressError';
}

export function kindOf(address: string): AddressKind {
  const parsed = ipaddr.process(address);
  const range = parsed.range();
  // NAT64 carries an IPv4 address in its last four bytes.
  if (range === 'rfc6052') return kindOf(parsed.toByteArray().slice(12).join('.'));
  if (range === 'unicast') return 'public';
  if (range === 'loopback' || range === 'unspecified') return 'loopback';
  return range === 'linkLocal' ? 'link-local' : 'private';
}

/** Browsers take `*.localhost` for loopback without asking DNS. */
const LOCALHOST = /(^|\.)localhost\.?$/;

/** A local proxy may answer every name from this range, and then take the connection to the real host itself. */
const FAKE_RANGE = /^198\.1[89]\./;
/** If this name has such an address too, they all stand for hosts elsewhere. */
const PUBLIC_NAME = 'example.com';

export function resolverOn(find: typeof lookUp): Resolver {
  const isFake = ({ address }: Pick<Address, 'address'>): boolean => FAKE_RANGE.test(address);
  return async (hostname, signal) => {
    const found = await find(LOCALHOST.test(hostname) ? 'localhost' : hostname, signal);
    const mayBeFake = found.some(isFake) && !ipaddr.isValid(hostname);
    const areFake = mayBeFake && (await find(PUBLIC_NAME, signal).catch(() => [])).some(isFake);
    return found.map((each) => ({ ...each, kind: areFake && isFake(each) ? 'public' : kindOf(each.address) }));
  };
}

export const systemResolver = resolverOn(lookUp);

export const unbracketed = (hostname: string): string => hostname.replace(/^\[|\]$/g, '');

/** The kind of a host that needs no lookup to tell. */
function literalKind(hostname: string): AddressKind | undefined {
  if (LOCALHOST.test(hostname)) return 'loopback';
  return ipaddr.isValid(unbracketed(hostname)) ? kindOf(unbracketed(hostname)) : undefined;
}

/** Looking up every name of a long seed list would hold up the start. Literal addresses always count. */
const SEED_NAMES_LOOKED_UP = 200;

/** Public addresses, and each kind of address that a seed has. Without a resolver, only literals count. */
export async function kindsOfSeeds(seeds: readonly string[], resolver?: Resolver): Promise<AddressKind[]> {
  const hosts = [...new Set(seeds.map((seed) => new URL(seed).hostname))];
  const names = hosts.filter((host) => !literalKind(host)).slice(0, SEED_NAMES_LOOKED_UP);
  const found = await pLimit(8).map(names, async (name) => (await resolver?.(name).catch(() => [])) ?? []);
  const kinds = [...hosts.flatMap((host) => literalKind(host) ?? []), ...found.flat().map(({ kind }) => kind)];
  return [...new Set<AddressKind>(['public', ...kinds])];
}

export class AddressGuard {
  constructor(
    readonly allowed: readonly AddressKind[],
    private readonly resolver: Resolver = systemResolver,
  ) {}

  /** It forbids nothing, and looks up names as any program does. */
  get isIdle(): boolean {
    return this.resolver === systemResolver && ALL_KINDS.every((kind) => this.allowed.includes(kind));
  }

  /** Throws if `hostname` is itself a forbidden address. Behind a proxy this is all that can be known. */
  checkLiteral(hostname: string): void {
    const kind = literalKind(hostname);
    if (kind && !this.allowed.includes(kind)) throw forbiddenAddress(hostname, kind);
  }

  /** The allowed addresses of a host. The caller must connect to these very ones: a second lookup could differ. */
  async resolve(hostname: string, signal?: AbortSignal): Promise<Address[]> {
    this.checkLiteral(hostname);
    const found = await this.resolver(unbracketed(hostname), signal);
    const allowed = found.filter(({ kind }) => this.allowed.includes(kind));
    if (!allowed.length) throw forbiddenAddress(hostname, found[0]?.kind ?? 'private');
    return allowed;
  }
}

const forbiddenAddress = (hostname: string, kind: AddressKind): PrivateAddressError =>
  new PrivateAddressError(`${hostname} is a ${kind} address; --allow-private lets the crawl reach it`);
