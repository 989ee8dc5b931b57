/** Hands the agent the closed shadow roots that a document's HTML declared, which no script can reach. */
import type { Tab } from '../tab/tab.js';
import type { World } from '../tab/worlds.js';

interface DomNode {
  readonly backendNodeId: number;
  readonly shadowRootType?: string;
  readonly children?: readonly DomNode[];
  readonly shadowRoots?: readonly DomNode[];
}

const closedRootsIn = (node: DomNode): DomNode[] => [
  ...(node.shadowRootType === 'closed' ? [node] : []),
  ...[...(node.shadowRoots ?? []), ...(node.children ?? [])].flatMap(closedRootsIn),
];

/** `html` is the document as it was read. */
export async function exposeClosedRoots({ cdp }: Pick<Tab, 'cdp'>, world: World, html: string): Promise<void> {
  if (!html.includes('shadowrootmode="closed"')) return;
  const { node } = await cdp.send('DOM.describeNode', { objectId: world.documentId, depth: -1, pierce: true });
  for (const { backendNodeId } of closedRootsIn(node)) {
    const { objectId } = (await cdp.send('DOM.resolveNode', { backendNodeId, executionContextId: world.id })).object;
    await cdp.send('Runtime.callFunctionOn', {
      objectId,
      functionDeclaration: 'function () { dowser.adoptRoot(this) }',
    });
  }
}
