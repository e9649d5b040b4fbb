import { type ComponentType, type KeyboardEvent, lazy, useId, useState } from 'react';
import type { SessionView } from '../../core/api/views.ts';
import type { Localized } from '../../core/language.ts';
import { scrollTo } from '../kit/display.tsx';
import { Boundary } from '../kit/loading.tsx';
import { useLanguage } from '../kit/text.ts';
import { isDevice } from '../live/api.ts';
import { useHub } from '../live/store.ts';
import { changeDraft } from './drafts.ts';
import { useComposerText } from './strings.ts';
import { TemplateCommand } from './TemplateDialog.tsx';

interface SlashCommand {
  /** What follows the slash. */
  name: string;
  summary: Localized;
  /** A `Dialog`. `argument` is whatever the person typed after the name. */
  View: ComponentType<{ session: SessionView; argument: string; onClose(): void }>;
}

/** Offered under `/`, after the person's templates. */
const SLASH_COMMANDS: SlashCommand[] = [
  {
    name: 'goal',
    summary: { en: 'Set a goal that commands verify', zh: '设定由命令验收的目标' },
    View: lazy(async () => ({ default: (await import('../goals/GoalDialog.tsx')).GoalCommand })),
  },
  { name: 'template', summary: { en: 'Save a new template', zh: '新建模板' }, View: TemplateCommand },
];

/** The templates and commands that a draft starting with `/` calls up. Any other such text is just text. */
export function useSlashMenu(session: SessionView, typed: string) {
  const text = useComposerText();
  const language = useLanguage();
  const menuId = useId();
  const templates = useHub((state) => state.settings.templates);
  const [cursor, setCursor] = useState({ typed, index: 0, dismissed: false });
  const [running, setRunning] = useState<{ command: SlashCommand; argument: string }>();
  const { index, dismissed } = cursor.typed === typed ? cursor : { index: 0, dismissed: false };

  const query = typed.startsWith('/') && !dismissed && !running ? typed.slice(1) : undefined;
  const [, word = '', argument] = /^(\S*)(?:\s(.*))?$/s.exec(query ?? '') ?? [];
  const setText = (value: string): void => changeDraft(session.token, { text: value });
  const choices =
    query === undefined
      ? []
      : [
          ...templates
            .filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()))
            .map((template) => ({
              name: template.name,
              about: template.text,
              pick: () => setText(template.text),
            })),
          ...(isDevice ? [] : SLASH_COMMANDS)
            .filter(({ name }) => (argument === undefined ? name.startsWith(word) : name === word))
            .map((command) => ({
              name: command.name,
              about: command.summary[language],
              pick: () => {
                setRunning({ command, argument: argument?.trim() ?? '' });
                // What follows the name stays in the draft until it is submitted, so Cancel loses nothing.
                if (!argument?.trim()) setText('');
              },
            })),
        ];

  /** True when the menu took the key. */
  const handleKey = ({ key, shiftKey, altKey }: KeyboardEvent): boolean => {
    if (choices.length === 0 || shiftKey || altKey) return false;
    const step = { ArrowDown: 1, ArrowUp: choices.length - 1 }[key];
    if (step !== undefined) setCursor({ typed, index: (index + step) % choices.length, dismissed: false });
    else if (key === 'Escape') setCursor({ typed, index: 0, dismissed: true });
    else if (key === 'Enter' || key === 'Tab') choices[index]?.pick();
    else return false;
    return true;
  };

  const menu = choices.length > 0 && (
    <div id={menuId} className="slash-menu menu floating" role="listbox" aria-label={text.templates}>
      {choices.map(({ name, about, pick }, position) => (
        <button
          key={`${name} ${about}`}
          ref={position === index ? scrollTo : undefined}
          id={`${menuId}-${position}`}
          type="button"
          role="option"
          className="menu-item"
          aria-selected={position === index}
          onMouseDown={(event) => event.preventDefault()}
          onClick={pick}
        >
          <strong>/{name}</strong>
          <small className="truncate">{about}</small>
        </button>
      ))}
    </div>
  );
  const dialog = running && (
    <div className="slash-dialog" onSubmitCapture={() => setText('')}>
      <Boundary fallback={null}>
        <running.command.View
          session={session}
          argument={running.argument}
          onClose={() => setRunning(undefined)}
        />
      </Boundary>
    </div>
  );
  const boxProps = menu ? { 'aria-controls': menuId, 'aria-activedescendant': `${menuId}-${index}` } : {};
  return { menu, dialog, boxProps, handleKey };
}
