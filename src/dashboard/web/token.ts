/** The dashboard's token. Local storage belongs to one port, whereas a cookie goes to every server of the machine. */

const KEY = 'token';

/** A header cannot carry every character, and no token has those that it cannot. */
export const keepToken = (token: string): void => localStorage.setItem(KEY, token.trim().replace(/[^!-~]/g, '?'));

export function tokenHeader(): Record<string, string> {
  const token = localStorage.getItem(KEY);
  return token ? { Authorization: `Bearer ${token}` } : {};
}

/** Takes the token out of the address that `dowser ui` has printed, and says whether there was one. */
export function takeTokenFromAddress(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get(KEY);
  if (!token) return false;
  keepToken(token);
  history.replaceState(history.state, '', location.pathname + location.search);
  return true;
}
