import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { sum } from '../../support/collections.ts';
import { NEUTRAL_FOLDER } from '../../support/programs.ts';

const PCI_VENDORS: Record<string, string | undefined> = { '0x1002': 'AMD', '0x1022': 'AMD', '0x8086': 'Intel' };
const NVIDIA_QUERY = ['--query-gpu=name,memory.total', '--format=csv,noheader'];

/** The GPUs and NPUs that could run a local model. */
export async function accelerators(): Promise<string[]> {
  const options = { cwd: NEUTRAL_FOLDER, timeout: 3000, windowsHide: true };
  const nvidia = await promisify(execFile)('nvidia-smi', NVIDIA_QUERY, options).then(
    ({ stdout }) => stdout.split(/\r?\n/).filter(Boolean),
    () => [],
  );
  const isApple = process.platform === 'darwin' && process.arch === 'arm64';
  return [
    ...nvidia,
    ...(isApple ? [`${cpus()[0].model} GPU and Neural Engine`] : []),
    ...linuxDevices('/sys/class/drm', /^card\d+$/, 'GPU'),
    ...linuxDevices('/sys/class/accel', /^accel\d+$/, 'NPU'),
  ];
}

function linuxDevices(folder: string, pattern: RegExp, kind: string): string[] {
  const devices = existsSync(folder) ? readdirSync(folder).filter((name) => pattern.test(name)) : [];
  return devices.flatMap((name) => {
    const file = join(folder, name, 'device', 'vendor');
    const vendor = existsSync(file) && PCI_VENDORS[readFileSync(file, 'utf8').trim()];
    return vendor ? [`${vendor} ${kind} (${name})`] : [];
  });
}

let last = { idle: 0, total: 0, share: 0 };

/** The share of all cores that was busy since the last call. */
export function cpuLoad(): number {
  const times = cpus().map((cpu) => cpu.times);
  const [idle, total] = [sum(times.map((time) => time.idle)), sum(times.flatMap(Object.values))];
  if (total > last.total) last = { idle, total, share: 1 - (idle - last.idle) / (total - last.total) };
  return last.share;
}
