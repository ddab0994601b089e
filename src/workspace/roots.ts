import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { PithError } from '../support/error.ts';
import { checkoutHolding } from './git.ts';
import { relativeInside } from './jail.ts';

/** The canonical form of `folder`, if Pith may index it. */
export function usableRoot(folder: string): string {
  const root = canonicalFolder(folder);
  const refusal = reasonToRefuse(root);
  if (refusal) {
    throw new PithError(
      'root_refused',
      `Pith does not index ${refusal}: it holds far more than one project, private files included. ` +
        'Start in a project folder, or name one with: pith register --repo-id ID --root DIR',
    );
  }
  return root;
}

/** The root for work in `folder`: the checkout that holds it, else the folder itself. */
export function implicitRoot(folder: string): string {
  const start = canonicalFolder(folder);
  const checkout = checkoutHolding(start);
  // A home directory kept in git (dotfiles) is not the project of the folders under it.
  return usableRoot(checkout && !reasonToRefuse(checkout) ? checkout : start);
}

export function canonicalFolder(folder: string): string {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new PithError('not_found', `${folder} is not a folder.`);
  }
  return realpathSync.native(folder);
}

function reasonToRefuse(root: string): string | undefined {
  if (dirname(root) === root) return 'a file-system root';
  const home = existsSync(homedir()) ? realpathSync.native(homedir()) : homedir();
  if (root === home) return 'a home directory';
  return relativeInside(root, home) === undefined ? undefined : 'a folder that holds a home directory';
}
