import MarkdownIt, { type Token } from 'markdown-it';
import cjkFriendly from 'markdown-it-cjk-friendly';
import footnotes from 'markdown-it-footnote';

/** The parser leaves out what is nested this deep, and may skip what follows. */
const MAX_NESTING = 100;

const parser = new MarkdownIt({ linkify: true })
  // CommonMark does not close **bold** that ends in Chinese punctuation.
  .use(cjkFriendly)
  // @ts-expect-error: its types are written against markdown-it's CommonJS types
  .use(footnotes)
  // It would take ^[a-z] for a footnote.
  .disable('footnote_inline');

// The view decides what may be a link, and shows the words of any other.
parser.validateLink = () => true;
// Decoded, a host's name could pass for another's.
parser.normalizeLinkText = (url) => url;

// README.md and setup.py are files, so an address needs its scheme or "www.".
parser.linkify.set({ fuzzyLink: false }).add('www.', {
  validate: (text, at, linkify) => Math.max(0, linkify.testSchemaAt(`//${text.slice(at)}`, 'http:', 0) - 2),
  normalize: (link) => Object.assign(link, { url: `http://${link.url}` }),
});

parser.core.ruler.after('block', 'tasks', ({ tokens, Token }) => {
  for (const [at, item] of tokens.entries()) {
    const line = item.type === 'list_item_open' && tokens[at + 1]?.tag === 'p' && tokens[at + 2];
    if (!line || !/^\[[ x]\]\s/i.test(line.content)) continue;
    item.attrSet('class', 'task-list-item');
    line.children = [Object.assign(new Token('task_mark', '', 0), { content: line.content[1] })];
    line.content = line.content.slice(3);
  }
});

/** Markdown as GitHub reads it, but with no HTML. */
export function parseMarkdown(text: string): Token[] {
  const tokens = parser.parse(text, {});
  if (tokens.some(({ level }) => level >= MAX_NESTING - 1)) throw new Error('The text is nested too deep.');
  return tokens;
}
