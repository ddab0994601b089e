import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { name, version } from '../../package.json';
import { sha256 } from '../../src/support/text.ts';
import { desktopBundle } from './bundle.ts';
import { pack } from './npm.ts';
import { provenance } from './provenance.ts';
import { billOfMaterials } from './sbom.ts';

const FOLDER = 'release';
const base = `${name}-${version}`;
const startedOn = new Date();
const digests = new Map<string, string>();

function add(file: string, content: Uint8Array | string): void {
  writeFileSync(join(FOLDER, file), content);
  digests.set(file, sha256(content));
}

const asJson = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER);
// Packing builds `dist`, which the other files describe.
add(`${base}.tgz`, readFileSync(pack(FOLDER)));
add(`${base}.mcpb`, desktopBundle());
add(`${base}.cdx.json`, asJson(billOfMaterials()));
add(`${base}.provenance.json`, asJson(provenance(digests, startedOn)));
const sums = [...digests].map(([file, digest]) => `${digest}  ${file}\n`).join('');
writeFileSync(join(FOLDER, 'SHA256SUMS'), sums);
process.stdout.write(sums);
