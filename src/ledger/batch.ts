import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject, sign, verify } from 'node:crypto';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createOnce } from '../storage/private-files.ts';
import { replaceFile } from '../storage/replace-file.ts';
import { fileProblem, PithError } from '../support/error.ts';
import { allLines, EMPTY_CHAIN, follows, type Head, parseEntry } from './chain.ts';
import { LEDGER_FORMAT } from './entry.ts';
import type { Ledger } from './ledger.ts';
import { addEntry, type Counts, noCounts } from './totals.ts';

/** The first line of a batch. The entries follow, as they stand in the ledger. */
export interface Manifest {
  v: number;
  signed_at: string;
  /** The entry before the first, and the last. Through the chain, the last one's hash covers them all. */
  after: Head;
  head: Head;
  totals: Counts;
  /** Ed25519, in base64url. */
  public_key: string;
  /** Of the JSON of the other fields. */
  signature: string;
}

export interface Verified {
  manifest: Manifest;
  /** Whether this machine's key signed it, in which case its ledger was checked too. */
  isOwn: boolean;
}

interface Stretch {
  after: Head;
  head: Head;
  totals: Counts;
}

const WRITE_LENGTH = 1024 * 1024;

/** Writes the entries from number `first` on to a new file, under a signed manifest. */
export function signBatch(ledger: Ledger, file: string, first = 1): Manifest {
  const size = ledger.size();
  const { after, head, totals } = walk(linesOf(ledger.file, size), 'The ledger', first);
  if (totals.entries === 0) throw new PithError('nothing_to_sign', `The ledger has no entry ${first} to sign.`);
  const key = signingKey(ledger);
  const claim = {
    v: LEDGER_FORMAT,
    signed_at: new Date().toISOString(),
    after,
    head,
    totals,
    public_key: publicKeyOf(key),
  };
  const manifest = { ...claim, signature: sign(null, Buffer.from(JSON.stringify(claim)), key).toString('base64url') };
  if (existsSync(file)) throw new PithError('invalid_argument', `${file} exists already.`);
  replaceFile(file, batchPieces(manifest, linesOf(ledger.file, size)));
  return manifest;
}

/**
 * Throws unless the batch is as it was signed, by `expectedKey` if one is given. A batch from this machine must also
 * still agree with its ledger.
 */
export function verifyBatch(ledger: Ledger, file: string, expectedKey?: string): Verified {
  const lines = linesOf(file);
  try {
    const manifest = readManifest(lines.next().value ?? '');
    const ownKey = existsSync(keyFile(ledger)) ? publicKeyOf(signingKey(ledger)) : undefined;
    // Anyone can alter a batch and sign it anew, so where the signer is known, no other will do.
    const signer = expectedKey ?? ownKey ?? manifest.public_key;
    if (manifest.public_key !== signer) {
      throw failure(
        `The batch was signed by ${manifest.public_key}, not by ${signer}. If you trust that key, pass it as --key.`,
      );
    }
    const requireSigned = (name: string, { head, totals }: Stretch): void => {
      if (head.hash !== manifest.head.hash || JSON.stringify(totals) !== JSON.stringify(manifest.totals)) {
        throw failure(`${name} does not hold the signed entries ${manifest.after.seq + 1}-${manifest.head.seq}.`);
      }
    };
    const first = manifest.after.seq + 1;
    requireSigned('The batch', walk(lines, 'The batch', first, { after: manifest.after, isStrict: true }));
    const isOwn = signer === ownKey;
    if (isOwn) {
      const ledgerLines = linesOf(ledger.file, ledger.size());
      requireSigned('The ledger', walk(ledgerLines, 'The ledger', first, { last: manifest.head.seq }));
    }
    return { manifest, isOwn };
  } finally {
    lines.return(undefined);
  }
}

/** Throws unless each entry of the ledger follows from the one before. Gives the last. */
export function verifyChain(ledger: Ledger): Head {
  return walk(linesOf(ledger.file, ledger.size()), 'The ledger', 1).head;
}

/** Follows the chain from entry `first`. Unless strict, it steps over earlier entries and what torn writes left. */
function walk(
  lines: Iterable<string>,
  name: string,
  first: number,
  { after = EMPTY_CHAIN, last = Infinity, isStrict = false } = {},
): Stretch {
  const stretch = { after, head: after, totals: noCounts() };
  for (const line of lines) {
    const entry = parseEntry(line);
    if (!entry && !isStrict) continue;
    if (entry && !isStrict && entry.seq < first && stretch.totals.entries === 0) {
      stretch.after = stretch.head = { seq: entry.seq, hash: entry.hash };
      continue;
    }
    if (!entry || !follows(line, entry, stretch.head)) {
      throw failure(`${name} breaks at entry ${stretch.head.seq + 1}: it was changed, dropped or moved.`);
    }
    stretch.head = { seq: entry.seq, hash: entry.hash };
    addEntry(stretch.totals, entry);
    if (entry.seq === last) break;
  }
  return stretch;
}

function* batchPieces(manifest: Manifest, lines: Iterable<string>): Generator<string> {
  let pending = `${JSON.stringify(manifest)}\n`;
  for (const line of lines) {
    if ((parseEntry(line)?.seq ?? 0) > manifest.after.seq) pending += `${line}\n`;
    if (pending.length < WRITE_LENGTH) continue;
    yield pending;
    pending = '';
  }
  yield pending;
}

function readManifest(line: string): Manifest {
  let manifest: Manifest;
  let isSigned: boolean;
  try {
    manifest = JSON.parse(line.trim()) as Manifest;
    const { signature, ...claim } = manifest;
    const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x: claim.public_key } });
    isSigned = verify(null, Buffer.from(JSON.stringify(claim)), key, Buffer.from(signature, 'base64url'));
  } catch {
    throw failure('The file does not start with the manifest of a signed batch.');
  }
  if (manifest.v > LEDGER_FORMAT) throw new PithError('newer_format', 'A newer Pith signed this batch. Upgrade Pith.');
  if (!isSigned) throw failure('The signature does not match the manifest.');
  return manifest;
}

function failure(message: string): PithError {
  return new PithError('verification_failed', message);
}

function* linesOf(file: string, size?: number): Generator<string, undefined> {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    yield* allLines(descriptor, size);
  } catch (error) {
    throw new PithError('invalid_argument', `${file} ${fileProblem(error)}.`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function keyFile({ folder }: Ledger): string {
  return join(folder, 'signing-key.pem');
}

function signingKey(ledger: Ledger): KeyObject {
  const file = keyFile(ledger);
  if (!existsSync(file)) {
    createOnce(file, generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString());
  }
  try {
    return createPrivateKey(readFileSync(file));
  } catch {
    throw new PithError(
      'damaged_file',
      `${file} holds no key that can be read, and was left as it is. Put back a copy, or move it away to get a new key.`,
    );
  }
}

function publicKeyOf(key: KeyObject): string {
  return createPublicKey(key).export({ format: 'jwk' }).x as string;
}
