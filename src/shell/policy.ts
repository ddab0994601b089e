import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { type Command, parse, type Redirect, type SyntaxNode, type Word } from 'unbash';
import type { ShellSettings } from '../config/shell.ts';
import { PithError } from '../support/error.ts';
import { clip } from '../support/text.ts';
import { relativeInside } from '../workspace/jail.ts';
import { isSecretFile } from '../workspace/secret-files.ts';
import { visitAll } from './command-line.ts';
import { programName, withoutLaunchers } from './launchers.ts';
import { matchesWord } from './recognise.ts';

export interface Confinement {
  /** Canonical. */
  root: string;
  bash: string;
  env: NodeJS.ProcessEnv;
}

/** The syntax whose effect can be known before it runs. Variables, loops and functions are not among it. */
const CHECKABLE =
  /^(Script|Statement|AndOr|Pipeline|Negation|Time|Subshell|BraceGroup|CompoundList|Redirected|Command|Assignment|Redirect|FileDescriptor|Word|Literal|SingleQuoted|DoubleQuoted|AnsiCQuoted|Glob|BraceExpansion|CommandExpansion|ProcessSubstitution)$/;

/** These run a command that is given as an argument, or change what a later word means. */
const INDIRECT =
  /^((eval|exec|source|\.|command|builtin|env|xargs|sudo|doas|nohup|setsid|nice|timeout|time|watch|trap|alias|hash|set|shopt|export|declare|typeset|read|let|pushd|popd)( |$)|printf -v|(test|\[) (.* )?-v |(ba|z|da|k)?sh( (.* )?-\w*[cs]\b|( -\S*)*$)|find (.* )?-(exec|ok)|rg (.* )?--pre\b|git( -C \S+| -\S+)* -c )/;

const HARMLESS_VARIABLE = /^(CI|DEBUG|NODE_ENV|NO_COLOR|FORCE_COLOR|LANG|LC_ALL|TZ|RUST_BACKTRACE|RUST_LOG)$/;
const SEARCHES_TEXT = /^(grep|rg|git|echo)$/;
const PLAIN_SEARCH_FLAGS = /^-[rnilwvcxoEFHI]+$/;
/** `-e`, `-f`, `--regexp`, `--file` and `--files`, which may stand anywhere and be abbreviated. */
const MOVES_PATTERN = /^-(\w*[ef]|-(r|f))/;
const WRITING_FILES = '>';
const EXPANSION_TIMEOUT_MS = 5000;
/** Each takes a run of bash, during which a server answers nobody. */
const MAX_EXPANSIONS = 200;

/** Throws unless every command in the line is allowed, none is denied, and every path is inside the root. */
export function checkCommandLine(line: string, settings: ShellSettings, confinement: Confinement): void {
  const script = parse(line);
  const nodes: SyntaxNode[] = [];
  visitAll(script, (node) => nodes.push(node));
  for (const node of nodes) checkSyntax(node, line);
  const sole = script.commands.length === 1 ? script.commands[0].command : undefined;
  const steps: readonly SyntaxNode[] = sole?.type === 'AndOr' && !sole.operators.includes('||') ? sole.commands : [];
  const checker = new Checker(settings, confinement);
  for (const node of nodes) {
    if (node.type === 'Assignment') checker.checkVariable(node.name);
    else if (node.type === 'Redirect') checker.checkRedirect(node);
    else if (node.type === 'Command' && node.name?.value === 'cd') checker.changeFolder(node, steps.includes(node));
    else if (node.type === 'Command') checker.checkCommand(node);
  }
}

function refusal(message: string): PithError {
  return new PithError('command_denied', `${message} Nothing was run.`);
}

function checkSyntax(node: SyntaxNode, line: string): void {
  if (node.type === 'Script' && node.errors?.length) {
    throw new PithError('invalid_argument', `The command is not valid bash: ${node.errors[0].message}.`);
  }
  const isUnparsed = 'script' in node && !node.script;
  if (!CHECKABLE.test(node.type) || isUnparsed || (node.type === 'Statement' && node.background)) {
    throw refusal(
      `"${clip(line.slice(node.pos, node.end), 80)}" cannot be checked before it runs; write it out plainly.`,
    );
  }
}

class Checker {
  private folder: string;
  private expansions = 0;

  constructor(
    private readonly settings: ShellSettings,
    private readonly confinement: Confinement,
  ) {
    this.folder = confinement.root;
  }

  checkVariable(name: string): void {
    if (HARMLESS_VARIABLE.test(name) || this.settings.allow.includes(`${name}=`)) return;
    throw refusal(`Setting ${name} is not allowed; that takes "${name}=" in shell.allow.`);
  }

  checkRedirect({ operator, target }: Redirect): void {
    for (const path of target ? this.expand(target) : []) {
      if (path === '/dev/null' || (operator.endsWith('&') && /^(\d+|-)$/.test(path))) continue;
      this.confine(path);
      if (operator !== '<' && !this.settings.allow.includes(WRITING_FILES)) {
        throw refusal(`Writing to ${clip(path, 80)} is not allowed; that takes "${WRITING_FILES}" in shell.allow.`);
      }
    }
  }

  /** Only in a chain of `&&` is it certain which folder each later command runs in. */
  changeFolder({ args, redirects }: Command, isInChain: boolean): void {
    const targets = args.flatMap((arg) => (arg.type === 'Word' ? this.expand(arg) : []));
    if (!isInChain || redirects.length || targets.length !== 1 || targets[0].startsWith('-')) {
      throw refusal('cd is allowed only as "cd FOLDER && COMMAND".');
    }
    this.folder = this.confine(targets[0]);
  }

  checkCommand({ name, args }: Command): void {
    if (!name) return;
    // What a substitution prints could name any path or flag, which is harmless only to echo.
    const checked = name.value === 'echo' ? args.filter((arg) => !isSubstituted(arg)) : args;
    const words = [name, ...checked].flatMap((word) => (word.type === 'Word' ? this.expand(word) : word.text));
    const [program = '', ...rest] = words;
    const shown = `"${clip(words.join(' '), 80)}"`;
    const denied = this.settings.deny.find((rule) => isDenied(rule, words) || isDenied(rule, withoutLaunchers(words)));
    if (denied) throw refusal(`${shown} matches "${denied}" in shell.deny.`);
    if (!this.settings.allow.some((rule) => rule.split(' ').every((word, at) => matchesWord(word, words[at] ?? '')))) {
      const allowed = clip(this.settings.allow.join(', '), 600) || 'nothing yet';
      throw refusal(`${shown} is not in shell.allow of Pith's config.toml, which allows: ${allowed}.`);
    }
    if (INDIRECT.test([basename(program), ...rest].join(' '))) {
      throw refusal(`${shown} can run other commands unchecked; write those out plainly.`);
    }
    for (const argument of argumentsBesidePattern(words)) this.checkArgument(argument, SEARCHES_TEXT.test(program));
  }

  /** A path may also be part of an argument: `--out=PATH`, `-oPATH`, `HEAD:PATH`, `@PATH`. */
  private checkArgument(argument: string, mayBePattern: boolean): void {
    const parts = argument.replace(/^(?!file:)\w+:\/\/.*/, '').split(/[=:,@]/);
    const attached = /^-[a-z]\w*?([./].*)/i.exec(argument)?.[1] ?? '';
    for (const path of new Set([argument, attached, ...parts])) {
      const isPattern = mayBePattern && path.startsWith('/') && !existsSync(`/${path.split('/')[1]}`);
      if (path && path !== '/dev/null' && !isPattern) this.confine(path);
    }
  }

  private confine(path: string): string {
    const canonical = canonicalPath(isAbsolute(path) ? path : `${this.folder}/${path}`);
    const inside = canonical && relativeInside(this.confinement.root, canonical);
    if (!canonical || inside === undefined) throw refusal(`${clip(path, 80)} is outside the repository.`);
    if (isSecretFile(inside) || isSecretFile(`${inside}/`)) throw refusal(`${inside} is withheld: it holds secrets.`);
    return canonical;
  }

  /** Bash itself expands globs, braces and tildes, so that what is checked is what will be run. */
  private expand(word: Word): string[] {
    if (isSubstituted(word)) throw refusal(`What ${clip(word.text, 80)} stands for cannot be checked before it runs.`);
    if (!/[*?[{~$]/.test(word.text)) return [word.value];
    if (++this.expansions > MAX_EXPANSIONS)
      throw refusal(`A line may have ${MAX_EXPANSIONS} words with globs, braces or tildes.`);
    const { bash, env } = this.confinement;
    try {
      const options = {
        cwd: this.folder,
        env,
        timeout: EXPANSION_TIMEOUT_MS,
        encoding: 'utf8',
        stdio: 'pipe',
      } as const;
      return execFileSync(bash, ['--norc', '-c', `printf '%s\\0' ${word.text}`], options)
        .split('\0')
        .slice(0, -1);
    } catch {
      throw refusal(`${clip(word.text, 80)} could not be expanded: its folder is missing, or it stands for too much.`);
    }
  }
}

/** A pattern such as `process.env` is no path. It is left out only where no flag could make a file of it. */
function argumentsBesidePattern([program, ...args]: string[]): string[] {
  const isGitGrep = program === 'git' && args[0] === 'grep';
  if (!(isGitGrep || program === 'grep' || program === 'rg') || args.some((arg) => MOVES_PATTERN.test(arg)))
    return args;
  const first = args.findIndex((arg, at) => at >= +isGitGrep && !PLAIN_SEARCH_FLAGS.test(arg));
  return args.filter((arg, at) => at !== first || arg.startsWith('-'));
}

function isSubstituted(word: SyntaxNode): boolean {
  let found = false;
  visitAll(word, ({ type }) => {
    found ||= type === 'Script';
  });
  return found;
}

/** Wider than an allow rule: the program may have any path, and the other words may stand anywhere. */
function isDenied(rule: string, [program = '', ...args]: string[]): boolean {
  const [name, ...words] = rule.split(' ');
  // `-rf` is also `-r` and `-f`, and `--force=x` is also `--force`.
  const spellings = (arg: string): string[] =>
    /^-[a-z]{2,}$/i.test(arg)
      ? [...arg.slice(1)].map((letter) => `-${letter}`)
      : [arg.replace(/^(--[\w-]+)=.*/s, '$1')];
  const given = [...args, ...args.flatMap(spellings)];
  const isGiven = (word: string): boolean => given.some((arg) => matchesWord(word, arg));
  const isProgram = [program, basename(program), programName(program)].some((form) => matchesWord(name, form));
  return isProgram && words.every((word) => isGiven(word) || spellings(word).every(isGiven));
}

/** Follows links as far as the path exists. Nothing for a link that leads nowhere, since writing to it creates its target. */
function canonicalPath(path: string): string | undefined {
  if (existsSync(path)) return realpathSync.native(path);
  try {
    if (lstatSync(path).isSymbolicLink()) return undefined;
  } catch {
    // It does not exist yet, or is no path at all.
  }
  const parent = canonicalPath(dirname(path));
  return parent && join(parent, basename(path));
}
