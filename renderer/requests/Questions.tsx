import { Circle, CircleCheck, Square, SquareCheck } from 'lucide-react';
import type { Question } from '../../core/requests/request.ts';
import { Pill } from '../kit/display.tsx';
import { useRequestText } from './strings.ts';

export interface Draft {
  chosen: string[];
  typed: string;
}

const EMPTY: Draft = { chosen: [], typed: '' };

export function answerOf({ chosen, typed }: Draft = EMPTY): string[] {
  return typed.trim() ? [...chosen, typed.trim()] : chosen;
}

interface QuestionsProps {
  questions: Question[];
  drafts: Draft[];
  disabled: boolean;
  onChange(drafts: Draft[]): void;
}

/** A client's own questions. Where one answer is wanted, choosing and typing take each other's place. */
export function Questions({ questions, drafts, disabled, onChange }: QuestionsProps) {
  const text = useRequestText();
  // Options are numbered through all the questions, so that each has a key of its own.
  let number = 0;
  return questions.map(({ question, header, options, multiple }, at) => {
    const draft = drafts[at] ?? EMPTY;
    const change = (part: Partial<Draft>): void =>
      onChange(
        questions.map((_, each) =>
          each === at ? { ...(multiple ? draft : EMPTY), ...part } : (drafts[each] ?? EMPTY),
        ),
      );
    const [Off, On] = multiple ? [Square, SquareCheck] : [Circle, CircleCheck];
    return (
      <fieldset key={question} disabled={disabled}>
        <legend>
          {header && <Pill tone="grey">{header}</Pill>} {question} {multiple && <small>{text.several}</small>}
        </legend>
        {options.map(({ label, description }) => {
          const isChosen = draft.chosen.includes(label);
          const others = multiple ? draft.chosen.filter((each) => each !== label) : [];
          const key = ++number < 10 ? String(number) : undefined;
          return (
            <button
              key={label}
              type="button"
              className="request-option"
              aria-pressed={isChosen}
              aria-keyshortcuts={key}
              onClick={() => change({ chosen: isChosen && multiple ? others : [...others, label] })}
            >
              {isChosen ? <On /> : <Off />}
              <span>
                {label} <small>{description}</small>
              </span>
              <kbd aria-hidden>{key}</kbd>
            </button>
          );
        })}
        {!disabled && (
          <input
            className="input"
            aria-label={`${question} ${text.other}`}
            placeholder={text.other}
            value={draft.typed}
            onChange={({ target }) => change({ typed: target.value })}
          />
        )}
      </fieldset>
    );
  });
}
