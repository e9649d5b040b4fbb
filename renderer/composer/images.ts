import { createStore, delMany, get, set } from 'idb-keyval';
import { type DragEvent, useEffect, useState } from 'react';
import { LIMITS } from '../../core/limits.ts';
import { toast, toastError } from '../kit/toast.tsx';
import { changeDraft, readDraft } from './drafts.ts';
import { useComposerText } from './strings.ts';

const MODEL_FORMATS = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const LONGEST_EDGE = LIMITS.inlineImagePixels - 1;

/** The images of drafts and of unsent messages, which are too large for localStorage. */
const imageStore = createStore('pchat', 'images');

/** Those still being scaled. They are in their draft already, so that an Enter takes them along. */
const preparing = new Map<string, Promise<void>>();

export async function readImage(id: string): Promise<Blob | undefined> {
  await preparing.get(id);
  return get<Blob>(id, imageStore);
}

export function forgetImages(ids: string[]): void {
  if (ids.length) void Promise.all(ids.map((id) => preparing.get(id))).then(() => delMany(ids, imageStore));
}

/** Adds files to a draft. One that is no image is named and left out, and costs nothing else. */
export function attachImages(token: string, files: File[]): void {
  const room = Math.max(0, LIMITS.imagesPerMessage - readDraft(token).images.length);
  if (files.length > room)
    toast(useComposerText.now().tooManyImages(LIMITS.imagesPerMessage), { failed: true });
  // One at a time, since a decoded photo takes 50 MB.
  let previous = Promise.resolve();
  for (const file of files.slice(0, room)) {
    const id = crypto.randomUUID();
    previous = previous
      .then(() => keepImage(id, file))
      .catch((error: unknown) => {
        changeDraft(token, ({ images }) => ({ images: images.filter((other) => other !== id) }));
        toastError(error);
      })
      .finally(() => preparing.delete(id));
    preparing.set(id, previous);
    changeDraft(token, ({ images }) => ({ images: [...images, id] }));
  }
}

async function keepImage(id: string, file: File): Promise<void> {
  const image = await fitForModel(file).catch(() => {
    throw new Error(useComposerText.now().notAnImage(file.name));
  });
  await set(id, image, imageStore);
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
      attachImages(token, [...event.dataTransfer.files]);
    }),
  };
  return { dragging, dropHandlers };
}
