export function parseOrUndefined(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function parseRecord(json: string): Record<string, unknown> | undefined {
  const value = parseOrUndefined(json);
  return isRecord(value) ? value : undefined;
}
