/** Certificates that are trusted beside the public authorities. */
import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { readText } from '../../config/files.js';
import { causeOf, UsageError } from '../../errors.js';

const pemBlocksOf = (text: string): string[] =>
  text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];

/** The certificates of a PEM file, or the one of a DER file, each as PEM. */
export function readCaFile(path: string): string[] {
  const blocks = pemBlocksOf(readText(path, 'CA file'));
  try {
    return (blocks.length ? blocks : [readFileSync(path)]).map((each) => new X509Certificate(each).toString());
  } catch (error) {
    throw new UsageError(`the CA file ${path} must hold certificates, as PEM or DER: ${causeOf(error)}`);
  }
}

/** Those of NODE_EXTRA_CA_CERTS. Node has already warned of a file that cannot be read. */
export function environmentCertificates(): string[] {
  try {
    return pemBlocksOf(readFileSync(process.env.NODE_EXTRA_CA_CERTS ?? '', 'utf8'));
  } catch {
    return [];
  }
}
