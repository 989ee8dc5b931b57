import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../dist/store/database.js';
import { GroupCommit } from '../../dist/store/group-commit.js';
import { scratch } from '../rig/scratch.js';

function openStore() {
  const writer = Database.create(scratch());
  const reader = Database.open(writer.dir);
  onTestFinished(() => [reader, writer].forEach((db) => void db.close()));
  return {
    commits: new GroupCommit(writer),
    write: (json: string) => writer.sql('INSERT INTO items (json) VALUES (?)').run(json).lastInsertRowid,
    committed: () => reader.sql('SELECT json FROM items').pluck().all(),
  };
}

test('writes that arrive together are committed together, before any is announced', async () => {
  const { commits, write, committed } = openStore();
  const first = commits.add(() => write('1')).then((id) => [id, committed()]);
  const second = commits.add(() => [write('2'), committed()]);
  expect(await Promise.all([first, second])).toEqual([
    [1, ['1', '2']],
    [2, []],
  ]);
});

test('a write that fails takes its group with it, and no later one', async () => {
  const { commits, write, committed } = openStore();
  const group = await Promise.allSettled([commits.add(() => write('1')), commits.add(() => write(null))]);
  expect(group.map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  await commits.add(() => write('3'));
  expect(committed()).toEqual(['3']);
});
