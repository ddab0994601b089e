// npm runs this after `npm ci`, before `npm pack`, and twice for an install from git.
import { execSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, renameSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { _PACOTE_NO_PREPARE_: isGitClone, npm_config_global: isGlobal, npm_config_location: location } = process.env;

const installed = isGitClone && (isGlobal === 'true' || location === 'global') ? undoGlobalLink() : undefined;
build();
if (installed) restoreDependencies(installed);

// For a global install from git, npm sets aside the folder that it is filling, links its temporary clone in that place,
// and would then unpack the package through the link into a folder that it deletes.
function undoGlobalLink() {
  const name = process.env.npm_package_name;
  const modules = execSync('npm root --global', { encoding: 'utf8' }).trim();
  const folder = join(modules, name);
  if (!existsSync(folder) || realpathSync(folder) !== realpathSync('.')) return undefined;
  unlinkSync(folder);
  const setAside = readdirSync(modules).find((entry) => entry.startsWith(`.${name}-`));
  if (setAside && !existsSync(folder)) renameSync(join(modules, setAside), folder);
  return folder;
}

// npm was unpacking the dependencies while the link stood, and loses the files that it wrote then.
function restoreDependencies(folder) {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  for (const [path, { dev, optional }] of Object.entries(packages)) {
    if (path && !dev && !optional) cpSync(path, join(folder, path), { recursive: true });
  }
}

// A global install brings no dev dependencies, and passes its own settings on through the environment.
function build() {
  const inherited = /^npm_config_(global|location|prefix|omit|dry_run)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));
  const run = (command) => execSync(command, { env, stdio: ['ignore', 2, 2] });
  if (!existsSync('node_modules/esbuild')) run('npm ci --include=dev --ignore-scripts --no-audit --no-fund');
  run('npm run --silent build');
}
