import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { sha256 } from '../../src/support/text.ts';

const git = (...args: string[]): string => execFileSync('git', args, { encoding: 'utf8' }).trim();

/**
 * An in-toto statement of what the files were built from. It is the script's own word and unsigned, so it names no
 * trusted builder. The release workflow adds a signed one.
 */
export function provenance(digests: ReadonlyMap<string, string>, startedOn: Date): object {
  return {
    _type: 'https://in-toto.io/Statement/v1',
    subject: [...digests].map(([name, sha256]) => ({ name, digest: { sha256 } })),
    predicateType: 'https://slsa.dev/provenance/v1',
    predicate: {
      buildDefinition: {
        buildType: 'urn:pith:build:release-materials:1',
        externalParameters: {
          command: 'npm run release:materials',
          hasUncommittedChanges: git('status', '--porcelain') !== '',
        },
        internalParameters: { node: process.version, platform: process.platform, arch: process.arch },
        resolvedDependencies: [
          { name: 'source', digest: { gitCommit: git('rev-parse', 'HEAD') } },
          { name: 'package-lock.json', digest: { sha256: sha256(readFileSync('package-lock.json')) } },
        ],
      },
      runDetails: { builder: { id: 'urn:pith:builder:unverified' }, metadata: { startedOn, finishedOn: new Date() } },
    },
  };
}
