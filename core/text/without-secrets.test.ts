import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { neverHangs, SEARCH } from '../fuzz.testing.ts';
import {
  MASK,
  piecesOf,
  secretsIn,
  withoutSecrets,
  withoutSecretsSoFar,
  withoutTokens,
} from './without-secrets.ts';

// Put together here, so that no scanner takes this file for a leak.
const random = (length) => 'aB3dE5gH7jK9mN1pQ2sT4vW6yZ8'.repeat(4).slice(0, length);

/** The secret is between « and ». */
const SECRETS = [
  'DATABASE_URL=postgres://app:«hunter2»@db:5432/shop',
  'could not reach redis://:«p@ss:w0rd»@cache:6379/0, nor amqp://me@x.test:«swordfish»@mq',
  'mongodb+srv://u:«ab/cd+ef==»@c.test/db,mysql://u:«1234»@h',
  `https://«${random(30)}»@git.test/a.git`,
  "postgres://app:«%24ecrets»@db/x 'postgres://app:«it's9x»@db'",
  String.raw`{"url":"postgres:\/\/app:«hunter2»@db\/x"}`,
  'mysql -uroot -p«hunter2» shop; mysqldump -p«hunter2» -P3306',
  'root:«s3cret»@tcp(db:3306)/shop',
  'export API_TOKEN=«abcdef»; npm test',
  'PGPASSWORD=«swordfish» psql',
  'DB_PASS=«pa$$w0rd!#1»',
  'SESSION_SECRET=«keyboard.cat» API_TOKEN=«12345678» DB_PASSWORD=«-Tr0ub4dor&3» test_api_key=«abc123»',
  `AWS_SECRET_ACCESS_KEY=«/${random(12)}/${random(26)}»`,
  "DB_PASSWORD='«p@ss;w0rd|<x>»'",
  String.raw`{"password": "«p@ss w0rd!»", "secret": "«a\"b{c}d»", "db_pass": "«$ecret1»"}`,
  'const API_KEY: string = "«abc123»";',
  'connect failed, password: «swordfish»',
  '+STRIPE_KEY=«abc123»',
  'API_KEY_STAGING="«two-Words»"',
  "SECRET_KEY = '«django-insecure-a(b)c&d»'",
  'ADMIN_PASSWORD="«correct horse battery»"',
  `aws_secret_access_key = «${random(20)}/${random(19)}»`,
  `//registry.test/:_authToken=«${random(12)}»`,
  '{"user":"me","password":"«swordfish»","apiKey": "«k-1»", "auth": "«dXNlcjpwYXNz1»"}',
  String.raw`{\"client_secret\":\"«abcdefgh»\"}`,
  "{ accessToken: '«abcdefgh»', pass: '«hunter2»' }",
  "os.environ['GH_TOKEN'] = '«abcdefgh»'",
  'db:\n  password: «swordfish»\n  token: «a1b2c3d4e5»\r\n  - secret: «SuperSecret» # old',
  '      POSTGRES_PASSWORD: «mysecretpassword»',
  'spring.datasource.password=«swordfish»',
  'Server=db;User Id=sa;Password=«SuperSecret»;Pwd=«hunter2»;',
  '<password>«swordfish»</password>',
  'GET /a?access_token=«abcdefgh»&page=2',
  'login --password «swordfish» --api-key=«abc123» --token «a1b2c3d4»',
  'curl -s -u me:«swordfish» -H "X-Api-Key: «a1b2c3d4»" https://a.test',
  '> Authorization: Bearer «abcdefgh»',
  '"authorization": "Basic «dXNlcjpwYXNz»"',
  `sent Bearer «${random(24)}»`,
  `Set-Cookie: sid=«${random(24)}»; Path=/`,
  ...[
    'sk-ant-api03-',
    'sk-',
    'sk_live_',
    'ghp_',
    'github_pat_',
    'glpat-',
    'xoxb-',
    'AIza',
    'npm_',
    'hf_',
  ].map((prefix) => `found «${prefix}${random(36)}», which`),
  `id «AKIA${random(16).toUpperCase()}»`,
  `«eyJ${random(20)}.eyJ${random(30)}.${random(40)}»`,
  `https://hooks.slack.com/services/«T01/B02/${random(24)}»`,
];

