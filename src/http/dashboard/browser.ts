import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const ON_PATH = ['chromium', 'chromium-browser', 'google-chrome', 'microsoft-edge', 'brave-browser'];
const MAC_APPLICATIONS = ['Google Chrome', 'Chromium', 'Microsoft Edge', 'Brave Browser'];
const WINDOWS_PROGRAMS = ['Google/Chrome/Application/chrome.exe', 'Microsoft/Edge/Application/msedge.exe'];

/** A browser of the Chromium family. Only those can give a page a window of its own. */
export function findChromium(): string | undefined {
  const { PATH = '', LOCALAPPDATA, ProgramFiles, 'ProgramFiles(x86)': programFiles32 } = process.env;
  const within = (folders: (string | undefined)[], names: string[]): string[] =>
    folders.flatMap((folder) => (folder ? names.map((name) => join(folder, name)) : []));
  return [
    ...within(PATH.split(delimiter), ON_PATH),
    ...MAC_APPLICATIONS.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
    ...within([LOCALAPPDATA, ProgramFiles, programFiles32], WINDOWS_PROGRAMS),
  ].find((path) => existsSync(path));
}
