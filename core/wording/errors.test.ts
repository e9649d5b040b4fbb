import { expect, test } from 'vitest';
import { ApiError } from '../errors.ts';
import { wordError } from './errors.ts';

test.each([
  ['session_ended', 'This session has ended.', '这个对话已经结束。'],
  ['no_such_folder', 'There is no folder /x.', '找不到这个文件夹：There is no folder /x.'],
  ['of_a_later_version', 'Something new.', 'Something new.'],
])('%s loses none of its particulars in Chinese', (code, en, zh) => {
  const refusal = new ApiError(400, code, en);
  expect([wordError(refusal, 'en'), wordError(refusal, 'zh')]).toEqual([en, zh]);
});
