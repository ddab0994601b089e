import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { DatabaseSync } from '@photostructure/sqlite';
import { description, license, name, version } from '../../package.json';
import { sha256 } from '../../src/support/text.ts';
import { type LockedPackage, lockedPackages, runtimePackages } from './npm.ts';

interface Component {
  type: 'application' | 'library';
  'bom-ref': string;
  name: string;
  [field: string]: unknown;
}

/**
 * A CycloneDX document. `npm sbom` would list either the addon alone or every build tool, so this takes what the
 * bundlers put into `dist` from the notices that they wrote.
 */
export function billOfMaterials(): object {
  const notices = readFileSync('dist/THIRD-PARTY-NOTICES.txt', 'utf8').split(/\n-{80}\n/);
  const pageNotices = readFileSync('dist/dashboard/THIRD-PARTY-NOTICES.txt', 'utf8');
  const bundled = new Set([
    ...notices.flatMap((notice) => /^(\S+) (\d\S+) \(/.exec(notice)?.slice(1).join('@') ?? []),
    ...[...pageNotices.matchAll(/^## (\S+) - (\S+)/gm)].map((match) => match.slice(1).join('@')),
  ]);
  const locked = new Map(lockedPackages().map((entry) => [`${entry.name}@${entry.version}`, entry]));
  const libraries = [...bundled].sort().map((id) => {
    const entry = locked.get(id);
    if (!entry) throw new Error(`${id} is bundled but not in package-lock.json. Run: npm ci`);
    return entry;
  });
  const components = [...[...runtimePackages(), ...libraries].map(library), sqlite(), ...notices.flatMap(grammar)];
  const root = { ...library({ name, version, license }), type: 'application', description };
  return {
    bomFormat: 'CycloneDX',
    specVersion: '1.5',
    serialNumber: `urn:uuid:${randomUUID()}`,
    version: 1,
    metadata: { timestamp: new Date().toISOString(), component: root },
    components,
    dependencies: [{ ref: root['bom-ref'], dependsOn: components.map((component) => component['bom-ref']) }],
  };
}

function library({ name, version, license, integrity }: Omit<LockedPackage, 'folder'>): Component {
  const purl = `pkg:npm/${name.replace('@', '%40')}@${version}`;
  const digest = integrity?.match(/^sha512-(.+)/)?.[1];
  return {
    type: 'library',
    'bom-ref': purl,
    name,
    version,
    purl,
    licenses: license && [{ expression: license }],
    hashes: digest && [{ alg: 'SHA-512', content: Buffer.from(digest, 'base64').toString('hex') }],
  };
}

/** It is compiled into the addon. */
function sqlite(): Component {
  const { version } = new DatabaseSync(':memory:').prepare('SELECT sqlite_version() AS version').get();
  const purl = `pkg:generic/sqlite@${version}`;
  return { type: 'library', 'bom-ref': purl, name: 'sqlite', version, purl, licenses: [{ expression: 'blessing' }] };
}

/** The package that collects the grammars does not give their versions, so the file's hash identifies each. */
function grammar(notice: string): Component[] {
  const [, name, url] = /^(\S+)\.wasm, built from (\S+)/.exec(notice) ?? [];
  if (!name) return [];
  const license = notice.includes('Apache License') ? 'Apache-2.0' : notice.includes('hereby granted') && 'MIT';
  if (!license) throw new Error(`The licence of ${name} is of an unknown kind.`);
  return [
    {
      type: 'library',
      'bom-ref': name,
      name,
      licenses: [{ expression: license }],
      hashes: [{ alg: 'SHA-256', content: sha256(readFileSync(`dist/grammars/${name}.wasm`)) }],
      externalReferences: [{ type: 'vcs', url }],
    },
  ];
}
