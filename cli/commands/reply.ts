import { createReadStream } from 'node:fs';
import type { Command } from 'commander';
import { reply } from '../../core/api/sessions.ts';
import { Refusal } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { readBytes, unreadable } from '../../host/text.ts';
import { callHub } from '../hub.ts';
import { textOrStdin } from '../input.ts';
import { repeatable } from '../options.ts';
import { JSON_FLAG, type JsonOption, tell } from '../output.ts';

interface Options extends JsonOption {
  steer?: boolean;
  id?: string;
  image?: string[];
}

export function define(command: Command): void {
  command
    .description('Sends a message as you. If the agent is not waiting, it is queued for its next wait.')
    .argument('<token>', 'the full token of the session')
    .argument('<text...>', 'the message, or - to read it from standard input')
    .option('--steer', 'go ahead of the queue, and reach a working agent after its current tool call')
    .option('--image <file>', 'attach an image; may be repeated', repeatable)
    .option('--id <id>', 'your own id for the message, which makes a retry add nothing')
    .option(...JSON_FLAG)
    .showHelpAfterError('Add --help for usage. Before a text that starts with a dash, put --.')
    .addHelpText('after', '\nExample:\n  npm test 2>&1 | pchat reply ct_1a2b3c4d -')
    .action(send);
}

async function send(token: string, words: string[], options: Options): Promise<void> {
  const text = await textOrStdin(words.join(' '));
  const images = await readImages(options.image ?? []);
  const { id, queued } = await callHub(reply, { token, text, images, id: options.id, steer: options.steer });
  await tell(
    options,
    { id, queued },
    {
      en: `${queued ? 'Queued' : 'Sent'} as ${id}.`,
      zh: `${queued ? '已排队' : '已发出'}：${id}`,
    },
  );
}

async function readImages(files: string[]): Promise<{ mimeType: string; data: string }[]> {
  if (files.length > LIMITS.imagesPerMessage)
    throw new Refusal(413, 'too_many_images', `A message takes at most ${LIMITS.imagesPerMessage} images.`);
  const read = (file: string) =>
    readBytes(createReadStream(file), LIMITS.imageBytes, 'image_too_large').catch(unreadable(file));
  // The hub reads the real type from the bytes.
  return (await Promise.all(files.map(read))).map((bytes) => ({
    mimeType: 'image/unknown',
    data: bytes.toString('base64'),
  }));
}
