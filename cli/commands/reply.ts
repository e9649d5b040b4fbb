import { createReadStream } from 'node:fs';
import type { Command } from 'commander';
import type { InputOf } from '../../core/api/route.ts';
import { reply } from '../../core/api/sessions.ts';
import { ApiError } from '../../core/errors.ts';
import type { Language } from '../../core/language.ts';
import { LIMITS } from '../../core/limits.ts';
import { ENDING, wordUndelivered } from '../../core/wording/ending.ts';
import { readBytes, unreadable } from '../../host/text.ts';
import { explainUnreachable, hub } from '../hub.ts';
import { repeatable, textOrStdin } from '../options.ts';
import { JSON_FLAG, type JsonOption, tell } from '../output.ts';

interface Options extends JsonOption {
  steer?: boolean;
  id?: string;
  image?: string[];
}

export function define(command: Command): void {
  command
    .description('Sends a message as you. If the agent is not waiting, it is queued for its next wait.')
    .argument('<token>', 'the full token of the chat')
    .argument('<text...>', 'the message, or - to read it from standard input')
    .option('--steer', 'go ahead of the queue, and reach a working agent after its current tool call')
    .option('--image <file>', 'attach an image; may be repeated', repeatable)
    .option('--id <id>', 'your own id for the message, which makes a retry add nothing')
    .option(...JSON_FLAG)
    .showHelpAfterError('Add --help for usage. Before a text that starts with a dash, put --.')
    .addHelpText('after', '\nExample:\n  npm test 2>&1 | pchat reply ct_1a2b3c4d -')
    .action(send);
}

async function send(token: string, parts: string[], options: Options): Promise<void> {
  const text = await textOrStdin(parts.join(' '));
  const images = await readImages(options.image ?? []);
  const body = withImages({ token, text, id: options.id, steer: options.steer }, images);
  const { id, queued, ended, undelivered = 0 } = await hub.post(reply, body).catch(explainUnreachable);
  if (ended) {
    const wordIn = (language: Language): string =>
      ENDING[language].ended + wordUndelivered(undelivered, language);
    return tell(options, { id, queued, ended, undelivered }, { en: wordIn('en'), zh: wordIn('zh') });
  }
  const words = queued
    ? { en: `Queued as ${id}.`, zh: `已排队：${id}` }
    : { en: `Sent as ${id}.`, zh: `已发出：${id}` };
  await tell(options, { id, queued }, words);
}

async function readImages(files: string[]): Promise<Buffer[]> {
  if (files.length > LIMITS.imagesPerMessage)
    throw new ApiError(413, 'too_many_images', {
      en: `A message takes at most ${LIMITS.imagesPerMessage} images.`,
      zh: `一条消息最多带 ${LIMITS.imagesPerMessage} 张图片。`,
    });
  const read = (file: string) =>
    readBytes(createReadStream(file), LIMITS.imageBytes, 'image_too_large').catch(unreadable(file));
  return Promise.all(files.map(read));
}

/** Joined as bytes, since ten large images in one string would not fit a small heap. */
function withImages(fields: InputOf<typeof reply>, images: Buffer[]): Buffer {
  // The hub reads the real type from the bytes.
  const encoded = images.map((bytes, place) =>
    Buffer.from(`${place > 0 ? ',' : ''}{"mimeType":"image/unknown","data":"${bytes.toString('base64')}"}`),
  );
  const start = `${JSON.stringify(fields).slice(0, -1)},"images":[`;
  return Buffer.concat([Buffer.from(start), ...encoded, Buffer.from(']}')]);
}
