/** The resources in an MHTML file, as Chromium writes one. Pure. */
import libqp from 'libqp';

export interface MhtmlPart {
  readonly url: string;
  readonly contentType?: string;
  readonly body: Buffer;
}

export function mhtmlParts(mhtml: Buffer): MhtmlPart[] {
  const text = mhtml.toString('latin1');
  const [, boundary] = /\sboundary="([^"]+)"/.exec(text) ?? [];
  return (boundary ? text.split(`\r\n--${boundary}`).slice(1) : []).flatMap((part) => {
    const end = part.indexOf('\r\n\r\n');
    const header = (name: string): string | undefined =>
      new RegExp(`^${name}: (.*)`, 'im').exec(part.slice(0, end))?.[1];
    const url = header('Content-Location');
    if (!url) return [];
    const encoded = part.slice(end + 4);
    const isBase64 = header('Content-Transfer-Encoding') === 'base64';
    const body = isBase64 ? Buffer.from(encoded, 'base64') : libqp.decode(encoded);
    return { url, contentType: header('Content-Type'), body };
  });
}
