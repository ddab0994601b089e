import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';

test.each([false, true])('a dry run counts what the real run then finds (verify_hashes: %s)', async (verify_hashes) => {
  const project = new Project({
    'same.py': 'a = 1\n',
    'edited.py': 'b = 1\n',
    'gone.py': 'c = 1\n',
    'image.bin': '\0',
  });
  await project.snapshot();
  project.write({ 'same.py': 'a = 1\n', 'edited.py': 'b = 2\n', 'new.py': 'd = 1\n' });
  project.remove('gone.py');
  for (const dry_run of [true, true, false]) {
    const { structured } = await project.call('reindex', { verify_hashes, dry_run });
    expect(structured).toMatchObject({ added: 1, changed: 1, removed: 1 });
  }
});
