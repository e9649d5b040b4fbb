import { useState } from 'react';
import { readAttachment } from '../../core/api/sessions.ts';
import type { ListedMessage } from '../../core/session/message.ts';
import { useNavigation } from '../app/navigation.ts';
import { download } from '../kit/download.ts';
import { formatCount } from '../kit/format.ts';
import { Markdown } from '../markdown/Markdown.tsx';
import { useConversationText } from './strings.ts';

/** A pasted log would bury the conversation, and a huge report would be slow to lay out. */
const SHOWN_AT_FIRST = { plain: 1200, markdown: 8000 };

interface MessageTextProps {
  token: string;
  message: Pick<ListedMessage, 'id' | 'text' | 'overflow'>;
  markdown?: boolean;
}

export function MessageText({ token, message: { id, text: whole, overflow }, markdown }: MessageTextProps) {
  const text = useConversationText();
  const [expanded, setExpanded] = useState(false);
  const isHit = useNavigation(({ found }) => found?.id === id);
  const shown = expanded || isHit ? whole : whole.slice(0, SHOWN_AT_FIRST[markdown ? 'markdown' : 'plain']);
  return (
    <>
      {markdown ? <Markdown text={shown} /> : <p className="plain-text">{shown}</p>}
      {shown.length < whole.length ? (
        <button type="button" className="more" onClick={() => setExpanded(true)}>
          {text.showAll}
        </button>
      ) : (
        overflow && (
          <button
            type="button"
            className="more"
            onClick={() => download(readAttachment, { token, file: overflow.file }, overflow.file)}
          >
            {text.saveWhole(formatCount(Math.ceil(overflow.bytes / 1024)))}
          </button>
        )
      )}
    </>
  );
}
