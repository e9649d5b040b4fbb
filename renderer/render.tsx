import { QueryClientProvider } from '@tanstack/react-query';
import { type ComponentType, StrictMode } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { queryClient } from './live/queries.ts';

const root = createRoot(document.getElementById('root') as HTMLElement);

/** `App` is passed in to keep it in another chunk than React, so that the browser compiles the two side by side. */
export function render(App: ComponentType): void {
  flushSync(() =>
    root.render(
      <StrictMode>
        <QueryClientProvider client={queryClient}>
          <App />
        </QueryClientProvider>
      </StrictMode>,
    ),
  );
}
