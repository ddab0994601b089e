// npm runs this after `npm ci`, before `npm pack`, and for an install from git.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// A global install from git brings no dev dependencies, and passes its own settings on through the environment.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_config_(global|location|prefix|omit|dry_run)$/i.test(name)),
);
const run = (command) => execSync(command, { env, stdio: ['ignore', 2, 2] });

if (!existsSync('node_modules/esbuild')) run('npm ci --include=dev --ignore-scripts --no-audit --no-fund');
run('npm run --silent build');
