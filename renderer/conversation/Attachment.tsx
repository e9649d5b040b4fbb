import { ImageOff } from 'lucide-react';
import { useState } from 'react';
import { readAttachment } from '../../core/api/sessions.ts';
import { Dialog } from '../kit/Dialog.tsx';
import { useObjectUrl } from '../kit/use-object-url.ts';
import { open } from '../live/api.ts';
import { useConversationText } from './strings.ts';

export function Attachment({ token, file }: { token: string; file: string }) {
  const text = useConversationText();
  const [enlarged, setEnlarged] = useState(false);
  const [broken, setBroken] = useState(false);
  const url = useObjectUrl(`${token}/${file}`, async () => {
    const bytes = await (await open(readAttachment, { token, file })).blob();
    // Untyped, so that an SVG opened from its address cannot run as a page of this origin.
    return new Blob([bytes], { type: 'application/octet-stream' });
  });
  if (url === null || broken) {
    return (
      <span className="thumbnail" role="img" aria-label={text.imageMissing} title={text.imageMissing}>
        <ImageOff />
      </span>
    );
  }
  return (
    <>
      <button type="button" className="thumbnail" aria-label={text.enlarge} onClick={() => setEnlarged(true)}>
        {url && <img src={url} alt={text.image} onError={() => setBroken(true)} />}
      </button>
      {enlarged && (
        <Dialog wide title={text.image} onClose={() => setEnlarged(false)}>
          <img className="enlarged" src={url} alt={text.image} />
        </Dialog>
      )}
    </>
  );
}
