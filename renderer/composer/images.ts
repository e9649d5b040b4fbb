import { createStore, delMany, get, set } from 'idb-keyval';
import { type DragEvent, useEffect, useState } from 'react';
import { LIMITS } from '../../core/limits.ts';
import { toast, toastError } from '../kit/toast.tsx';
import { changeDraft } from './drafts.ts';
import { useComposerText } from './strings.ts';

const MODEL_FORMATS = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const LONGEST_EDGE = LIMITS.inlineImagePixels - 1;

/** The images of drafts and of unsent messages, which are too large for localStorage. */
const imageStore = createStore('pchat', 'images');

export function readImage(id: string): Promise<Blob | undefined> {
  return get<Blob>(id, imageStore);
}

export function forgetImages(ids: string[]): void {
  if (ids.length) void delMany(ids, imageStore);
}

/** Adds files to a draft. One that is no image is named and left out, and costs nothing else. */
export async function attachImages(token: string, files: File[]): Promise<void> {
  const text = useComposerText.now();
  for (const file of files) {
    const image = await fitForModel(file).catch(() => toast(text.notAnImage(file.name), { failed: true }));
    if (!image) continue;
    const id = crypto.randomUUID();
    try {
      await set(id, image, imageStore);
      changeDraft(token, ({ images }) => {
        if (images.length >= LIMITS.imagesPerMessage)
          throw new Error(text.tooManyImages(LIMITS.imagesPerMessage));
        return { images: [...images, id] };
      });
    } catch (error) {
      forgetImages([id]);
      return toastError(error);
    }
  }
}

/** Scales and converts only what a model would refuse. */
async function fitForModel(file: File): Promise<Blob> {
  const bitmap = await createImageBitmap(file);
  const scale = Math.min(1, LONGEST_EDGE / Math.max(bitmap.width, bitmap.height));
  if (scale === 1 && file.size <= LIMITS.inlineImageBytes && MODEL_FORMATS.includes(file.type)) return file;

  const [width = 1, height = 1] = [bitmap.width, bitmap.height].map((edge) =>
    Math.max(1, Math.round(edge * scale)),
  );
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, width, height);
  const lossless = await canvas.convertToBlob({ type: 'image/png' });
  return lossless.size <= LIMITS.inlineImageBytes
    ? lossless
    : canvas.convertToBlob({ type: 'image/jpeg', quality: 0.85 });
}

/** Stored images as the reply route takes them. */
export async function encodeImages(ids: string[]): Promise<{ mimeType: string; data: string }[]> {
  const images = (await Promise.all(ids.map(readImage))).filter((image) => image !== undefined);
  return Promise.all(images.map(async (image) => ({ mimeType: image.type, data: await toBase64(image) })));
}

function toBase64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ''));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/** Lets images be dropped anywhere on an element. */
export function useImageDrop(token: string) {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    // A file that just misses would make the browser leave the panel to show it.
    const refuse = (event: globalThis.DragEvent): void => {
      if (event.defaultPrevented || !event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.dataTransfer.dropEffect = 'none';
    };
    addEventListener('dragover', refuse);
    return () => removeEventListener('dragover', refuse);
  }, []);
  const withFiles = (handle: (event: DragEvent) => void) => (event: DragEvent) => {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    handle(event);
  };
  const dropHandlers = {
    onDragOver: withFiles(() => setDragging(true)),
    onDragLeave: withFiles((event) =>
      setDragging(event.currentTarget.contains(event.relatedTarget as Node | null)),
    ),
    onDrop: withFiles((event) => {
      setDragging(false);
      void attachImages(token, [...event.dataTransfer.files]);
    }),
  };
  return { dragging, dropHandlers };
}
