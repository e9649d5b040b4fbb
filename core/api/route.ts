import type * as z from 'zod';

/**
 * Who may call a route: anyone on this machine, whoever has the session's token (or the key), only
 * whoever has the key, or whoever signed the body, which the route's handler must check.
 */
export type Access = 'open' | 'token' | 'key' | 'signature';

/** One HTTP route, typed for both ends. A GET reads its input from the query, a POST from a JSON body. */
export interface Route<Input extends z.ZodType = z.ZodType, Output = unknown> {
  method: 'GET' | 'POST';
  path: string;
  access: Access;
  input: Input;
  /** Never set: it only carries the type of the answer. */
  output?: Output;
  maxBodyBytes?: number;
}

export type InputOf<R extends Route> = z.input<R['input']>;
export type ParsedInputOf<R extends Route> = z.output<R['input']>;
export type OutputOf<R extends Route> = NonNullable<R['output']>;

/** The answer of a route that only says `ok`. */
export type Done = Record<never, never>;

type Details<Input extends z.ZodType> = Pick<Route<Input>, 'input' | 'maxBodyBytes'> & { access?: Access };

/** Declares a route: `route<Answer>('POST /api/name')({ input })`. It needs the key, unless `access` says less. */
export function route<Output extends object = Done>(name: `${Route['method']} /${string}`) {
  const [method, path] = name.split(' ') as [Route['method'], string];
  return <Input extends z.ZodType>(details: Details<Input>): Route<Input, Output> => ({
    method,
    path,
    access: 'key',
    ...details,
  });
}

/** The path and body that carry `input` to a route. */
export function encodeRequest(
  { method, path }: Pick<Route, 'method' | 'path'>,
  input: unknown,
): { url: string; body?: string } {
  if (method === 'POST') return { url: path, body: JSON.stringify(input) };
  const given = Object.entries(input as object).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return { url: query ? `${path}?${query}` : path };
}
