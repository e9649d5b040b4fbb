import { ExternalLink } from 'lucide-react';
import { cursorPromptLink, RESUME_PROMPT } from '../../core/wording/prompts.ts';
import { CopyLine } from '../kit/Copy.tsx';
import { useLanguage } from '../kit/text.ts';
import { usePlansText } from './strings.ts';

/** How to bring an agent into a plan. */
export function JoinLine({ token }: { token: string }) {
  const text = usePlansText();
  const line = RESUME_PROMPT[useLanguage()](token);
  return (
    <div className="stack">
      <p>{text.paste}</p>
      <CopyLine value={line} />
      <div>
        <a className="button small" href={cursorPromptLink(line)}>
          <ExternalLink />
          {text.openInCursor}
        </a>
      </div>
    </div>
  );
}
