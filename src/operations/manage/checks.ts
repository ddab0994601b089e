import { accessSync, constants, existsSync } from 'node:fs';
import { release } from 'node:os';
import { dirname } from 'node:path';
import { messageOf } from '../../support/error.ts';
import { VERSION } from '../../support/package.ts';
import { plural } from '../../support/text.ts';
import { runGit } from '../../workspace/git.ts';
import { wslAdvice } from '../../workspace/wsl.ts';
import type { Call } from '../call.ts';
import { checkEmbeddings } from '../embeddings/check.ts';
import { describeMisses } from '../shell/check.ts';

export interface Finding {
  check: string;
  status: 'ok' | 'warning' | 'error';
  message: string;
  fix?: string;
}

type Outcome = Omit<Finding, 'check'>;

interface Check {
  name: string;
  /** The fix for an error that `run` throws. */
  fix: string;
  run(call: Call, repoId: string | undefined): Promise<Outcome> | Outcome;
}

const ok = (message: string): Outcome => ({ status: 'ok', message });
const warning = (message: string, fix: string): Outcome => ({ status: 'warning', message, fix });

const CHECKS: Check[] = [
  {
    name: 'runtime',
    fix: 'Install Node 20.19 or later.',
    run() {
      const [major, minor] = process.versions.node.split('.').map(Number);
      if (major < 20 || (major === 20 && minor < 19)) throw new Error(`Node ${process.version} is too old.`);
      return ok(`Pith ${VERSION} on Node ${process.version}, ${process.platform} ${process.arch}`);
    },
  },
  {
    name: 'git',
    fix: 'Install git.',
    async run() {
      const version = await runGit('.', ['--version']);
      return version
        ? ok(version.toString().trim())
        : warning('git cannot be run, so tracked files that match an ignore rule are missed.', this.fix);
    },
  },
  {
    name: 'config',
    fix: 'Correct or remove that line.',
    run({ engine: { configFile } }) {
      configFile.current();
      return ok(existsSync(configFile.path) ? configFile.path : `${configFile.path} does not exist; defaults apply`);
    },
  },
  {
    name: 'permissions',
    fix: 'Make that folder writable, or set PITH_HOME to one that is.',
    async run({ engine: { paths } }) {
      const folders = [paths.data, paths.cache, paths.state];
      for (const folder of folders) accessSync(nearestExisting(folder), constants.W_OK);
      const { harden } = await import('../../storage/harden.ts');
      const { exposed } = harden(paths, { repair: false });
      if (exposed.length === 0) return ok('stored state is writable and owner-only');
      const [{ path, cause }] = exposed;
      return warning(
        `Other users may have access to ${plural(exposed.length, 'path')}, such as ${path}${cause ? ` (${cause})` : ''}.`,
        'pith harden',
      );
    },
  },
  {
    name: 'stores',
    fix: 'Stop Pith, then put back a copy of that file or move it away.',
    async run({ engine }) {
      const { checkStores } = await import('./stores.ts');
      return ok(`no damage in ${checkStores(engine.paths).join(', ')}`);
    },
  },
  {
    name: 'workspace',
    fix: 'Start in a project folder, or run: pith register --repo-id ID --root DIR',
    run(call, repoId) {
      const { id, root } = call.repositories.find(repoId);
      const advice = wslAdvice(root, process.platform, release());
      return advice ? warning(advice.problem, advice.fix) : ok(id);
    },
  },
  {
    name: 'index',
    fix: 'Mend the errors above, then run: pith index --full',
    async run(call, repoId) {
      const { index, snapshot } = await call.open(repoId);
      if (index.discardIfDamaged())
        return warning('The index was damaged and has been discarded.', 'The next call rebuilds it.');
      if (snapshot.files.length === 0)
        return warning('No file is indexed.', 'See which were skipped with: pith status');
      const freshness = index.isWatched ? 'watching for changes' : 'rescanning at each call';
      return ok(`${plural(snapshot.files.length, 'file')}, ${freshness}`);
    },
  },
  {
    name: 'clients',
    fix: 'Mend that file, then run: pith setup',
    async run({ engine, session }) {
      const { currentPlace } = await import('../../clients/client.ts');
      const { clientFaults } = await import('../../clients/faults.ts');
      const faults = clientFaults(currentPlace(session.folder), engine.paths);
      if (faults.length === 0) return ok('no config names a path that is gone');
      return warning(
        faults.map(({ message }) => message).join(' '),
        [...new Set(faults.map(({ fix }) => fix))].join('; '),
      );
    },
  },
  { name: 'embeddings', fix: 'Mend the errors above.', run: checkEmbeddings },
  {
    name: 'shell',
    fix: 'Make the state folder readable.',
    run: async ({ engine }) => ok(await describeMisses(engine.paths)),
  },
];

export async function runChecks(call: Call, repoId: string | undefined): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const check of CHECKS) {
    try {
      findings.push({ check: check.name, ...(await check.run(call, repoId)) });
    } catch (error) {
      findings.push({ check: check.name, status: 'error', message: messageOf(error), fix: check.fix });
    }
  }
  return findings;
}

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}
