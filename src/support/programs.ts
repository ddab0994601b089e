import { dirname, join } from 'node:path';

// Windows looks for a program in the working folder before PATH, so a repository's `git.exe` would stand in for git.

/** A working folder that no repository can put a program in. */
export const NEUTRAL_FOLDER = dirname(process.execPath);

/** The absolute path of a program that comes with Windows. */
export function windowsProgram(path: string): string {
  return join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', path);
}
