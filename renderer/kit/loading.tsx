import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, LoaderCircle } from 'lucide-react';
import { type ReactNode, Suspense, type SuspenseProps } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { Button } from './Button.tsx';
import { Callout } from './display.tsx';
import { useKitText } from './strings.ts';
import { describeError } from './toast.tsx';

/** It fades in late, so that a quick answer shows no flash of it. */
export function Spinner() {
  return (
    <div className="spinner" role="progressbar" aria-label={useKitText().loading}>
      <LoaderCircle />
    </div>
  );
}

export function Failure({ error, onRetry }: { error: unknown; onRetry(): void }) {
  const text = useKitText();
  return (
    <Callout
      tone="red"
      icon={CircleAlert}
      title={text.failed}
      actions={
        <Button small onClick={onRetry}>
          {text.retry}
        </Button>
      }
    >
      <p>{describeError(error)}</p>
    </Callout>
  );
}

type QueryViewProps<Answer> = { from: UseQueryResult<Answer>; children(data: Answer): ReactNode };

/** Shows what a query has read, or else that it is loading or has failed. */
export function QueryView<Answer>({ from, children }: QueryViewProps<Answer>) {
  if (from.data) return children(from.data);
  return from.error ? <Failure error={from.error} onRetry={() => from.refetch()} /> : <Spinner />;
}

/** Holds a part that loads lazily or may throw, so that the rest of the panel stays up. */
export function Boundary({ fallback = <Spinner />, children }: SuspenseProps) {
  return (
    // A reload also cures the likeliest cause: a part's file went away when the hub was upgraded.
    <ErrorBoundary
      fallbackRender={({ error }) => <Failure error={error} onRetry={() => location.reload()} />}
    >
      <Suspense fallback={fallback}>{children}</Suspense>
    </ErrorBoundary>
  );
}
