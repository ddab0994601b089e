import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { groupBy } from '../../src/support/collections.ts';
import { type CorpusOptions, corpusOptions, eachCorpus, type TrueSite } from '../support/call-sites.ts';
import { CODEGRAPH_ENV, PITH, Sandbox } from '../support/sandbox.ts';
import type { Suite } from '../support/suite.ts';

/** What a tool says of one call. */
interface Claim {
  path: string;
  line: number;
  name: string;
  target: { path: string; line: number; symbol: string } | null;
  /** Set for a class, which then also stands for its constructors. */
  classEnd?: number;
}

// How far a name may stand below the start of its call, or of its declaration.
const MAX_LINES_BELOW = 12;

export const suite: Suite<CorpusOptions & { codegraph?: string; misses?: boolean }> = {
  description: "Compare call targets with each language's compiler.",
  options: (command) =>
    corpusOptions(command)
      .option('--codegraph <program>', "The path of codegraph's command")
      .option('--misses', 'Print each site that Pith gets wrong or misses'),
  async run(options, log) {
    for (const { language, root, sites } of eachCorpus(options)) {
      const sandbox = new Sandbox(join(options.cache, 'pith'));
      const record = (tool: string, claims: Claim[], report?: (miss: string) => void): void =>
        log.add({ set: `${language} ${basename(root)}`, tool, metrics: score(root, sites, claims, report) });
      const run = { cwd: root, env: sandbox.env, encoding: 'utf8', maxBuffer: 2 ** 30 } as const;
      const lines = execFileSync(process.execPath, [PITH, 'graph'], run).split('\n').filter(Boolean);
      const claims = lines.map((line) => JSON.parse(line) as Claim);
      record('pith', claims, options.misses ? console.log : undefined);
      if (options.codegraph) record('codegraph', codegraphClaims(resolve(options.codegraph), sandbox, root, sites));
    }
  },
};

function keyOf({ path, line, name }: Claim | TrueSite): string {
  return `${path}:${line} ${name}`;
}

/** Precision is over the claims at sites that the compiler resolves; recall, over calls of the repository's definitions. */
function score(
  root: string,
  sites: TrueSite[],
  claims: Claim[],
  report?: (miss: string) => void,
): Record<string, number> {
  const texts = new Map<string, string[]>();
  const linesOf = (path: string): string[] => {
    if (!texts.has(path)) texts.set(path, readFileSync(join(root, path), 'utf8').split('\n'));
    return texts.get(path) as string[];
  };
  const agrees = ({ target, classEnd }: Claim, { targets }: TrueSite): boolean => {
    if (!target) return false;
    const name = target.symbol.slice(target.symbol.lastIndexOf('.') + 1);
    const head = linesOf(target.path).slice(target.line - 1, target.line + MAX_LINES_BELOW);
    const nameLine =
      target.line +
      Math.max(
        0,
        head.findIndex((text) => text.includes(name)),
      );
    return targets.some(
      ([path, line]) => path === target.path && line >= target.line && line <= (classEnd ?? nameLine),
    );
  };
  const [truth, claimed] = [groupBy(sites, keyOf), groupBy(claims, keyOf)];
  const judged = claims.filter((claim) => claim.target && truth.has(keyOf(claim)));
  const wrong = judged.filter((claim) => !truth.get(keyOf(claim))?.some((site) => agrees(claim, site)));
  const wanted = sites.filter(({ isDefined }) => isDefined);
  const missed = wanted.filter((site) => !claimed.get(keyOf(site))?.some((claim) => agrees(claim, site)));
  const show = (label: string, site: Claim | TrueSite): void => {
    const said = claimed.get(keyOf(site))?.[0];
    const details = [truth.get(keyOf(site))?.[0].targets[0], said?.target ?? (said as { status?: string })?.status];
    report?.(
      `${label} ${keyOf(site)} ${JSON.stringify(details)} ${linesOf(site.path)[site.line - 1].trim().slice(0, 120)}`,
    );
  };
  for (const claim of wrong) show('wrong', claim);
  for (const site of missed) show('missed', site);
  return {
    calls: wanted.length,
    precision: 1 - wrong.length / judged.length,
    recall: 1 - missed.length / wanted.length,
  };
}

function codegraphClaims(program: string, sandbox: Sandbox, root: string, sites: TrueSite[]): Claim[] {
  const cwd = sandbox.copyOf(root);
  execFileSync(program, ['init', '-y'], { cwd, env: { ...sandbox.env, ...CODEGRAPH_ENV }, stdio: 'ignore' });
  const database = new DatabaseSync(join(cwd, '.codegraph', 'codegraph.db'));
  type Row = {
    path: string;
    line: number;
    written: string | null;
    file: string;
    start: number;
    end: number;
    name: string;
    kind: string;
  };
  const rows = database
    .prepare(
      `SELECT caller.file_path AS path, edges.line, metadata ->> 'refName' AS written, callee.file_path AS file,
         callee.start_line AS start, callee.end_line AS end, callee.name, callee.kind
       FROM edges JOIN nodes caller ON caller.id = source JOIN nodes callee ON callee.id = target
       WHERE edges.kind IN ('calls', 'instantiates', 'decorates') AND edges.line IS NOT NULL`,
    )
    .all() as Row[];
  database.close();
  const known = new Set(sites.map(keyOf));
  return rows.map(({ path, line, written, file, start, end, name, kind }) => {
    const called = /[\w$#]*$/.exec(written ?? name)?.[0] || name;
    // It gives the line on which a chain of calls starts.
    const lines = Array.from({ length: MAX_LINES_BELOW }, (_, below) => line + below);
    const at = lines.find((each) => known.has(`${path}:${each} ${called}`)) ?? line;
    const classEnd = kind === 'class' || kind === 'struct' ? end : undefined;
    return { path, line: at, name: called, target: { path: file, line: start, symbol: name }, classEnd };
  });
}
