/** A proxy's address as people write it, such as `host:3128` or `socks5h://host`, as a URL. */
export function proxyUrlOf(input: string): string | undefined {
  const text = input.trim().replace(/^socks5h:/i, 'socks5:');
  const url = URL.parse(text.includes('://') ? text : `http://${text}`);
  return url?.hostname && /^(https?|socks5):$/.test(url.protocol) ? url.href : undefined;
}
