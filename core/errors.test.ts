import { expect, test } from 'vitest';
import { ApiError, errorFromAnswer, inputError, wordError } from './errors.ts';

const inBoth = (error, nameOf?) => [wordError(error, 'en', nameOf), wordError(error, 'zh', nameOf)];

test('an error is read in either language, and its message is the English', () => {
  const error = new ApiError(404, 'no_such_folder', {
    en: 'There is no folder /x.',
    zh: '找不到文件夹 /x。',
  });
  expect([error.message, ...inBoth(error)]).toEqual([
    'There is no folder /x.',
    'There is no folder /x.',
    '找不到文件夹 /x。',
  ]);
});

test('the answer of a hub that sends only English loses none of its particulars', () => {
  const error = errorFromAnswer(400, { error: { code: 'of_another_version', message: 'Something new.' } });
  expect(inBoth(error)).toEqual(['Something new.', 'Something new.']);
});

test('a field is named as it was sent, or as the reader knows it', () => {
  const error = inputError([{ path: ['templates', 3, 'name'], en: 'must not be empty', zh: '不能为空' }]);
  expect(inBoth(error)).toEqual([
    'name of item 4 of templates must not be empty.',
    '“templates”的第 4 项的“name”不能为空。',
  ]);
  const label = (field) => (field === 'name' ? 'Title' : undefined);
  expect(inBoth(error, label)).toEqual(['Title must not be empty.', '“Title”不能为空。']);
});
