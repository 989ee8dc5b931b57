// A private authority, and HTTPS sites on loopback whose certificates it has signed.
import { webcrypto } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { type AddressInfo, connect } from 'node:net';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import * as x509 from '@peculiar/x509';
import { onTestFinished } from './cleanup.js';
import { scratch } from './scratch.js';

const KEY_TYPE = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

export interface Certified {
  certificate: x509.X509Certificate;
  keys: CryptoKeyPair;
}

/** With `hosts` it is a server's certificate, and without them an authority's. With no `issuer` it signs itself. */
export async function certify(name: string, given: { issuer?: Certified; hosts?: string[]; issuerUrl?: string } = {}) {
  const { issuer, hosts, issuerUrl } = given;
  const keys = (await webcrypto.subtle.generateKey(KEY_TYPE, true, ['sign', 'verify'])) as CryptoKeyPair;
  const names = hosts?.map((value) => ({ type: /^[\d.]+$/.test(value) ? 'ip' : 'dns', value }) as const);
  const certificate = await x509.X509CertificateGenerator.create({
    subject: `CN=${name}`,
    issuer: issuer?.certificate.subject ?? `CN=${name}`,
    notBefore: new Date(Date.now() - 3_600_000),
    publicKey: keys.publicKey,
    signingKey: (issuer?.keys ?? keys).privateKey,
    signingAlgorithm: KEY_TYPE,
    extensions: [
      new x509.BasicConstraintsExtension(!hosts),
      ...(names ? [new x509.SubjectAlternativeNameExtension(names)] : []),
      ...(issuerUrl ? [new x509.AuthorityInfoAccessExtension({ caIssuers: [issuerUrl] })] : []),
    ],
  });
  return { certificate, keys };
}

export function pemFileOf({ certificate }: Certified) {
  const path = join(scratch(), 'ca.pem');
  writeFileSync(path, String(certificate));
  return path;
}

/** Puts TLS before a server on loopback. It sends its own certificate alone. */
export async function overTls(inner: { port: number }, { certificate, keys }: Certified, host = '127.0.0.1') {
  const key = x509.PemConverter.encode(await webcrypto.subtle.exportKey('pkcs8', keys.privateKey), 'PRIVATE KEY');
  const server = createServer({ key, cert: String(certificate) }, (client) => {
    const plain = connect(inner.port, '127.0.0.1').on('error', () => client.destroy());
    client.on('error', () => {}).on('close', () => plain.destroy());
    client.pipe(plain).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address() as AddressInfo;
  return { port, url: (path = '/') => `https://${host}:${port}${path}` };
}
