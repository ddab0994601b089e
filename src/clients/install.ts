import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { applyPatch, createPatch } from 'diff';
import type { StatePaths } from '../config/paths.ts';
import { removePath } from '../support/locked-files.ts';
import { sha256 } from '../support/text.ts';
import { type Registration, withRegistry } from '../workspace/registry.ts';
import { unusedId } from '../workspace/repositories.ts';
import { type Place, SCOPES, type Scope } from './client.ts';
import { type Change, Plan } from './plan.ts';
import { type Install, type Receipts, readReceipts, recordedTarget, writeReceipts } from './receipts.ts';
import { hasScope, type Target, targetOf } from './targets.ts';
import { mentionsPith, realLocation, removeIfEmpty } from './user-file.ts';

export interface Job {
  plan: Plan;
  carryOut(): void;
}

export function setupJob(targets: Target[], paths: StatePaths): Job {
  const receipts = readReceipts(paths);
  const plan = new Plan();
  for (const target of targets) plan.add(target, 'apply');
  const root = plan.targets.find(({ registers }) => registers)?.registers;
  const registration = root ? newRegistration(root, registeredIn(paths)) : undefined;
  if (registration) plan.notes.push(`Register ${root} as ${registration.id}`);
  const carryOut = (): void => {
    for (const { id, project, edits, registers } of plan.targets) {
      let install = receipts.installs.find((other) => isSame(other, { id, project }));
      if (!install) {
        install = { id, project, files: [], registered: [] };
        receipts.installs.push(install);
      }
      for (const { purpose, file } of edits) {
        if (!install.files.some((known) => known.purpose === purpose && known.file === file))
          install.files.push({ purpose, file });
      }
      if (registers && registration) install.registered.push(registration);
    }
    for (const change of plan.changes) noteOriginal(receipts, change);
    // First, so that an interrupted run can be undone.
    writeReceipts(paths, receipts);
    plan.changes.forEach(write);
    if (registration) withRegistry(paths, (registry) => registry.register(registration.id, registration.root));
  };
  return { plan, carryOut };
}

/** With no scope: the user's files, this project's, and those of every other project that was set up. */
export function uninstallJob(ids: readonly string[], scope: Scope | undefined, place: Place, paths: StatePaths): Job {
  const receipts = readReceipts(paths);
  const scopes = scope ? [scope] : SCOPES.filter((one) => one === 'user' || place.root);
  const here = scopes.flatMap((one) =>
    ids.filter((id) => hasScope(id, one)).map((id) => targetOf(id, place, { scope: one })),
  );
  const chosen = receipts.installs.filter(
    (install) => ids.includes(install.id) && (!scope || here.some((target) => isSame(target, install))),
  );
  const stillUsed = receipts.installs.flatMap((install) =>
    chosen.includes(install) ? [] : install.files.map(({ file }) => file),
  );
  const recorded = chosen.map((install) => recordedTarget(install, place));
  const plan = new Plan();
  for (const target of [...recorded, ...here.filter((one) => !chosen.some((install) => isSame(one, install)))]) {
    const edits = target.edits.filter(({ file }) => mentionsPith(file) && !stillUsed.some(isSameFile(file)));
    plan.add({ ...target, edits }, 'revert');
  }
  for (const change of plan.changes) change.text = original(receipts, change);

  const undone = chosen.filter((install) => plan.targets.some((target) => isSame(target, install)));
  const present = registeredIn(paths);
  const registrations = undone
    .flatMap(({ registered }) => registered)
    .filter(({ id, root }) => present.some((other) => other.id === id && other.root === root));
  const repoIds = [...new Set(registrations.map(({ id }) => id))];
  plan.notes.push(...repoIds.map((id) => `Unregister ${id}`));
  const carryOut = (): void => {
    for (const change of plan.changes) {
      write(change);
      delete receipts.patches[change.file.path];
    }
    for (const path of receipts.made.toSorted((a, b) => b.length - a.length)) removeIfEmpty(path);
    for (const id of repoIds) withRegistry(paths, (registry) => registry.unregister(id));
    writeReceipts(paths, {
      ...receipts,
      installs: receipts.installs.filter((install) => !undone.includes(install)),
      made: receipts.made.filter((path) => existsSync(path)),
    });
  };
  return { plan, carryOut };
}

/** Removal cannot know that a container was there and empty, or that the last line had no end. */
function noteOriginal(receipts: Receipts, { file, text = '', edits }: Change): void {
  receipts.made = [...new Set([...receipts.made, ...file.missingPaths()])];
  if (file.text === undefined) return;
  const reverted = (whole: string): string => edits.reduce((rest, edit) => edit.revert(rest), whole);
  if (reverted(file.text) !== file.text) return;
  const left = reverted(text);
  if (left === file.text) return;
  receipts.patches[file.path] ??= {
    hash: sha256(left),
    patch: createPatch('', left, file.text, '', '', { context: 0 }),
  };
}

function original({ made, patches }: Receipts, { file, text = '' }: Change): string | undefined {
  if (made.includes(file.path)) return /^\s*(\{\})?\s*$/.test(text) ? undefined : text;
  const known = patches[file.path];
  const restored = known?.hash === sha256(text) && applyPatch(text, known.patch, { autoConvertLineEndings: false });
  return restored === false ? text : restored;
}

function write({ file, text, isInProject }: Change): void {
  if (text === undefined) removePath(file.path);
  else file.write(text, { isPrivate: !isInProject });
}

function newRegistration(root: string, registered: Registration[]): Registration | undefined {
  if (registered.some((other) => other.root === root)) return undefined;
  const name =
    basename(root)
      .match(/[\p{L}\p{N}][\p{L}\p{N}._-]*/gu)
      ?.join('-') ?? 'repository';
  return { id: unusedId(name.slice(0, 60), registered), root };
}

function registeredIn(paths: StatePaths): Registration[] {
  return withRegistry(paths, (registry) => registry.list());
}

function isSame(a: Pick<Install, 'id' | 'project'>, b: Pick<Install, 'id' | 'project'>): boolean {
  return a.id === b.id && a.project === b.project;
}

function isSameFile(file: string): (other: string) => boolean {
  return (other) => realLocation(other) === realLocation(file);
}
