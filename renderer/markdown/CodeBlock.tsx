import './code.css';
import { lazy, Suspense } from 'react';
import { CopyButton } from '../kit/Copy.tsx';
import { firstPaint } from '../kit/first-paint.ts';

const Highlighted = lazy(() => firstPaint().then(() => import('./Highlighted.tsx')));

/** Code, highlighted where `language` is a known name or file extension, such as `ts` or `diff`. */
export function CodeBlock({ code, language }: { code: string; language?: string }) {
  const plain = <code>{code}</code>;
  return (
    <div className="code-block">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: long lines must scroll by keyboard */}
      <pre tabIndex={0}>
        <Suspense fallback={plain}>
          {language ? <Highlighted code={code} language={language} /> : plain}
        </Suspense>
      </pre>
      <CopyButton value={code} />
    </div>
  );
}
