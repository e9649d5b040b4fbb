import { expect, test } from 'vitest';
import { readChatRequest } from './request.ts';

const GIF = 'data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==';
const showing = (...urls) => ({
  role: 'user',
  content: urls.map((url) => ({ type: 'image_url', image_url: { url } })),
});

test('the images since the last answer are passed on, and any other is named as left out', () => {
  const odd = ['https://example.test/a.png', 'data:image/png;base64,AAAA'];
  const chat = readChatRequest({
    messages: [showing(GIF), { role: 'assistant', content: 'A dot.' }, showing(GIF, ...odd)],
  });
  expect(chat.images).toMatchObject([{ extension: 'gif' }]);
  expect([chat.history[0].text, ...chat.current.split('\n')]).toEqual([
    '[image_url attachment, not passed on]',
    '[image 1]',
    '[image_url attachment, not passed on: https://example.test/a.png]',
    '[image_url attachment, not passed on]',
  ]);
});

test('no more than ten images are passed on', () => {
  const chat = readChatRequest({ messages: [showing(...Array(11).fill(GIF))] });
  expect(chat.images).toHaveLength(10);
  expect(chat.current).toMatch(/\[image 10\]\n.*not passed on\]$/);
});
