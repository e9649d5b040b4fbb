import { useMemo } from 'react';
import { highlight } from 'sugar-high';
import { lang } from 'sugar-high/lang';

export default function Highlighted({ code, language }: { code: string; language: string }) {
  const name = lang(language);
  const html = useMemo(() => name && highlight(code, { lang: name }), [code, name]);
  if (!html) return <code>{code}</code>;
  // biome-ignore lint/security/noDangerouslySetInnerHtml: the highlighter escapes every token
  return <code data-language={name} dangerouslySetInnerHTML={{ __html: html }} />;
}
