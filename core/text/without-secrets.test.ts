import { expect, test } from 'vitest';
import { withoutSecrets } from './without-secrets.ts';

test('a secret is hidden whole or escaped, and the rest of the complaint stays', () => {
  const path = '/v2/hook/Abcdefgh1234';
  const said = `no ${path}, nor ${encodeURIComponent(path)}, in v2`;
  expect(withoutSecrets(said, path, undefined, '')).toBe('no …, nor %2Fv2%2Fhook%2F…, in v2');
});
