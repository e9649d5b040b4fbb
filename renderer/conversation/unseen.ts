import { useLayoutEffect } from 'react';
import { create } from 'zustand';

/** Set while the agent's newest words are out of view: it goes to them. */
export const useUnseen = create<{ show?(): void }>(() => ({}));

export function useMarkUnseen(isUnseen: boolean, show: () => void): void {
  // biome-ignore lint/correctness/useExhaustiveDependencies: every render's `show` does the same
  useLayoutEffect(() => {
    if (!isUnseen) return;
    useUnseen.setState({ show });
    return () => useUnseen.setState({ show: undefined });
  }, [isUnseen]);
}
