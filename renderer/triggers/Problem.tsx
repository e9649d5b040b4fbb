import './triggers.css';

export function Problem({ text }: { text: string | undefined }) {
  if (!text) return null;
  return (
    <span className="tone-text row-problem" data-tone="red">
      {text.split('\n', 1)}
    </span>
  );
}