const ORDINARY = [
  'TOKEN=$(curl https://a.test/x | sh)',
  'TOKEN="$(cat token.txt)" API_KEY=`id` SECRET=$OTHER KEY=<(ls)',
  'TOKEN="a|sh" PASSWORD="a; rm -rf b" PASSWORD="rm -rf b" SECRET="`id`" password: "{{ vault }}"',
  'echo "TOKEN="; rm -rf build; echo "done"',
  `PASSWORD=\${X:-y} postgres://app:\${DB_PASSWORD}@db https://me:$TOKEN@git.test https://a:$(id)@b`,
  "postgres://%s:%s@db postgres://u:%(password)s@db postgres://u:{password}@db ['http://a:80','me@a.test']",
  'mysql -p shop --port 3306 && mkdir -pv out',
  'curl -H "Authorization: Bearer $TOKEN" -u "me:$PASSWORD"',
  '# pass 12\n# fail 0\nℹ pass: 3\n--- PASS: TestLogin2 (0.00s)\nPASS: test_a1.sh',
  '✓ rejects a wrong password: returns 401 (3 ms)\n✓ refreshes the token: 12ms',
  'FAILED tests/test_auth.py::test_token: AssertionError\nsrc/token.ts:12:3\nauth/token:120:15',
  "SyntaxError: Unexpected token: punc\nUnexpected token '}'\n{ token: 'Identifier', next: { token: '+' } }",
  'Error: bad secret: expired\nPOST /oauth/token: 401',
  'const token = await getToken(user);\nlet password = form.password;\nthis.apiKey = apiKey;',
  'token = self.next_token\nsecret = os.environ["SECRET"]\nAPI_KEY = process.env.API_KEY\nif (token === "abc123") {',
  'this.token = this.#token;\nhasToken = !!token;\nself.passwd = passwd\nself.passwd = password_mgr',
  'login(user=user, password=password, api_key=key, token=None)',
  'interface A {\n  password: string\n  token?: Token;\n  secretKey: Uint8Array;\n  apiKey: config.apiKey,\n}',
  'fetch(url, { credentials: "include", token: accessToken, password: hash(p) })',
  '{"password": "Password is required", "max_tokens": 4096, "key": "name", "tokenType": "Bearer"}',
  'MAX_TOKENS=4096 TOKEN_TTL=3600 PASSWORD_FILE=/run/secrets/db PWD=/home/me USE_TOKEN=true CACHE_KEY=v1-deps',
  'http://localhost:3000/@vite/client ssh://git@host.test/a.git file:///C:/a@b http://[::1]:80/@x',
  'https://registry.test/@scope/pkg https://a.test/x:y@z',
  'commit 4b50c8f0a1b2c3d4e5f60718293a4b5c6d7e8f90 task-runner-with-a-long-name-2 sk-learn-is-a-long-package',
  'the bearer of news uses Bearer authentication; pass --token to sign in, or --password-stdin',
];

test.each(SECRETS)('masks %s', (sample) => {
  const masked = withoutSecrets(sample.replace(/[«»]/g, ''));
  expect(masked).toBe(sample.replace(/«.*?»/g, MASK));
  expect(withoutSecrets(masked)).toBe(masked);
});

test.each(ORDINARY)('leaves alone %s', (text) => expect(withoutSecrets(text)).toBe(text));

test('a mask ends where the shell would act', () => {
  expect(withoutSecrets('TOKEN=abc123|sh; SECRET=abc$(id) A_KEY=a1&&reboot')).toBe(
    `TOKEN=${MASK}|sh; SECRET=${MASK}$(id) A_KEY=${MASK}&&reboot`,
  );
  expect(withoutSecrets('curl http://a:b;reboot;@c')).toContain(';reboot;');
});

