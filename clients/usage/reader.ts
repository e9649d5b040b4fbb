/** What one reply of the model cost. */
export interface Usage {
  /** A transcript may have several lines for one reply. The last one counts. */
  id: string;
  /** Input and output, without what was read from the cache. */
  tokens: number;
  costUsd?: number;
}

/** How to read the transcript whose path a client's hooks give. Each line of it is JSON. */
export interface UsageReader {
  /** Only the lines that contain this are parsed. */
  mark: string;
  usageIn(line: unknown): Usage | undefined;
  /** Where the transcripts of this chat's subagents are kept. */
  subagentFolder?(transcript: string): string;
}
