// The text of a wait's result: a marker, any background, what kind of message it is, then the message itself, last.
import type { Language } from '../language.ts';
import { isFromPerson, type Layer, type Message } from '../session/message.ts';
import type { Answer } from '../session/wait.ts';
import { defuseMarkers } from './markers.ts';
import { TO_AGENT } from './to-agent.ts';

type ReleaseReason = keyof (typeof TO_AGENT)['en']['released'];

const AUTOMATIC_MARKERS: Partial<Record<Message['source'], string>> = {
  auto: '[AUTO_CONTINUE]',
  keepalive: '[KEEPALIVE]',
  verifier: '[VERIFIER]',
  event: '[EVENT]',
};

export function wordRenewal(count: number, language: Language): string {
  return `[RENEWAL] ${TO_AGENT[language].renewal(count)}`;
}

export function wordRelease(reason: ReleaseReason, language: Language): string {
  const words = TO_AGENT[language];
  return `[RELEASED] ${words.released[reason]} ${words.endTurn}`;
}

export function wordEnded(language: Language): string {
  return `[ENDED] ${TO_AGENT[language].ended}`;
}

/** `pathOf` gives the place of an attachment on the agent's machine. */
export function wordAnswer(answer: Answer, language: Language, pathOf: (file: string) => string): string {
  switch (answer.kind) {
    case 'message':
      return joinParts(resultParts(answer.message, language, pathOf));
    case 'renewal':
      return wordRenewal(answer.count, language);
    case 'released':
      return wordRelease(answer.reason, language);
    case 'ended':
      return wordEnded(language);
  }
}

export interface ResultPart {
  kind: 'marker' | Layer['kind'] | 'frame' | 'message';
  text: string;
}

/**
 * A result, layer by layer. No layer has an empty line, so the first one always starts the message.
 * Whatever went into it, only its first line and the person's own text can hold a marker.
 */
export function resultParts(
  message: Message,
  language: Language,
  pathOf: (file: string) => string,
): ResultPart[] {
  const words = TO_AGENT[language];
  const { id, source, repeat, answerTo, overflow, images = [], layers = [] } = message;
  const marker = AUTOMATIC_MARKERS[source];
  const frame = [
    marker ? words.automatic : source === 'script' ? words.fromScript : words.fromUser,
    ...(answerTo?.text ? [words.answerTo(answerTo.text)] : []),
    ...(repeat ? [words.repeat] : []),
    ...images.map(({ file, inline }) => (inline ? words.image : words.imageByPath)(pathOf(file))),
    ...(overflow ? [words.overflow(overflow.bytes, pathOf(overflow.file))] : []),
  ];
  return [
    { kind: 'marker', text: `${marker ?? '[USER_MESSAGE]'} id=${id}${repeat ? ' repeat' : ''}` },
    ...layers.map(({ kind, text }) => ({ kind, text: defuseMarkers(text) })),
    { kind: 'frame', text: frame.join('\n') },
    { kind: 'message', text: isFromPerson(message) ? message.text : defuseMarkers(message.text) },
  ];
}

export function joinParts(parts: ResultPart[]): string {
  return parts.map(({ kind, text }) => (kind === 'message' ? `\n${text}` : text)).join('\n');
}
