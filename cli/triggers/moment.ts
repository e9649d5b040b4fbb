import { Cron } from 'croner';
import { usage } from '../options.ts';

const MOMENT = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?(.*)$/i;

/** Reads `--at`. A time with no offset of its own is in `timeZone`, or else in this machine's. */
export function readMoment(text: string, timeZone: string | undefined): number {
  const [, day, time, seconds = ':00', rest] = MOMENT.exec(text.trim()) ?? [];
  // `Date.parse` alone would take 31 February for a day in March.
  const exists = day && new Date(day).toJSON()?.startsWith(day);
  // Such as `Z`, ` +0800` or ` GMT+8`, which `Date.parse` reads.
  const hasOffset = rest && !/^\s*[ap]m$/i.test(rest);
  const onClock = `${day} ${time}${seconds}${rest}`;
  const at = exists && (timeZone && !hasOffset ? inZone(onClock, timeZone) : Date.parse(text.trim()));
  if (at && at > Date.now()) return at;
  return usage(`--at: give a time in the future, such as 2030-01-31T09:00, not "${text}".`);
}

function inZone(onClock: string, timezone: string): number | undefined {
  // By way of UTC, which turns `09:00 PM` into 21:00 and shifts nothing.
  const local = new Date(`${onClock} UTC`).toJSON()?.replace(/(\.000)?Z$/, '');
  if (!local) return undefined;
  try {
    return new Cron(local, { timezone }).nextRun()?.getTime();
  } catch {
    return usage(`"${local}" is no time in a zone named "${timezone}". Name one such as Asia/Shanghai.`);
  }
}
