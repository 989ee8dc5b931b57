/** Finds the intermediate certificates that a server should have sent, as browsers do (RFC 5280, 4.2.2.1). */
import { X509Certificate } from 'node:crypto';

const MAX_INTERMEDIATES = 3;

const isSignedBy = (certificate: X509Certificate, issuer: X509Certificate): boolean =>
  issuer.ca && certificate.checkIssued(issuer) && certificate.verify(issuer.publicKey);

/** The certificates that lead from `leaf` to one of `roots`, as PEM. None unless every signature on the way holds. */
export async function missingIssuers(
  leaf: X509Certificate,
  roots: readonly string[],
  download: (url: string) => Promise<Buffer>,
): Promise<string[]> {
  const chain: X509Certificate[] = [];
  while (chain.length < MAX_INTERMEDIATES) {
    const last = chain.at(-1) ?? leaf;
    const url = /^CA Issuers - URI:(http:\S+)$/m.exec(last.infoAccess ?? '')?.[1];
    const issuer = url ? new X509Certificate(await download(url)) : undefined;
    // OpenSSL would take a self-signed one for a root.
    if (!issuer || !isSignedBy(last, issuer) || issuer.verify(issuer.publicKey)) break;
    chain.push(issuer);
    if (roots.some((root) => isSignedBy(issuer, new X509Certificate(root)))) return chain.map(String);
  }
  return [];
}
