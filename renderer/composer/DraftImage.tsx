import { X } from 'lucide-react';
import { useObjectUrl } from '../kit/use-object-url.ts';
import { readImage } from './images.ts';
import { useComposerText } from './strings.ts';

export function DraftImage({ id, onRemove }: { id: string; onRemove?(): void }) {
  const text = useComposerText();
  const url = useObjectUrl(id, () => readImage(id));
  return (
    <span className="thumbnail draft-image">
      {url && <img src={url} alt={text.image} />}
      {onRemove && (
        <button type="button" aria-label={text.removeImage} onClick={onRemove}>
          <X />
        </button>
      )}
    </span>
  );
}
