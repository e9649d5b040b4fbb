import './markdown.css';
import { ImageOff } from 'lucide-react';
import type { Token } from 'markdown-it';
import { createElement, Fragment, memo, type ReactNode } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { CodeBlock } from './CodeBlock.tsx';
import { parseMarkdown } from './parse.ts';

/** Only the web and mail: any other link could run a script, open an app or aim at this panel. */
function safeUrl(url: string | null): string | undefined {
  if (!url || !/^(https?:\/\/|mailto:)/i.test(url) || !URL.canParse(url)) return undefined;
  return new URL(url).origin === location.origin ? undefined : url;
}

type View = (token: Token, children: ReactNode) => ReactNode;

const codeBlock: View = ({ content, info }) => (
  <CodeBlock code={content.replace(/\n$/, '')} language={/[^\s,]+/.exec(info)?.[0]} />
);

/** By a token's type, where it needs more than its tag. */
const VIEWS: Record<string, View> = {
  code_inline: ({ content }) => <code>{content}</code>,
  code_block: codeBlock,
  fence: codeBlock,
  task_mark: ({ content }) => <span className="task-mark">{content === ' ' ? '☐' : '☑'}</span>,
  footnote_ref: ({ meta }) => <sup>{meta.id + 1}</sup>,
  footnote_block_open: (_, children) => <ol className="footnotes">{children}</ol>,
  footnote_open: (_, children) => <li>{children}</li>,
  link_open: (token, children) => {
    const href = safeUrl(token.attrGet('href'));
    if (!href) return children;
    return (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    );
  },
  // Loading an image would tell its host that the report was read, and could carry data out in its address.
  image: (token, alt) => {
    const src = safeUrl(token.attrGet('src'));
    return (
      <span className="unloaded-image" title={src}>
        <ImageOff /> {alt || src}
      </span>
    );
  },
  table_open: (_, children) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table must scroll by keyboard
    <div className="table-scroll" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
};

const byTag: View = (token, children) => {
  if (!token.tag || token.hidden) return children ?? token.content;
  const style = { textAlign: token.attrGet('style')?.replace('text-align:', '') };
  const props = { className: token.attrGet('class'), start: token.attrGet('start'), style };
  return createElement(token.tag, props, children);
};

/** Takes tokens up to the end of the element that is open. */
function contentOf(tokens: IterableIterator<Token>): ReactNode {
  const nodes: ReactNode[] = [];
  for (const token of tokens) {
    if (token.nesting < 0) break;
    const inside = token.nesting > 0 ? tokens : token.children?.values();
    nodes.push((VIEWS[token.type] ?? byTag)(token, inside && contentOf(inside)));
  }
  return nodes.length > 1 ? createElement(Fragment, null, ...nodes) : nodes[0];
}

function Parsed({ text }: { text: string }) {
  return contentOf(parseMarkdown(text).values());
}

/** Untrusted Markdown. HTML in it shows as text, and it loads nothing. */
export const Markdown = memo(({ text }: { text: string }) => (
  <div className="markdown">
    <ErrorBoundary fallback={<p className="plain-text">{text}</p>}>
      <Parsed text={text} />
    </ErrorBoundary>
  </div>
));
