/** Routers ask this before they fetch other pages ahead. The server is not told, so it sends what it always does. */
const { NetworkInformation } = globalThis as { NetworkInformation?: { prototype: object } };
if (NetworkInformation) Object.defineProperty(NetworkInformation.prototype, 'saveData', { get: () => true });

export {};
