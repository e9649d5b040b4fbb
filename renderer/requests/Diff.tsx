const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk' };

/** A unified diff, line by line. */
export function Diff({ patch }: { patch: string }) {
  const lines = patch.replace(/\n$/, '').split('\n');
  // Further down, a line that starts with --- is a removed one that started with --.
  const firstHunk = lines.findIndex((line) => line.startsWith('@@'));
  return (
    <pre className="diff">
      {lines.map((line, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a line has only its place
        <span key={at} data-line={at < firstHunk ? 'hunk' : KINDS[line.charAt(0)]}>
          {`${line}\n`}
        </span>
      ))}
    </pre>
  );
}