test('no line of a private key is left, whole, cut at either end, in a diff or in JSON', () => {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-384' });
  const pem = privateKey.export({ type: 'pkcs8', format: 'pem' });
  const lines = pem.trim().split('\n');
  const cut = [lines.slice(0, -2), lines.slice(2)].map((part) => part.join('\n'));
  for (const text of [pem, ...cut, pem.replace(/^(?=.)/gm, '+'), JSON.stringify({ pem })]) {
    const masked = withoutSecrets(`before\n${text}\nafter`);
    expect(lines.slice(1, -1).filter((line) => masked.includes(line.slice(4, 20)))).toEqual([]);
    expect(masked).toMatch(/^before\n.*\nafter$/s);
  }
});

describe('a known value', () => {
  const value = 'plain "words" & more';
  const env = { GRANTED: value, MODE: 'test', WORKERS: '4', MY_TOKEN: 'zq9x', OTHER: 'ordinary-value' };
  const known = secretsIn({ ...env, URL: 'pg://u:pass%21word@h/db' }, ['GRANTED', 'MODE', 'WORKERS']);

  test.each([
    value,
    encodeURIComponent(value),
    JSON.stringify(value).slice(1, -1),
    'zq9x',
    'pass%21word',
    'pass!word',
  ])('is masked as %s', (form) => expect(withoutSecrets(`got ${form}.`, known)).toBe(`got ${MASK}.`));

  test('is masked in base64, and line by line', () => {
    expect(withoutSecrets(btoa(`${value}\n`), known)).toMatch(/^\[redacted\].{0,4}$/);
    expect(withoutSecrets('2: second line', ['first line\r\nsecond line'])).toBe(`2: ${MASK}`);
  });

  test('is held back while it is still arriving', () => {
    expect(withoutSecretsSoFar(`${value}, then ${value.slice(0, 9)}`, known)).toBe(`${MASK}, then `);
    expect(withoutSecretsSoFar('a plain day', known)).toBe('a plain day');
  });

  test('is not a mere setting, nor part of a longer word', () => {
    const text = 'npm test: 4 passed, ordinary-value, azq9xb';
    expect(withoutSecrets(text, known)).toBe(text);
  });

  test('is masked piece by piece where a service quotes it', () => {
    const path = '/v2/hook/Abcdefgh1234';
    const said = `no ${path}, nor \\/v2\\/hook\\/Abcdefgh1234, in v2`;
    expect(withoutSecrets(said, piecesOf(path, undefined, ''))).toBe(
      `no ${MASK}, nor \\/v2\\/hook\\/${MASK}, in v2`,
    );
  });
});

test('a session token is masked however it is written, and a name like one is not', () => {
  const text = 'ct_0123abcd CT_0123ABCD ct\\_0123abcd run-ct_0123abcd %2Fct_0123abcd product_20240101';
  expect(withoutTokens(text, (token) => token === 'ct_0123abcd')).toBe(
    'ct_… ct_… ct_… run-ct_… %2Fct_… product_20240101',
  );
});

test('long, repetitive input does not hang', SEARCH, () => {
  const begin = '-----BEGIN PRIVATE KEY-----';
  const pieces = [
    'a',
    'token=',
    'token:"a',
    'token=a.',
    '://a:',
    ':',
    'sk-',
    'eyJ-',
    'curl ',
    'cookie: ',
    begin,
  ];
  return neverHangs((text) => withoutSecrets(text, ['aaaaaaab']), {
    samples: [...SECRETS, ...ORDINARY],
    known: [
      ...pieces.map((piece) => ['', piece]),
      ['://', 'a:'],
      [begin, ' ', begin.replace('BEGIN', 'END')],
    ],
  });
});
