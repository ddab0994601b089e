import { createHash, generateKeyPairSync } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskSecrets } from '../../src/support/secrets.ts';
import { Project } from '../support/project.ts';
import { pythonModule, read } from './support.ts';

const random = (length: number) =>
  createHash('shake256', { outputLength: 200 })
    .update(`${length}`)
    .digest('base64')
    .replace(/\W/g, '')
    .slice(0, length);

const pem = { type: 'pkcs8', format: 'pem' } as const;
const KEY = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export(pem).toString();
const KEY_LINES = KEY.trim().split('\n').slice(1, -1);

test.each([
  ['ghp_', random(36)],
  ['github_pat_', random(82)],
  ['glpat-', random(20)],
  ['AKIA', random(16).toUpperCase()],
  ['AIza', random(35)],
  ['sk-ant-', `api03-${random(90)}`],
  ['sk-proj-', random(100)],
  ['sk_live_', random(24)],
  ['xoxb-', `1234567890-${random(24)}`],
  ['npm_', random(36)],
  ['ya29.', random(60)],
  ['SG.', `${random(22)}.${random(43)}`],
  ['hooks.slack.com/services/', `T0A1/B0C2/${random(24)}`],
  ['AccountKey=', random(86)],
  ['aws_secret_access_key = ', random(40)],
  [`eyJ${random(20)}.eyJ${random(30)}.`, random(43)],
])('masks what follows %s', (prefix, secret) => {
  expect(maskSecrets(`a "${prefix}${secret}" b`)).toBe(`a "${prefix}${'[masked'.padEnd(secret.length - 1, '*')}]" b`);
});

test.each([
  ["SECRET_KEY = '", 'django-insecure-k3$v!9q(x2@7m#z0^b_5w&r8)c+1t=h6*y4e%u-o2p!l9d$a7s', "'"],
  ["app.config['SECRET_KEY'] = '", random(32), "'"],
  ['secret_key_base: ', createHash('sha512').digest('hex'), '\n'],
  ['DEPLOY_TOKEN=', random(40), '\n'],
  ['"Server=db;Password=', random(28), ';Encrypt=true"'],
  ['https://a.example/?api_key=', random(32), '&page=2'],
  ['<password>', random(30), '</password>'],
  ['apiKey := "', random(32), '"'],
  ["'password' => '", random(32), "'"],
  ['apiKey: `', random(32), '`'],
])('masks a random value after %s', (before, secret, after) => {
  expect(maskSecrets(before + secret + after)).toBe(`${before}${'[masked'.padEnd(secret.length - 1, '*')}]${after}`);
});

test('masks a password in an address, and an encoded key', () => {
  expect(maskSecrets('postgres://app:s3cr3tPassw0rd@db/x')).toBe('postgres://app:[masked******]@db/x');
  expect(maskSecrets(`key: ${btoa(KEY)}`)).toMatch(/^key: \[masked\*+\]=*$/);
});

test.each([
  ['as it is', KEY],
  ['with CRLF and an indent', KEY.replaceAll('\n', '\r\n    ')],
  ['in JSON', JSON.stringify({ private_key: KEY }).replaceAll('/', '\\/')],
  ['in joined strings', KEY.replace(/.+/g, '  builder.append("$&\\n");')],
  ['in a comment', KEY.replace(/.+/g, '// $&')],
  ['without its end', KEY.replace(/[^\n]*\n-----END[\s\S]*/, '')],
  ['without its start', KEY.slice(KEY.indexOf('\n'))],
])('masks a private key %s', (_, text) => {
  const masked = maskSecrets(text);
  for (const line of KEY_LINES) expect(masked).not.toContain(line.slice(-12));
  expect(masked.split('\n').map((line) => line.length)).toEqual(text.split('\n').map((line) => line.length));
  expect(masked.match(/append|PRIVATE KEY-----/g)).toEqual(text.match(/append|PRIVATE KEY-----/g));
});

test.each([
  'const user = { password: undefined, secret: null, apiKey: process.env.API_KEY };',
  'password = getPasswordFromKeychainService2()',
  'password: "$(DATABASE_PASSWORD_FOR_REGION_2)" secret = "%(oauth2_client_secret_value)s"',
  'secret = DefaultOAuth2ClientSecretProvider',
  'SECRET_KEY = "DJANGO_SECRET_KEY_FROM_THE_ENVIRONMENT"',
  'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return createPrivateKeyFromPkcs8EncodedData(pem, "-----END PRIVATE KEY-----");',
  `task-${random(40)} sk-learn-is-a-library-for-machine-learning`,
  `ghp_${'x'.repeat(36)} postgres://user:password@localhost https://a.example:8080/@scope`,
  `integrity: "sha512-${random(86)}==" commit 3983cce81247a7141cd90019a85a0747c54bb750`,
  `-----BEGIN CERTIFICATE-----\n${random(64)}\n-----END CERTIFICATE-----`,
])('leaves %s', (text) => expect(maskSecrets(text)).toBe(text));

test('masking keeps every offset, and masking again changes nothing', () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom(KEY, KEY.slice(0, 200), '\n', ` ghp_${random(36)} `, 'secret="', random(40)),
  );
  const property = fc.property(fc.array(piece), (pieces) => {
    const text = pieces.join('');
    const masked = maskSecrets(text);
    expect(masked.replace(/[^\n]/g, '.')).toBe(text.replace(/[^\n]/g, '.'));
    expect(maskSecrets(masked)).toBe(masked);
  });
  fc.assert(property, { seed: 6 });
});

test('no reply holds or confirms a secret, and none is stored', async () => {
  const [old, token] = [random(37), random(36)];
  const file = (value: string) =>
    `KEY = """${KEY}"""\ndef connect(token="ghp_${value}"):\n    return token\n${pythonModule(20)}`;
  const project = new Project({ 'a.py': file(old) });
  project.commit();
  const { version: known } = await read(project, 'a.py', { mode: 'full' });
  project.write({ 'a.py': file(token).replace('return token', 'return [token]') });

  const modes = ['full', 'lines:4', 'lines:4@20', 'signatures', 'reference', 'diff', 'task', 'aggressive', 'entropy'];
  const replies = await Promise.all([
    ...modes.map((mode) => read(project, 'a.py', { mode, query: 'connect KEY' })),
    read(project, 'a.py', { known }),
    project.call('search_source', { query: 'connect token' }),
    project.call('search_source', { query: 'ghp_.*', mode: 'regex' }),
  ]);
  for (const { text } of replies) expect(text).toContain('*]');
  expect(replies[0].structured.warnings).toContain('secrets_masked');
  const stored = readdirSync(project.pithHome, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
  for (const secret of [old, token, KEY_LINES[2]].map((value) => value.slice(22, 34))) {
    expect([JSON.stringify(replies), ...stored].some((text) => text.includes(secret))).toBe(false);
    expect(await project.search(secret, { mode: 'exact' })).toEqual([]);
  }
});
