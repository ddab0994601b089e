interface Launcher {
  /** Tested on the first two words. It matches the words to skip. */
  start: RegExp;
  /** Its flags that take a value. */
  valued?: RegExp;
}

const LAUNCHERS: readonly Launcher[] = [
  { start: /^(npx|pnpx|bunx|(npm|pnpm|yarn|bun) (exec|dlx|x))(?= |$)/, valued: /^(-p|--package|-w|--workspace)$/ },
  {
    start: /^(uvx|(uv|poetry|pipenv|pdm|hatch|pipx|pixi|conda|coverage) run)(?= |$)/,
    valued: /^(--(with|from|python|project|directory|extra|group|package|env-file|name|source)|-[pne])$/,
  },
  { start: /^(python -m|bundle exec)(?= |$)/ },
  { start: /^(env|cross-env|time|command|exec|nice|xvfb-run)(?= |$)/, valued: /^-[nu]$/ },
  { start: /^timeout \d\S*/ },
];

/** These run a package's program when they are given its name. */
export const PACKAGE_RUNNER = /^(pnpm|yarn|bun)$/;

/** `.venv/bin/python3.12` is `python`, `./gradlew` is `gradle` and `eslint@9` is `eslint`. */
export function programName(word: string): string {
  return word
    .replace(/^.*[\\/]|\.(exe|cmd|bat)$|(?<=.)@[^/]*$/g, '')
    .replace(/^(python|pip|gcc|g\+\+|clang|clang\+\+)-?[\d.]+$/, '$1')
    .replace(/^(mvn|gradle)w$/, '$1');
}

/** The command that does the work: `pytest -x` for `uv run python -m pytest -x`. */
export function withoutLaunchers([first = '', ...args]: string[]): string[] {
  const words = [programName(first), ...args];
  if (words[0] === 'python' && /(^|\/)(manage|runtests)\.py$/.test(args[0] ?? '')) return withoutLaunchers(args);
  for (const { start, valued } of LAUNCHERS) {
    let next = start.exec(words.slice(0, 2).join(' '))?.[0].split(' ').length;
    if (!next) continue;
    while (/^-|^\w+=/.test(words[next] ?? '')) next += valued?.test(words[next]) ? 2 : 1;
    return withoutLaunchers(words.slice(next));
  }
  return words;
}
