import type * as z from 'zod';
import { ApiError } from '../errors.ts';

/** Parses `given`, or refuses it with the name of each field that is wrong. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  const { success, data, error } = schema.safeParse(given);
  if (success) return data;
  const problems = error.issues
    .slice(0, 5)
    .map(({ path, message }) => `${path.join('.') || 'input'}: ${message}`);
  throw new ApiError(400, 'invalid_input', problems.join('; ').slice(0, 1000));
}
