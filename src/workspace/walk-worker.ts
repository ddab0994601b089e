import { parentPort, workerData } from 'node:worker_threads';
import { asPithError } from '../support/error.ts';
import type { WalkResult } from './threaded-tree.ts';
import { Tree } from './tree.ts';

async function walk(root: string): Promise<WalkResult> {
  try {
    const tree = new Tree(root, { watch: false });
    await tree.refresh();
    // One text and one array cross between threads several times faster than a map.
    return {
      paths: [...tree.files.keys()].join('\0'),
      stamps: new Float64Array(tree.files.values()),
      skipped: tree.skipped,
    };
  } catch (error) {
    const { code, message } = asPithError(error);
    return { code, message };
  }
}

void walk(workerData as string).then((result) => parentPort?.postMessage(result));
