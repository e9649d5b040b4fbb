import { expect, test } from 'vitest';
import { json5 } from '../../../clients/install/formats/json5.ts';
import { agentsElsewhere, providerEdit } from './provider.ts';

const ENTRY = ['models', 'providers', 'cursor-local'];
const FALLBACKS = ['agents', 'defaults', 'model', 'fallbacks'];

function written(text, ids, apiKey = 'key') {
  const models = ids.map((id) => ({ id, label: id }));
  const provider = { primary: ids[0], fallbacks: ids.slice(1), models, baseUrl: 'url', apiKey };
  return providerEdit('openclaw.json', provider).apply(text).text;
}

test('writing it again keeps what the person has added', () => {
  const additions = [
    [[...ENTRY, 'timeoutSeconds'], 900],
    [[...ENTRY, 'models', 0, 'contextWindow'], 500_000],
    [FALLBACKS, ['other/big', 'cursor-local/swift', 'cursor-local/gone']],
  ];
  const first = written('{}', ['auto', 'swift', 'gone']);
  const edited = additions.reduce((text, [path, value]) => json5.set(text, path, value), first);
  expect(written(edited, ['auto', 'swift', 'gone'])).toBe(edited);

  const { models, agents } = json5.parse(written(edited, ['auto', 'swift'], 'new'));
  expect(models.providers['cursor-local']).toMatchObject({
    apiKey: 'new',
    timeoutSeconds: 900,
    models: [{ id: 'auto', contextWindow: 500_000 }, { id: 'swift' }],
  });
  expect(agents.defaults.model.fallbacks).toEqual(['other/big', 'cursor-local/swift']);
});

test("agents with another provider's model are found, in the newer form and the older", () => {
  const entries = { main: { model: { primary: 'other/big' } }, ours: { model: 'cursor-local/auto' } };
  expect(agentsElsewhere({ agents: { entries } })).toEqual(['main (other/big)']);
  expect(agentsElsewhere({ agents: { list: [{ id: 'a', model: 'b/c' }, { id: 'd' }] } })).toEqual([
    'a (b/c)',
  ]);
});
