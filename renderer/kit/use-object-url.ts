import { useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';

/** An address for the image that `load` gives: undefined while loading, null if there is none. */
export function useObjectUrl(id: string, load: () => Promise<Blob | undefined>): string | null | undefined {
  const { data: blob, isError } = useQuery({
    queryKey: ['image', id],
    queryFn: async () => (await load()) ?? null,
    staleTime: 'static',
  });
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    if (!blob) return;
    const address = URL.createObjectURL(blob);
    setUrl(address);
    return () => URL.revokeObjectURL(address);
  }, [blob]);
  return isError || blob === null ? null : url;
}
