import type { SourceOf } from '../../../core/triggers/trigger.ts';
import { GITLAB_SIGNING, HUB_SIGNING, hexSigning, openSigned, type Signing } from './signature.ts';
import type { SourceKind } from './source.ts';

type Webhook = SourceOf<'webhook'>;

/** Where one service puts things in its JSON. Of several paths, the first that is there counts. */
interface Preset {
  signing: Signing;
  kind: string[];
  title: string[];
  author: string[];
  /**
   * The stable key. Headers are not signed, so it comes from the body. By default it is all of it, for services
   * that resend the very same body, and put a time or an id somewhere in each new one.
   */
  key?(body: object, text: string): unknown[] | undefined;
}

const PRESETS: Record<NonNullable<Webhook['preset']> | 'plain', Preset> = {
  plain: {
    signing: HUB_SIGNING,
    kind: ['type', 'event', 'action'],
    title: ['title', 'text', 'message'],
    author: ['author', 'sender.login', 'user'],
    key(body, text) {
      const { id } = body as { id?: unknown };
      // Parsing rounds a very large number, which could make two ids one.
      if (typeof id === 'number' && !Number.isSafeInteger(id)) return [text];
      return typeof id === 'number' || (typeof id === 'string' && id) ? [String(id)] : undefined;
    },
  },
  gitlab: {
    signing: GITLAB_SIGNING,
    kind: ['object_kind'],
    title: ['object_attributes.title', 'object_attributes.note', 'object_attributes.status', 'ref'],
    author: ['user.username', 'user_username'],
  },
  bitbucket: {
    signing: hexSigning('X-Hub-Signature', 'sha256='),
    kind: ['eventKey'],
    title: [
      ...['comment.content.raw', 'commit_status.name', 'pullrequest.title', 'repository.full_name'],
      // Data Center has other names than Cloud.
      ...['comment.text', 'pullRequest.title', 'repository.name'],
    ],
    author: ['actor.nickname', 'actor.name', 'actor.display_name'],
  },
  linear: {
    signing: hexSigning('Linear-Signature'),
    kind: ['type'],
    title: ['data.title', 'data.body'],
    author: ['actor.name'],
    // The time of sending changes with each retry.
    key: (body, text) => (isShallow(body) ? [{ ...body, webhookTimestamp: undefined }] : [text]),
  },
  sentry: {
    signing: hexSigning('Sentry-Hook-Signature'),
    kind: ['action'],
    title: ['data.issue.title', 'data.event.title', 'data.error.title', 'data.description_title'],
    author: ['actor.name'],
  },
  pagerduty: {
    signing: hexSigning('X-PagerDuty-Signature', 'v1='),
    kind: ['event.event_type'],
    title: ['event.data.title', 'event.data.summary'],
    author: ['event.agent.summary'],
    key: (body, text) => [textAt(body, ['event.id']) ?? text],
  },
};

/** A key is made into JSON, which throws on a value that is nested thousands deep. */
function isShallow(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth < 100 && Object.values(value).every((inner) => isShallow(inner, depth + 1));
}

function textAt(body: object, paths: string[]): string | undefined {
  return paths
    .map((path) => path.split('.').reduce<unknown>((value, name) => Object(value)[name], body))
    .find((value) => typeof value === 'string');
}

export const webhook: SourceKind<Webhook> = {
  receive(delivery, { config, secrets }) {
    const preset = PRESETS[config.preset ?? 'plain'];
    const { text, json } = openSigned(delivery, preset.signing, secrets.secret);
    return {
      key: preset.key ? preset.key(json, text) : [text],
      kind: textAt(json, preset.kind) ?? 'webhook',
      summary: textAt(json, preset.title) ?? text,
      author: textAt(json, preset.author),
      text,
    };
  },
};
