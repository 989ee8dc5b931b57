import { type ReactNode, useId, useState } from 'react';
import { useNavigate } from 'react-router';
import type { CrawlSummary } from '../../../workspace/workspace.js';
import { crawlPath, request, useAction } from '../api.js';
import { counted } from '../format.js';
import { Button } from '../parts/button.js';
import { Problem } from '../parts/notes.js';
import { crawlName, isUnderWay } from './phase.js';

const showModal = (dialog: HTMLDialogElement | null): void => dialog?.showModal();

function Confirmation({ crawl, onClose }: { crawl: CrawlSummary; onClose(): void }): ReactNode {
  const { run, isBusy, error } = useAction();
  const navigate = useNavigate();
  const titleId = useId();
  async function remove(): Promise<void> {
    await request(crawlPath(crawl.id), { method: 'DELETE' });
    await navigate('/', { replace: true });
  }
  return (
    <dialog ref={showModal} className="card" aria-labelledby={titleId} onClose={onClose}>
      <form method="dialog" className="stack">
        <h2 id={titleId}>Delete the crawl of {crawlName(crawl)}?</h2>
        <p>
          {isUnderWay(crawl) && 'It is stopped first. '}
          The folder {crawl.id} is deleted, with its {counted(crawl.saved, 'saved page')}. This cannot be undone.
        </p>
        <Problem error={error} />
        <div className="row">
          <button type="submit" className="button">
            Keep it
          </button>
          <Button look="danger" isBusy={isBusy} onPress={() => run(remove)}>
            Delete the crawl
          </Button>
        </div>
      </form>
    </dialog>
  );
}

export function DeleteButton({ crawl }: { crawl: CrawlSummary }): ReactNode {
  const [isAsking, setIsAsking] = useState(false);
  return (
    <>
      <Button onPress={() => setIsAsking(true)}>Delete…</Button>
      {isAsking && <Confirmation crawl={crawl} onClose={() => setIsAsking(false)} />}
    </>
  );
}
